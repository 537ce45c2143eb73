"""Arguments in, one library call, rich output."""
