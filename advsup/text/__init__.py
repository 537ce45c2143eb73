"""Sentences, tokens with their offsets, and putting words back together."""
