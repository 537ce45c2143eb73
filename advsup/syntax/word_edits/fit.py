"""Whether a thesaurus entry applies at a place in a sentence."""

from collections.abc import Callable, Mapping

from advsup.english import lexicon
from advsup.english.inflection import lemma
from advsup.english.thesaurus import Entry
from advsup.syntax.word_edits.site import Site, head_of

_PARTICLES = lexicon.PARTICLES | {"around", "over", "along", "apart"}
# A word before one of these has probably chosen it, and its synonym may choose another.
_AFTER_ADJECTIVE = {"of", "to", "with", "about", "at", "by", "on", "that", "from", "for"}
_AFTER_NOUN = {"to", "for", "on", "into"}
_AFTER_VERB = {"of", "to", "with", "about", "at", "on", "from", "for", "into", "as", "like", "upon"}
_IRREGULAR_DEGREES = {"better", "best", "worse", "worst", "less", "least", "more", "most"}
_FRAMES = {"object", "alone", "clause", "infinitive", "before", "linking", "any"}


def fits(site: Site, entry: Entry) -> bool:
    asked = entry.conditions.items()
    return _CLASSES[entry.word_class](site, entry) and all(
        CONDITIONS[name](site, entry, words) for name, words in asked
    )


def inflection_at(site: Site, entry: Entry) -> str:
    """Return the tag to inflect a substitute for, or "" where it stands as listed."""
    if entry.word_class == "verb":
        earlier = site.passage.word(site.passage.before_adverbs(site.start))
        participle = site.tag == "VBD" and lemma(earlier, "VBZ") in {"have", "be"}
        return "VBN" if participle else site.tag
    bends = {"noun": {"NNS"}, "adjective": {"JJR", "JJS"}}.get(entry.word_class, ())
    return site.tag if site.tag in bends else ""


def _adjective_fits(site: Site, entry: Entry) -> bool:
    phrase = site.passage.parent(site.start).label
    participle = site.tag in {"VBG", "VBN"} and (phrase != "VP" or not site.following)
    if not (site.tag.startswith("JJ") or participle or (site.tag == "NN" and phrase == "ADJP")):
        return False
    if site.passage.word(site.start) in _IRREGULAR_DEGREES:
        return False
    if site.next_tag.startswith("NNP") or (site.previous == "the" and site.next_tag[:2] == "VB"):
        return False  # perhaps a title, or a noun
    return site.next not in _AFTER_ADJECTIVE or bool(entry.conditions.keys() & {"before", "any"})


def _noun_fits(site: Site, entry: Entry) -> bool:
    asked = entry.conditions.keys()
    if site.tag not in {"NN", "NNS"} or site.next_tag.startswith("NN"):
        return False
    if "any" not in asked and (
        (site.passage.tag(site.start - 1).startswith("NN") and "after" not in asked)
        or (site.next in _AFTER_NOUN and "before" not in asked)
    ):
        return False
    if "mass" in asked:
        return site.tag == "NN" and site.determiner not in {"a", "an", "one", "another", "every"}
    # A count noun with no article is a mass noun or part of an idiom: "on film".
    return site.tag == "NNS" or site.determiner is not None


def _verb_fits(site: Site, entry: Entry) -> bool:
    if not site.tag.startswith("VB") or site.passage.parent(site.start).label in {"NP", "ADJP"}:
        return False
    if len(entry.head) == 1 and (
        site.next in _PARTICLES or any(_is_particle(part.words()) for part in site.following)
    ):
        return False
    if entry.conditions.keys() & _FRAMES:
        return True
    if len(entry.head) > 1:
        return site.next_tag.startswith(("DT", "NN", "JJ", "PRP")) and not site.is_passive
    return _is_transitive(site)


def _is_particle(words: list[str]) -> bool:
    return len(words) == 1 and words[0].lower() in _PARTICLES


def _is_transitive(site: Site) -> bool:
    """The verb must have one object or be passive, and have chosen no other complement."""
    if not site.object and not (site.is_passive and site.next != "in"):
        return False
    rest = site.following[bool(site.object) :][:1]
    return not any(
        part.label in {"NP", "S", "ADJP", "VP"} or part.leaves()[0].plain in _AFTER_VERB
        for part in rest
    )


def _is_alone(site: Site) -> bool:
    labels = {part.label for part in site.following[:1]}
    completed = labels & {"NP", "S", "ADJP", "VP", "SBAR"} or site.next in _AFTER_VERB
    opens_object = site.next_tag.startswith(("DT", "NN", "JJ", "PRP"))
    return not (completed or opens_object or site.is_passive)


def _partner(site: Site, entry: Entry) -> str | None:
    """Return what an adjective describes, a verb's object, or else the next word."""
    if entry.word_class == "adjective":
        return site.modified_noun or head_of(site.subject)
    if entry.word_class == "verb":
        return head_of(site.subject if site.is_passive else site.object)
    return lemma(site.next, site.next_tag)


def _is_degree(site: Site) -> bool:
    participle = site.next_tag in {"VBG", "VBN"} and site.passage.parent(site.stop).label != "VP"
    return site.next_tag == "JJ" or participle or (site.next_tag == "RB" and site.next[-2:] == "ly")


def _is_negated(site: Site) -> bool:
    earlier = site.passage.words[max(0, site.start - 4) : site.start]
    return not {"not", "n't", "never", "no", "nothing", "cannot", "without"}.isdisjoint(earlier)


def _opens_clause(site: Site) -> bool:
    first = next(iter(site.following), None)
    finite = first is not None and first.label == "SBAR" and first.children[0].label == "S"
    return not site.is_passive and (finite or (site.next, site.next_tag) == ("that", "IN"))


def _previous_forms(site: Site) -> set[str]:
    return {site.previous, lemma(site.previous, site.passage.tag(site.start - 1))}


_CLASSES: Mapping[str, Callable[[Site, Entry], bool]] = {
    "adjective": _adjective_fits,
    "adverb": lambda site, _: site.tag == "RB",
    "noun": _noun_fits,
    "verb": _verb_fits,
    "phrase": lambda site, _: True,
}
CONDITIONS: Mapping[str, Callable[[Site, Entry, frozenset[str]], bool]] = {
    "any": lambda *_: True,
    "mass": lambda *_: True,
    "attributive": lambda site, *_: site.modified_noun is not None,
    "predicative": lambda site, *_: site.modified_noun is None,
    "singular": lambda site, *_: site.tag == "NN",
    "plural": lambda site, *_: site.tag == "NNS",
    "object": lambda site, *_: site.object is not None,
    "alone": lambda site, *_: _is_alone(site),
    "clause": lambda site, *_: _opens_clause(site),
    "infinitive": lambda site, *_: (
        site.next == "to" and site.passage.tag(site.stop + 1) == "VB" and not site.is_passive
    ),
    "linking": lambda site, *_: [part.label for part in site.following[:1]] == ["ADJP"],
    "degree": lambda site, *_: _is_degree(site),
    "manner": lambda site, *_: not _is_degree(site),
    "affirmed": lambda site, *_: not _is_negated(site),
    "opening": lambda site, *_: site.previous in {"", ",", ";", "but", "and"} and site.next == ",",
    "tag": lambda site, _, tags: site.tag in tags,
    "then": lambda site, _, tags: site.next_tag in tags,
    "before": lambda site, _, words: site.next in words,
    "not-before": lambda site, _, words: site.next not in words,
    "after": lambda site, _, words: not words.isdisjoint(_previous_forms(site)),
    "not-after": lambda site, _, words: words.isdisjoint(_previous_forms(site)),
    "not-ahead": lambda site, _, words: words.isdisjoint(site.passage.words[site.stop :][:6]),
    "with": lambda site, entry, words: _partner(site, entry) in words,
    "not-with": lambda site, entry, words: _partner(site, entry) not in words,
}
