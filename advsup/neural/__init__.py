"""What the three built-in models share: word vectors, saved weights and the training loop."""
