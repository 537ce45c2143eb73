"""Leaves SUP's search and constraints to the command line. Copy it to change the settings.

advsup-textattack attack --transformation-from-file recipes/textattack_transformation.py ...
"""

from advsup.integrations.textattack import SUPTransformation

transformation = SUPTransformation(top_k=10, threshold=0.5)
