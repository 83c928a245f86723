"""SHA-256 (FIPS 180-4) as LLVM code, on several messages at once.

This is multi-buffer hashing: each message takes one lane. A kernel is a class whose methods emit
instructions; there is one for any processor, one for AVX-512 and one for the SHA extensions.
Memory holds states, blocks and digests as 32-bit words in the machine's own byte order.
"""

import math
import os
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from housemath._core.errors import one_of
from housemath._engine.compiled.jit import target_features

Values: TypeAlias = list[Any]

_WORD, _LONG = ir.IntType(32), ir.IntType(64)
_PRIMES = [n for n in range(2, 312) if all(n % d for d in range(2, n))]
# The fractional bits of the primes' square roots and cube roots.
INITIAL_STATE = [math.isqrt(p << 64) % 2**32 for p in _PRIMES[:8]]
_K = [(bisect_right(range(2**35), p << 96, key=lambda x: x**3) - 1) % 2**32 for p in _PRIMES]
# What follows a digest in the outer hash: a one bit, and the length of the key pad and digest.
_DIGEST_PADDING = [0x80000000, 0, 0, 0, 0, 0, 0, (64 + 32) * 8]


class Portable:
    """Each word of the state is a vector, with one lane for each message."""

    name, lanes, needs = "portable", 8, frozenset[str]()

    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder, self.lanes = builder, lanes
        self.vector = ir.VectorType(_WORD, lanes)

    def load_state(self, address: Any) -> Values:
        words = (self._load(address, word, 1) for word in range(8))
        return [self._shuffle(word, word, [0] * self.lanes) for word in words]

    def load_block(self, addresses: Values) -> Values:
        tiles = (
            [self._load(address, word, self.lanes) for address in addresses]
            for word in range(0, 16, self.lanes)
        )
        return [word for tile in tiles for word in self._transposed(tile)]

    def padded_digest(self, state: Values) -> Values:
        return [*state, *map(self._splat, _DIGEST_PADDING)]

    def store(self, state: Values, addresses: Values) -> None:
        for word in range(0, 8, self.lanes):
            rows = self._transposed((state * 2)[word : word + self.lanes])  # Padded to a square.
            for row, address in zip(rows, addresses, strict=True):
                self._store(self._shuffle(row, row, range(min(self.lanes, 8))), address, word)

    def compress(self, state: Values, block: Values) -> Values:
        op, w = self.builder, list(block)
        a, b, c, d, e, f, g, h = state
        for i in range(64):
            if i >= 16:
                s0 = op.xor(self._rotations(w[i - 15], 7, 18), op.lshr(w[i - 15], self._splat(3)))
                s1 = op.xor(self._rotations(w[i - 2], 17, 19), op.lshr(w[i - 2], self._splat(10)))
                w.append(op.add(op.add(w[i - 16], s0), op.add(w[i - 7], s1)))
            choice = op.xor(g, op.and_(e, op.xor(f, g)))
            t1 = op.add(op.add(h, op.add(w[i], self._splat(_K[i]))), choice)
            t1 = op.add(t1, self._rotations(e, 6, 11, 25))
            t2 = op.add(self._rotations(a, 2, 13, 22), self._majority(a, b, c))
            a, b, c, d, e, f, g, h = op.add(t1, t2), a, b, c, op.add(d, t1), e, f, g
        return [op.add(*pair) for pair in zip(state, (a, b, c, d, e, f, g, h), strict=True)]

    def _majority(self, a: Any, b: Any, c: Any) -> Any:
        """Maj(a, b, c). It takes three instructions, as this round's a ^ b is the next's b ^ c."""
        op = self.builder
        return op.xor(b, op.and_(op.xor(a, b), op.xor(b, c)))

    def _rotations(self, x: Any, *counts: int) -> Any:
        """The exclusive or of x rotated right by each count."""
        op, splat = self.builder, self._splat
        rotated = [op.or_(op.lshr(x, splat(n)), op.shl(x, splat(32 - n))) for n in counts]
        return reduce(op.xor, rotated)

    def _splat(self, number: int) -> Any:
        return self.vector([number] * self.lanes)

    def _transposed(self, rows: Values) -> Values:
        """Transpose a square. Each pass swaps one bit of the row's index with the column's."""
        size = len(rows)
        for bit in (1 << power for power in range(size.bit_length() - 1)):
            rows = [
                self._shuffle(
                    rows[row & ~bit],
                    rows[row | bit],
                    [bool(at & bit) * size + (at & ~bit | row & bit) for at in range(size)],
                )
                for row in range(size)
            ]
        return rows

    def _shuffle(self, first: Any, second: Any, indices: Sequence[int]) -> Any:
        mask = ir.VectorType(_WORD, len(indices))([*indices])
        return self.builder.shuffle_vector(first, second, mask)

    def _load(self, address: Any, word: int, count: int) -> Any:
        return self.builder.load(self._pointer(address, word, ir.VectorType(_WORD, count)), align=4)

    def _store(self, words: Any, address: Any, word: int) -> None:
        self.builder.store(words, self._pointer(address, word, words.type), align=4)

    def _pointer(self, address: Any, word: int, kind: Any) -> Any:
        return self.builder.inttoptr(self.builder.add(address, _LONG(4 * word)), kind.as_pointer())

    def _call(self, name: str, *values: Any, kind: Any = None) -> Any:
        fn_type = ir.FunctionType(kind or values[0].type, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, fn_type, f"llvm.x86.{name}")
        return self.builder.call(function, values)


class Avx512(Portable):
    """The same code in AVX-512's registers, where it is faster than Intel's SHA extensions."""

    name, lanes, needs = "avx-512", 16, frozenset({"avx512f"})

    def _majority(self, a: Any, b: Any, c: Any) -> Any:
        """One instruction, given the truth table. Left to itself, LLVM takes two."""
        return self._call("avx512.pternlog.d.512", a, b, c, _WORD(0b11101000))


class ShaExtensions(Portable):
    """x86 SHA-NI. A message's state is two vectors, of the words FEBA and HGDC; a block is four."""

    name, lanes, needs = "sha-extensions", 4, frozenset({"sha"})
    _FOUR = ir.VectorType(_WORD, 4)

    def __init__(self, builder: Any, lanes: int) -> None:
        super().__init__(builder, lanes)
        if "avx" in target_features():
            # These are SSE instructions, which are slow while the upper halves of AVX are in use.
            self._call("avx.vzeroupper", kind=ir.VoidType())

    def load_state(self, address: Any) -> Values:
        abcd, efgh = self._load(address, 0, 4), self._load(address, 4, 4)
        orders = (5, 4, 1, 0), (7, 6, 3, 2)  # FEBA and HGDC.
        return [self._shuffle(abcd, efgh, order) for order in orders] * self.lanes

    def load_block(self, addresses: Values) -> Values:
        return [self._load(address, word, 4) for address in addresses for word in (0, 4, 8, 12)]

    def padded_digest(self, state: Values) -> Values:
        ending = [self._FOUR(_DIGEST_PADDING[:4]), self._FOUR(_DIGEST_PADDING[4:])]
        return [part for lane in range(self.lanes) for part in self._digest(state, lane) + ending]

    def store(self, state: Values, addresses: Values) -> None:
        for lane, address in enumerate(addresses):
            for half, words in enumerate(self._digest(state, lane)):
                self._store(words, address, 4 * half)

    def compress(self, state: Values, block: Values) -> Values:
        op, working = self.builder, list(state)
        schedules = [block[4 * lane : 4 * lane + 4] for lane in range(self.lanes)]
        for i in range(16):
            # The lanes are interleaved to hide the instructions' latency.
            for lane, w in enumerate(schedules):
                if i >= 4:
                    first = self._call("sha256msg1", w[i - 4], w[i - 3])
                    seven_back = self._shuffle(w[i - 2], w[i - 1], (1, 2, 3, 4))
                    w.append(self._call("sha256msg2", op.add(first, seven_back), w[i - 1]))
                words = op.add(w[i], self._FOUR(_K[4 * i : 4 * i + 4]))
                feba, hgdc = working[2 * lane : 2 * lane + 2]
                hgdc = self._call("sha256rnds2", hgdc, feba, words)
                upper_half = self._shuffle(words, words, (2, 3, 2, 3))
                feba = self._call("sha256rnds2", feba, hgdc, upper_half)
                working[2 * lane : 2 * lane + 2] = feba, hgdc
        return [op.add(*pair) for pair in zip(state, working, strict=True)]

    def _digest(self, state: Values, lane: int) -> Values:
        feba, hgdc = state[2 * lane : 2 * lane + 2]
        return [self._shuffle(feba, hgdc, (3, 2, 7, 6)), self._shuffle(feba, hgdc, (1, 0, 5, 4))]


def kernels() -> dict[str, type[Portable]]:
    """The kernels that Numba's target can run, fastest first. LLVM aborts on any other."""
    every = (Avx512, ShaExtensions, Portable)
    return {kernel.name: kernel for kernel in every if kernel.needs <= target_features()}


def choose_kernel(*, alone: bool = False) -> type[Portable]:
    """The kernel for a batch, or for one message `alone`, which wide vectors do not speed up."""
    usable = kernels()
    asked = one_of(os.environ.get("HOUSEMATH_SHA") or "auto", "HOUSEMATH_SHA", ("auto", *usable))
    kernel = usable.get(asked) or next(iter(usable.values()))
    return usable.get(ShaExtensions.name, Portable) if alone and kernel is Avx512 else kernel


@cache
def hmac_intrinsic(kernel: type[Portable], lanes: int) -> Any:
    """An intrinsic (pads, rows, blocks, digests) that finishes `lanes` HMACs.

    `pads` is the address of the inner state, with the outer after it. Each of the `rows` is a
    padded message of that many `blocks`, and each digest takes 32 bytes.
    """

    def finish(typer: Any, pads: Any, rows: Any, blocks: Any, digests: Any) -> Any:
        return types.void(*[types.int64] * 4), emit

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pads, rows, blocks, digests = arguments
        sha = kernel(builder, lanes)

        def strided(start: Any, stride: Any) -> Values:
            return [builder.add(start, builder.mul(stride, _LONG(lane))) for lane in range(lanes)]

        slots = [cgutils.alloca_once_value(builder, value) for value in sha.load_state(pads)]
        with cgutils.for_range(builder, blocks) as loop:
            start = builder.add(rows, builder.mul(loop.index, _LONG(64)))
            block = sha.load_block(strided(start, builder.mul(blocks, _LONG(64))))
            state = sha.compress([builder.load(slot) for slot in slots], block)
            for slot, value in zip(slots, state, strict=True):
                builder.store(value, slot)
        inner = sha.padded_digest([builder.load(slot) for slot in slots])
        outer = sha.load_state(builder.add(pads, _LONG(32)))
        sha.store(sha.compress(outer, inner), strided(digests, _LONG(32)))
        return context.get_dummy_value()

    finish.__name__ = f"hmac_{kernel.__name__}_{lanes}"
    return intrinsic(finish)


@cache
def compress_intrinsic(kernel: type[Portable]) -> Any:
    """An intrinsic (state, block) that hashes one block into a state. Both are addresses."""

    def compress(typer: Any, state: Any, block: Any) -> Any:
        return types.void(types.int64, types.int64), emit

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (state, block), sha = arguments, kernel(builder, 1)
        sha.store(sha.compress(sha.load_state(state), sha.load_block([block])), [state])
        return context.get_dummy_value()

    compress.__name__ = f"compress_{kernel.__name__}"
    return intrinsic(compress)
