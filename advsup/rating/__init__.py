"""`advsup rate`: blind sheets for raters, and their answers."""
