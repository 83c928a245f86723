"""Strategy charts by totals, as players print them."""

from array import array
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from housemath._engine.players import ranking
from housemath._games.blackjack.hands import ACE, EMPTY, TEN, VALUES, all_hands, best_total
from housemath._games.blackjack.rule import (
    DECLINE,
    DOUBLE,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
)

Row: TypeAlias = tuple[str, int]  # "hard" or "soft" and a total, or "pair" and a card's value.

ROWS: tuple[Row, ...] = (
    *(("hard", total) for total in range(4, 21)),
    *(("soft", total) for total in range(12, 21)),
    *(("pair", value) for value in (*VALUES[1:], ACE)),
)
UP_CARDS = (*VALUES[1:], ACE)
# The first action that the hand allows is taken. A pair that cannot split plays its total's row.
CODES = {
    "H": (HIT,),
    "S": (STAND,),
    "Dh": (DOUBLE, HIT),
    "Ds": (DOUBLE, STAND),
    "Rh": (SURRENDER, HIT),
    "Rs": (SURRENDER, STAND),
    "P": (SPLIT,),
    "Rp": (SURRENDER, SPLIT),
}


def value_name(value: int) -> str:
    return {ACE: "A", TEN: "T"}.get(value, str(value))


def row_name(row: Row) -> str:
    kind, number = row
    return f"pair {value_name(number)}" if kind == "pair" else f"{kind} {number}"


def total_row(cards: tuple[int, ...]) -> Row:
    total = best_total(sum(cards), ACE in cards)
    return "hard" if total == sum(cards) else "soft", total


def is_pair(cards: tuple[int, ...]) -> bool:
    return len(cards) == 2 and cards[0] == cards[1]


class Chart(NamedTuple):
    """A code for each row and dealer's card."""

    cells: Mapping[tuple[Row, int], str]
    insure: bool = False

    def actions(self, cards: tuple[int, ...], up: int) -> tuple[int, ...]:
        """What to do with a hand, the first choice first."""
        by_total = CODES[self.cells.get((total_row(cards), up), "S")]
        as_pair = CODES[self.cells[("pair", cards[0]), up]] if is_pair(cards) else ()
        # A split ace can only stand.
        return tuple(dict.fromkeys((*as_pair, *by_total, STAND)))

    def rankings(self) -> "array[int]":
        """The chart for `ChartPlayer`: a ranking for every hand and dealer's card."""
        ranked = array("i", [ranking([INSURE if self.insure else DECLINE])] * TEN)
        alike: dict[object, list[int]] = {}
        for cards in all_hands().cards[EMPTY + 1 :]:
            key = cards if is_pair(cards) else total_row(cards)
            if key not in alike:
                alike[key] = [ranking(self.actions(cards, up)) for up in VALUES]
            ranked.extend(alike[key])
        return ranked


def drawn(code: Callable[[Row, int], str]) -> Chart:
    return Chart({(row, up): code(row, up) for row in ROWS for up in UP_CARDS})
