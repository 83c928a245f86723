"""Whether a file gives its newest bet first."""

from contextlib import suppress
from itertools import islice

from housemath._core.errors import InputError
from housemath._questions.audit.entries import Cells
from housemath._questions.audit.numerals import whole_number

_SAMPLE = 10_000  # Rows that decide.


class Order:
    """Compares each nonce with the one before it under the same seeds."""

    def __init__(self) -> None:
        self._left, self._trend = _SAMPLE, 0
        self._last: dict[tuple[str, ...], int] = {}

    @property
    def newest_first(self) -> bool:
        return self._trend < 0

    def note(self, cells: Cells) -> None:
        pairs = zip(cells.server_seed, cells.commitment, cells.client_seed, strict=True)
        for pair, cell in islice(zip(pairs, cells.nonce, strict=True), self._left):
            self._left -= 1
            with suppress(InputError):
                nonce = whole_number(cell)
                last, self._last[pair] = self._last.get(pair, nonce), nonce
                self._trend += (nonce > last) - (nonce < last)
