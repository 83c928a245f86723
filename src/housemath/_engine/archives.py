"""The contract of a reader for a site's own JSON archive of bets."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol


class ArchivedBet(NamedTuple):
    id: str
    time: float | None = None  # For putting the bets of several files in the order of play.
    # The bet as text under the audit's column names, with a decimal point in its numbers.
    # None for a sports bet, which has no seeds.
    cells: Mapping[str, str] | None = None
    adds_up: bool = True  # Whether its payout is its stake times the multiplier that it states.


class ArchiveReader(Protocol):
    def recognises(self, item: Any) -> bool:
        """Whether an item of a JSON array is one of this site's bets."""

    def read(self, item: Any) -> ArchivedBet:
        """The bet in an item that it recognises."""
