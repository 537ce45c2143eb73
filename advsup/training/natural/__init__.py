"""`advsup train natural`, and the phrase table that is distilled from the same wordings."""
