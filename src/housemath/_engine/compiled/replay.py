"""A game's own rule, compiled, on rounds that each have their own seeds and nonce."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from housemath._engine.compiled.draws import (
    BUFFER,
    BUFFER_SIZE,
    DEPTH,
    FILL,
    PER_BLOCK,
    SOURCE,
    BatchDraws,
    begin_round,
)
from housemath._engine.compiled.jit import compiled
from housemath._engine.compiled.pointers import call_at, registers
from housemath._engine.compiled.settings import compilable
from housemath._engine.game import Game, Rule
from housemath._engine.players import ChartPlayer


def play(game: Game, fill: int, sources: Any, nonces: Any) -> Any:
    """The results of a rule with no shoe and no decisions. `sources` are their addresses."""
    results, space = np.empty(len(nonces), np.int64), np.empty(BUFFER_SIZE, np.uint8)
    fixed = (fill, game.scheme.words, space, compilable(game.settings), np.empty(0, np.int32))
    _player(game.rule)(*fixed, sources, nonces, results)
    return results


@cache
def _player(rule: Rule) -> Callable[..., None]:
    def play_each(
        fill: int,
        per_block: int,
        space: Any,
        settings: Any,
        chart: Any,
        sources: Any,
        nonces: Any,
        results: Any,
    ) -> None:
        state = registers()
        state[FILL], state[BUFFER] = fill, space.ctypes.data
        state[PER_BLOCK], state[DEPTH] = per_block, 1
        draws: Any = BatchDraws(state)
        for row in range(len(results)):
            state[SOURCE] = sources[row]
            call_at(fill, sources[row], nonces[row], 1, 0, state[BUFFER])
            begin_round(state, 0, nonces[row])
            results[row] = rule(draws, settings, ChartPlayer(chart))

    return compiled(play_each)
