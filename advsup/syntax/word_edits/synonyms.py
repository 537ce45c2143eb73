"""Edits from the thesaurus: synonyms, light verbs and set phrases."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.english.edits import Edit
from advsup.english.inflection import inflect, is_long, lemma
from advsup.english.thesaurus import Entry, entries
from advsup.syntax.word_edits.fit import fits, inflection_at
from advsup.syntax.word_edits.passage import Passage
from advsup.syntax.word_edits.site import Site

_LIGHT_VERBS = {"make", "take", "have", "give", "pay", "reach", "put"}


def synonyms(passage: Passage) -> Iterator[tuple[int, Edit]]:
    """Yield each edit with its rank among the substitutes for its word."""
    for site, entry in _matches(passage):
        tag = inflection_at(site, entry)
        wordings = (inflect(one, tag) for one in entry.substitutes if _can_stand(one, site, entry))
        fresh = (one for one in wordings if one and one not in passage.words)
        for rank, wording in enumerate(fresh):
            yield rank, passage.replace(site.start, site.stop, wording, _rule(entry, wording))


def _matches(passage: Passage) -> Iterator[tuple[Site, Entry]]:
    for start, word in enumerate(passage.words):
        base = lemma(word, passage.tag(start))
        for key in dict.fromkeys((word, base)):
            for entry in entries().get(key, ()):
                site = Site(passage, start, start + len(entry.head))
                if (
                    tuple(passage.words[start + 1 : site.stop]) == entry.head[1:]
                    and passage.is_free(start, site.stop)
                    and key == (word if inflection_at(site, entry) == "" else base)
                    and fits(site, entry)
                    and not _is_echoed(site, entry)
                ):
                    yield site, entry


def _is_echoed(site: Site, entry: Entry) -> bool:
    """An adjective that is said twice is repeated on purpose: "a dull film about dull people"."""
    words = site.passage.words
    return entry.word_class == "adjective" and words.count(words[site.start]) > 1


def _can_stand(substitute: str, site: Site, entry: Entry) -> bool:
    if entry.word_class == "adjective":
        compared = site.previous in {"more", "most"}
        return is_long(substitute) or not compared
    if entry.word_class == "verb" and " " in substitute:
        # "was made use of", "put off it", "takes part fully in"
        splits = site.next in lexicon.OBJECT_PRONOUNS | {"you", "it"}
        separable = substitute.split()[-1] in lexicon.PARTICLES
        return not site.is_passive and not (splits and separable)
    return True


def _rule(entry: Entry, wording: str) -> str:
    if entry.word_class == "phrase":
        return "phrase"
    sides = (entry.head, wording.split())
    light = any(len(side) > 2 and lemma(side[0], "VBD") in _LIGHT_VERBS for side in sides)
    return "light verb" if light and entry.word_class == "verb" else "synonym"
