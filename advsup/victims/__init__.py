"""The Classifier protocol, the BiLSTM and adapters for users' models."""
