import pytest

from advsup.victims.bilstm import BiLstmClassifier


def test_a_large_batch_gets_the_scores_of_single_texts():
    words = "a dull plot , but the cast is lovely and the score is superb".split()
    texts = [" ".join(words[start:end]) for start in range(3) for end in range(3, 14)]
    model = BiLstmClassifier.load()
    alone = [model.predict([text])[0].scores["positive"] for text in texts]
    together = [one.scores["positive"] for one in model.predict(texts)]
    assert together == pytest.approx(alone, abs=1e-5)
