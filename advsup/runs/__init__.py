"""The run folder and the metrics computed from it."""
