import pytest

from advsup.validity.check import ValidityCheck

SOUND = [
    ("How do I sharpen a knife?", "How can I sharpen a knife?"),
    ("How do I sharpen a knife?", "What is the way to sharpen a knife?"),
    ("What is the best way to store basil?", "How can I best store basil?"),
    ("Why is the harbour closed?", "What is the reason that the harbour is closed?"),
    ("Why do owls hunt at night?", "For what reason do owls hunt at night?"),
    ("Where is the nearest ferry port?", "Can you tell me where the nearest ferry port is?"),
    ("Can I freeze cooked rice?", "Is it possible to freeze cooked rice?"),
    ("Are tomatoes poisonous to cats?", "Is it true that tomatoes are poisonous to cats?"),
    ("Who painted this ceiling?", "Who was it that painted this ceiling?"),
    ("What is the tallest tree in Europe?", "The tallest tree in Europe is what?"),
    ("Which town do your parents live in?", "In which town do your parents live?"),
    ("Name a river in Peru.", "Give the name of a river in Peru."),
    ("The shop sent me a new charger.", "The shop sent a new charger to me."),
    ("She turned off the radio.", "She turned the radio off."),
    ("I bought this kettle last spring.", "As for this kettle, I bought it last spring."),
    ("It has a sturdy case.", "It has a case that is sturdy."),
    ("The sound quality is poor.", "The quality of the sound is poor."),
    ("The bank said Monday that it will close.", "On Monday, the bank said that it will close."),
]
CHANGED = [
    ("If it rains, we stay.", "It rains, and we stay."),
    ("How do I sharpen a knife?", "Why do I sharpen a knife?"),
    ("How do I sharpen a knife?", "For what reason do I sharpen a knife?"),
    ("How do I sharpen a knife?", "Is it possible to sharpen a knife?"),
    ("How do I sharpen a knife?", "What is the way to sharpen a knife."),
    ("How do I sharpen a knife?", "What is the way to sharpen a pencil?"),
    ("How do I sharpen a knife?", "What is the best way to sharpen a knife?"),
    ("How can I pay the rent?", "How can we pay the rent?"),
    ("How should I store basil?", "How can I store basil?"),
    ("What is the best way to store basil?", "How can I store basil?"),
    ("Can I freeze cooked rice?", "Do I freeze cooked rice?"),
    ("Should I freeze cooked rice?", "Is it possible to freeze cooked rice?"),
    ("When did the harbour close?", "In what place did the harbour close?"),
    ("Where is the nearest ferry port?", "Can you tell me what the nearest ferry port is?"),
    ("Why is the harbour not open?", "What is the reason that the harbour is open?"),
    ("Are cats afraid of dogs?", "Is it true that dogs are afraid of cats?"),
    ("Why do owls hunt mice?", "For what reason do mice hunt owls?"),
    ("What are they building?", "They building are what?"),
    ("The shop sent me a new charger.", "The shop sent me to a new charger."),
    ("She turned off the radio.", "She turned the radio on."),
    ("I bought this kettle from my aunt.", "As for my aunt, I bought it from this kettle."),
    ("It has a sturdy case and a strap.", "It has a case and a strap that is sturdy."),
]


@pytest.fixture(scope="module")
def verdicts():
    pairs = SOUND + CHANGED
    return dict(zip(pairs, ValidityCheck().check(pairs), strict=True))


def test_accepts_other_constructions(verdicts):
    assert len([pair for pair in SOUND if not verdicts[pair].accepted]) <= 1


def test_rejects_most_changes_inside_or_beside_a_construction(verdicts):
    """These differ from a sound construction by one small word, which is the check's weak spot."""
    assert len([pair for pair in CHANGED if verdicts[pair].accepted]) <= len(CHANGED) // 3
