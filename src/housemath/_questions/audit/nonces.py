"""The nonces that each seed pair has used."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from housemath._questions.audit.seeds import SeedPair

_PAGE_SIZE = 64


class NonceSet:
    """The nonces that each seed pair has used, as a sparse bitmap.

    A page is an integer with a bit for each of 64 consecutive nonces. It is stored under the pair's
    key plus the page's number, so sorting those sums groups the pages by pair.
    """

    def __init__(self) -> None:
        self._pages: dict[int, int] = {}

    def add(self, pair: SeedPair, nonce: int) -> bool:
        """Add a nonce, and return whether it was used before. A pair with no key is ignored."""
        if not pair.key:
            return False
        page, bit = pair.key + nonce // _PAGE_SIZE, 1 << nonce % _PAGE_SIZE
        used = self._pages.get(page, 0)
        self._pages[page] = used | bit
        return used & bit != 0

    def add_all(self, pairs: Sequence[SeedPair], pair_codes: Any, nonces: Any) -> bool:
        """Add `nonces[i]` of `pairs[pair_codes[i]]`. If one is reused, add none: return False."""
        pages, bits = nonces // _PAGE_SIZE, np.uint64(1) << (nonces % _PAGE_SIZE).astype(np.uint64)
        # Each run of rows on one page of one pair is folded into a single integer.
        starts = np.flatnonzero(np.diff(pair_codes, prepend=-1) | np.diff(pages, prepend=-1))
        lengths, folded = np.diff(starts, append=len(nonces)), np.bitwise_or.reduceat(bits, starts)
        runs = (column.tolist() for column in (pair_codes[starts], pages[starts], lengths, folded))
        changed: dict[int, int] = {}
        for code, page, length, new in zip(*runs, strict=True):
            if key := pairs[code].key:
                used = changed.get(key + page) or self._pages.get(key + page, 0)
                if used & new or new.bit_count() < length:
                    return False
                changed[key + page] = used | new
        self._pages |= changed
        return True

    def gaps(self, filled_by: "NonceSet") -> Iterator[tuple[int, range]]:
        """Each run of nonces that both sets lack, within a pair's range, after the pair's key."""
        both = {page: bits | self._pages.get(page, 0) for page, bits in filled_by._pages.items()}
        seen = self._pages | both if both else self._pages
        for key, pages in groupby(sorted(seen), lambda page: page >> 64 << 64):
            last = None  # The highest nonce so far.
            for page in pages:
                bits, nonce = seen[page], (page - key) * _PAGE_SIZE
                while bits:
                    missing = (bits & -bits).bit_length() - 1
                    bits, nonce = bits >> missing, nonce + missing
                    if last is not None and nonce > last + 1:
                        yield key, range(last + 1, nonce)
                    used = (~bits & bits + 1).bit_length() - 1
                    bits, nonce = bits >> used, nonce + used
                    last = nonce - 1
