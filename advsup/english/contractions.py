"""The one table of contractions, which are split as in the Penn Treebank: "ca" and "n't"."""

FULL_FORMS_OF_BE = {"'s": "is", "'re": "are", "'m": "am"}
FULL_FORMS = FULL_FORMS_OF_BE | {"'ll": "will", "'ve": "have", "'d": "would"}
SHORT_FORMS = {full: short for short, full in FULL_FORMS.items()}
# What is left of a verb before "n't", and that verb.
CLIPPED_VERBS = {"ca": "can", "wo": "will"}
NEGATIVE_FORMS = CLIPPED_VERBS | {"n't": "not"}
# These take "n't" and keep their spelling.
NEGATABLE = frozenset("is are was were do does did has have had could would should".split())

_PERSONS = frozenset({"i", "you", "we", "they"})
# The subjects that each short form may lean on.
HOSTS = {
    "'s": frozenset({"he", "she", "it", "that", "there", "what", "who", "here"}),
    "'re": _PERSONS,
    "'m": frozenset({"i"}),
    "'ll": _PERSONS | {"he", "she", "it"},
    "'ve": _PERSONS,
    "'d": _PERSONS | {"he", "she"},
}
