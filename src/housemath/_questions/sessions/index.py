"""Numbering short runs of integers in compiled code: a hash table of fixed size."""

from typing import Any, NamedTuple

import numpy as np

_MIX = 0x2545F4914F6CDD1D


class Index(NamedTuple):
    """Entry i is `words[starts[i]:starts[i + 1]]`. Memory is only touched as it fills."""

    slots: Any  # One more than an entry's number, or 0.
    starts: Any
    words: Any
    size: Any  # An array, so that it can change.


def new_index(entries: int, words: int) -> Index:
    return Index(
        np.zeros(2 ** (2 * entries - 1).bit_length(), np.int32),
        np.zeros(entries + 1, np.int32),
        np.empty(words, np.int64),
        np.zeros(1, np.int64),
    )


def number(index: Index, key: Any, head: int, tail: int) -> int:
    """The number of `key[head:tail]`, which is added if it is new; -1 if there is no room."""
    code, mask = 0, len(index.slots) - 1
    for place in range(head, tail):
        code = (code + key[place] + 1) * _MIX
        code ^= code >> 29
    slot = (code * _MIX >> 32) & mask
    while index.slots[slot]:
        entry: int = index.slots[slot] - 1
        if _holds(index, entry, key, head, tail):
            return entry
        slot = (slot + 1) & mask
    entry = index.size[0]
    start = index.starts[entry]
    if entry + 1 == len(index.starts) or start + tail - head > len(index.words):
        return -1
    for place in range(head, tail):
        index.words[start + place - head] = key[place]
    index.starts[entry + 1] = start + tail - head
    index.slots[slot] = index.size[0] = entry + 1
    return int(entry)


def _holds(index: Index, entry: int, key: Any, head: int, tail: int) -> bool:
    start, place = index.starts[entry], head
    if index.starts[entry + 1] - start != tail - head:
        return False
    while place < tail and index.words[start + place - head] == key[place]:
        place += 1
    return place == tail
