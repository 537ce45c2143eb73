"""`advsup train`: the parser, SUP and the BiLSTM, and fine-tuning a transformers model."""
