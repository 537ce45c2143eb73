"""The attack with a budget: a search among rewrites and word changes. See docs/search.md."""
