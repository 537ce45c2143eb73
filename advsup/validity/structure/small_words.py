"""Checks on the function words that a rewrite adds or drops: each must have a job to do.

Those next to a replaced content word belong to the new wording, and are left to the models.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted
from advsup.validity.structure.recasting import compound_links, is_object_topic

_DETERMINERS = lexicon.ARTICLES | lexicon.POSSESSIVES | lexicon.DEMONSTRATIVES


def added_words(pair: Comparison) -> str | None:
    links = list(compound_links(pair.source, pair.candidate))
    # An "and" between two swapped words loses its twin, but it is not the one that was added.
    moved = sum(word.text == "and" and not word.twin for word in pair.source.words)
    for word in surplus(pair.candidate, pair.source):
        for words, has_a_job in _JOBS:
            if word.text in words and word not in links and not has_a_job(word, pair):
                if word.text == "and" and moved:
                    moved -= 1
                    continue
                return f"the added {quoted([word])} does not fit"
    return None


def dropped_words(pair: Comparison) -> str | None:
    for word in surplus(pair.source, pair.candidate):
        if word.text in lexicon.ARTICLES:
            needed = not _has_other_determiner(pair.candidate)
        elif word.text in lexicon.PREPOSITIONS:
            needed = not _is_said_another_way(word, pair.candidate, pair.source)
        else:
            needed = word.tag == "PRP" and not _is_spare_pronoun(word, pair)
        if needed:
            return f"{quoted([word])} was dropped"
    return None


def surplus(here: Reading, there: Reading) -> Iterator[Word]:
    """Yield the function words of which `here` has more, outside any reworded stretch."""
    stems = Counter(word.stem for word in here.words) - Counter(word.stem for word in there.words)
    # The tagger may take the same "'s" for "is" on one side and for a genitive on the other.
    texts = Counter(word.text for word in here.words) - Counter(word.text for word in there.words)
    for word in here.words:
        if (
            word.stem in stems
            and word.text in texts
            and not (word.twin or _is_reworded(word, here))
        ):
            yield word


def _is_reworded(word: Word, here: Reading) -> bool:
    start = end = word.at
    while start and not here.words[start - 1].twin:
        start -= 1
    while end < len(here.words) and not here.words[end].twin:
        end += 1
    return any(other.is_content for other in here.words[start:end])


def _texts(here: Reading, there: Reading) -> set[str]:
    return {word.text for word in surplus(here, there)}


def _has_other_determiner(other: Reading) -> bool:
    """Tell whether `other` has another determiner instead, or a genitive."""
    return any(
        word.text in _DETERMINERS - lexicon.ARTICLES or word.tag == "POS" or word.is_content
        for word in other.words
        if not word.twin and word.tag not in {"IN", "WDT"}
    )


def _is_said_another_way(word: Word, other: Reading, one: Reading) -> bool:
    """A preposition may give way to word order, a genitive or another word in `other`."""
    return (
        word.text in {"by", "to"}
        or any(
            rival.text in lexicon.PREPOSITIONS or rival.tag == "POS" or rival.is_content
            for rival in other.words
            if not rival.twin
        )
        or _opens_topic(word, one)
    )


def _opens_topic(word: Word, reading: Reading) -> bool:
    around = [other.text for other in reading.words[max(0, word.at - 1) : word.at + 2]]
    return word.text in {"as", "for"} and "as for" in " ".join(around)


def _is_spare_pronoun(word: Word, pair: Comparison) -> bool:
    """A subject can go if its verb gets another, or if the sentence becomes a fragment."""
    verb = pair.source.next_past_adverbs(word)
    if not verb or not verb.is_finite:
        return any(other.tag == "PRP" and not other.twin for other in pair.candidate.words)
    if not verb.twin:
        return True
    opens = all(other.tag == "RB" for other in pair.candidate.words[: verb.twin.at])
    if opens:
        return verb.stem != "be"
    return (
        word.at > 0
        and not word.after_mark
        or any(
            other.tag.startswith(("NN", "PRP", "DT"))
            for other in pair.candidate.words[: verb.twin.at]
        )
    )


def _article_fits(word: Word, pair: Comparison) -> bool:
    previous = pair.candidate.before(word)
    if word.text == "a" and (not previous or (previous.stem == "be" and not previous.twin)):
        rest = pair.candidate.words[word.at + 1 :]
        head = next((one for one in rest if one.tag.startswith(("NN", "DT"))), None)
        if previous:  # "Fine film" -> "It's a fine film"
            return bool(head and head.tag != "DT")
        if (
            head
            and head.text in lexicon.WORKS - lexicon.MASS_NOUNS
            and _is_bare_opening(head, pair.source)
        ):
            return True  # -> "A fine film"
    return _has_other_determiner(pair.source)


def _is_bare_opening(noun: Word, source: Reading) -> bool:
    earlier = source.words[: noun.twin.at] if noun.twin else []
    described = all(one.tag in {"JJ", "RB", "VBN", "VBG", "CC"} for one in earlier)
    return bool(earlier) and described and not _is_clause(source)


def _preposition_fits(word: Word, pair: Comparison) -> bool:
    if word.text == "as" and _opens_topic(word, pair.candidate):
        # "As for X, it ...": X is known to the reader, and a pronoun picks it up.
        topic = pair.candidate.words[word.at + 2 :]
        resumed = any(
            one.after_mark and one.text in lexicon.SUBJECT_PRONOUNS and not one.twin
            for one in topic
        )
        if topic and is_object_topic(topic[0], pair.source, pair.candidate):
            resumed = True
        unfit = {"a", "there", *lexicon.NEGATING_WORDS, *lexicon.SUBJECT_PRONOUNS}
        return resumed and topic[0].text not in unfit
    if word.text == "to" and _splits_objects(word, pair.candidate):
        return False
    return _is_said_another_way(word, pair.source, pair.candidate)


def _splits_objects(word: Word, reading: Reading) -> bool:
    """A "to" may not come between two objects: "sent me to a charger"."""
    previous, following = reading.before(word), reading.after(word)
    if not (previous and following and previous.twin and following.twin):
        return False
    nominal = previous.tag.startswith(("NN", "PRP")) and not following.is_verb
    return nominal and following.twin.at == previous.twin.at + 1


def _and_fits(word: Word, pair: Comparison) -> bool:
    """A new "and" joins clauses or predicates, or replaces the comma between two adjectives."""
    previous, following = pair.candidate.before(word), pair.candidate.next_past_adverbs(word)
    if not previous or not following:
        return False
    if previous.tag == following.tag == "JJ":
        return bool(following.twin and following.twin.after_mark and following.at == word.at + 1)
    if following.is_finite or following.text in lexicon.SUBJECT_PRONOUNS:
        return True
    clauses = [node for node in following.path if node.label == "S" and not previous.is_under(node)]
    return following.tag != "WDT" and any(
        other.is_finite for node in clauses for other in pair.candidate.under(node)
    )


def _be_fits(word: Word, pair: Comparison) -> bool:
    """A new "is" must be an auxiliary, be in a cleft, or precede a verbless description."""
    previous, following = pair.candidate.before(word), pair.candidate.after(word)
    verb = pair.candidate.next_past_adverbs(word)
    if previous and following and _misleads(word, previous, following, pair.candidate):
        return False
    if word.tag == "POS" or (verb and verb.tag in {"VBN", "VBG"}):
        return True
    if not previous or not following or (verb and verb.is_finite and verb.tag != "VBD"):
        return False
    added = _texts(pair.candidate, pair.source)
    described = next((other.twin for other in pair.candidate.words[word.at :] if other.twin), None)
    if added & {"what", *lexicon.RELATIVE_PRONOUNS} or not described:
        return True
    predicate = next((node for node in reversed(described.path) if node.label == "VP"), None)
    if not predicate or described.after_mark:
        return not (described.is_subject and _is_clause(pair.source)) and not _lacks_article(
            following
        )
    return any(one.stem == "be" for one in pair.source.words[: described.at])


def _misleads(copula: Word, previous: Word, following: Word, reading: Reading) -> bool:
    """A new "is" misleads if it disagrees with its noun, or makes a description of none."""
    was = following.twin
    if not was:
        return False
    if previous.text not in lexicon.RELATIVE_PRONOUNS or previous.twin:
        # "Seen in that light, it works", "Other than that, it works"
        opens = not was.at and was.path and any(node.label == "NP" for node in was.path[0].children)
        return bool(opens) and was.text in lexicon.NOT_DESCRIPTIONS | {"other"}
    noun = reading.before(previous)
    if was.text == "other":
        return True  # "no reason that is other than money"
    if noun and noun.tag == "NNS" and copula.text in {"is", "was"}:
        return True
    if noun and noun.text == "nothing" and was.text in {"more", "less", "short", "but"}:
        return True
    # "a dish that is no one ordered"
    return not was.after_mark and was.tag.startswith(("DT", "PRP", "NN")) and _opens_clause(was)


def _opens_clause(word: Word) -> bool:
    return any(node.label == "SBAR" and node.leaves()[0].word == word.written for node in word.path)


def _is_clause(reading: Reading) -> bool:
    """The tagger takes "based" in "a film based on fact" for a past tense, so doubt that shape."""
    return any(
        word.is_finite and len(word.path) == 2 and (word.tag, after.tag) != ("VBD", "IN")
        for word, after in pairwise(reading.words)
    )


def _lacks_article(first: Word) -> bool:
    """Tell whether the word opens a singular noun phrase that needs one: "it's dull film"."""
    phrase = next((node for node in reversed(first.path) if node.label == "NP"), None)
    if (
        not phrase
        or first.tag not in {"JJ", "VBG", "VBN", "RB"}
        or phrase.leaves()[0].word != first.written
    ):
        return False
    head = phrase.children[-1]
    has_one = any(leaf.label in {"DT", "POS", "PRP$"} for leaf in phrase.leaves())
    return head.label == "NN" and head.plain not in lexicon.MASS_NOUNS and not has_one


def _relative_fits(word: Word, pair: Comparison) -> bool:
    """A new "that" before the main verb needs a cleft, or no main clause is left."""
    verb = pair.candidate.next_past_adverbs(word)
    if not verb or not verb.twin or not verb.twin.is_finite:
        return True
    if [node.label for node in verb.twin.path[1:]] not in (["VP"], ["VP", "VP"]):
        return True
    return not lexicon.BE.isdisjoint(_texts(pair.candidate, pair.source))


def _what_fits(word: Word, pair: Comparison) -> bool:
    """In "what it lacks is a plot", all that follows "is" must be the verb's object."""
    later = pair.candidate.words[word.at :]
    copula = next((one for one in later if one.stem == "be" and not one.twin), None)
    if not copula:
        return bool(pair.lost or lexicon.RELATIVE_PRONOUNS & _texts(pair.source, pair.candidate))
    verb = pair.candidate.words[copula.at - 1].twin
    if not verb or not verb.is_content or not verb.is_verb:
        return False
    rest = [node.label for node in verb.path[-1].children[1:]]
    coordinated = len(verb.path) > 1 and any(node.label == "CC" for node in verb.path[-2].children)
    return rest[:1] == ["NP"] and set(rest) <= {"NP", "PP", ",", ":"} and not coordinated


_JOBS: tuple[tuple[frozenset[str], Callable[[Word, Comparison], bool]], ...] = (
    (lexicon.ARTICLES, _article_fits),
    (lexicon.PREPOSITIONS, _preposition_fits),
    (frozenset({"and"}), _and_fits),
    (lexicon.BE, _be_fits),
    (lexicon.RELATIVE_PRONOUNS, _relative_fits),
    (frozenset({"what"}), _what_fits),
)
