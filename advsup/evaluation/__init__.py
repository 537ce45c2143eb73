"""`advsup evaluate`: scoring a paraphraser against reference paraphrases."""
