import csv
from pathlib import Path

import torch

from advsup.text.tokens import plain_words

NOUNS = ["film", "book", "play", "show"]
# Word order alone separates the classes, so a model that has seen only these is fragile.
ROWS = [(f"The {noun} works despite its length.", 1) for noun in NOUNS]
ROWS += [(f"Despite its length, the {noun} fails.", 0) for noun in NOUNS]
WORDS = sorted({word for text, _ in ROWS for word in plain_words(text)})
LONGEST = 10


class WordsByPosition:
    model_max_length = LONGEST

    def __call__(self, texts):
        """One feature for each word at each position: (texts, LONGEST)."""
        rows = [(plain_words(text) + [""] * LONGEST)[:LONGEST] for text in texts]
        return [
            [
                1 + at * len(WORDS) + WORDS.index(word) if word in WORDS else 0
                for at, word in enumerate(row)
            ]
            for row in rows
        ]


def test_adversarial_training_repairs_what_the_recipe_finds(textattack, integration):
    model = torch.nn.EmbeddingBag(1 + LONGEST * len(WORDS), 2, mode="sum", padding_idx=0)
    torch.nn.init.zeros_(model.weight)
    wrapper = textattack.models.wrappers.PyTorchModelWrapper(model, WordsByPosition())
    attack = integration.SUPAttack.build(wrapper, paraphraser="rules")
    dataset = textattack.datasets.Dataset(ROWS, input_columns=("text",))
    arguments = textattack.TrainingArgs(
        num_epochs=12, num_clean_epochs=2, learning_rate=0.1, output_dir="trained", random_seed=0
    )
    textattack.Trainer(wrapper, "classification", attack, dataset, dataset, arguments).train()

    first = csv.DictReader(Path("trained/attack-train-3.csv").read_text().splitlines())
    assert [row["result_type"] for row in first].count("Successful") >= len(NOUNS)
    results = [attack.attack(text, label) for text, label in ROWS]
    assert {type(result).__name__ for result in results} == {"FailedAttackResult"}
    assert all(result.num_queries > 1 for result in results)
