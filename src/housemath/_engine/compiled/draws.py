"""The compiled twin of `Draws`: words from a batch of blocks, a shoe and scratch space."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from numba import carray, int64, types
from numba.extending import overload_method

from housemath._engine.compiled.pointers import bytes_at, call_at, integers_at, seldom, words_at
from housemath._engine.compiled.sources import BATCH, SLACK
from housemath._engine.draws import BLOCKS, DECKS, SCRATCH, Draws
from housemath._engine.players import Charted

# The slots of the state. DEPTH blocks of each round are hashed ahead, in a batch. A round that
# needs more has each hashed alone, which is slower; MISSED counts those rounds.
AT, END, BLOCK, ROW, NONCE, DEPTH, MISSED, DEALT, LENT, PER_BLOCK, FILL, SOURCE, SPACE = range(13)
DEEPEST = 16
_USUAL_CARDS = 8
PLANE = 8 * (BATCH + SLACK)  # The words of one block of every round in a batch.

# The bytes of the working space.
_CARDS, _MOST_SCRATCH, _MOST_BLOCKS = 52 * DECKS.most, SCRATCH.most, BLOCKS.most
_SCRATCH = 4 * PLANE * (DEEPEST + 1)
_SWAPS = _SCRATCH + 8 * _MOST_SCRATCH
SHOE = _SWAPS + 4 * _CARDS
SPACE_SIZE = SHOE + _CARDS


class BatchDraws(NamedTuple):
    state: Any


def begin_round(state: Any, row: int, nonce: int) -> None:
    state[AT], state[END] = 8 * row, 8 * row + state[PER_BLOCK]
    state[BLOCK], state[ROW], state[NONCE] = 0, row, nonce
    state[DEALT] = state[LENT] = 0


def end_round(state: Any) -> None:
    """Undo the shoe's swaps, which is cheaper than laying it out again."""
    shoe, swaps = bytes_at(state[SPACE] + SHOE), words_at(state[SPACE] + _SWAPS)
    if state[DEALT]:
        # A loop of fixed length is never mispredicted, and undoing an old swap again is harmless.
        for dealt in range(_USUAL_CARDS):
            shoe[swaps[dealt] >> 8] = swaps[dealt]
        for dealt in range(_USUAL_CARDS, state[DEALT]):
            shoe[swaps[dealt] >> 8] = swaps[dealt]


def _word(self: Any) -> int:
    state = self.state
    if seldom(state[AT] == state[END]):
        state[BLOCK] += 1
        if state[BLOCK] < state[DEPTH]:
            state[AT] = PLANE * state[BLOCK] + 8 * state[ROW]
        else:
            if state[BLOCK] >= _MOST_BLOCKS:
                raise ValueError("a round used too many HMAC blocks")
            state[MISSED] += state[BLOCK] == state[DEPTH]
            state[AT] = PLANE * DEEPEST
            out = state[SPACE] + 4 * state[AT]
            call_at(state[FILL], state[SOURCE], state[NONCE], 1, state[BLOCK], out)
        state[END] = state[AT] + state[PER_BLOCK]
    state[AT] += 1
    return int64(words_at(state[SPACE])[state[AT] - 1])  # type: ignore[no-any-return]


def _dealt(self: Any) -> int:
    return self.state[DEALT]  # type: ignore[no-any-return]


def _take(self: Any, ahead: int) -> int:
    state = self.state
    shoe, top = bytes_at(state[SPACE] + SHOE), state[DEALT]
    picked = top + ahead
    card = shoe[picked]
    shoe[picked] = shoe[top]
    words_at(state[SPACE] + _SWAPS)[top] = picked << 8 | picked % 52
    state[DEALT] += 1
    return int64(card)  # type: ignore[no-any-return]


def _show(self: Any, tag: str, value: float) -> None:
    pass


def _scratch(self: Any, size: int) -> Any:
    state = self.state
    if size < 0 or state[LENT] + size > _MOST_SCRATCH:
        raise ValueError("a round used too much scratch space")
    space = integers_at(state[SPACE] + _SCRATCH + 8 * state[LENT])
    state[LENT] += size
    for index in range(size):
        space[index] = 0
    return carray(space, size)


def _teach(owner: type, name: str, body: Callable[..., Any]) -> None:
    """Give a named tuple a method in compiled code."""

    @wraps(body)  # Numba reads the arguments from the signature.
    def typed(self: Any, *arguments: Any) -> Any:
        return body if self.instance_class is owner else None

    # Numba returns a new array only with its runtime on. This one has no owner to count.
    options = {
        "_nrt": body is _scratch,
        "forceinline": True,
        "error_model": "numpy",
        "boundscheck": True,
    }
    overload_method(types.NamedUniTuple, name, strict=False, jit_options=options)(typed)


for _shared in (Draws.unit, Draws.below, Draws.weighted, Draws.card):
    _teach(BatchDraws, _shared.__name__, _shared)
for _twin in (_word, _dealt, _take, _show, _scratch):
    _teach(BatchDraws, _twin.__name__[1:], _twin)
_teach(Charted, "choose", Charted.choose)
