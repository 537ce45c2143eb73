"""The closed word classes that the structural checks consult, and a light stemmer."""

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    """Entries are split at white space; an underscore joins the words of a phrase."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


def _classes(*groups: str) -> dict[str, str]:
    """Each entry of a group, mapped to the group's first."""
    return {entry: group.split()[0] for group in groups for entry in _words(group)}


BE = _words("be is are was were am been being 's 're 'm")
AUXILIARIES = BE | _words("do does did have has had having 've 'd 'll")
SUBJECT_PRONOUNS = _words("i you he she it we they")
PRONOUNS = SUBJECT_PRONOUNS | _words("me him her us them this that these those")
PERSONS = _classes("i me my mine myself", "we us our ours ourselves", "you your yours yourself")
THIRD_PERSON = _classes("it its", "they them their", "he him his", "she her")
# Nouns that take either "it" or "they".
GROUPS = _words(
    """audience band board cast committee company council couple court crew duo family firm
    government group one pair party police staff team union"""
)
TITLES = _words("mr mrs ms dr")
# Those that often open a review or a report, and the words that are subjects by themselves.
MASS_NOUNS = _words(
    """service food staff delivery shipping parking breakfast lunch dinner quality sound battery
    support software setup installation packaging wifi internet coffee tea water life love time
    money work music acting writing dialogue inflation unemployment trade growth oil demand
    everything everyone everybody something someone somebody nothing nobody none much most more
    little one here today tomorrow"""
)
ARTICLES = _words("a an the")
POSSESSIVES = _words("my your his her its our their")
PREPOSITIONS = _words(
    """of in on at to for from by with about as into onto over under through between among
    against than like upon within across toward towards during"""
)
# A phrase that opens with one of these completes the word before it, and cannot go first.
COMPLEMENT_PREPOSITIONS = _words("to of into onto from about through toward towards than")
QUESTION_WORDS = _classes("what which", "who whom", "whose", "when", "where", "why", "how")
NEGATIONS = _words(
    """not no never nothing nobody none neither nor nowhere without hardly scarcely barely rarely
    seldom"""
)
# Words in one group can stand for each other. A candidate may not gain or lose a group.
QUANTIFIERS = _classes(
    "few",
    "some several a_few",
    "many much plenty lots a_lot numerous a_great_deal",
    "most",
    "least fewest",
    "less fewer",
    "all every each everyone everybody everything",
    "only just merely simply solely",
    "almost nearly practically virtually",
    "too overly excessively",
    "always",
    "often frequently",
    "sometimes occasionally at_times now_and_then",
)
MODALS = _classes(
    "can could may might perhaps maybe possibly able",
    "will 'll shall going_to",
    "should ought",
    "must have_to has_to",
)
NUMBERS = {
    **{
        word: str(value)
        for value, word in enumerate(
            """zero one two three four five six seven eight nine ten eleven twelve thirteen
            fourteen fifteen sixteen seventeen eighteen nineteen""".split()
        )
    },
    **{
        word: str(10 * value)
        for value, word in enumerate(
            "twenty thirty forty fifty sixty seventy eighty ninety".split(), 2
        )
    },
    **{
        word: word
        for word in """hundred hundreds thousand thousands million millions billion billions
        dozen dozens half twice second third fourth fifth sixth seventh eighth ninth
        tenth""".split()
    },
}
del NUMBERS["one"]  # usually a pronoun

# Words that open the conceded part, the cause, the condition, or the earlier or later event.
OPENING_LINKS = _classes(
    "although though while whilst whereas despite in_spite_of even_if even_though albeit",
    "because due_to thanks_to owing_to",
    "if provided_that as_long_as",
    "unless",
    "when whenever as_soon_as",
    "after",
    "before prior_to",
    "until till",
)
# Words that come after that part: "A, but B" concedes A.
CLOSING_LINKS = {"but": "although", "yet": "although", "so": "because"}

# These build on an earlier clause wherever they stand.
ECHOES = _classes(
    """also as_well likewise neither therefore thus hence consequently then otherwise ones
    the_result the_results the_rest the_latter the_former the_same_is the_same_goes
    the_other the_others as_a_result"""
)
# An item of a list that has one of these builds on the one before it, or tops it.
COME_SECOND = _words(
    """even also then finally ultimately eventually later often sometimes occasionally perhaps
    other others else more less downright outright plain therefore thus so especially above"""
)
DEGREE_ADVERBS = _words(
    """very quite so too most more less best worst well rather somewhat pretty downright
    completely totally utterly entirely thoroughly absolutely fully deeply greatly highly badly
    desperately barely hardly scarcely almost nearly"""
)
# Set off by commas, these mean something else or nothing: "it just works", "just, it works".
CLINGING_ADVERBS = DEGREE_ADVERBS - {"so", "too"} | _words(
    "even just only merely simply all both ever never always still longer"
)
NEED_TWO = _words("between both mix mixture blend combination cross fusion marriage balance parts")
TAKE_EMPTY_IT = _words(
    """hard harder easy easier difficult impossible possible tough fun nice good better best
    important necessary tempting fair safe rare time"""
)

# A rewrite may add or drop these without adding or dropping content.
FUNCTION_WORDS = (
    AUXILIARIES
    | PRONOUNS
    | ARTICLES
    | POSSESSIVES
    | PREPOSITIONS
    | _words(
        """and or but yet so although though while because if when which who whom what there
        both also not"""
    )
)

_CONTRACTED = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "an": "a"}
_IRREGULAR = _classes(
    *"""be is are was were am been being 's 're 'm|have has had having 've|do does did done
    |beat beaten|become became|begin began begun|break broke broken|bring brought|build built
    |buy bought|catch caught|choose chose chosen|come came|draw drew drawn|drive drove driven
    |eat ate eaten|fall fell fallen|feel felt|find found|forget forgot forgotten|get got gotten
    |give gave given|go goes went gone|grow grew grown|hide hid hidden|hold held|keep kept
    |know knew known|lead led|leave left|lose lost|make made|meet met|pay paid|run ran
    |say said|see saw seen|sell sold|send sent|shoot shot|show shown|sing sang sung|sink sank sunk
    |speak spoke spoken|spend spent|steal stole stolen|take took taken|teach taught|tell told
    |think thought|throw threw thrown|wear wore worn|win won|write wrote written""".split("|")
)


def plain(word: str) -> str:
    word = word.lower().replace("’", "'")
    return _CONTRACTED.get(word, word)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A key that the inflections of a plain word share."""
    word = _IRREGULAR.get(word, NUMBERS.get(word, word))
    if not word.isalpha() or word in FUNCTION_WORDS:
        return word
    word = re.sub(r"(?<=...)(?:ing|ed|(?<!s)s)$", "", word)
    word = re.sub(r"(?<=...)e$", "", word)
    return re.sub(r"(.)\1$", r"\1", word).replace("y", "i")


# Set pairs and sequences, as stems in their order.
SERIES = tuple(
    [stem(word) for word in row.split()]
    for row in """early middle late|beginning middle end|first second third last|past present future
    |birth life death|start finish|rise fall|before during after|cause effect|trial error
    |crime punishment|bits pieces|odds ends|ups downs|ins outs|pros cons|highs lows|twists turns
    |nuts bolts|bells whistles|smoke mirrors|flesh blood|flesh bone|blood sweat tears|heart soul
    |body soul|hearts minds|cat mouse|cops robbers|law order|war peace|good bad ugly|good evil
    |right wrong|black white|tried true|short sweet|plain simple|pure simple|safe sound|sick tired
    |alive well|loud clear|fast furious|fast loose|rough ready|down dirty|high low|far wide
    |sound fury|song dance|rock roll|bread butter|salt pepper|meat potatoes|fish chips|fun games
    |skin bones|time again|now then|here there|back forth|sooner later|more less|hit miss
    |give take|wear tear|peace quiet|rhyme reason|ladies gentlemen|bow arrow|day age|name address
    |supply demand|research development|profit loss|question answer|rank file""".split("|")
)
