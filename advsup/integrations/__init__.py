"""The only package that imports TextAttack, Ray and pytest."""
