"""The check on a candidate, the judge behind Valid, and rating sheets."""
