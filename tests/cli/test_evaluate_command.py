import csv
from pathlib import Path


def test_evaluate_rate_and_report(command):
    Path("pairs.tsv").write_text("source\treference\nWe eat at six.\tAt six, we eat.\n")
    done = command("evaluate", "--dataset", "pairs.tsv", "--paraphraser", "copy", "--out", "run")
    assert done.status == 0
    assert "i-BLEU = BLEU-ref - 0.15 x BLEU-ori" in done.out

    sheet = command("rate", "run").out.strip()
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    Path("filled.csv").write_text(f"id,answer,follows_template\n{row['id']},2,no\n")
    rated = command("rate", "run", "--sheet", "filled.csv", "--model-labelled")
    shown = command("report", "run")
    assert "Table 1: pairs.tsv" in shown.out
    assert "Table 3: quality, model-labelled" in shown.out
    assert "people" not in rated.out + shown.out
