import math
import random

import pytest
import torch

from advsup.sup.decoding import Decoding, decode
from advsup.sup.inputs import Sources, template_paths
from advsup.sup.losses import (
    LossWeights,
    bag_of_words_loss,
    kl_loss,
    reconstruction_loss,
    stage_one_losses,
)
from advsup.sup.model import Sizes, Sup
from advsup.sup.noise import Lesson, Noise, actions, make_lesson
from advsup.sup.vocabulary import Vocabulary
from advsup.syntax.rules import rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import read_tree

SOURCE = read_tree(
    "(S (NP (PRP We)) (VP (VBD waited) (PP (IN despite) (NP (PRP$ our) (NN booking)))) (. .))"
)
SHORT = read_tree("(S (NP (PRP We)) (VP (VBD left)) (. .))")
FRONTED, CLAUSAL = Template.read("PP , NP VP ."), Template.read("SBAR , NP VP .")
TARGET = rewrite(SOURCE)[FRONTED].tree


@pytest.fixture
def model():
    torch.manual_seed(0)
    extra = read_tree("(S (SBAR (X x)) (, ,))")
    sizes = Sizes(width=16, layers=1, syntax=8, latent=4, dropout=0.0)
    return Sup(Vocabulary.of([SOURCE, SHORT, extra]), sizes)


@pytest.fixture
def trained(model):
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    lessons = [Lesson(SOURCE, [TARGET], [FRONTED], True), Lesson(SHORT, [], [], True)]
    for step in range(60):
        optimizer.zero_grad()
        LossWeights().total(stage_one_losses(model, lessons, [FRONTED, CLAUSAL]), step).backward()
        optimizer.step()
    return model.eval()


def test_kl_matches_a_worked_value():
    mean, variance = torch.tensor([[1.0, 0.0]]), torch.tensor([[1.0, 4.0]])
    assert kl_loss(mean, variance.log()) == pytest.approx(0.5 + (3 - math.log(4)) / 2)


def test_bag_of_words_matches_a_worked_value_and_gains_nothing_by_predicting_everything():
    logits, counts = torch.tensor([[2.0, 1.0, 1.0]]).log(), torch.tensor([[3.0, 1.0, 0.0]])
    expected = -(0.75 * math.log(0.5) + 0.25 * math.log(0.25))
    assert bag_of_words_loss(logits, counts) == pytest.approx(expected)
    assert bag_of_words_loss(logits + 9, counts) == pytest.approx(expected)


def test_the_total_has_the_papers_weights_and_anneals_kl():
    losses = {"reconstruction": 1, "kl": 10, "bag_of_words": 100, "fit": 0}
    assert LossWeights().total(losses, step=2500) == pytest.approx(5 + 0.3 * 0.5 * 10 + 50)


def test_the_tree_encoder_runs_top_down_and_then_left_to_right(model):
    encoder, ids = model.tree_encoder, model.vocabulary.label_ids

    def down(label, parent):
        return encoder.top_down(encoder.labels.weight[ids[label]][None], parent)[1]

    top, across = down("S", down("ROOT", None)), None
    for label in ("NP", "VP"):
        across = encoder.left_to_right(down(label, top), across)[1]
    padded = template_paths([Template.read("NP VP"), FRONTED], model.vocabulary)
    assert torch.allclose(encoder(padded)[0], across[0], atol=1e-6)


def test_padding_does_not_change_an_encoding(model):
    alone = model.sentence_encoder(Sources.of([SHORT], model.vocabulary))
    padded = model.sentence_encoder(Sources.of([SHORT, SOURCE], model.vocabulary))
    assert torch.allclose(alone.states[0], padded.states[0, :3], atol=1e-5)
    assert torch.allclose(alone.mean[0], padded.mean[0], atol=1e-5)


def test_a_uniform_decoder_chooses_among_the_words_not_yet_copied(model):
    for layer in (model.decoder.generator, model.decoder.pointer):
        torch.nn.init.zeros_(layer.weight)
        torch.nn.init.zeros_(layer.bias)
    encoded = model.sentence_encoder(Sources.of([SHORT], model.vocabulary))
    steps = torch.tensor([actions(SHORT, SHORT, model.vocabulary.word_ids)])
    loss = reconstruction_loss(model, encoded, [0], torch.zeros(1, 8), encoded.mean, steps)
    added = len(model.vocabulary.words)
    assert loss.item() == pytest.approx(sum(math.log(added + left) for left in (3, 2, 1, 0)))


def test_every_parameter_is_reached_by_some_loss(model):
    lessons = [Lesson(SOURCE, [TARGET], [FRONTED], True)]
    LossWeights().total(stage_one_losses(model, lessons, [CLAUSAL]), 0).backward()
    assert [name for name, value in model.named_parameters() if not value.grad.any()] == []


def test_it_writes_what_it_was_taught_and_declines_the_rest(trained):
    short, source = decode(trained, [SHORT, SOURCE], [CLAUSAL, FRONTED], Decoding())
    assert short == {}
    assert list(source) == [FRONTED]
    assert [leaf.word for leaf in source[FRONTED].leaves] == TARGET.words()


@torch.no_grad()
def test_the_search_and_the_training_loss_give_one_probability(trained):
    [found] = decode(trained, [SOURCE], [FRONTED], Decoding())
    encoded = trained.sentence_encoder(Sources.of([SOURCE], trained.vocabulary))
    syntax = trained.tree_encoder(template_paths([FRONTED], trained.vocabulary))
    steps = torch.tensor([actions(SOURCE, TARGET, trained.vocabulary.word_ids)])
    loss = reconstruction_loss(trained, encoded, [0], syntax, encoded.mean, steps)
    assert found[FRONTED].probability == pytest.approx(math.exp(-loss), abs=1e-4)


def test_even_a_forced_output_holds_each_content_word_once(trained):
    templates = [CLAUSAL, FRONTED, Template.of(SOURCE)]
    [found] = decode(trained, [SOURCE], templates, Decoding(fit=0, floor=1e-4))
    assert len(found) > 1
    for output in found.values():
        words = [leaf.word for leaf in output.leaves]
        assert words != SOURCE.words()
        assert [words.count(word) for word in ("waited", "despite", "our", "booking")] == [1] * 4


def test_a_saved_model_decodes_alike(trained, tmp_path):
    trained.save(tmp_path, {})
    [found] = decode(Sup.load(tmp_path), [SOURCE], [FRONTED], Decoding())
    assert [leaf.word for leaf in found[FRONTED].leaves] == TARGET.words()


def test_lessons_go_both_ways_and_can_always_be_written(model):
    lessons = [make_lesson(SOURCE, Noise(shuffle=0.3), random.Random(seed)) for seed in range(40)]
    assert Lesson(SOURCE, [TARGET], [FRONTED], complete=True) in lessons
    assert Lesson(TARGET, [SOURCE], [Template.of(SOURCE)]) in lessons
    assert any(not lesson.fitting and lesson.targets == [SOURCE] for lesson in lessons)
    for lesson in lessons:
        assert actions(lesson.source, lesson.targets[0], model.vocabulary.word_ids)
