"""The shipped SST BiLSTM as a victim file. Copy it, and call your own model in `predict`.

advsup attack --dataset demo --model classifiers/sst_bilstm.py:predict
textattack attack --model-from-file classifiers/sst_bilstm.py ...
"""

from advsup.victims.bilstm import BiLstmClassifier

LABELS = ["negative", "positive"]
classifier = BiLstmClassifier.load()


def predict(texts: list[str]) -> list[dict[str, float]]:
    """`{label: score}` for each text. A plain label for each would do too."""
    return [dict(prediction.scores or {}) for prediction in classifier.predict(texts)]


def __getattr__(name: str) -> object:
    """TextAttack reads `model`. It is made on demand, so that advsup runs without TextAttack."""
    if name != "model":
        raise AttributeError(name)
    from advsup.integrations.textattack import ClassifierWrapper

    return ClassifierWrapper(predict, LABELS)
