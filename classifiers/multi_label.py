"""Several labels for one text: a scikit-learn pipeline that was fitted on a column for each.

advsup attack --dataset classifiers/tickets.csv --multi-label \
    --model classifiers/multi_label.py:model
"""

import csv
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer

with Path(__file__).with_name("tickets.csv").open(encoding="utf-8") as file:
    rows = list(csv.DictReader(file))

# The binarizer puts the labels in the order of the alphabet, and advsup pairs them in that order.
indicators = MultiLabelBinarizer().fit_transform(
    filter(None, row["labels"].split("|")) for row in rows
)
model = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(LogisticRegression(C=30)))
model.fit([row["text"] for row in rows], indicators)
