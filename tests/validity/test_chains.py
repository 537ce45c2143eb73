"""The structural stage alone, on what chains of rewrites produce. No language model is loaded."""

import pytest

from advsup.syntax.parsers import load_parser
from advsup.text.tokens import split_words
from advsup.validity.structure import structural_fault
from advsup.validity.structure.reading import Comparison

EARLY = "comes before what it refers to"
COVERS = "changes what a modifier covers"
# Source, candidate, and part of the reason.
FAULTY = [
    (
        "For every good song there are three that go nowhere.",
        "There are three that go nowhere, for every good song.",
        "belong to another clause",
    ),
    (
        "While Harbour Lights starts slowly, the film ends well.",
        "The film ends well, although Harbour Lights starts slowly.",
        EARLY,
    ),
    (
        "Although its rooms are small, the hotel's garden is lovely.",
        "The hotel's garden is lovely, although its rooms are small.",
        "refer to another noun",
    ),
    (
        "Drifter has a good cast, but the plot is thin.",
        "Although drifter has a good cast, the plot is thin.",
        "lost its capital",
    ),
    (
        "Oddly, the hotel is never full, but the staff look tired.",
        "The staff look tired, although the hotel oddly is never full.",
        "comments on another clause",
    ),
    ("The trains are frequently late.", "The trains are late, frequently.", "afterthought"),
    ("We sell those made for export.", "We sell those that is made for export.", "not English"),
    ("Nothing good came of it.", "Nothing that is good came of it.", "stilted"),
    ("The kettle looks good, but it leaks.", "It leaks, although the kettle looks good.", EARLY),
    ("The rooms are big; they are clean.", "They are clean; the rooms are big.", EARLY),
    (
        "Although Marlowe tries hard, the script defeats him.",
        "The script defeats him, although Marlowe tries hard.",
        EARLY,
    ),
    (
        "The soup is cold, and the bread is also stale.",
        "The bread is also stale, and the soup is cold.",
        EARLY,
    ),
    (
        "The soup is cold, and the bread is stale too.",
        "The bread is stale too, and the soup is cold.",
        EARLY,
    ),
    (
        "The plot is thin, and the result is a bore.",
        "The result is a bore, and the plot is thin.",
        EARLY,
    ),
    (
        "The novel works, but the play does not.",
        "The play does not, although the novel works.",
        EARLY,
    ),
    ("The book is dull, and the film is worse.", "The film is worse, and the book is dull.", EARLY),
    ("It is full of twists and turns.", "It is full of turns and twists.", "order"),
    ("The early and late songs are best.", "The late and early songs are best.", "order"),
    ("The staff were cold and even rude.", "The staff were even rude and cold.", "order"),
    ("It is a painfully slow, quiet book.", "It is a painfully quiet, slow book.", COVERS),
    ("The room was small and utterly filthy.", "The room was utterly filthy and small.", COVERS),
    ("It offers noise and great views.", "It offers great views and noise.", COVERS),
    ("The app is cheap and easy to use.", "The app is easy and cheap to use.", ""),
    (
        "A clever mix of old songs and a new story.",
        "It's a clever mix of old songs, and it's a new story.",
        "second part",
    ),
    (
        "The hotel is cheap, but in winter the pipes freeze.",
        "In winter, the hotel is cheap but the pipes freeze.",
        "",
    ),
    ("The app even crashes offline.", "Even, the app crashes offline.", "separated"),
    ("We thoroughly enjoyed the trip.", "Thoroughly, we enjoyed the trip.", "separated"),
    (
        "The plot is simple; the author finds her humour in small things.",
        "The plot is simple; in small things, the author finds her humour.",
        "moved away",
    ),
    ("Take my advice and stay home.", "I take my advice and stay home.", "takes no 'I'"),
    ("Never does the story come alive.", "It never does the story come alive.", "takes no"),
    ("It is a short book and reads well.", "A short book, and reads well.", "no subject"),
    ("It annoys me that the lid leaks.", "Annoys me that the lid leaks.", "lost its subject"),
    ("It is a gift nobody wanted.", "It is a gift that is nobody wanted.", "does not fit"),
    ("Marlowe sings well and dances badly.", "Marlowe that sings well and dances badly.", "fit"),
    ("Partly a memoir, partly a rant.", "It's a partly a memoir, partly a rant.", "does not fit"),
    ("The kettle leaks.", "The kettle leaks, as for it.", "does not fit"),
    (
        "The cast tries hard, but Marlowe carries the play.",
        "As for the cast, it tries hard, but it is Marlowe that carries the play.",
        "piled",
    ),
    (
        "There are some good songs, but they never last.",
        "They never last, although there are some good songs.",
        EARLY,
    ),
    (
        "It is an old story, but it is one that still works.",
        "It is one that still works, although it is an old story.",
        EARLY,
    ),
    ("The pictures often look blurry.", "The pictures look often blurry.", "parts"),
    ("It is a sweet, honest book.", "It is a honest, sweet book.", "wrong article"),
    ("We no longer use the app.", "No longer, we use the app.", ""),
    ("There are other, better hotels.", "There are better, other hotels.", "order"),
    (
        "In the end, we liked the room that we were given.",
        "We liked the room that we were given, in the end.",
        "another clause",
    ),
    (
        "It finds comfort in the things that never change.",
        "In the things that never change, it finds comfort.",
        "moved away",
    ),
    (
        "She makes sure the plan works, keeping it simple.",
        "She makes sure keeping it simple, the plan works.",
        "comma is missing",
    ),
    ("Ms. Marlowe sings well.", "As for Ms. Marlowe, it sings well.", "cannot stand"),
    (
        "It has no aim other than profit.",
        "It has no aim that is other than profit.",
        "does not fit",
    ),
    (
        "As a guide, the book works, although the maps are poor.",
        "The book works, although the maps are poor, as a guide.",
        "another clause",
    ),
    ("Yes, the room is small.", "The room, yes, is small.", "no longer opens"),
    ("It has some strong songs.", "It has some songs that is strong.", "does not fit"),
    (
        "Seen in that light, the plan works.",
        "The plan is seen in that light and works.",
        "does not fit",
    ),
    ("A study of grief and its cost.", "It's a study of grief, and it's its cost.", "separated"),
    (
        "This is her best book since the war.",
        "Since the war, this is her best book.",
        "superlative",
    ),
    ("Even children deserve better.", "As for even children, they deserve better.", "singled out"),
    ("The food here lacks salt.", "As for the food, it here lacks salt.", "singled out"),
    ("Marlowe is proud of his play.", "As for Marlowe, it is proud of his play.", "cannot stand"),
    ("The film finally ends.", "As for the film, it, finally, ends.", "aside"),
    (
        "The best jokes come when the dog appears.",
        "When the dog appears, the best jokes come.",
        "nothing follows",
    ),
    (
        "It is not only dull because it is long, but because it is loud.",
        "Because it is long, but because it is loud, it is not only dull.",
        "",
    ),
    ("Oslo - Prices rose again.", "It was Oslo - Prices that rose again.", "singled out"),
    ("Parents, take note.", "It is parents that take note.", ""),
    ("Marlowe carries the play.", "It is Marlowe which carries the play.", "'which'"),
    ("The kettle leaks.", ". The kettle leaks.", "opens with"),
    ("Although it is small, it is cosy.", "It is small but, it is cosy.", "stray comma"),
    (
        "It is slow -- very slow -- but it works.",
        "It works, although it is slow -- very slow --.",
        "is followed by",
    ),
    ("It certainly is slow but it works.", "It is slow, certainly but it works.", "comma"),
    ("Although it is short, this is a bore.", "This, although it is short, is a bore.", "aside"),
]
SOUND = [
    ("Service is slow, but the food is good.", "Although service is slow, the food is good."),
    ("In the morning, the pool is empty.", "The pool is empty in the morning."),
    ("The kettle leaks, although it looks good.", "Although it looks good, the kettle leaks."),
    ("The kettle looks good, but it leaks.", "Although the kettle looks good, it leaks."),
    ("If you are a fan, you will love it.", "You will love it if you are a fan."),
    ("The soup is cold, and the bread is stale.", "The bread is stale, and the soup is cold."),
    ("For the most part, it works.", "It works, for the most part."),
    ("It is so slow and dull that we left.", "It is so dull and slow that we left."),
    ("It may still surprise you.", "It still may surprise you."),
    (
        "The room is fine, but the pipes freeze in winter.",
        "The room is fine, but in winter, the pipes freeze.",
    ),
    ("The trouble is that it drags.", "It drags, and that is the trouble."),
    ("We stay even if it rains.", "Even if it rains, we stay."),
    ("It is a slow, quiet book.", "It is a quiet, slow book."),
    ("It offers loud music and great views.", "It offers great views and loud music."),
    ("It is alternately sad and funny.", "It is alternately funny and sad."),
    ("The lid is still loose.", "The lid still is loose."),
    ("It is small but sadly it leaks.", "It is small but, sadly, it leaks."),
    ("Marlowe carries the play.", "It is Marlowe that carries the play."),
    ("The film lacks a plot.", "What the film lacks is a plot."),
    ("Warm and clever film.", "A clever and warm film."),
    ("Poignant and droll.", "It's poignant, and it's droll."),
    ("It's poignant and droll.", "It's poignant, and it's droll."),
    ("All the same, the trip was fun.", "The trip was fun all the same."),
    ("It is slow, but it works all the same.", "Although it is slow, it works all the same."),
    ("It is slow, but it works all the same.", "It is slow, but all the same, it works."),
    ("It is slow but fun all the same.", "It is slow, but it is fun all the same."),
    (
        "Packed with warm and clever songs, the show delights children.",
        "The show is packed with clever and warm songs, and it delights children.",
    ),
]


@pytest.fixture(scope="module")
def fault():
    texts = sorted({text for row in FAULTY + SOUND for text in row[:2]})
    trees = dict(zip(texts, load_parser().parse([split_words(one) for one in texts]), strict=True))
    return lambda source, candidate: structural_fault(
        Comparison.of(trees[source], trees[candidate])
    )


@pytest.mark.parametrize(("source", "candidate", "reason"), FAULTY)
def test_names_the_fault_of_a_chain(fault, source, candidate, reason):
    assert reason in fault(source, candidate)


@pytest.mark.parametrize(("source", "candidate"), SOUND)
def test_accepts_a_sound_chain(fault, source, candidate):
    assert fault(source, candidate) is None
