"""Stake's scheme and draws. Each 32-bit word of the stream gives one float, f = word / 2**32."""

import math
from typing import Any

from housemath._engine.draws import Draws
from housemath._engine.game import Game
from housemath._engine.options import Option, choice_option
from housemath._engine.scheme import ChainScheme, Scheme

SCHEME = Scheme(name="Stake")
CHAIN = ChainScheme(
    name="Stake",
    salt="0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4",
    end="78a9757d3be42b74a3f70239078ad9317125fe9ee630d5bdada46de963e56752",
    length=10_000_000,
    salt_is_key=False,
)
WORDS = 4294967296
EVIDENCE = "Over 500 example rounds, from the site's calculator and from third parties' tests."
THIRD_PARTY_PAYS = "The multipliers are a third party's record, not the operator's."
POOL_FORMULA = "each f takes the item at floor(f × items left), and the others keep their order"
CARD_FORMULA = "each card is number floor(f × 52) of 2d 2h 2s 2c 3d ... Ac"


def risk_option(*levels: str) -> Option:
    about = "Which table of multipliers pays."
    return choice_option(*levels, about=about, pays_only=True, columns=("riesgo",))


def stake_below(draws: Draws, n: int) -> int:
    return math.floor(draws.word() / WORDS * n)


def from_pool(draws: Draws, left: int, taken: int) -> int:
    """One of the items that are `left`, counted in order. `taken` has a bit for each other one."""
    item, place = stake_below(draws, left), 0
    while place <= item:
        item += taken >> place & 1
        place += 1
    return item


def as_card(index: int) -> int:
    """Stake's suits run d, h, s, c, and ours c, d, h, s."""
    return index // 4 * 4 + (index + 1) % 4


def pick_squares(draws: Draws, tag: str, first: int, size: int, count: int) -> int:
    taken = 0
    for drawn in range(count):
        index = from_pool(draws, size - drawn, taken)
        draws.show(tag, first + index)
        taken |= 1 << index
    return taken << first


def stake_card(draws: Draws, tag: str) -> int:
    """The next card of an endless shoe, shown under `tag`."""
    card = as_card(stake_below(draws, 52))
    draws.show(tag, card)
    return card


def game(name: str, formula: str, more_evidence: str = "", **fields: Any) -> Game:
    """One of Stake's games on this scheme. `fields` are those of `Game`."""
    return Game(
        name=f"stake/{name}",
        formula=f"{formula}, where f is four bytes over 2^32",
        evidence=f"{EVIDENCE} {more_evidence}".strip(),
        scheme=SCHEME,
        **fields,
    )
