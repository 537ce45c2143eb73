"""Rules for questions. Each keeps what is asked for."""

from collections.abc import Iterator

from advsup.syntax.rules.building import reuse_dropped
from advsup.syntax.rules.questions import adjuncts, embedding, idioms, methods, wh_phrases
from advsup.syntax.rules.questions.question import Question
from advsup.syntax.tree import Tree

# In order of preference, where two give the same template.
_ON_TREES = (
    embedding.ask_directly,
    methods.complete_how_to,
    adjuncts.defer_condition,
    idioms.ask_for_name,
    wh_phrases.spell_out_why,
)
_ON_QUESTIONS = (
    methods.trade_modal,
    methods.ask_for_way,
    methods.ask_how,
    methods.ask_if_able,
    methods.ask_if_possible,
    idioms.trade_meaning,
    idioms.ask_what_called,
    idioms.trade_difference,
    embedding.drop_is_it_true,
    embedding.ask_if_true,
    embedding.ask_why,
    embedding.ask_for_reason,
    wh_phrases.strand_preposition,
    wh_phrases.front_preposition,
    embedding.relativise_noun,
    wh_phrases.trade_pronoun,
    wh_phrases.trade_existential,
    wh_phrases.ask_for_duration,
    wh_phrases.ask_for_number,
    embedding.cleave_question,
    wh_phrases.spell_out_adverb,
    wh_phrases.leave_in_place,
    adjuncts.front_condition,
    embedding.ask_indirectly,
)


def rewrite_question(node: Tree) -> Iterator[Tree]:
    results = [result for rule in _ON_TREES for result in rule(node)]
    if question := Question.of(node):
        results += [result for rule in _ON_QUESTIONS for result in rule(question)]
    results += wh_phrases.trade_determiner(node)
    return (reuse_dropped(node, result) for result in results)
