"""Checks on the adverbs that cannot move as freely as "sadly" and "finally" do."""

from itertools import pairwise

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted


def detached_adverbs(pair: Comparison) -> str | None:
    """An adverb of degree or focus works on the word after it, and cannot leave that word."""
    for word, head in pairwise(pair.source.words):
        if word.text not in lexicon.CLINGING_ADVERBS or not word.twin or head.after_mark:
            continue
        if not word.tag.startswith(("RB", "DT")) or not head.twin:
            continue
        following = pair.candidate.after(word.twin)
        if following is head.twin:
            continue
        stranded = not following or following.after_mark
        ends_phrase = head.tag in {"IN", "CC", "TO"}  # "works well in places"
        between = pair.candidate.words[word.twin.at + 1 : head.twin.at]
        crossed = head.is_verb and any(
            one.is_content and one.tag not in {"RB", "MD"} for one in between
        )
        if (stranded and not ends_phrase) or crossed:
            return f"{quoted([word])} was separated from {quoted([head])}"
    return None


def adverb_after_verb(pair: Comparison) -> str | None:
    """No adverb may come between a verb and what completes it: "looks often dull"."""
    for adverb, verb in pairwise(pair.source.words):
        if adverb.tag != "RB" or not (verb.is_verb and verb.is_content and verb.twin):
            continue
        if adverb.twin and adverb.twin.at == verb.twin.at + 1 and not adverb.twin.after_mark:
            following = pair.candidate.after(adverb.twin)
            if following and not following.after_mark and following.tag in {"JJ", "DT", "PRP$"}:
                return f"{quoted([adverb])} parts {quoted([verb])} from {quoted([following])}"
    return None


def moved_interjection(pair: Comparison) -> str | None:
    first, *rest = pair.source.words
    is_one = (
        first.text in {"yes", "no", "oh", "well", "okay", "hey"} and rest and rest[0].after_mark
    )
    if is_one and first.twin and first.twin.at:
        return f"{quoted([first])} no longer opens the sentence"
    return None


def comment_adverbs(pair: Comparison) -> str | None:
    """Between commas, an adverb comments on its whole clause: "Oddly, it works"."""
    for word in pair.source.words:
        if word.tag != "RB" or not word.text.endswith("ly") or not word.twin:
            continue
        was_comment = _is_set_off(word, pair.source)
        if was_comment and _is_subordinate(word.twin) and not _is_subordinate(word):
            return f"{quoted([word])} now comments on another clause"
        following = pair.candidate.after(word.twin)
        ends_clause = not following or following.tag == "CC"
        if not was_comment and word.twin.at and word.twin.after_mark and ends_clause:
            return f"{quoted([word])} became an afterthought"
    return None


def _is_set_off(word: Word, reading: Reading) -> bool:
    following = reading.after(word)
    return word.after_mark and (not following or following.after_mark)


def _is_subordinate(word: Word) -> bool:
    return any(node.label == "SBAR" for node in word.path)
