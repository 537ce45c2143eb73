"""The word lists that the tree rules, the word edits, SUP and the validity check consult."""


def _words(text: str) -> frozenset[str]:
    """Entries are split at white space; an underscore joins the words of a phrase."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


def _classes(*groups: str) -> dict[str, str]:
    """Map each entry of a group to the group's first."""
    return {entry: group.split()[0] for group in groups for entry in _words(group)}


# Function words

FINITE_BE = _words("is are was were am 's 're 'm")
BE = FINITE_BE | _words("be been being")
AUXILIARIES = FINITE_BE | _words("has have had will would can could may might should must")
DO = _words("do does did")
# These come before the subject of a question.
INVERTING_VERBS = AUXILIARIES | DO | {"shall"}
SUBJECT_PRONOUNS = _words("i you he she it we they")
OBJECT_CASE = {"i": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
OBJECT_PRONOUNS = frozenset(OBJECT_CASE.values())
THIRD_PERSON_CLASSES = _classes("it its", "they them their", "he him his", "she her")
THIRD_PERSON = frozenset(THIRD_PERSON_CLASSES)
DEMONSTRATIVES = _words("this that these those")
RELATIVE_PRONOUNS = _words("that which who")
PARTICLES = _words("up down off out away back")
ARTICLES = _words("a an the")
POSSESSIVES = _words("my your his her its our their")
PREPOSITIONS = _words(
    """of in on at to for from by with about as into onto over under through between among
    against than like upon within across toward towards during"""
)
WH_CLASSES = _classes("what which", "who whom", "whose", "when", "where", "why", "how")
WH_WORDS = frozenset(WH_CLASSES)
_NEGATIONS = _words(
    "not no never nothing nobody none neither nor nowhere hardly scarcely barely rarely seldom"
)
# A text that was tokenised as "doesn 't" leaves a bare "t".
NEGATIONS = _NEGATIONS | {"n't", "t"}
# A rewrite may add or drop these without adding or dropping content.
FUNCTION_WORDS = (
    BE
    | _words("do does did have has had having 've 'd 'll")
    | SUBJECT_PRONOUNS
    | OBJECT_PRONOUNS
    | DEMONSTRATIVES
    | ARTICLES
    | POSSESSIVES
    | PREPOSITIONS
    | _words(
        """and or but yet so although though while because if when which who whom what there
        both also not"""
    )
)

# What the tree rules may move or reword

CONCESSIVES = _words("although though while")

# Clauses and phrases that mean the same before their main clause as after it.
SUBORDINATORS = CONCESSIVES | _words(
    """because since if unless when whenever after before once until whereas even_though even_if
    even_when even_as even_while as_long_as as_soon_as no_matter now_that"""
)
FREE_PREPOSITIONS = _words(
    """despite in_spite_of because_of thanks_to due_to during throughout unlike after
    notwithstanding according_to except_for apart_from aside_from given regardless_of instead_of
    compared_to compared_with in_terms_of even_with even_without even_at even_in even_for"""
)
FREE_AFTER_COMMA = _words("with without in for like at by through as before")
FREE_PHRASES = _words(
    """at_times in_the_end for_the_most_part at_the_end by_the_end in_places in_spots for_once
    in_fact of_course on_the_whole in_a_way in_some_ways in_many_ways for_a_while for_me
    in_my_opinion for_a_change at_first from_start_to_finish from_beginning_to_end
    along_the_way in_the_process at_the_same_time in_general for_example for_instance"""
)
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
DAYS = WEEKDAYS | _words("today yesterday tonight tomorrow")
TIME_NOUNS = WEEKDAYS | _words(
    """act half hour minute scene scenes moment moments reel finale beginning middle morning
    afternoon evening night weekend week month year summer winter spring autumn past future"""
)
# These fall inside the scope of a negation that precedes them.
SCOPE_SENSITIVE = _words("because since due thanks for with like as in at on by through until")
# Verbs whose final clause or phrase completes them, and so cannot move.
TAKE_QUESTIONS = _words(
    """be been wonder wonders wondered wondering know knows knew ask asks asked see sure tell doubt
    care matter matters mind remember decide check named look looks looked"""
)
RESULT_PARTICIPLES = _words(
    """making leaving resulting causing giving creating including turning forcing rendering
    allowing letting ending becoming yielding producing adding saying being having"""
)

SENTENCE_ADVERBS = _words(
    """finally ultimately unfortunately sadly fortunately thankfully luckily eventually
    occasionally sometimes often usually apparently obviously clearly actually basically
    essentially somehow suddenly certainly now perhaps generally frankly honestly initially
    overall instead nevertheless nonetheless however therefore thus indeed inevitably mercifully
    regrettably admittedly arguably undoubtedly recently currently normally typically gradually"""
)
# At the front, these comment on the sentence; before the verb they would describe its manner.
COMMENT_ADVERBS = _words(
    """unfortunately sadly fortunately thankfully luckily frankly honestly however overall
    mercifully regrettably alas happily oddly strangely surprisingly ironically amazingly"""
)
BEFORE_AUXILIARY = _words(
    """really certainly still also probably actually definitely ultimately clearly truly often
    sometimes usually obviously eventually generally surely apparently essentially basically
    nevertheless nonetheless undoubtedly occasionally"""
)

DEFINITE = POSSESSIVES | _words("the this these those")
PEOPLE = _words(
    """man woman boy girl guy lady kid child person baby mother father mom dad son daughter wife
    husband brother sister friend family director writer filmmaker actor actress star author
    screenwriter producer editor cinematographer composer artist hero heroine villain protagonist
    character narrator lead performer singer comedian viewer audience critic reviewer reader cast
    crew staff waiter waitress server chef owner manager doctor dentist nurse teacher driver
    customer bartender host hostess president minister leader officer official spokesman
    spokeswoman chairman judge lawyer coach player senator governor mayor king queen killer victim
    couple pair duo team police people one latter former helmer auteur master veteran newcomer"""
)
# Nouns that only measure or point, and that a pronoun cannot pick up.
EMPTY_NOUNS = _words(
    "kind sort type rest lot number majority fact thing truth same reason point way"
)
MASS_NOUNS = _words(
    """fun entertainment stuff filmmaking moviemaking cinema trash garbage junk drivel nonsense
    fluff fare viewing storytelling work proof evidence value quality art escapism crap rubbish"""
)
# "It seems that", "it takes a while": verbs whose "it" may refer to nothing.
EMPTY_IT_VERBS = _words("seems appears takes helps turns happens follows rains depends hurts pays")
CLEFT_VERBS = _words(
    """offers offer offered lacks lack lacked needs need needed delivers deliver delivered provides
    provide provided wants want wanted creates create created presents present achieves achieve
    deserves deserve requires require required demands produces produced reveals captures"""
)
REPORTING_VERBS = _words("said says added reported explained argued noted claims claimed")
HEDGING_VERBS = _words("think guess suppose believe suspect admit confess")

# A final adjunct that starts with one of these is set off by a comma.
SET_OFF = CONCESSIVES | _words(
    "whereas even like unlike as with without for to at of by from given no since thanks in_fact"
)
# Moved behind a clause inside the predicate, these would attach to that clause.
ATTACH_NEARBY = _words("with as like for from of to by in on at through")
FOCUS_ADVERBS = _words("only just even especially mostly largely simply mainly partly")
FINAL_ADVERBS = COMMENT_ADVERBS | _words(
    "sometimes now here at_least nevertheless nonetheless once_again"
)
QUANTIFIERS = NEGATIONS | _words(
    "few many most some all any every each several both much little or only"
)
WORKS = _words(
    """film movie picture comedy drama thriller documentary story tale sequel remake romance
    satire flick feature study portrait mess romp ride farce tribute take look pastiche cartoon
    fantasy adventure effort work piece book novel album show product"""
)
# A second conjunct with one of these leans on the first, and cannot come before it.
LEANS_BACK = THIRD_PERSON | _words(
    """other others even more less then also too so thus therefore yet all such else that this
    these those ultimately finally eventually vice co. company much many both equally same i me
    one perhaps sometimes two whatever stuff"""
)
# The first halves of set phrases: "nice and warm", "black and white".
FIRST_IN_IDIOM = _words(
    """nice good black tried sick cut first rock cat flesh life day here now up back hit trial
    plain alive short loud high front ups more sooner"""
)
DEGREE_WORDS = _words(
    "too so very more most less least as at between equal part quite pretty rather"
)
NOT_DESCRIPTIONS = _words("given compared granted taken put seen viewed")
STAY_AFTER_NOUN = _words("which who whose where too though including such_as especially")
# "It works as a thriller": the phrase with "as" limits the verdict, and can lead.
JUDGED_AS = _words("works work succeeds succeed fails fail satisfies excels disappoints shines")
# The stems of verbs that a prepositional phrase after their object completes.
TAKE_PREPOSITIONS = tuple(
    """put plac keep kept leav left hold held find found tak took trap wrap bur drown immers invest
    involv engag fill infus imbu inject load stuff pack combin mix blend balanc confus replac
    provid present shar compar treat hit surround pepper overwhelm reward bombard ha mak made
    set cast los spend spent wast get got do follow pull drag carr equat connect coupl""".split()
)
# "The hope is that it works" does not say that it works.
UNPROVEN = _words(
    """hope idea theory plan fear worry concern premise assumption claim argument rumour rumor
    guess suspicion belief message implication impression risk danger"""
)

# "How do you like it" asks for an opinion, and not for a method.
OPINION_VERBS = _words("feel like think view see rate know want mean define justify spend look do")
OBTAINING_VERBS = _words("find get buy download learn obtain purchase watch sell")
# One does nothing in order to do these: "what can I do to tell if it is gold".
NOT_GOALS = _words("tell know do use say spell write calculate see check deal ask explain prepare")
REQUEST_VERBS = _words(
    """tell give help explain suggest recommend share show provide name list describe have ask
    get take come go see hear believe imagine do speak talk borrow"""
)
MOTION_VERBS = _words("go going went gone come from put send travel move take lead stand rank")
NOT_CHOICES = _words(
    "time percent percentage fraction size age else exactly good use number amount one ones other"
)
TAKE_THAT = _words(
    """say says said saying think thinks thought believe believes believed know knows knew hope
    hopes hoped feel feels felt find finds found realize realized notice noticed suggest suggests
    suggested claim claims claimed announce announces announced report reports reported show shows
    showed warn warns warned admit admits admitted agree agreed confirmed mean means meant heard
    suppose assume assumed decided discovered figured swear promise promised insisted"""
)
# The stems of verbs whose particle can stand on either side of the object.
SEPARABLE_VERBS = tuple(
    """pick turn switch plug hook put shut throw threw bring brought send sent clean lock wak
    woke fill hand pull push knock cut tear tore blow blew back print writ wrot figur""".split()
)
GIVING_VERBS = _words(
    """give gives gave given send sends sent offer offers offered hand handed lend lent sell sold
    show showed owe owes"""
)
NOT_GIFTS = _words(
    "try chance shot break call headache hand look minute second moment stars time problems idea"
)
# Past tenses that are also participles, of verbs that read well in the passive.
PASSIVE_VERBS = _words(
    """accepted acquired adopted announced approved arrested attacked awarded backed banned blamed
    blocked bought built captured caught caused charged cleared completed confirmed created
    criticized cut damaged defeated delayed denied designed destroyed detained developed directed
    discovered dismissed extended filed fired founded helped hired injured introduced
    invented issued killed launched led lifted opened ordered outlined overturned posted praised
    produced published purchased recalled rejected released removed replaced reported
    rescued revealed saved scored seized signed sold stopped struck sued supported suspended
    unveiled upgraded welcomed won wounded"""
)
TOUGH_ADJECTIVES = _words("easy hard difficult simple impossible tough fun easier harder")
# What a named thing has, where "the N of X" and "X's N" say the same.
ATTRIBUTES = _words(
    """name capital population size height length area origin history future role function purpose
    mission motto nickname birthday birthplace address location currency economy government
    president leader founder chief chairman director author father mother wife husband son daughter
    brother sister death life career success value price cost quality design performance speed
    weight color colour shape screen battery sound interface features shares stock profit sales
    earnings revenue head owner flag symbol age depth temperature diameter occupation profession
    effect effects impact benefits advantages"""
)
# Adjectives that mean the same before a noun as after "is".
QUALITIES = _words(
    """great good excellent nice wonderful fantastic amazing awesome terrific superb outstanding
    decent bad terrible horrible awful useful useless solid sturdy reliable cheap expensive small
    tiny large huge beautiful attractive simple powerful compact flimsy interesting boring funny
    charming dull clever brilliant dangerous important strange"""
)
IN_SET_PHRASES = _words(
    """deal job lot bit time while way thing idea amount number luck day night look choice buy
    value chance part fan friend point reason example cause one price man woman guy girl boy"""
)
MANNERS = _words(
    "quickly easily slowly carefully automatically manually poorly properly correctly safely"
)
OWNING_VERBS = _words(
    """love loved like liked hate hated enjoy enjoyed recommend buy bought purchased ordered use
    used using own owned returned received installed tried saw watched"""
)

# Numbers and irregular forms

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


IRREGULAR_VERBS = _classes(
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
