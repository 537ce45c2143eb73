"""Rules for questions. Each keeps what is asked for."""

from collections.abc import Iterator

from advsup.syntax.rules.building import reuse_dropped
from advsup.syntax.rules.questions import adjuncts, embedding, idioms, methods, wh_phrases
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

# Each rule is under the name that users read. Where two give the same template, the earlier wins.
ON_TREES = {
    "ask directly": embedding.ask_directly,
    "turn 'how to' into 'how do I'": methods.complete_how_to,
    "move a condition after the question": adjuncts.defer_condition,
    "turn 'name' into 'give the name of'": idioms.ask_for_name,
    "turn 'why' into 'for what reason'": wh_phrases.spell_out_why,
}
ON_QUESTIONS = {
    "switch between 'do I' and 'can I'": methods.swap_do_and_can,
    "ask for the way instead of 'how'": methods.ask_for_way,
    "ask 'how' instead of for the way": methods.ask_how,
    "turn 'is it possible' into 'can'": methods.ask_if_able,
    "turn 'can' into 'is it possible'": methods.ask_if_possible,
    "ask for a meaning in other words": idioms.reword_meaning,
    "turn 'the name of' into 'called'": idioms.ask_what_called,
    "ask for a difference in other words": idioms.reword_difference,
    "drop 'is it true that'": embedding.drop_is_it_true,
    "add 'is it true that'": embedding.ask_if_true,
    "turn 'what is the reason' into 'why'": embedding.ask_why,
    "turn 'why' into 'what is the reason'": embedding.ask_for_reason,
    "move a preposition to the end": wh_phrases.strand_preposition,
    "move a preposition to the front": wh_phrases.front_preposition,
    "ask 'what is the ... that'": embedding.relativise_noun,
    "switch between 'what is' and 'which is'": wh_phrases.swap_lone_what_and_which,
    "add or drop 'there' after 'how many'": wh_phrases.add_or_drop_there,
    "turn 'how long' into 'for how long'": wh_phrases.ask_for_duration,
    "turn 'how many' into 'what number of'": wh_phrases.ask_for_number,
    "stress the question word with 'is it that'": embedding.stress_question_word,
    "spell out how/where/when": wh_phrases.spell_out_adverb,
    "move the question word to the end": wh_phrases.leave_in_place,
    "move a condition before the question": adjuncts.front_condition,
    "ask indirectly": embedding.ask_indirectly,
}
LAST_ON_TREES = {"switch between 'what' and 'which' before a noun": wh_phrases.swap_what_and_which}


def rewrite_question(node: Tree) -> Iterator[tuple[str, Tree]]:
    """Yield each rewrite of a question, after the name of the rule that made it."""
    found = [(name, tree) for name, rule in ON_TREES.items() for tree in rule(node)]
    if question := Question.of(node):
        found += [(name, tree) for name, rule in ON_QUESTIONS.items() for tree in rule(question)]
    found += [(name, tree) for name, rule in LAST_ON_TREES.items() for tree in rule(node)]
    return ((name, reuse_dropped(node, tree)) for name, tree in found)
