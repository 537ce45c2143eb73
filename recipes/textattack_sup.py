"""Gives SUP to TextAttack's command line. Copy this file to change the settings.

textattack attack --attack-from-file recipes/textattack_sup.py --model-from-file ...
"""

from textattack import Attack
from textattack.models.wrappers import ModelWrapper

from advsup.integrations.textattack import SUPAttack


def attack(model_wrapper: ModelWrapper) -> Attack:
    return SUPAttack.build(model_wrapper, top_k=10, threshold=0.5, constraints=[])
