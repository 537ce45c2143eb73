import math
import random

import pytest
import torch

from advsup.sup.evaluator import Evaluator
from advsup.sup.inputs import linearise, rooted
from advsup.sup.stage_two import (
    SoftSentences,
    cycle_loss,
    freeze,
    generate_softly,
    syntax_control_loss,
)
from advsup.sup.training import other_template
from advsup.syntax.template import Template
from advsup.syntax.tree import read_tree

LONG = read_tree("(S (NP (NNS Dogs)) (VP (VBD slept) (PP (IN despite) (NP (NN noise)))))")
SHORT = read_tree("(S (NP (NNS Cats)) (VP (VBD left)))")
TREES = [LONG, SHORT]
OTHERS = [Template.read("PP , NP VP"), Template.read("SBAR VP")]


def zero(*layers):
    for layer in layers:
        for parameter in layer.parameters():
            torch.nn.init.zeros_(parameter)


def soft_short(model, rows):
    """A soft rewrite of SHORT, from a {action: weight} for each position."""
    actions = model.decoder.words + 2 * model.architecture.pointer
    weights = torch.zeros(1, len(rows), actions)
    for position, row in enumerate(rows):
        weights[0, position, list(row)] = torch.tensor(list(row.values()))
    padding = torch.zeros(1, len(rows), dtype=torch.bool)
    return SoftSentences(weights, padding, model.vocabulary.words, [SHORT])


@pytest.mark.parametrize("variant", ["default", "paper"])
@pytest.mark.parametrize("loss", ["syntax control", "cycle"])
def test_each_loss_reaches_the_generator_and_never_the_evaluator(tiny_model, variant, loss):
    model = tiny_model(TREES, variant)
    evaluator = freeze(Evaluator(model.vocabulary, 8))
    soft = generate_softly(model, TREES, OTHERS, 1.0)
    soft.weights.retain_grad()
    value = (
        cycle_loss(model, soft) if loss == "cycle" else syntax_control_loss(evaluator, soft, OTHERS)
    )
    value.backward()

    unreached = [
        name for name, one in model.named_parameters() if one.grad is None or not one.grad.any()
    ]
    assert [name for name in unreached if not name.startswith(("bag_of_words", "fit_"))] == []
    assert soft.weights.grad[~soft.padding].any()
    assert not soft.weights.grad[soft.padding].any()
    assert [one.grad for one in evaluator.parameters()] == [None] * len([*evaluator.parameters()])


def test_a_template_is_linearised_as_in_the_paper(tiny_model):
    vocabulary = tiny_model(TREES).vocabulary
    names = [*(f"({label}" for label in vocabulary.labels), ")"]
    tokens = linearise(rooted(Template.read("NP VP")), vocabulary)
    assert "".join(names[token] for token in tokens) == "(ROOT(S(NP)(VP)))"


def test_the_syntax_controlling_loss_matches_a_worked_value(tiny_model):
    model = tiny_model(TREES)
    evaluator = Evaluator(model.vocabulary, 8)
    last = evaluator.next_token[-1]
    zero(last)
    labels = len(model.vocabulary.labels)
    last.bias.data[-1] = math.log(labels)  # ")" gets a half, and the labels share the other
    soft = generate_softly(model, TREES, OTHERS, 1.0)
    # After the given "(ROOT", the templates have 5 and 3 labels, and 6 and 4 closing brackets.
    expected = ((5 + 3) * math.log(2 * labels) + (6 + 4) * math.log(2)) / 2
    assert syntax_control_loss(freeze(evaluator), soft, OTHERS).item() == pytest.approx(expected)


def test_the_papers_cycle_loss_matches_a_worked_value(tiny_model):
    model = tiny_model(TREES, "paper")
    zero(model.decoder.from_state, model.decoder.from_latent)
    words = model.decoder.words
    model.decoder.from_state.bias.data[0] = math.log(words - 1)  # the end mark gets a half
    loss = cycle_loss(model, soft_short(model, [{3: 1.0}]))
    assert loss.item() == pytest.approx(2 * math.log(2 * (words - 1)) + math.log(2))


def test_the_pointers_cycle_loss_matches_a_worked_value(tiny_model):
    model = tiny_model(TREES)
    zero(model.decoder.generator, model.decoder.pointer)
    added = model.decoder.words
    cats, left = added, added + 1
    soft = soft_short(model, [{left: 0.8, cats: 0.2}, {cats: 0.6, 1: 0.4}])
    # "Cats" may be at either position. Then the second is used up, and only the first is left.
    likelihoods = (0.2 + 0.6) / (added + 2), 0.8 / (added + 1), 1 / added
    assert cycle_loss(model, soft).item() == pytest.approx(-sum(map(math.log, likelihoods)), 1e-4)


def test_losing_a_word_costs_the_pointer_more_than_moving_it(tiny_model):
    model = tiny_model(TREES)
    cats, left = model.decoder.words, model.decoder.words + 1
    moved = cycle_loss(model, soft_short(model, [{left: 1.0}, {cats: 1.0}]))
    lost = cycle_loss(model, soft_short(model, [{left: 1.0}, {1: 1.0}]))
    assert moved + 5 < lost < moved + 15


def test_a_soft_word_is_the_weighted_sum_of_word_vectors(tiny_model):
    model = tiny_model(TREES)
    soft = soft_short(model, [{model.vocabulary.word_ids["the"]: 0.25, model.decoder.words: 0.75}])
    the, cats = model.word_vectors(["the", "cats"])
    assert torch.allclose(
        soft.vectors(model.word_vectors)[0, 0], 0.25 * the + 0.75 * cats, atol=1e-5
    )


def test_a_low_temperature_gives_whole_words_each_copied_once(tiny_model):
    model = tiny_model(TREES)
    torch.nn.init.constant_(model.decoder.generator.bias, -9)
    soft = generate_softly(model, TREES, OTHERS, 1e-4)
    copied = (soft.weights * ~soft.padding[..., None])[..., model.decoder.words :].sum(1)
    assert torch.allclose(copied, torch.tensor([[1.0, 1, 1, 1], [1, 1, 0, 0]]), atol=1e-3)


def test_a_tied_decoder_writes_softly_from_a_shortlist_that_holds_the_sources_words(
    tiny_model, monkeypatch
):
    monkeypatch.setattr("advsup.sup.word_decoder._COMMON_WORDS", 2)
    monkeypatch.setattr("advsup.sup.word_decoder._SAMPLED_WORDS", 1)
    model = tiny_model(TREES, "tied")
    model.decoder.word_bias.data[model.vocabulary.word_ids["left"]] = 99
    soft = generate_softly(model, [SHORT], OTHERS[:1], 1.0)
    assert {"cats", "left"} < set(soft.words) < set(model.vocabulary.words)
    assert torch.allclose(soft.vectors(model.word_vectors)[0], model.word_vectors(["left"]))
    cycle_loss(model, soft).backward()
    assert model.decoder.from_state.weight.grad.any()


def test_the_evaluator_learns_to_tell_templates_apart(tiny_model):
    fronted = read_tree("(S (PP (IN despite) (NP (NN noise))) (NP (NNS Dogs)) (VP (VBD slept)))")
    evaluator = Evaluator(tiny_model(TREES).vocabulary, 16)
    assert not evaluator.on_trees([LONG, fronted])[1].any()
    optimizer = torch.optim.Adam(evaluator.parameters(), 0.02)
    for _ in range(60):
        optimizer.zero_grad()
        evaluator.on_trees([LONG, fronted])[0].sum().backward()
        optimizer.step()
    assert evaluator.on_trees([LONG, fronted])[1].all()


def test_the_other_template_is_never_the_sentences_own():
    rng, choices = random.Random(0), [Template.of(SHORT), *OTHERS]
    assert {other_template(SHORT, choices, rng) for _ in range(30)} == set(OTHERS)
