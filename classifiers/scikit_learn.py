"""Trains a scikit-learn pipeline on a data set's training split, or on a whole file.

python classifiers/scikit_learn.py trec trec.joblib
advsup attack --dataset trec --split test --model trec.joblib
"""

import sys

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from advsup.data.loading import load_split, split_names


def train(dataset: str) -> Pipeline:
    split = load_split(dataset, "train" if split_names(dataset, None) else None)
    examples = [example for example in split.examples if example.label]
    pipeline = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        LogisticRegression(C=10, max_iter=1000),
    )
    return pipeline.fit([one.text for one in examples], [one.label for one in examples])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    joblib.dump(train(sys.argv[1]), sys.argv[2])
