"""`advsup check`: a check on its own, over a table of pairs or the flips of a run."""
