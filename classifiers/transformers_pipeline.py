"""A transformers pipeline. A hub name or a folder needs no file: --model hf:NAME.

advsup attack --dataset demo --model classifiers/transformers_pipeline.py:model --judge none
"""

from transformers import pipeline

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

# A (model, tokenizer) pair would do too. Without `truncation`, a text that is too long is an error.
model = pipeline("text-classification", NAME, truncation=True)
