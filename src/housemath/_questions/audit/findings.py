"""The records inside an audit's result."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from housemath._core.formatting import integer_text
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg, plural
from housemath._questions.verify.near_misses import NearMiss

ALARM = 100
EXPLAINED = Limit(msg("problems that are tried for innocent explanations"), 200)
KINDS = {  # Of problem, in the order of the checks.
    "commitment": msg("a server seed that is not the one promised"),
    "outcome": msg("another outcome than the seeds give"),
    "payout": msg("a wrong payout"),
    "nonce-reused": msg("a nonce that was used twice"),
}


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
    command: str  # Recomputes the round. It is empty while the seed is hidden.
    price_command: str | None  # Shows what the bet pays.
    near_misses: tuple[NearMiss, ...]
    id: str | None = None  # These two are given only if the audit was asked to identify bets.
    time: str | None = None


@dataclass(frozen=True)
class Unchecked:
    """The bets of one file that are unchecked for one reason, with their first lines."""

    file: str
    reason: str
    bets: int
    lines: tuple[int, ...]


class Locations:
    """A count of bets, with the file and the line of the first five."""

    def __init__(self) -> None:
        self.count = 0
        self._first: list[str] = []

    def add(self, file: str, line: int) -> None:
        self.count += 1
        if self.count <= 6:
            self._first.append(in_file(file, [line]) if self.count <= 5 else "...")

    def text(self) -> str:
        return joined([integer_text(self.count), " (", joined(self._first, "; "), ")"], "")


def lines_text(file: str, lines: Sequence[int]) -> str:
    """Such as "lines 2, 5". In a JSON array they are items."""
    numbers = ", ".join(map(str, lines))
    if file.lower().endswith(".json"):
        return plural("item {numbers}", "items {numbers}", len(lines), numbers=numbers)
    return plural("line {numbers}", "lines {numbers}", len(lines), numbers=numbers)


def in_file(file: str, lines: Sequence[int]) -> str:
    return joined([file, lines_text(file, lines)], ", ")


@dataclass(frozen=True)
class Total:
    """`expected_loss` covers the `priced_bets`, whose odds are known. A win is a negative loss."""

    currency: str | None
    bets: int
    staked: Decimal
    paid: Decimal
    loss: Decimal
    expected_loss: Decimal | None
    priced_bets: int
    _balance: tuple[tuple[int, float, float], ...]  # Bets so far, real and expected profit.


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
    _trace: tuple[tuple[int, float], ...]  # Bets so far, and the combined e-value.
    trials: int = 0  # The bets, with each step of one that is made pick by pick counted apart.
    luck: float | None = None  # The chance of no more wins than these, at the advertised odds.


@dataclass(frozen=True)
class Skipped:
    """The missing nonces under revealed seeds, each played at the bet before it.

    `chance` is that of so many wins or more by luck, and under 1 in 1,000 it raises the `alarm`.
    """

    rounds: int = 0
    wins: int = 0
    expected_wins: float = 0.0
    chance: float = 1.0
    alarm: bool = False
