"""TextAttack's stock constraints. Each keeps one paraphrase and drops another, or says why not."""

import warnings

import pytest

from advsup import AdvsupError
from advsup.neural.pieces import MINILM

SOURCE = "The film works despite its length."
MOVED = "Despite its length, the film works."
REWORDED = "The film works despite the length."
LONGER = "The film works despite its length, it must be said."
UNRELATED = "Quarterly tax returns are due on Monday."


@pytest.fixture
def victim(integration):
    return integration.ClassifierWrapper(lambda texts: ["good"] * len(texts), ["good", "bad"])


@pytest.fixture
def passing(textattack, integration, from_table, victim):
    """Those of the paraphrases that an attack with the constraint would ask the model about."""

    def run(constraint, *paraphrases):
        goal = textattack.goal_functions.UntargetedClassification(victim)
        transformation = from_table({SOURCE: paraphrases})
        search = textattack.search_methods.GreedySearch()
        attack = textattack.Attack(goal, [constraint], transformation, search)
        source = textattack.shared.AttackedText(SOURCE)
        return [one.text for one in attack.get_transformations(source, source)]

    return run


@pytest.mark.parametrize(
    ("name", "arguments", "kept", "dropped"),
    [
        ("UnmodifablePhrases", [["its length"]], MOVED, "The film works despite its great length."),
        ("UnmodifiableIndices", [[0]], REWORDED, MOVED),
        ("MinWordLength", [4], LONGER, REWORDED),
        ("StopwordModification", [["its"]], MOVED, REWORDED),
        ("MaxWordIndexModification", [2], "This film works despite its length.", MOVED),
        ("MaxNumWordsModified", [1], REWORDED, MOVED),
        ("MaxNumWordsModified", [1], REWORDED, "The film works."),
        ("MaxModificationRate", [0.7], LONGER, MOVED),
    ],
)
def test_pre_transformation_constraints(textattack, passing, name, arguments, kept, dropped):
    constraint = getattr(textattack.constraints.pre_transformation, name)(*arguments)
    assert passing(constraint, kept, dropped) == [kept]


def test_a_swapped_word_is_not_changed_again(textattack, from_table):
    swapped = textattack.shared.AttackedText(REWORDED).replace_word_at_index(4, "its")
    repeat = textattack.constraints.pre_transformation.RepeatModification()
    transformation = from_table({SOURCE: [MOVED, REWORDED]})
    assert [one.text for one in transformation(swapped, [repeat])] == [MOVED]


@pytest.mark.filterwarnings("ignore:\\s+The hypothesis contains 0 counts")
@pytest.mark.parametrize(
    ("name", "limit", "kept", "dropped"),
    [
        ("LevenshteinEditDistance", 5, REWORDED, MOVED),
        ("MaxWordsPerturbed", 2, REWORDED, MOVED),
        ("BLEU", 0, UNRELATED, REWORDED),
    ],
)
def test_overlap_constraints(textattack, passing, name, limit, kept, dropped):
    constraint = getattr(textattack.constraints.overlap, name)(limit)
    assert passing(constraint, kept, dropped) == [kept]


@pytest.mark.parametrize("window_size", [None, 15])
def test_a_sentence_encoder(textattack, passing, window_size):
    pytest.importorskip("sentence_transformers")
    encoders = textattack.constraints.semantics.sentence_encoders
    constraint = encoders.SBERT(0.8, model_name=MINILM, window_size=window_size)
    assert passing(constraint, MOVED, LONGER, UNRELATED) == [MOVED, LONGER]


def test_bert_score(textattack, passing):
    constraint = textattack.constraints.semantics.BERTScore(0.7, MINILM, num_layers=6)
    assert passing(constraint, MOVED, UNRELATED) == [MOVED]


def test_a_language_model_takes_paraphrases_of_any_length(textattack, passing, tmp_path):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import GPT2Config, GPT2LMHeadModel

    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator([SOURCE], special_tokens=["<|endoftext|>"], show_progress=False)
    tokenizer.save_model(str(tmp_path))
    torch.manual_seed(0)
    config = GPT2Config(tokenizer.get_vocab_size(), n_embd=8, n_layer=1, n_head=1)
    GPT2LMHeadModel(config).save_pretrained(tmp_path)
    gpt2 = textattack.constraints.grammaticality.language_models.GPT2
    texts = sorted([MOVED, LONGER, "The film works."])

    assert passing(gpt2(str(tmp_path), max_log_prob_diff=100), *texts) == texts
    assert passing(gpt2(str(tmp_path), max_log_prob_diff=-100), *texts) == []


@pytest.fixture(params=["PartOfSpeech", "WordEmbeddingDistance"])
def for_word_swaps(textattack, request):
    if request.param == "PartOfSpeech":
        return textattack.constraints.grammaticality.PartOfSpeech()
    embedding = textattack.shared.WordEmbedding([[1.0]], {"film": 0}, {0: "film"})
    return textattack.constraints.semantics.WordEmbeddingDistance(embedding, min_cos_sim=0.5)


def test_our_recipe_and_augmenter_refuse_a_word_swap_constraint(
    integration, victim, for_word_swaps
):
    message = f"{type(for_word_swaps).__name__} cannot be applied"
    with pytest.raises(AdvsupError, match=message):
        integration.SUPAttack.build(victim, paraphraser="rules", constraints=[for_word_swaps])
    with pytest.raises(AdvsupError, match=message):
        integration.SUPAugmenter(constraints=[for_word_swaps])


def test_textattacks_own_classes_warn_of_one(textattack, passing, from_table, for_word_swaps):
    message = f"{type(for_word_swaps).__name__} cannot be applied"
    transformation, source = from_table({SOURCE: [MOVED]}), textattack.shared.AttackedText(SOURCE)
    with pytest.warns(UserWarning, match=message):
        assert passing(for_word_swaps, MOVED) == [MOVED]
    with pytest.warns(UserWarning, match=message):
        textattack.augmentation.Augmenter(transformation, [for_word_swaps]).augment(SOURCE)
    with pytest.warns(UserWarning, match=message):
        for_word_swaps(transformed_text=transformation(source)[0], reference_text=source)


def test_a_users_own_incompatible_constraint_warns_too(textattack, passing):
    class NeverFits(textattack.constraints.pre_transformation.MinWordLength):
        def check_compatibility(self, transformation):
            return False

    with pytest.warns(UserWarning, match="NeverFits cannot be applied"):
        assert passing(NeverFits(99), MOVED) == [MOVED]


def test_other_transformations_get_no_warning(textattack, integration, for_word_swaps):
    source = textattack.shared.AttackedText(SOURCE)
    deletions = textattack.transformations.WordDeletion()(source)
    with warnings.catch_warnings(action="error"):
        assert for_word_swaps.call_many(deletions, source) == deletions
