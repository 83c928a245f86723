"""Stake's games. The stream is the house's, and each word gives one float, f = word / 2**32."""

import math
from collections import namedtuple
from collections.abc import Callable
from itertools import repeat
from typing import Any

from housemath._core.cards import card_name
from housemath._core.errors import InputError, quoted
from housemath._games.bets import NOTHING, Bet, Bets
from housemath._games.house.roulette import Layout
from housemath._games.laws import Law, coin_flips
from housemath._games.model import Game
from housemath._games.options import Option, choice, whole
from housemath._games.outcomes import Listed, Numeric, claim_words
from housemath._games.players import Player
from housemath._games.punto import (
    STOOD,
    Coup,
    banker_draws,
    is_natural,
    player_draws,
    points,
    winner,
)
from housemath._games.sites.crash import crash
from housemath._games.sites.curves import LOWEST, Rising
from housemath._games.sites.stake_pays import plinko_pays, wheel_pays
from housemath._schemes.draws import Draws
from housemath._schemes.scheme import Chained, Scheme

STAKE = Scheme(name="Stake")
WORDS = 4294967296
FORMULAS = ("grid24", "grid1e8", "docs")
_EVIDENCE = "Over 500 example rounds, from the site's calculator and from third parties' tests."
_PAYS_EVIDENCE = f"{_EVIDENCE} The multipliers are a third party's record, not the operator's."
_CHAIN = Chained(
    name="Stake",
    salt="0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4",
    end="78a9757d3be42b74a3f70239078ad9317125fe9ee630d5bdada46de963e56752",
    length=10_000_000,
    salt_is_key=False,
)

Limbo = namedtuple("Limbo", "formula")
Plinko = namedtuple("Plinko", "rows risk")
Wheel = namedtuple("Wheel", "segments risk")
Wheels = namedtuple("Wheels", "zeros")
RISKS = ("medium", "low", "high")


def one_of_n(draws: Draws, n: int) -> int:
    return math.floor(draws.word() / WORDS * n)


def from_pool(draws: Draws, left: int, taken: int) -> int:
    """One of the items that are `left`, counted in order. `taken` has a bit for each other one."""
    item, place = one_of_n(draws, left), 0
    while place <= item:
        item += taken >> place & 1
        place += 1
    return item


def as_card(index: int) -> int:
    """Stake's suits run d, h, s, c, and ours c, d, h, s."""
    return index // 4 * 4 + (index + 1) % 4


def dice(draws: Draws, settings: Any, player: Player) -> int:
    return one_of_n(draws, 10_001)


def roulette(draws: Draws, settings: Any, player: Player) -> int:
    return one_of_n(draws, 37)


def limbo_point(word: int, formula: int) -> int:
    if formula == 2:
        # The documented formula divides by zero on one word in 2**32, which counts as the next.
        x = 1e8 / (max(word, 1) / WORDS * 1e8) * 0.99
    else:
        grid = 16777216.0 if formula == 0 else 1e8
        x = grid / (math.floor(word / WORDS * grid) + 1) * 0.99
    return max(LOWEST, math.floor(x * 100))


def limbo(draws: Draws, settings: Any, player: Player) -> int:
    return limbo_point(draws.word(), settings.formula)


def crash_point(word: int) -> int:
    return math.floor(max(1, WORDS / (word + 1) * 0.99) * 100)


def crash_rule(draws: Draws, settings: Any, player: Player) -> int:
    return crash_point(draws.word())


def deal(draws: Draws, tag: str) -> int:
    card = as_card(one_of_n(draws, 52))
    draws.show(tag, card)
    return points(card // 4)


def cards(draws: Draws, settings: Any, player: Player) -> int:
    for _ in range(settings.count):
        deal(draws, "card")
    return 0


def baccarat(draws: Draws, settings: Any, player: Player) -> int:
    punto = (deal(draws, "player") + deal(draws, "player")) % 10
    banco = (deal(draws, "banker") + deal(draws, "banker")) % 10
    if not is_natural(punto, banco):
        third = STOOD
        if player_draws(punto):
            third = deal(draws, "player")
            punto = (punto + third) % 10
        if banker_draws(banco, third):
            banco = (banco + deal(draws, "banker")) % 10
    return winner(punto, banco)


def video_poker(draws: Draws, settings: Any, player: Player) -> int:
    taken = 0
    for dealt in range(10):
        index = from_pool(draws, 52 - dealt, taken)
        draws.show("card", as_card(index))
        taken |= 1 << index
    return 0


def pick_squares(draws: Draws, tag: str, first: int, size: int, count: int) -> int:
    taken = 0
    for drawn in range(count):
        index = from_pool(draws, size - drawn, taken)
        draws.show(tag, first + index)
        taken |= 1 << index
    return taken << first


def mines(draws: Draws, settings: Any, player: Player) -> int:
    return pick_squares(draws, "mine", 0, 25, settings.mines)


def keno(draws: Draws, settings: Any, player: Player) -> int:
    return pick_squares(draws, "number", 1, 40, 10)


def plinko_path(draws: Draws, settings: Any, player: Player) -> int:
    """A leading 1, then a bit for each turn, so that many paths can be compared compiled."""
    path = 1
    for _ in range(settings.rows):
        turn = one_of_n(draws, 2)
        draws.show("turns right", turn)
        path = 2 * path + turn
    return path


def plinko(draws: Draws, settings: Any, player: Player) -> int:
    path, rights = plinko_path(draws, settings, player), 0
    for row in range(settings.rows):
        rights += path >> row & 1
    return rights


def wheel(draws: Draws, settings: Any, player: Player) -> int:
    return one_of_n(draws, settings.segments)


class Board(Listed):
    """Squares of a grid. A claim may list them in any order, which changes no bet.

    The rule's result has a bit for each square, so that many rounds can be compared compiled.
    """

    def __init__(self, squares: range, width: int, ways: Callable[[Any], int]) -> None:
        super().__init__(ways=ways)
        self._squares, self._width = squares, width
        self._bits = {str(square): 1 << square for square in squares}

    def result(self, claimed: str) -> int | None:
        """The result that a plain list of different squares stands for."""
        words = claimed.strip("[]").replace(",", " ").split()
        board = sum(map(self._bits.get, words, repeat(0)))
        return board if board.bit_count() == len(words) else None

    def matches(self, claimed: Any, outcome: Any) -> bool:
        words = claim_words(claimed)
        squares = all(word.isascii() and word.isdigit() and len(word) < 5 for word in words)
        if not squares or len(words) != len(outcome):
            raise self.unreadable(claimed, outcome)
        return sorted(map(int, words)) == sorted(outcome)

    def picture(self, outcome: Any) -> str:
        cells = [f"[{square:>2}]" if square in outcome else "  . " for square in self._squares]
        starts = range(0, len(cells), self._width)
        return "\n".join(" ".join(cells[at : at + self._width]).rstrip() for at in starts)


def _only_bet(text: str, pays: dict[int, Any]) -> Bets:
    return Bets([Bet(text=text, pays=lambda r: pays.get(r, NOTHING), rounding="unpublished")])


def _read_segments(value: Any, name: str) -> int:
    segments: int = whole(10, 10, 50, "").read(value, name)
    if segments % 10:
        raise InputError(f"The setting {name}, {quoted(value)}, must be 10, 20, 30, 40 or 50.")
    return segments


_RISK = choice(*RISKS, about="Which table of multipliers pays.")
_SEGMENTS = Option(
    default=30,
    about="Segments on the wheel.",
    allowed="10, 20, 30, 40, 50",
    read=_read_segments,
    choices=("10", "20", "30", "40", "50"),
)
_POOL = "each f takes the item at floor(f × items left), and the others keep their order"
_CARD = "each card is number floor(f × 52) of 2d 2h 2s 2c 3d ... Ac"


def _game(name: str, formula: str, evidence: str = _EVIDENCE, **more: Any) -> Game:
    formula = f"{formula}, where f is four bytes over 2^32"
    return Game(name=f"stake/{name}", formula=formula, evidence=evidence, scheme=STAKE, **more)


GAMES = (
    _game(
        "dice",
        "floor(f × 10001) hundredths",
        about="A roll from 0.00 to 100.00.",
        rule=dice,
        outcome=Numeric(2),
        law=lambda _: Law(0, 10_000),
    ),
    _game(
        "roulette",
        "floor(f × 37)",
        f"{_EVIDENCE} The pays are the standard ones of a single-zero wheel.",
        about="A pocket from 0 to 36.",
        rule=roulette,
        bets=lambda _: Layout(Wheels(zeros=1)),
        law=lambda _: Law(0, 36),
    ),
    _game(
        "limbo",
        "floor(x × 100) hundredths, at least 1.00. x is G / (floor(f × G) + 1) × 0.99, with G = "
        "2^24 (grid24) or 10^8 (grid1e8), or else 10^8 / (f × 10^8) × 0.99 (docs)",
        f"{_EVIDENCE} Three formulas are published, and which one settles bets is not known.",
        about="A multiplier is drawn, from 1.00 up.",
        rule=limbo,
        options={
            "formula": choice(
                *FORMULAS,
                about="The 2026 calculator's, the 2020 one's, or the documented one.",
                variant=True,
            )
        },
        prepare=lambda formula: Limbo(FORMULAS.index(formula)),
        outcome=Numeric(2),
        law=lambda settings: Rising(lambda n: limbo_point(WORDS - 1 - n, settings.formula), 32),
    ),
    _game(
        "cards",
        _CARD,
        about="The cards of blackjack and hilo, from an endless shoe.",
        rule=cards,
        options={"count": whole(10, 1, 1000, "How many cards.")},
        outcome=Listed(card_name, ways=lambda settings: 52**settings.count),
    ),
    _game(
        "baccarat",
        f"two cards to Player, two to Banker, then the third cards; {_CARD}",
        about="Player against Banker, from an endless shoe.",
        rule=baccarat,
        outcome=Coup(),
    ),
    _game(
        "video-poker",
        f"from 2d 2h 2s 2c 3d ... Ac, {_POOL}",
        about="Five cards, then the five that replace discards.",
        rule=video_poker,
        outcome=Listed(card_name, ways=lambda _: math.perm(52, 10)),
    ),
    _game(
        "mines",
        f"from the squares 0 to 24, {_POOL}",
        about="Mines hidden on a board of 25 squares.",
        rule=mines,
        options={"mines": whole(3, 1, 24, "How many mines.")},
        outcome=Board(range(25), 5, lambda settings: math.comb(25, settings.mines)),
    ),
    _game(
        "keno",
        f"from the numbers 1 to 40, {_POOL}",
        about="Ten numbers out of 40.",
        rule=keno,
        outcome=Board(range(1, 41), 8, lambda _: math.comb(40, 10)),
    ),
    _game(
        "plinko",
        "at each row the ball turns right if f is 0.5 or more",
        _PAYS_EVIDENCE,
        about="A ball falls through rows of pins. The outcome counts its turns to the right.",
        rule=plinko,
        options={"rows": whole(16, 8, 16, "Rows of pins."), "risk": _RISK},
        prepare=lambda rows, risk: Plinko(rows, RISKS.index(risk)),
        bets=lambda it: _only_bet("ball", plinko_pays(it.rows, RISKS[it.risk])),
        law=lambda settings: coin_flips(settings.rows),
    ),
    _game(
        "wheel",
        "floor(f × segments)",
        _PAYS_EVIDENCE,
        about="A wheel of multipliers. The outcome is the segment, from 0.",
        rule=wheel,
        options={"segments": _SEGMENTS, "risk": _RISK},
        prepare=lambda segments, risk: Wheel(segments, RISKS.index(risk)),
        bets=lambda it: _only_bet("spin", wheel_pays(it.segments, RISKS[it.risk])),
        law=lambda settings: Law(0, settings.segments - 1),
    ),
    crash(
        "stake/crash",
        crash_rule,
        {"": _CHAIN},
        evidence=_EVIDENCE,
        formula="floor(max(1, 2^32 / (n + 1) × 0.99) × 100) hundredths, where n is four bytes",
        law=lambda _: Rising(lambda n: crash_point(WORDS - 1 - n), 32),
    ),
)
