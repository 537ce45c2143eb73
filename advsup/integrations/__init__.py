"""This is the only package that imports TextAttack, Ray and pytest."""
