"""The Paraphraser protocol, its implementations and the BLEU filter."""
