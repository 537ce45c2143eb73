"""What finished runs say of a model: the gate's verdict, and comparisons."""
