"""Offers SUP as a TextAttack transformation, recipe and augmenter."""

# ruff: noqa: E402

from advsup.errors import AdvsupError, import_extra

try:
    import_extra("textattack", "textattack")
except LookupError as error:
    if "stopwords" not in str(error):
        raise
    raise AdvsupError(
        "TextAttack cannot be imported without NLTK's stop words. Run `python -m nltk.downloader "
        "stopwords`, or point NLTK_DATA at a folder with a word list in corpora/stopwords/english."
    ) from error

from advsup.integrations.textattack.augmenter import SUPAugmenter
from advsup.integrations.textattack.compatibility import warn_of_skipped_constraints
from advsup.integrations.textattack.recipe import SUPAttack
from advsup.integrations.textattack.search import OneStepSearch
from advsup.integrations.textattack.transformation import SUPTransformation
from advsup.integrations.textattack.wrapper import ClassifierWrapper

__all__ = ["ClassifierWrapper", "OneStepSearch", "SUPAttack", "SUPAugmenter", "SUPTransformation"]

warn_of_skipped_constraints()
