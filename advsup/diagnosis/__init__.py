"""What finished runs say of a model: why it fails, what changed, and the gate's verdict."""
