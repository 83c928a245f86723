"""What an audit finds."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from housemath._core.limits import Limit
from housemath._questions.verify.near_misses import NearMiss

ALARM = 100
EXPLAINED = Limit("problems that are tried for innocent explanations", 200)
KINDS = ("commitment", "outcome", "payout", "nonce-reused")  # In the order of the checks.


@dataclass(frozen=True)
class Problem:
    """A bet that contradicts its seeds or its rules. In a JSON array, `line` counts items."""

    file: str
    line: int
    nonce: int | None
    kind: str
    game: str
    found: str
    expected: str | None
    detail: str
    command: str  # Recomputes the round.
    price_command: str | None  # Shows what the bet pays.
    near_misses: tuple[NearMiss, ...]


@dataclass(frozen=True)
class Unchecked:
    """Bets of one file that could not be checked for one reason, with the first of their lines."""

    file: str
    reason: str
    bets: int
    lines: tuple[int, ...]


class Places:
    """A count of bets, with the file and the line of the first few."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[tuple[str, int]] = []

    def add(self, file: str, line: int) -> None:
        self.count += 1
        if len(self.first) < 5:
            self.first.append((file, line))

    def __str__(self) -> str:
        places = [f"{file}, {line_word(file)} {line}" for file, line in self.first]
        return f"{self.count:,} ({'; '.join(places + ['...'] * (self.count > len(places)))})"


def line_word(file: str) -> str:
    return "item" if file.lower().endswith(".json") else "line"


class Point(NamedTuple):
    bets: int
    real: float
    expected: float


@dataclass(frozen=True)
class Total:
    """`expected_loss` covers the `priced_bets`, those whose odds are known. A win is negative."""

    currency: str | None
    bets: int
    staked: Decimal
    paid: Decimal
    loss: Decimal
    expected_loss: Decimal | None
    priced_bets: int
    _balance: tuple[Point, ...]


@dataclass(frozen=True)
class Evidence:
    """E-values against the advertised odds, over `bets` bets. They start at 1.

    The alarm is raised if `combined` ever reaches 100: `peak` is its highest, and `alarm_at` counts
    the bets until then. These bets would be expected to reveal a house edge of `detectable_edge`.
    """

    bets: int
    won: int
    expected_wins: float
    wins: float
    large_stakes: float
    returns: float
    combined: float
    peak: float
    alarm: bool
    alarm_at: int | None
    detectable_edge: float | None
    left_out: tuple[str, ...]  # Games with bets whose chances are not known.
    _trace: tuple[tuple[int, float], ...]
