"""Talking to a chat model, through any server that speaks OpenAI's chat completions."""
