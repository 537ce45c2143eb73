import inspect
import json
import pickle
import runpy
from collections import OrderedDict
from pathlib import Path

import pytest

import advsup
from advsup.data.loading import load_split
from advsup.syntax.frequent import shipped_templates

ROOT = Path(__file__).parents[2]
LABELS = ["negative", "positive"]
MIXED = "Although the plot is predictable, the two leads are a joy to watch."
EASY = "The film works despite its length."
word_list = runpy.run_path(str(ROOT / "classifiers" / "word_list.py"))["predict"]


def run_attacker(textattack, attack, rows):
    arguments = textattack.AttackArgs(num_examples=-1, disable_stdout=True)
    dataset = textattack.datasets.Dataset(rows, label_names=LABELS)
    return textattack.Attacker(attack, dataset, arguments).attack_dataset()


def succeeded(result):
    return type(result).__name__ == "SuccessfulAttackResult"


@pytest.fixture(scope="module")
def rules(integration):
    return integration.SUPTransformation(threshold=0.0, paraphraser="rules")


@pytest.mark.parametrize(
    ("model", "settings"),
    [("bilstm", {}), (word_list, {"paraphraser": "rules", "top_k": 20, "threshold": 0.3})],
    ids=["defaults", "rules"],
)
def test_breaks_the_same_examples_as_advsup(textattack, integration, model, settings, tmp_path):
    run = advsup.attack(model, "demo", effort="paper", judge="none", out=tmp_path, **settings)
    flips = {one.text: {flip.text for flip in one.flips} for one in run.examples if one.flips}

    attack = integration.SUPAttack.build(integration.ClassifierWrapper(model, LABELS), **settings)
    rows = [(one.text, LABELS.index(one.label)) for one in load_split("demo").examples]
    results = run_attacker(textattack, attack, rows)
    broken = {one.original_text(): one.perturbed_text() for one in results if succeeded(one)}

    assert flips
    assert broken.keys() == flips.keys()
    assert all(paraphrase in flips[source] for source, paraphrase in broken.items())
    assert [one.num_queries for one in results] == [1 + len(x.paraphrases) for x in run.examples]


def test_the_transformation_applies_the_bleu_filter(textattack, integration, rules):
    source = textattack.shared.AttackedText(MIXED)
    scores = {one.text: one.attack_attrs["paraphrase"].bleu for one in rules(source)}
    best = max(scores.values())
    strict = integration.SUPTransformation(10, best, paraphraser="rules")

    assert isinstance(strict, textattack.transformations.Transformation)
    assert min(scores.values()) < best
    assert {one.text for one in strict(source)} == {one for one in scores if scores[one] == best}


def test_a_result_names_its_template_and_its_steps(textattack, rules):
    made = [one.attack_attrs["paraphrase"] for one in rules(textattack.shared.AttackedText(MIXED))]
    assert made and {one.template for one in made} <= set(map(str, shipped_templates(10)))
    assert {step.paraphraser for one in made for step in one.steps} == {"rules"}


def reword(texts):
    return [[text.replace("length", "size")] for text in texts]


@pytest.mark.parametrize("paraphraser", [reword, "mine.py:reword"], ids=["function", "file"])
def test_a_users_own_paraphraser_attacks_and_augments(integration, paraphraser):
    Path("mine.py").write_text(inspect.getsource(reword))
    reworded = "The film works despite its size."
    model = integration.ClassifierWrapper(lambda texts: [t[-2] for t in texts], ["h", "e"])
    attack = integration.SUPAttack.build(model, paraphraser=paraphraser)
    copy = pickle.loads(pickle.dumps(attack.transformation))

    assert attack.attack(EASY, 0).perturbed_text() == reworded
    assert integration.SUPAugmenter(paraphraser=paraphraser).augment(EASY) == [reworded]
    assert integration.SUPAugmenter(copy).augment(EASY) == [reworded]


def test_a_text_on_which_a_users_paraphraser_raises_costs_no_other(integration, capsys):
    def fussy(texts):
        return [[{EASY: "The film works despite its size."}[text]] for text in texts]

    made = integration.SUPAugmenter(paraphraser=fussy).augment_many([MIXED, EASY])
    assert made == [[], ["The film works despite its size."]]
    assert "the paraphraser fussy raised KeyError" in capsys.readouterr().err


@pytest.mark.parametrize("settings", [{"threshold": 50}, {"top_k": 0}, {"paraphraser": "scpn"}])
def test_bad_settings_are_refused(integration, settings):
    with pytest.raises(advsup.AdvsupError):
        integration.SUPTransformation(**settings)


def test_a_pair_keeps_its_columns_and_its_protected_one(textattack, from_table):
    transformation = from_table({"It rains now.": ["Now it rains."], "Wet now.": ["Now wet."]})
    pair = textattack.shared.AttackedText(OrderedDict(first="It rains now.", second="Wet now."))
    constraint = textattack.constraints.pre_transformation.InputColumnModification(
        ["first", "second"], {"first"}
    )

    assert [one.tokenizer_input for one in transformation(pair)] == [
        ("Now it rains.", "Wet now."),
        ("It rains now.", "Now wet."),
    ]
    (second,) = transformation(pair, [constraint])
    assert second.column_labels == ["first", "second"]
    assert second.attack_attrs["newly_modified_indices"] == {3, 4}


def test_the_log_marks_the_words_that_moved(textattack, integration, from_table):
    source = "We left the dull party early today."
    transformation = from_table({source: ["Today we left the dull party."]})
    model = integration.ClassifierWrapper(lambda texts: [t[0] for t in texts], ["W", "T"])
    goal = textattack.goal_functions.UntargetedClassification(model)
    attack = textattack.Attack(goal, [], transformation, integration.OneStepSearch())

    assert attack.attack(source, 0).diff_color("file") == (
        "[[We]] left the dull party [[early]] [[today]].",
        "[[Today]] [[we]] left the dull party.",
    )


def test_a_paraphrase_is_not_paraphrased_again(textattack, from_table):
    transformation = from_table({"It rains now.": ["Now it rains."], "Now it rains.": ["Rain."]})
    (once,) = transformation(textattack.shared.AttackedText("It rains now."))

    assert transformation(once) == []
    augmenter = textattack.augmentation.Augmenter(transformation, pct_words_to_swap=1.0)
    assert augmenter.augment("It rains now.") == ["Now it rains."]


def test_nor_is_it_after_a_word_swap(textattack, from_table):
    transformation = from_table({"It rains now.": ["Now it rains."], "Now it pours.": ["Rain."]})
    (once,) = transformation(textattack.shared.AttackedText("It rains now."))

    assert transformation(once.replace_word_at_index(2, "pours")) == []
    assert transformation(textattack.shared.AttackedText("Now it pours."))


def test_a_pair_reaches_the_model_as_a_pair(textattack, integration):
    premise, hypothesis = "Everyone liked the film.", "The film works despite its length."

    def predict(pairs):
        return ["positive" if second.startswith("The film") else "negative" for _, second in pairs]

    attack = integration.SUPAttack.build(integration.ClassifierWrapper(predict, LABELS))
    dataset = textattack.datasets.Dataset([((premise, hypothesis), 1)], ("premise", "hypothesis"))
    arguments = textattack.AttackArgs(num_examples=-1, disable_stdout=True)
    (result,) = textattack.Attacker(attack, dataset, arguments).attack_dataset()

    assert succeeded(result)
    first, second = result.perturbed_result.attacked_text.tokenizer_input
    assert first == premise
    assert "its length" in second and not second.startswith("The film")


def test_an_attack_can_be_pickled_for_parallel_workers(integration):
    attack = integration.SUPAttack.build(integration.ClassifierWrapper("bilstm"))
    one, other = (x.attack(EASY, 1) for x in (attack, pickle.loads(pickle.dumps(attack))))

    assert one.num_queries == other.num_queries > 1
    assert one.perturbed_text() == other.perturbed_text()


def test_the_search_prefers_a_flip_to_a_higher_score(textattack, integration, from_table):
    scores = {"source": [0.8, 0.1, 0.1], "unsure": [0.4, 0.3, 0.3], "flipped": [0.45, 0.55, 0.0]}
    model = integration.ClassifierWrapper(lambda texts: [scores[t] for t in texts], ["0", "1", "2"])
    goal = textattack.goal_functions.UntargetedClassification(model)
    transformation = from_table({"source": ["unsure", "flipped"]})
    result = textattack.Attack(goal, [], transformation, integration.OneStepSearch()).attack(
        "source", 0
    )

    assert succeeded(result)
    assert result.perturbed_text() == "flipped"


def test_awkward_texts_are_attacked_without_a_crash(integration):
    lines = (ROOT / "tests" / "cases" / "awkward_text.jsonl").read_text("utf-8").splitlines()
    wrapper = integration.ClassifierWrapper(lambda texts: ["negative"] * len(texts), LABELS)
    attack = integration.SUPAttack.build(wrapper, paraphraser="rules")
    results = [attack.attack(json.loads(line)["text"], 0) for line in lines]

    assert {type(result).__name__ for result in results} == {"FailedAttackResult"}
    assert any(result.num_queries > 1 for result in results)


def test_the_wrapper_orders_scores_by_name_and_keeps_the_models_answer_in_a_tie(integration):
    answers = [{"POSITIVE": 0.9, "NEGATIVE": 0.1}, {"positive": 0.5, "negative": 0.5}, "negative"]
    wrapper = integration.ClassifierWrapper(lambda texts: answers, LABELS)
    assert wrapper(["a", "b", "c"]).tolist() == [[0.1, 0.9], [0, 1], [1, 0]]


def test_the_wrapper_says_when_it_needs_labels(integration):
    with pytest.raises(advsup.AdvsupError, match="labels="):
        integration.ClassifierWrapper(word_list)
    with pytest.raises(advsup.AdvsupError, match="'positive', which is not one of"):
        integration.ClassifierWrapper(word_list, ["bad", "good"])(["Great."])
