"""The seed pairs of a history: which are revealed, and which nonces each has used."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import filterfalse, groupby
from pathlib import Path
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.files import decode, read_bytes
from housemath._core.limits import Limit
from housemath._engine.scheme import ChainScheme, Scheme, is_hex, read_hash, read_seed
from housemath._questions.audit.entries import Source

SEEDS_BYTES = Limit("bytes in a file of seeds", 50_000_000)

_HIDDEN = {"", "-", "—", "?", "n/a", "na", "#n/a", "nan", "null", "none", "hidden", "unrevealed"}
_HIDDEN |= {"not revealed", "pending", "active", "oculta", "oculto", "no revelada", "pendiente"}
_ROUNDED = re.compile(r"\s*(?:\d(?:[.,]\d+)?[eE]\+\d+|[1-9]\d{14}0+|inf|#NUM!|#NAME\?|#VALUE!)\s*")
_WORD = re.compile(r'[^\s,;"]+')
_PAGE = 64  # Nonces that share one integer, a bit for each.


class Pair(NamedTuple):
    """A server seed, or None while it is hidden, with its commitment and the client seed."""

    server: str | None
    commitment: str | None
    client: str
    kept: bool  # Whether the seed hashes to the commitment, if there is one.
    doubt: str  # Why a mismatch would be the file's fault.
    key: int  # The same for every bet that shares its nonces.


def is_hidden(server: str) -> bool:
    return server.strip().lower() in _HIDDEN


def read_seed_list(seeds: Path | Iterable[str] | None) -> list[str]:
    if isinstance(seeds, str | bytes):
        raise InputError("Give the revealed seeds as a Path to their file, or as a list of texts.")
    if isinstance(seeds, Path):
        seeds = decode(read_bytes(seeds, SEEDS_BYTES), str(seeds)).splitlines()
    return [read_seed(seed, "server") for seed in seeds or () if str(seed).strip()]


class Revealed:
    """Server seeds by their hashes. Only the hash pairs them, so any spelling may be tried."""

    def __init__(self, listed: Sequence[str]) -> None:
        # A list may be long, so it is hashed only in the way that a scheme asks for.
        self._listed = cache(lambda as_bytes: dict(_hashed(listed, as_bytes)))
        self._seeds: dict[tuple[bool, bytes], tuple[str, object]] = {}
        self.used = False
        self.files: list[Source] = []  # Those with seeds, until a hidden one is sought in them.

    def _add(self, seeds: Sequence[str], origin: object) -> None:
        for as_bytes in (False, True):
            for digest, seed in _hashed(seeds, as_bytes):
                first = self._seeds.get((as_bytes, digest), (seed, origin))[1]
                self._seeds[as_bytes, digest] = seed, origin if first is origin else None

    def find(self, scheme: Scheme, commitment: str, asking: object) -> str | None:
        """The seed of a commitment, unless only the file that is `asking` gave it."""
        place = scheme.hex_key, bytes.fromhex(commitment)
        if (listed := self._listed(place[0]).get(place[1])) is not None:
            self.used = True
            return listed
        while self._seeds.get(place, ("", asking))[1] is asking:
            if not (source := next((it for it in self.files if it is not asking), None)):
                return None
            self.files.remove(source)
            found = {seed for cells in source.batches() for seed in set(cells.server_seed)}
            self._add([*filterfalse(is_hidden, found)], source)
        self.used = True
        return self._seeds[place][0]


def _hashed(seeds: Iterable[str], as_bytes: bool) -> Iterator[tuple[bytes, str]]:
    """Each spelling of each seed, after its hash."""
    for written in seeds:
        words = [] if written.isalnum() else [written.strip(), *_WORD.findall(written)[:8]]
        for seed in (written, *words):
            if not as_bytes:
                yield hashlib.sha256(seed.encode(errors="replace")).digest(), seed
            elif is_hex(seed):
                yield hashlib.sha256(bytes.fromhex(seed)).digest(), seed


def read_pair(
    scheme: Scheme, server: str, commitment: str, client: str, revealed: Revealed, asking: object
) -> Pair:
    doubt = ""
    for name, cell in (
        ("server seed", server),
        ("commitment", commitment),
        ("client seed", client),
    ):
        if not doubt and _ROUNDED.fullmatch(cell):
            doubt = (
                f"A spreadsheet turned the {name} into the number {quoted(cell)}. Export the "
                "history again, and do not save it from a spreadsheet."
            )
    try:
        promised = None if is_hidden(commitment) else read_hash(commitment)
        if is_hidden(server):
            seed = revealed.find(scheme, promised, asking) if promised else None
        elif isinstance(scheme, ChainScheme):
            seed = read_hash(server, "game hash")
        else:
            seed = read_seed(server, "server")
        hashed = promised if seed is None else scheme.commitment(seed)
    except InputError as error:
        raise InputError(doubt or str(error)) from error
    if not client and not isinstance(scheme, ChainScheme):
        doubt = doubt or "The client seed is empty. Fill it in."
    key = hash(f"{scheme.name} {hashed} {read_seed(client, 'client')}") if hashed else 0
    return Pair(seed, promised, client, promised in (None, hashed), doubt, key << 64)


class Nonces:
    """Every nonce that each pair has used."""

    def __init__(self) -> None:
        self._pages: dict[int, int] = {}
        self._filled: dict[int, int] = {}

    def add(self, pair: Pair, nonce: int) -> bool:
        """Note a nonce, and return whether it was used before. A pair with no key has none."""
        if not pair.key:
            return False
        page, bit = pair.key + nonce // _PAGE, 1 << nonce % _PAGE
        used = self._pages.get(page, 0)
        self._pages[page] = used | bit
        return used & bit != 0

    def fill_gap(self, pair: Pair, nonce: int) -> None:
        """Note a nonce as not missing, though another row may still use it."""
        if pair.key:
            page = pair.key + nonce // _PAGE
            self._filled[page] = self._filled.get(page, 0) | 1 << nonce % _PAGE

    def add_all(self, pairs: Sequence[Pair], places: Any, nonces: Any) -> bool:
        """Note an array of nonces, each with its pair's place, unless one comes again."""
        import numpy as np

        pages, bits = nonces // _PAGE, np.uint64(1) << (nonces % _PAGE).astype(np.uint64)
        starts = np.flatnonzero(np.diff(places, prepend=-1) | np.diff(pages, prepend=-1))
        runs = (places[starts], pages[starts], np.diff(starts, append=len(nonces)))
        changed: dict[int, int] = {}
        for place, page, size, new in zip(
            *(it.tolist() for it in (*runs, np.bitwise_or.reduceat(bits, starts))), strict=True
        ):
            if key := pairs[place].key:
                used = changed.get(key + page) or self._pages.get(key + page, 0)
                if used & new or new.bit_count() < size:
                    return False
                changed[key + page] = used | new
        self._pages |= changed
        return True

    def missing(self) -> int:
        """How many lie between a pair's lowest and highest, and were not seen."""
        filled = {page: bits | self._pages.get(page, 0) for page, bits in self._filled.items()}
        missing, seen = 0, self._pages | filled if filled else self._pages
        for _, group in groupby(sorted(seen), lambda page: page >> 64):
            pages = list(group)
            first, last = seen[pages[0]], seen[pages[-1]]
            span = (
                (pages[-1] - pages[0]) * _PAGE + last.bit_length() - (first & -first).bit_length()
            )
            missing += span + 1 - sum(seen[page].bit_count() for page in pages)
        return missing
