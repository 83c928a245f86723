"""Gives short sequences of integers ids from 0 up, in compiled code that may not allocate.

It is a hash table of fixed size, with open addressing and linear probing.
"""

from typing import Any, NamedTuple

import numpy as np

_HASH_MULTIPLIER = 0x2545F4914F6CDD1D


class KeyIndex(NamedTuple):
    slots: Any  # A key's number plus one, or 0 for an empty slot.
    starts: Any  # Key i is `values[starts[i]:starts[i + 1]]`.
    values: Any
    size: Any  # The number of keys, in an array so that it can change.


def new_index(max_keys: int, max_values: int) -> KeyIndex:
    """The system gives memory only as it is touched, so generous limits cost nothing."""
    return KeyIndex(
        slots=np.zeros(2 ** (2 * max_keys - 1).bit_length(), np.int32),
        starts=np.zeros(max_keys + 1, np.int32),
        values=np.empty(max_values, np.int64),
        size=np.zeros(1, np.int64),
    )


def find_or_add(index: KeyIndex, key: Any, head: int, tail: int) -> int:
    """The number of `key[head:tail]`, which is added if it is new; -1 if there is no room."""
    code, mask = 0, len(index.slots) - 1
    for i in range(head, tail):
        code = (code + key[i] + 1) * _HASH_MULTIPLIER
        code ^= code >> 29
    slot = (code * _HASH_MULTIPLIER >> 32) & mask
    while index.slots[slot]:
        number: int = index.slots[slot] - 1
        if _matches(index, number, key, head, tail):
            return number
        slot = (slot + 1) & mask
    number = index.size[0]
    start = index.starts[number]
    if number + 1 == len(index.starts) or start + tail - head > len(index.values):
        return -1
    for i in range(head, tail):
        index.values[start + i - head] = key[i]
    index.starts[number + 1] = start + tail - head
    index.slots[slot] = index.size[0] = number + 1
    return int(number)


def _matches(index: KeyIndex, number: int, key: Any, head: int, tail: int) -> bool:
    start, i = index.starts[number], head
    if index.starts[number + 1] - start != tail - head:
        return False
    while i < tail and index.values[start + i - head] == key[i]:
        i += 1
    return i == tail
