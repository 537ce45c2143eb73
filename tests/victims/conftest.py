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


@pytest.fixture
def save_family():
    """Saves a tiny seeded classifier of another architecture, such as GPT2, with 24 positions."""

    def save(folder, family, padding_side="right", pad_token_id=1):
        folder.mkdir()
        vocabulary = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
        (folder / "vocab.txt").write_text("\n".join(vocabulary))
        transformers.BertTokenizerFast(
            str(folder / "vocab.txt"),
            padding_side=padding_side,
            model_input_names=["input_ids", "attention_mask"],
        ).save_pretrained(folder)
        config = getattr(transformers, f"{family}Config")(
            vocab_size=len(vocabulary),
            hidden_size=16,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=16,
            max_position_embeddings=24,
            initializer_range=0.5,
            pad_token_id=pad_token_id,
            embedding_size=16,
            id2label={0: "negative", 1: "positive"},
        )
        torch.manual_seed(0)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
        return folder

    return save


@pytest.fixture
def save_adapter():
    """Saves a seeded LoRA adapter that changes its base's answers, and returns the model."""

    def save(folder, base, **options):
        import peft

        torch.manual_seed(0)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(base, **options)
        settings = peft.LoraConfig(task_type="SEQ_CLS", r=2, init_lora_weights=False)
        model = peft.get_peft_model(model, settings).eval()
        model.save_pretrained(folder)
        return model

    return save


@pytest.fixture(autouse=True)
def _restore_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
