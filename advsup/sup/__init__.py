"""SUP, the neural paraphraser: model, losses, training and decoding."""
