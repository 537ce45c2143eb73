"""The paper's Tables 1, 3 and 4, as printed."""

from typing import Any

Figures = dict[str, dict[str, float]]


def _rows(keys: str, rows: dict[str, tuple[float, ...]]) -> Figures:
    return {name: dict(zip(keys.split(), row, strict=True)) for name, row in rows.items()}


_TABLE_1_KEYS = "esm i_bleu bleu_ref bleu_ori s_bert"
TABLE_1 = {
    "quora": _rows(
        _TABLE_1_KEYS,
        {
            "Copy the input": (56.5, 1.1, 31.1, 100, 0.845),
            "VAE": (57.0, 5.5, 23.4, 59.5, 0.764),
            "SCPN-F, supervised": (94.7, 56.6, 64.3, 25.5, 0.866),
            "SIVAE-F": (81.7, 23.9, 32.6, 29.0, 0.760),
            "SUP-F stage 1": (87.5, 33.9, 43.7, 32.7, 0.809),
            "SCPN-T, supervised": (90.8, 12.1, 23.74, 38.85, 0.711),
            "SIVAE-T": (65.6, 3.3, 26.9, 78.7, 0.802),
            "SUP-T stage 1": (73.9, 7.3, 22.46, 50.55, 0.738),
            "SUP-T +cvae": (73.9, 7.1, 23.29, 53.73, 0.753),
            "SUP-T +cvae+sc": (80.7, 7.4, 22.18, 49.06, 0.728),
            "SUP-T +cvae+sc+cr": (78.0, 7.7, 22.93, 50.6, 0.755),
        },
    ),
    "paranmt": _rows(
        _TABLE_1_KEYS,
        {
            "Copy the input": (36.9, 3.5, 18.5, 100, 0.755),
            "VAE": (34.6, 3.3, 10.1, 45.4, 0.643),
            "SCPN-F, supervised": (97.0, 53.8, 56.7, 19.0, 0.866),
            "SIVAE-F": (82.6, 18.2, 21.4, 20.9, 0.708),
            "SUP-F stage 1": (89.2, 32.8, 33.1, 20.7, 0.747),
            "SCPN-T, supervised": (71.6, 11.2, 18.4, 47.5, 0.708),
            "SIVAE-T": (39.3, 3.3, 16.4, 87.4, 0.733),
            "SUP-T stage 1": (65.9, 4.4, 9.6, 34.3, 0.610),
            "SUP-T +cvae": (63.9, 5.1, 11.0, 39.1, 0.652),
            "SUP-T +cvae+sc": (75.9, 4.3, 8.9, 30.4, 0.597),
            "SUP-T +cvae+sc+cr": (72.9, 5.1, 10.1, 33.0, 0.639),
        },
    ),
}
TABLE_3 = _rows(
    "2 1 0 esm_h",
    {
        "SCPN-T": (55.0, 15.0, 30.0, 80.0),
        "SIVAE-T": (57.3, 30.0, 12.7, 37.3),
        "SUP-T": (35.0, 30.0, 35.0, 62.6),
    },
)
TABLE_4 = {
    "quora": _rows(
        "bleu_ref bleu_ori esm s_bert",
        {
            "Copy the input": (31.13, 100, 56.5, 0.845),
            "0.1": (22.71, 53.89, 70.8, 0.750),
            "0.3": (22.46, 50.55, 73.9, 0.738),
            "0.5": (22.37, 48.66, 75.7, 0.731),
            "0.7": (22.43, 47.07, 77.1, 0.723),
            "1": (22.09, 44.49, 78.3, 0.707),
            "1.3": (21.87, 41.96, 79.9, 0.691),
            "1.5": (21.41, 39.29, 80.7, 0.673),
        },
    )
}

NOTES = {
    "quora": "The published rows are the paper's own, on its test set of 30,000 Quora pairs. Our "
    "Quora test set is not the paper's: compare each row with its own copy row. The paper parsed "
    "with CoreNLP, and trained on the questions of 260,000 Quora pairs.",
    "paranmt": "The published rows are the paper's own, on the 800 test pairs. The paper parsed "
    "with CoreNLP, so ESM compares only roughly, and trained on 5 million ParaNMT sentences.",
}
TABLE_3_NOTE = (
    "The published rows are the paper's own: three annotators' ratings of 100 outputs on its "
    "Quora test set, which is not ours."
)


def published_tables() -> dict[str, Any]:
    return {
        "table_1": TABLE_1,
        "table_3": {"quora": TABLE_3},
        "table_4": TABLE_4,
        "notes": NOTES | {"table_3": TABLE_3_NOTE},
    }
