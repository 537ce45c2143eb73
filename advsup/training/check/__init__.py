"""`advsup train check`: the adapter behind the built-in check."""
