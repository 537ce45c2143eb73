"""A TextAttack model wrapper. The same file serves both tools.

advsup attack --dataset demo --model classifiers/textattack_wrapper.py:model
textattack attack --model-from-file classifiers/textattack_wrapper.py ...
"""

import numpy as np
from textattack.models.wrappers import ModelWrapper


class KeywordWrapper(ModelWrapper):
    labels = ["negative", "positive"]  # optional: without it, the classes are 0 and 1

    def __init__(self) -> None:
        self.model = {"charming", "excellent", "fun", "good", "great", "love", "warm"}

    def __call__(self, texts: list[str]) -> np.ndarray:
        """Logits or probabilities, (texts, classes)."""
        return np.array([[0.5, sum(word in text.lower() for word in self.model)] for text in texts])


model = KeywordWrapper()
