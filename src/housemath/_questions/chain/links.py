"""Compiled code that applies SHA-256 to a hash again and again, until it reaches another.

Each application is one link. The working memory is five SHA-256 blocks: the current hash, the
message, the initial state, the padding of a text message, and the hash that ends the walk.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import int64

from housemath._core.messages import msg
from housemath._core.progress import progress
from housemath._engine.compiled.jit import compiled
from housemath._engine.compiled.pointers import copy_block, words_at
from housemath._engine.compiled.sha import INITIAL_STATE, choose_kernel, compress_intrinsic

LINKS_PER_CALL = 250_000  # A fraction of a second, so that Ctrl-C is prompt.
# The byte offset at which each 64-byte block of the working memory starts.
_HASH, _MESSAGE, _INITIAL, _PADDING, _END = range(0, 320, 64)
# SHA-256's padding for a message of 32 bytes, and for one of 64 hex digits.
_PAD_32 = [0x80000000, 0, 0, 0, 0, 0, 0, 256]
_PAD_64 = [0x80000000, *[0] * 14, 512]


def links_between(start: str, end: str, as_bytes: bool, most: int) -> int | None:
    """How often `start` is hashed, as bytes or as text, to give `end`. None if over `most`."""
    first, last = (np.frombuffer(bytes.fromhex(text), ">u4").tolist() for text in (start, end))
    # A hash is followed by its own padding, so that it is the next link's block as it stands.
    blocks = [first + _PAD_32, [0] * 16, INITIAL_STATE + _PAD_32, _PAD_64, last * 2]
    kernel: Any = choose_kernel(alone=True)
    memory, walk = np.array(blocks, np.uint32), _compile_walk(kernel, as_bytes)
    with progress(msg("Walking the chain"), most) as advance:
        for done in range(0, most, LINKS_PER_CALL):
            count = min(LINKS_PER_CALL, most - done)
            if links := walk(memory.ctypes.data, count):
                return done + links
            advance(count)
    return None


def _hex4(bits: int) -> int:
    """Sixteen bits as four ASCII hex digits, all at once (SWAR). 39 is the gap from ':' to 'a'."""
    digits = (bits | bits << 8) & 0x00FF00FF
    digits = (digits | digits << 4) & 0x0F0F0F0F
    letters = (digits + 0x06060606) >> 4 & 0x01010101
    return digits + 0x30303030 + letters * 39


@cache
def _compile_walk(kernel: Any, as_bytes: bool) -> Callable[[int, int], int]:
    compress = compress_intrinsic(kernel)

    def walk(memory: int, count: int) -> int:
        state, message, end = words_at(memory), words_at(memory + _MESSAGE), words_at(memory + _END)
        for link in range(1, count + 1):
            if as_bytes:
                copy_block(memory + _MESSAGE, memory + _HASH)
            else:
                for i in range(8):
                    word = int64(state[i])
                    message[2 * i], message[2 * i + 1] = _hex4(word >> 16), _hex4(word & 0xFFFF)
            copy_block(memory + _HASH, memory + _INITIAL)
            compress(memory + _HASH, memory + _MESSAGE)
            if not as_bytes:
                compress(memory + _HASH, memory + _PADDING)
            matched = 0
            while matched < 8 and state[matched] == end[matched]:
                matched += 1
            if matched == 8:
                return link
        return 0

    return compiled(walk)
