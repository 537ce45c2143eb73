"""Edits that make or undo a contraction."""

from collections.abc import Iterator

from advsup.english.contractions import CLIPPED_VERBS, FULL_FORMS, HOSTS, NEGATABLE, SHORT_FORMS
from advsup.english.edits import Edit
from advsup.syntax.cohesion import means_has
from advsup.syntax.word_edits.passage import Passage

_CLIPPED = {verb: clipped for clipped, verb in CLIPPED_VERBS.items()}
_UNCLIPPED = {"ca": "cannot", "wo": "will not"}


def contractions(passage: Passage) -> Iterator[Edit]:
    for at, word in enumerate(passage.words):
        if word == "cannot" and passage.is_free(at, at + 1):
            yield passage.replace(at, at + 1, "can't", "contraction")
        wording = _negation(passage, at) or _shortened(passage, at) or _lengthened(passage, at)
        if wording and passage.is_free(at, at + 2):
            yield passage.replace(at, at + 2, wording, "contraction")


def _negation(passage: Passage, at: int) -> str | None:
    verb, negator = passage.word(at), passage.word(at + 1)
    if negator == "not" and (verb in NEGATABLE or verb in _CLIPPED):
        # "not only" belongs with what follows, and "to have not" has no short form.
        stays = passage.word(at + 2) in {"only", "to"} or passage.tag(at) == "VB"
        return None if stays else f"{_CLIPPED.get(verb, verb)}n't"
    # "Isn't it?" would need its words in another order.
    inverted = passage.parent(at).label in {"SQ", "SINV"} or passage.tag(at + 2) in {"PRP", "EX"}
    if negator == "n't" and not inverted and passage.before_adverbs(at) >= 0:
        return f"{verb} not" if verb in NEGATABLE else _UNCLIPPED.get(verb)
    return None


def _next_verb_tag(passage: Passage, at: int) -> str:
    while passage.tag(at) == "RB":
        at += 1
    return passage.tag(at)


def _shortened(passage: Passage, at: int) -> str | None:
    subject, auxiliary = passage.word(at), passage.word(at + 1)
    short = SHORT_FORMS.get(auxiliary, "")
    if subject not in HOSTS.get(short, ()):
        return None
    after = _next_verb_tag(passage, at + 2)
    needed = {"have": "VBN", "will": "VB", "would": "VB"}.get(auxiliary)
    # A stressed auxiliary has no short form: "what it is", "as good as it is".
    stranded = not any(part.label not in {",", "."} for part in passage.later_sisters(at + 1))
    stranded = stranded or passage.word(at - 1) in {"as", "than", "what", "how", "where", "who"}
    is_subject = passage.tag(at - 1) not in {"IN", "TO"} or passage.parent(at - 1).label == "SBAR"
    if stranded or not is_subject or passage.word(at + 2) == "n't":
        return None
    joined = passage.word(at - 1) in {"and", "or"} and passage.tag(at - 2).startswith(("NN", "PRP"))
    return None if joined or needed not in {None, after} else subject + short


def _lengthened(passage: Passage, at: int) -> str | None:
    subject, short = passage.word(at), passage.word(at + 1)
    auxiliary, after = FULL_FORMS.get(short), _next_verb_tag(passage, at + 2)
    if not auxiliary or subject not in HOSTS[short]:
        return None
    if means_has(passage.leaves, at + 1):
        auxiliary = "has"
    elif short == "'s" and after in {"VBN", "VBD"}:  # "it's made": is or has?
        return None
    if short == "'d" and (after != "VB" or passage.word(at + 2) in {"better", "best"}):
        return None
    return f"{subject} {auxiliary}"
