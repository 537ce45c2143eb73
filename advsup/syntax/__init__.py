"""Trees, templates, the tree rules and the parsers."""
