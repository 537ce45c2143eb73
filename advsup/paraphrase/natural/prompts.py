"""What the adapters are trained to answer. Each is put before the sentence."""

BASE_MODEL = "google/flan-t5-base"
WORD_BY_WORD, FREELY = "Synonyms: ", "Reword: "
# A small model's free rewording of a longer sentence is seldom sound.
MOST_WORDS_REWORDED = 14
