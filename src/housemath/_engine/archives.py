"""The contract of a reader for a site's own JSON archive of bets."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, Protocol


class Apart(Enum):
    """The items of an archive that are no settled bet on one of the site's own games."""

    SPORTS = auto()
    OTHER_STUDIO = auto()
    OPEN = auto()  # A round that had not ended when the archive was made.
    SEED = auto()  # The record of a revealed server seed.


class ArchiveReader(Protocol):
    LISTS_SEEDS: bool  # Whether the archive may reveal server seeds.
    MULTIPLIER: str  # The field that states the payout per unit staked, for messages.

    def recognises(self, item: Any) -> bool:
        """Whether an item of a JSON array, as plain Python values, is one of this site's."""

    def decode(self, text: str) -> Sequence[Any]:
        """The items in the text of a JSON array. Raises `ValueError` if one has another layout."""

    def columns(self, items: Sequence[Any]) -> Mapping[str, Sequence[Any]]:
        """The items under the audit's column names.

        Cells are text. But `stake`, `payout`, `multiplier` and `time`, which counts milliseconds
        since 1970, are floats or None, and `apart` is an `Apart` or None.
        """
