"""Checks on the phrases that moved to the front of a clause, or away from it."""

from itertools import dropwhile, pairwise, takewhile

from advsup.english import lexicon
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_word
from advsup.validity.structure.reading import Comparison, Reading, Word, asks, quoted

_ATTACH_NEARBY = frozenset({"in", "at", "on", "when", "after", "like", "as"})
_CONCESSIVE = frozenset({"despite", "unlike"})
_BOUND_PREPOSITIONS = lexicon.COMPLEMENT_PREPOSITIONS | {"with", "without", "in", "on", "by"}


def fronted_phrase(pair: Comparison) -> str | None:
    """A phrase that moves to the front must have belonged to the main clause all along."""
    first = pair.candidate.words[0].twin
    if _is_pied_piped(pair.source, pair.candidate) or _is_pied_piped(pair.candidate, pair.source):
        return None
    if first and first.at and any(word.tag == "WDT" for word in pair.source.words[first.at :][:2]):
        return "a relative clause was moved away from its noun"
    if first and first.text == "since" and first.path and first.path[-1].label == "PP":
        ranks = (word.tag in {"JJS", "RBS"} for word in pair.source.words[: first.at])
        return "'since' was moved away from the superlative that it limits" if any(ranks) else None
    if not first or first.after_mark or first.text not in {*lexicon.PREPOSITIONS, "until"}:
        return None
    above = [node.label for node in first.path]
    if above[-1:] != ["PP"]:
        return None
    embedded = "VP" in above and not {"S", "SBAR"}.isdisjoint(above[above.index("VP") :])
    in_fragment = above[0] in {"NP", "FRAG"} and first.text != "with"
    phrase = pair.source.under(first.path[-1])
    # So long a phrase is what the sentence is about, and no setting for it.
    heavy = first.text in _BOUND_PREPOSITIONS and any(word.is_finite for word in phrase)
    if (
        embedded
        or in_fragment
        or (heavy and not _is_free(phrase))
        or first.text in lexicon.COMPLEMENT_PREPOSITIONS
    ):
        return f"{quoted(phrase)} was moved away from what it modifies"
    return None


def _is_pied_piped(here: Reading, there: Reading) -> bool:
    """Tell whether `here` is "In which city do you live?" for "Which city do you live in?"."""
    first, *rest = here.words
    if not rest or not asks(here.tree) or first.twin is not there.words[-1]:
        return False
    return first.text in lexicon.PREPOSITIONS and rest[0].text in lexicon.WH_CLASSES


def fronted_aside(pair: Comparison) -> str | None:
    """A description after a comma leans on what precedes it, and cannot open the sentence."""
    first = pair.candidate.words[0].twin
    if not first or not first.at or not first.after_mark:
        return None
    previous = pair.source.words[first.at - 1]
    aside = next((node for node in first.path if not previous.is_under(node)), None)
    if not aside or aside.label not in {"NP", "ADJP", "FRAG"} or first.is_subject:
        return None
    words = pair.source.under(aside)
    opener = pair.source.words[0].twin
    if len(words) < 3 or not opener or not opener.after_mark:
        return None
    verbs = [word for word in pair.candidate.words if word.is_finite]
    if verbs and verbs[0].at > opener.at:
        return f"{quoted(words)} was moved away from what it describes"
    return None


def unopened_aside(pair: Comparison) -> str | None:
    """A participle that was set off cannot follow a verb or a name with no comma before it."""
    for word in pair.source.words[1:]:
        if word.tag != "VBG" or not word.after_mark or not word.twin or word.twin.after_mark:
            continue
        previous = pair.candidate.before(word.twin)
        if previous and previous.twin and previous.twin.at != word.at - 1 and previous.is_content:
            return f"a comma is missing before {quoted([word])}"
    return None


def unclosed_aside(pair: Comparison) -> str | None:
    """An opening phrase that moves behind the subject needs a comma on both sides."""
    opener = pair.source.words[0].twin
    if not opener or not opener.at or not opener.after_mark:
        return None
    for last, following in pairwise(pair.source.words):
        if following.after_mark and following.twin and following.twin.at == 0 and last.twin:
            verb = pair.candidate.after(last.twin)
            if (
                verb
                and verb.is_finite
                and verb.twin
                and not (verb.after_mark or verb.twin.after_mark)
            ):
                return f"a comma is missing after {quoted([last])}"
    return None


def inner_fronting(pair: Comparison) -> str | None:
    """Only a phrase of time or comment may leave an inner clause's predicate for its front."""
    for previous, word in pairwise(pair.source.words):
        if word.after_mark or not word.twin or not previous.twin or not word.twin.at:
            continue
        if word.text not in _BOUND_PREPOSITIONS and word.tag != "VBG":
            continue
        between = pair.candidate.words[word.twin.at + 1 : previous.twin.at + 1]
        if not any(one.is_finite and one.twin and one.twin.at < word.at for one in between):
            continue
        phrase = pair.source.under(word.path[-1])
        if not _is_free(phrase) and phrase[0] is word:
            return f"{quoted(phrase)} was moved away from what it modifies"
    return None


def lost_opener(pair: Comparison) -> str | None:
    """Behind a later clause or a colon, "In the end" seems to belong to that."""
    first = pair.source.words[0]
    if first.text not in _ATTACH_NEARBY or not first.twin or asks(pair.source.tree):
        return None
    opener = next((node for node in first.path[1:2] if node.label in {"PP", "SBAR"}), None)
    passed = pair.candidate.words[: first.twin.at]
    if not opener or not passed:
        return None
    verbs = [word.twin for word in passed if word.twin and word.twin.is_finite]
    embedded = any(node.label == "SBAR" for verb in verbs for node in _below_predicate(verb))
    before_colon = takewhile(lambda token: token != ":", pair.candidate.tree.words())
    if embedded or sum(map(is_word, before_colon)) < len(passed):
        return f"{quoted(pair.source.under(opener))} now seems to belong to another clause"
    return None


def deferred_phrase(pair: Comparison) -> str | None:
    """A phrase that opened a clause cannot follow a clause within it, which would claim it."""
    for word in pair.source.words:
        if (
            len(word.path) < 2
            or not word.twin
            or word.text in _CONCESSIVE
            or asks(pair.source.tree)
        ):
            continue
        clause, opener = word.path[-2:]
        if (clause.label, opener.label) != ("S", "PP") or clause.children[0] is not opener:
            continue
        phrase = pair.source.under(opener)
        rest = [one for one in pair.source.under(clause) if one.at > phrase[-1].at]
        passed = [one for one in rest if one.twin and one.twin.at < word.twin.at]
        depth = len(word.path) - 1
        inner = (one for one in passed if any(node.label == "SBAR" for node in one.path[depth:]))
        if phrase[0] is word and any(not one.is_subject for one in inner):
            return f"{quoted(phrase)} now seems to belong to another clause"
    return None


def _below_predicate(word: Word) -> list[Tree]:
    return list(dropwhile(lambda node: node.label != "VP", word.path))


def _is_free(phrase: list[Word]) -> bool:
    text = " ".join(word.text for word in phrase)
    listed = text.startswith((*lexicon.FREE_PHRASES, *lexicon.FREE_PREPOSITIONS))
    return listed or any(word.text in lexicon.TIME_NOUNS or word.tag == "CD" for word in phrase[:5])
