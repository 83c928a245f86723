"""Where compiled rounds get their words: the real HMAC stream, or xoshiro256++.

A source is some memory and a C function, fill(memory, nonce, count, block, out), which writes one
block of eight words for each of `count` nonces. Games call it by its address, so each game
compiles once, whatever the source. It may write up to SLACK blocks past the last.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from housemath._engine.compiled.jit import compiled
from housemath._engine.compiled.pointers import copy_block, integers_at, words_at
from housemath._engine.compiled.sha import INITIAL, choose_kernel, compressor, hmac_rows
from housemath._engine.scheme import Scheme

GENERATORS = ("hmac", "xoshiro")
BATCH, SLACK = 400, 16  # Both are multiples of every kernel's lanes.
# The words of an HMAC source's memory. The two states after the key pads come first.
_LEFT, _ABSORBED, _SEPARATOR, _PREFIX, _TEMPLATE, _ROWS = 16, 17, 18, 32, 64, 96
_SIZE = _ROWS + 32 * (BATCH + SLACK)
_ZERO = ord("0")
_DIGITS = np.array([n // 100 << 16 | n // 10 % 10 << 8 | n % 10 for n in range(1000)])
_GOLDEN, _SILVER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0x6A09E667F3BCC909)


class Source(NamedTuple):
    """One thread's source: `fill` writes into `memory` as it works."""

    kernel: str
    fill: int
    memory: NDArray[np.uint32]


def open_source(scheme: Scheme, server: str, client: str, rng: str) -> Source:
    key, prefix = scheme.key(server), (client + scheme.separator).encode()
    if rng == "xoshiro":
        seed = np.frombuffer(scheme.signer(server)(client), "<u8").astype(np.uint64)
        return Source("xoshiro256++", _address(_fill_xoshiro), seed.view(np.uint32))
    kernel: Any = choose_kernel()
    alone: Any = choose_kernel(alone=True)
    absorb, fill = _hmac_functions(kernel, alone)
    padded = (hashlib.sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
    # The key pads, and the whole blocks of a long client seed, are the same in every round.
    whole = len(prefix) // 64 * 64
    memory = np.zeros(_SIZE, np.uint32)
    for at, pad, more in ((0, 0x36, prefix[:whole]), (8, 0x5C, b"")):
        memory[at : at + 8] = INITIAL
        absorb(memory[at:], _as_words(bytes(byte ^ pad for byte in padded) + more))
    memory[_LEFT], memory[_ABSORBED] = len(prefix) - whole, 64 + whole
    memory[_SEPARATOR] = ord(scheme.separator) if scheme.numbered else 0
    memory[_PREFIX : _PREFIX + 16] = _as_words(prefix[whole:].ljust(64, b"\0"))
    return Source(kernel.name, fill, memory)


def _as_words(data: bytes) -> NDArray[np.uint32]:
    return np.frombuffer(data, ">u4").astype(np.uint32)


@cache
def _address(fill: Callable[..., int]) -> int:
    dispatcher: Any = compiled(fill)
    dispatcher.compile((int64,) * 5)
    built = dispatcher.overloads[(int64,) * 5]
    return int(built.library.get_pointer_to_function(built.fndesc.llvm_cfunc_wrapper_name))


def _add_byte(words: Any, place: int, byte: int) -> None:
    words[place >> 2] += byte << (24 - 8 * (place & 3))


def _add_number(words: Any, place: int, number: int) -> int:
    """Write a number in decimal, and return the place after it."""
    end, rest = place + 1, number // 10
    while rest:
        end, rest = end + 1, rest // 10
    for digit in range(end - 1, place - 1, -1):
        _add_byte(words, digit, _ZERO + number % 10)
        number //= 10
    return end


def _write_messages(source: int, nonce: int, count: int, block: int) -> int:
    """Pad the messages of nonces that differ in their last three digits alone.

    Returns the blocks that each takes: one or two.
    """
    memory, start = words_at(source), source + 4 * _TEMPLATE
    template = words_at(start)
    copy_block(start, source + 4 * _PREFIX)
    copy_block(start + 64, source + 4 * _PREFIX + 64)
    end = after_nonce = _add_number(template, int64(memory[_LEFT]), nonce)
    if memory[_SEPARATOR]:
        _add_byte(template, end, int64(memory[_SEPARATOR]))
        end = _add_number(template, end + 1, block)
    _add_byte(template, end, 0x80)
    blocks = 1 if end < 56 else 2
    template[16 * blocks - 1] = 8 * (memory[_ABSORBED] + end)
    # The last three digits lie within two words, and are all that differs between the rows.
    at = max(after_nonce - 3, 0) >> 2
    shift, low = 8 * (4 * at + 8 - after_nonce), nonce % 1000
    pair = (int64(template[at]) << 32 | int64(template[at + 1])) - (_DIGITS[low] << shift)
    for row in range(count):
        address = source + 4 * _ROWS + 64 * blocks * row
        copy_block(address, start)
        if blocks == 2:
            copy_block(address + 64, start + 64)
        words, stepped = words_at(address), pair + (_DIGITS[low + row] << shift)
        words[at], words[at + 1] = stepped >> 32, stepped
    return blocks


@cache
def _hmac_functions(kernel: Any, alone: Any) -> tuple[Callable[..., None], int]:
    lanes, compress = kernel.lanes, compressor(alone)
    hash_lanes, hash_one = hmac_rows(kernel, lanes), hmac_rows(alone, 1)

    def absorb(state: Any, words: Any) -> None:
        for at in range(0, len(words), 16):
            compress(state.ctypes.data, words.ctypes.data + 4 * at)

    def fill(source: int, nonce: int, count: int, block: int, out: int) -> int:
        rows = source + 4 * _ROWS
        while count:
            # A run ends where the nonce gains a digit, so that its messages have one length.
            room = 10 - nonce if nonce < 10 else 100 - nonce if nonce < 100 else 1000 - nonce % 1000
            run = min(count, room)
            blocks = _write_messages(source, nonce, run, block)
            if run == 1:
                hash_one(source, rows, blocks, out)
            else:
                for row in range(0, run, lanes):
                    hash_lanes(source, rows + 64 * blocks * row, blocks, out + 32 * row)
            nonce, count, out = nonce + run, count - run, out + 32 * run
        return 0

    return compiled(absorb), _address(fill)


def _turn(x: Any, bits: int) -> Any:
    return x << uint64(bits) | x >> uint64(64 - bits)


def xoshiro_step(a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any, Any, Any, Any]:
    """Blackman and Vigna's xoshiro256++: an output, and the next state."""
    output = _turn(a + d, 23) + a
    c, d = c ^ a, d ^ b
    return output, a ^ d, b ^ c, c ^ b << uint64(17), _turn(d, 45)


def _split_mix(x: Any) -> Any:
    x = (x ^ x >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> uint64(27)) * uint64(0x94D049BB133111EB)
    return x ^ x >> uint64(31)


def _fill_xoshiro(source: int, nonce: int, count: int, block: int, out: int) -> int:
    """Each block has a state of its own, so that a round is the same on any worker."""
    key, words = integers_at(source), words_at(out)
    for row in range(count):
        place = uint64(nonce + row) * _GOLDEN + uint64(block) * _SILVER
        a, b = _split_mix(uint64(key[0]) + place), _split_mix(uint64(key[1]) + place)
        c, d = _split_mix(uint64(key[2]) + place), _split_mix(uint64(key[3]) + place)
        for pair in range(4):
            output, a, b, c, d = xoshiro_step(a, b, c, d)
            words[8 * row + 2 * pair] = output >> uint64(32)
            words[8 * row + 2 * pair + 1] = output
    return 0
