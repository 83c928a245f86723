"""Towers: a ladder of rows, in each of which the player picks a column and some are safe."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from housemath._core.messages import msg
from housemath._core.numbers import read_count
from housemath._engine.bets import Bet
from housemath._engine.draws import Draws, Shown
from housemath._engine.ladder import BitLadder, LadderPays
from housemath._engine.options import difficulty_option, integer_option
from housemath._engine.outcomes import Outcome, claim_words
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.sites.betkyo import BETKYO, JOURNAL_PAYS
from housemath._games.sites.stake import (
    LADDER_PAYS,
    POOL_FORMULA,
    STAKE,
    THIRD_PARTY_PAYS,
    draw_from_pool,
)

ROW_BITS = 7  # The widest row.
_ROWS_OF = {  # Safe tiles, and all tiles.
    "easy": (3, 4),
    "medium": (2, 3),
    "hard": (1, 2),
    "expert": (1, 3),
    "master": (1, 4),
}


class Tower(NamedTuple):
    rows: int
    safe: int  # Of each row's columns.
    columns: int


def _nine_rows(difficulty: str) -> Tower:
    return Tower(9, *_ROWS_OF[difficulty])


def _seven_holes(moles: int) -> Tower:
    return Tower(8 if moles == 1 else 9, moles, 7)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result has a bit set for each safe tile, with ROW_BITS to a row, the first lowest."""
    tiles = 0
    for row in range(settings.rows):
        tiles |= draw_from_pool(draws, "safe", 0, settings.columns, settings.safe) << ROW_BITS * row
    return tiles


class TowerOutcome(Outcome):
    """Each row's safe columns, from the first row played. A claim's row may be in any order."""

    is_whole_result = True

    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        columns, size = [column for _, column in shown], settings.safe
        return [columns[start : start + size] for start in range(0, len(columns), size)]

    def read(self, claimed: str, settings: Any) -> int | None:
        words, columns = claim_words(claimed), list(map(str, range(settings.columns)))
        if len(words) != settings.rows * settings.safe or not set(words) <= set(columns):
            return None
        tiles = {ROW_BITS * (at // settings.safe) + int(word) for at, word in enumerate(words)}
        return sum(1 << tile for tile in tiles) if len(tiles) == len(words) else None

    def matches(self, claimed: Any, outcome: Any) -> bool:
        words, size = claim_words(claimed), len(outcome[0])
        if len(words) != size * len(outcome) or not all(re.fullmatch("[0-9]", w) for w in words):
            raise self.unreadable(claimed, outcome)
        rows = (words[start : start + size] for start in range(0, len(words), size))
        return [sorted(map(int, row)) for row in rows] == list(map(sorted, outcome))

    def board(self, outcome: Any, settings: Any) -> str:
        lines = [
            f"{number}  "
            + " ".join(f"[{c}]" if c in row else " . " for c in range(settings.columns))
            for number, row in enumerate(outcome, 1)
        ]
        return "\n".join(line.rstrip() for line in reversed(lines))


class TowerBets(BitLadder):
    def __init__(self, pays: LadderPays, tower: Tower) -> None:
        self._tower, step = tower, Fraction(tower.safe, tower.columns)
        super().__init__(pays, [step**n for n in range(1, tower.rows + 1)], "columns:0,1,0")

    def rung(self, steps: int) -> Bet:
        return self._climbing([0] * steps)

    def with_picks(self, words: Sequence[str]) -> Bet:
        self.check_picks(words, self.top)
        last = self._tower.columns - 1
        return self._climbing([read_count(word, msg("a column"), most=last) for word in words])

    def _climbing(self, columns: Sequence[int]) -> Bet:
        tiles = [1 << ROW_BITS * row + column for row, column in enumerate(columns)]
        return self.picking(columns, tiles, sum(tiles))


_TOWER: dict[str, Any] = {"rule": stake_rule, "outcome": TowerOutcome()}
_FORMULA = msg(
    "row by row, the safe tiles come from the columns, counted from 0; {pool_formula}",
    pool_formula=POOL_FORMULA,
)
_PAGODA_PAYS = LadderPays(Fraction("0.99"), floors_to=2, rounding=Rounding.UNPUBLISHED)

GAMES = (
    STAKE.game(
        "dragon-tower",
        about=msg("Climb nine rows by finding an egg in each."),
        formula=_FORMULA,
        note=THIRD_PARTY_PAYS,
        options={"difficulty": difficulty_option(*_ROWS_OF)},
        prepare=_nine_rows,
        bets=partial(TowerBets, LADDER_PAYS),
        **_TOWER,
    ),
    STAKE.game(
        "moles",
        about=msg("Hit a mole in one of seven holes, again and again."),
        formula=_FORMULA,
        note=THIRD_PARTY_PAYS,
        options={"moles": integer_option(3, 1, 6, msg("How many moles."))},
        prepare=_seven_holes,
        bets=partial(TowerBets, LADDER_PAYS),
        **_TOWER,
    ),
    BETKYO.game_without_draw(
        "pagoda",
        about=msg("Climb nine floors, each of which has one trap."),
        note=JOURNAL_PAYS,
        options={"difficulty": difficulty_option("easy", "medium", "hard")},
        prepare=_nine_rows,
        bets=partial(TowerBets, _PAGODA_PAYS),
        **_TOWER,
    ),
)
