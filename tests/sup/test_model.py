import math

import pytest
import torch

from advsup.sup.decoding import Decoding, decode
from advsup.sup.inputs import rooted
from advsup.sup.lessons import Lesson
from advsup.sup.losses import (
    bag_of_words_loss,
    kl_loss,
    reconstruction_loss,
    stage_one_losses,
    total_loss,
)
from advsup.sup.model import Sup
from advsup.sup.search import search
from advsup.sup.settings import LossWeights, Noise
from advsup.syntax.rules import rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree, read_tree

SOURCE = read_tree(
    "(S (NP (PRP We)) (VP (VBD waited) (PP (IN despite) (NP (PRP$ our) (NN booking)))) (. .))"
)
SHORT = read_tree("(S (NP (PRP We)) (VP (VBD left)) (. .))")
FRONTED, CLAUSAL = Template.read("PP , NP VP ."), Template.read("SBAR , NP VP .")
TARGET = rewrite(SOURCE)[FRONTED].tree
FILLER = Tree("SBAR", tuple(Tree("X", word=word) for word in ("as", "you", "know")))
PADDED = Tree("S", (FILLER, Tree(",", word=","), *SHORT.children))
QUIET = Noise(drop_features=0)
VARIANTS = ["default", "paper", "sup-f", "vae", "sivae", "pointer-f"]


@pytest.fixture
def model(tiny_model):
    return tiny_model([SOURCE, SHORT])


def taught(model, lessons, steps):
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    for step in range(steps):
        optimizer.zero_grad()
        losses = stage_one_losses(model, lessons, [FRONTED, CLAUSAL], QUIET)
        total_loss(losses, LossWeights(), step).backward()
        optimizer.step()
    return model.eval()


@pytest.fixture
def trained(model):
    lessons = [Lesson(SOURCE, [TARGET], [FRONTED], True), Lesson(SHORT, [], [], True)]
    return taught(model, [*lessons, Lesson(SHORT, [PADDED], insist=True)], 60)


def surprisal(model, source, target):
    encoded = model.encode([source])
    syntax = model.syntax([model.control(model.structure_of(target))]).vectors
    draft = model.decoder.start(encoded, torch.tensor([0]), syntax, encoded.mean)
    steps = torch.tensor([model.decoder.actions(source, target)])
    return reconstruction_loss(model.decoder, draft, steps).item()


def words(output):
    return [leaf.word for leaf in output.leaves]


def test_kl_matches_a_worked_value():
    mean, variance = torch.tensor([[1.0, 0.0]]), torch.tensor([[1.0, 4.0]])
    assert kl_loss(mean, variance.log()) == pytest.approx(0.5 + (3 - math.log(4)) / 2)


def test_bag_of_words_matches_a_worked_value_and_gains_nothing_by_predicting_everything():
    logits, counts = torch.tensor([[2.0, 1.0, 1.0]]).log(), torch.tensor([[3.0, 1.0, 0.0]])
    expected = -(0.75 * math.log(0.5) + 0.25 * math.log(0.25))
    assert bag_of_words_loss(logits, counts) == pytest.approx(expected)
    assert bag_of_words_loss(logits + 9, counts) == pytest.approx(expected)


def test_the_total_has_the_papers_weights_and_anneals_kl():
    first = {"reconstruction": 1, "kl": 10, "bag_of_words": 100}
    assert total_loss(first, LossWeights(), 2500) == pytest.approx(5 + 0.3 * 0.5 * 10 + 50)
    second = {"reconstruction": 1, "kl": 10, "syntax_control": 100, "cycle": 1000}
    assert total_loss(second, LossWeights(), 10**6) == pytest.approx(5 + 3 + 250 + 1000)


def test_the_tree_encoder_runs_top_down_and_then_left_to_right(model):
    encoder, ids = model.tree_encoder, model.vocabulary.label_ids

    def down(*labels):
        return encoder.top_down(encoder.labels.weight[[ids[label] for label in labels]])[1]

    def across(*paths):
        return encoder.left_to_right(torch.cat([down("ROOT", "S", *one) for one in paths]))[1][0]

    found = encoder([rooted(Template.read("NP VP")), rooted(FRONTED), rooted(SHORT)]).vectors
    assert torch.allclose(found[0], across(["NP"], ["VP"]), atol=1e-6)
    assert torch.allclose(found[2], across(["NP", "PRP"], ["VP", "VBD"], ["."]), atol=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_padding_does_not_change_an_encoding(tiny_model, variant):
    model = tiny_model([SOURCE, SHORT], variant).eval()
    alone, padded = model.encode([SHORT]), model.encode([SHORT, SOURCE])
    assert torch.allclose(alone.states[0], padded.states[0, :3], atol=1e-5)
    assert torch.allclose(alone.mean[0], padded.mean[0], atol=1e-5)
    one, two = (model.syntax(trees).vectors[0] for trees in ([SHORT], [SHORT, SOURCE]))
    assert torch.allclose(one, two, atol=1e-5)


def test_a_uniform_decoder_chooses_among_the_words_not_yet_copied(model):
    for layer in (model.decoder.generator, model.decoder.pointer):
        torch.nn.init.zeros_(layer.weight)
        torch.nn.init.zeros_(layer.bias)
    added = len(model.vocabulary.words)
    expected = sum(math.log(added + left) for left in (3, 2, 1, 0))
    assert surprisal(model, SHORT, SHORT) == pytest.approx(expected)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_parameter_is_reached_by_some_loss(tiny_model, variant):
    model = tiny_model([SOURCE], variant)
    losses = stage_one_losses(model, [Lesson(SOURCE, [TARGET], [FRONTED], True)], [CLAUSAL], QUIET)
    total_loss(losses, LossWeights(), 0).backward()
    assert [name for name, value in model.named_parameters() if not value.grad.any()] == []


def test_it_writes_what_it_was_taught_and_declines_the_rest(trained):
    requests = [(tree, [CLAUSAL, FRONTED]) for tree in (SHORT, SOURCE)]
    short, source = decode(trained, requests, Decoding())
    assert short == {}
    assert list(source) == [FRONTED]
    assert words(source[FRONTED]) == TARGET.words()


def test_when_it_insists_it_writes_what_it_would_have_declined(trained):
    requests = [(SHORT, [CLAUSAL]), (SOURCE, [FRONTED])]
    short, source = decode(trained, requests, Decoding(insist=True))
    assert words(short[CLAUSAL]) == PADDED.words()
    assert words(source[FRONTED]) == TARGET.words()


def test_the_search_and_the_training_loss_give_one_probability(trained):
    [found] = decode(trained, [(SOURCE, [FRONTED])], Decoding())
    expected = math.exp(-surprisal(trained, SOURCE, TARGET))
    assert found[FRONTED].probability == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("insist", [False, True])
def test_even_a_forced_output_holds_each_content_word_once(trained, insist):
    settings = Decoding(fit=2 * insist, floor=1e-6, insist=insist, insistent_floor=0, beam=20)
    [found] = decode(trained, [(SOURCE, [CLAUSAL, FRONTED, Template.of(SOURCE)])], settings)
    assert len(found) > 1
    for output in map(words, found.values()):
        assert output != SOURCE.words()
        assert [output.count(word) for word in ("waited", "despite", "our", "booking")] == [1] * 4


@pytest.mark.parametrize("variant", ["paper", "tied", "sup-f", "vae", "sivae"])
def test_a_model_without_a_pointer_learns_to_write_its_input(tiny_model, variant, tmp_path):
    model = tiny_model([SOURCE, SHORT], variant)
    taught(model, [Lesson(tree, [tree]) for tree in (SOURCE, SHORT)], 70).save(tmp_path, {})
    model = Sup.load(tmp_path)
    requests = [(tree, [model.structure_of(tree)]) for tree in (SOURCE, SHORT)]
    for (tree, [wanted]), found in zip(requests, decode(model, requests, Decoding()), strict=True):
        assert words(found[wanted]) == tree.words()
        expected = math.exp(-surprisal(model, tree, tree))
        assert found[wanted].probability == pytest.approx(expected, abs=1e-4)


def test_tied_word_vectors_stay_as_they_started(tiny_model):
    model = tiny_model([SOURCE], "tied")
    before = model.word_vectors.table.weight.clone()
    taught(model, [Lesson(SOURCE, [SOURCE])], 3)
    assert torch.equal(model.word_vectors.table.weight, before)


def test_the_sampled_softmax_is_near_the_whole_one(tiny_model, monkeypatch):
    many = read_tree(f"(S {' '.join(f'(NN w{at})' for at in range(20))})")
    model = tiny_model([SHORT, SHORT, many], "tied")
    whole = surprisal(model.eval(), SHORT, SHORT)
    monkeypatch.setattr("advsup.sup.word_decoder._COMMON_WORDS", 2)
    monkeypatch.setattr("advsup.sup.word_decoder._SAMPLED_WORDS", 11)
    drawn = [surprisal(model.train(), SHORT, SHORT) for _ in range(200)]
    assert len(set(drawn)) > 100
    assert sum(drawn) / len(drawn) == pytest.approx(whole, abs=0.1)


def test_dropping_beaten_hypotheses_keeps_the_best_output(tiny_model, monkeypatch):
    model = taught(tiny_model([SOURCE], "paper"), [Lesson(SOURCE, [SOURCE])], 40)
    requests = [(SOURCE, [FRONTED]), (SHORT, [FRONTED])]
    pruned = decode(model, requests, Decoding())
    monkeypatch.setattr("advsup.sup.decoding.search", lambda *given: search(*given[:-1]))
    whole = decode(model, requests, Decoding())
    assert [words(one[FRONTED]) for one in pruned] == [words(one[FRONTED]) for one in whole]


def test_the_unknown_word_is_never_written(tiny_model):
    strange = read_tree("(S (NP (PRP We)) (VP (VBD zorbled)) (. .))")
    model = taught(tiny_model([SHORT], "paper"), [Lesson(strange, [strange])], 30)
    [found] = decode(model, [(strange, [FRONTED])], Decoding())
    assert "<unk>" not in words(found[FRONTED])


def test_a_saved_model_decodes_alike(trained, tmp_path):
    trained.save(tmp_path, {})
    [found] = decode(Sup.load(tmp_path), [(SOURCE, [FRONTED])], Decoding())
    assert words(found[FRONTED]) == TARGET.words()


def test_an_untrained_encoder_of_whole_trees_still_knows_how_a_long_sentence_opens(tiny_model):
    def effect_of_the_first_leaf(variant):
        model, rest = tiny_model([SOURCE], variant), (Tree("NN"),) * 15
        one, other = model.syntax([Tree("S", (Tree(tag), *rest)) for tag in ("PRP", "IN")]).vectors
        return (one - other).norm()

    assert effect_of_the_first_leaf("sup-f") > 10 * effect_of_the_first_leaf("paper")
