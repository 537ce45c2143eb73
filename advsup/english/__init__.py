"""English word lists, contractions, inflection and the thesaurus, each written once."""
