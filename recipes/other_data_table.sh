#!/usr/bin/env bash
# Trains two models on each of TREC, CR and AG News, attacks them, and prints the table:
#   recipes/other_data_table.sh > reports/other-data.md
set -euo pipefail

mkdir -p models
for data in trec cr agnews; do
    if [[ ! -f runs/$data-sklearn/summary.json ]]; then
        python "$(dirname "$0")/../classifiers/scikit_learn.py" $data models/$data.joblib
        advsup attack --effort paper --dataset $data --model models/$data.joblib --out runs/$data-sklearn >&2
    fi
    if [[ ! -f runs/$data-bilstm/summary.json ]]; then
        [[ -f models/$data/config.json ]] || advsup train classifier --dataset $data --out models/$data >&2
        advsup attack --effort paper --dataset $data --model models/$data --out runs/$data-bilstm >&2
    fi
done

python - runs/{trec,cr,agnews}-{sklearn,bilstm} <<'PYTHON'
import sys

from advsup.reporting.tables import rate_cell
from advsup.runs.folder import Run

runs = [Run.read(folder) for folder in sys.argv[1:]]
print("# TREC, CR and AG News\n")
print("| Run | Dev rows | Acc | Coverage | Failure | Verified Failure |\n|:--|--:|--:|--:|--:|--:|")
for run in runs:
    names = ("test_accuracy", "coverage", "failure", "verified_failure")
    cells = " | ".join(str(rate_cell(run.metrics[name])) for name in names)
    print(f"| {run.folder.name} | {run.summary['counts']['total']:,} | {cells} |")
print("\nIn percent, with 95% intervals. Acc is on the test split.")
for run in runs:
    print(f"\nSignature of {run.folder.name}: `{run.summary['signature']}`")
PYTHON
