"""Loading a user's own Python: a model, a paraphraser or a check."""
