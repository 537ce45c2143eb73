"""The words that SUP may add. Every other word of an output is copied from its source."""

END = "</s>"
# Words that link or stand in for others, and that a statement may gain in any place.
LINKING_WORDS = (
    *(",", ".", ";", "it", "this", "they", "he", "she", "we", "i", "you"),
    *("is", "are", "was", "were", "am", "'s", "'re", "'m"),
    *("and", "but", "yet", "so", "although", "though", "while", "because"),
    *("as", "for", "what", "that", "a", "an", "the", "of"),
)
# Words that may be gained only as part of a frame that `english.frames` lists.
FRAME_WORDS = (
    *("how", "why", "which", "can", "do", "does", "been", "there", "one", "me"),
    *("to", "in", "on", "at", "by", "between"),
    *("way", "reason", "place", "point", "number", "possible", "true", "tell", "know", "give"),
    *("mean", "meaning", "called", "different", "difference"),
)
FUNCTION_WORDS = (END, *LINKING_WORDS, *FRAME_WORDS)
