import sys

import pytest
import torch
import transformers

WORDS = "this example is . good bad dull fine plot film the a very positive negative sport".split()


def _save_tiny(
    folder, labels=None, seed=0, kind=transformers.BertForSequenceClassification, spread=0.5
):
    folder.mkdir()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=24,
        initializer_range=spread,
    )
    if labels:
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: at for at, label in enumerate(labels)}
    torch.manual_seed(seed)
    kind(config).save_pretrained(folder)
    return folder


@pytest.fixture
def save_tiny():
    """Saves a tiny seeded BERT with its tokenizer."""
    return _save_tiny


@pytest.fixture(autouse=True)
def _restore_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
