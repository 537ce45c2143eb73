"""What the adapters are trained to answer. Each is put before the sentence."""

from advsup.syntax.template import Template

BASE_MODEL = "google/flan-t5-base"
WORD_BY_WORD, FREELY = "Synonyms: ", "Reword: "
# A small model's free rewording of a longer sentence is seldom sound.
MOST_WORDS_REWORDED = 14


def in_template(template: Template) -> str:
    # The base model has no piece for a backtick.
    return f"{template.top} ({' '.join(template.children)}): ".replace("``", '"')
