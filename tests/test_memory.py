from cachetools import LRUCache

from advsup.memory import remembered


def test_only_new_keys_are_worked_out_even_if_the_batch_outgrows_the_memory():
    memory, asked = LRUCache(2), []

    def upper(keys):
        asked.append(keys)
        return [key.upper() for key in keys]

    assert remembered(memory, list("abca"), upper) == list("ABCA")
    assert remembered(memory, list("cab"), upper) == list("CAB")
    assert remembered(memory, [], upper) == []
    assert asked == [list("abc"), ["a"]]
