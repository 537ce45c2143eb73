"""`advsup augment`: paraphrasing training rows, retraining on them, and measuring the change."""
