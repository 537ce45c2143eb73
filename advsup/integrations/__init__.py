"""The only package that imports TextAttack."""
