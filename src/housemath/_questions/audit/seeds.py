"""The seed pairs of a history: which are revealed, and which nonces each has used."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import filterfalse, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from housemath._core.errors import InputError, quoted
from housemath._core.files import decode, read_bytes
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.scheme import Scheme, is_hex, read_hash, read_seed
from housemath._questions.audit.rows import BetSource
from housemath._questions.audit.setups import GameSetup

SEEDS_BYTES = Limit(msg("bytes in a file of seeds"), 50_000_000)

_HIDDEN = {"", "-", "—", "?", "n/a", "na", "#n/a", "nan", "null", "none", "hidden", "unrevealed"}
_HIDDEN |= {"not revealed", "pending", "active", "oculta", "oculto", "no revelada", "pendiente"}
_ROUNDED = re.compile(r"\s*(?:\d(?:[.,]\d+)?[eE]\+\d+|[1-9]\d{14}0+|inf|#NUM!|#NAME\?|#VALUE!)\s*")
_WORD = re.compile(r'[^\s,;"]+')
_PAGE_SIZE = 64
# Names for refusals. They are made once, as a hash chain has a new pair in every row.
_SERVER, _CLIENT, _GAME_HASH = msg("server"), msg("client"), msg("game hash")
_CELL_NAMES = msg("the server seed"), msg("the commitment"), msg("the client seed")
_NO_CLIENT_SEED = msg("The client seed is empty. Fill it in.")


class SeedPair(NamedTuple):
    """A server seed, or None while it is hidden, with its commitment and the client seed."""

    server: str | None
    commitment: str | None
    client: str
    commitment_holds: bool  # False only if the seed hashes to something else.
    caveat: str  # Why a mismatch would be the file's fault.
    key: int  # The pair's hash << 64, leaving room for a `NonceSet` page. 0 with no seed or hash.


def is_hidden(server: str) -> bool:
    return server.strip().lower() in _HIDDEN


class RevealedSeeds:
    """Finds a hidden server seed by its commitment, in the user's list or in the other files.

    Only a matching hash pairs the two, so it is safe to try a line's first words as seeds too.
    """

    def __init__(self, seeds: Path | Iterable[str] | None) -> None:
        if isinstance(seeds, str | bytes):
            raise InputError(
                msg("Give the revealed seeds as a Path to their file, or as a list of texts.")
            )
        if isinstance(seeds, Path):
            seeds = decode(read_bytes(seeds, SEEDS_BYTES), str(seeds)).splitlines()
        self.listed = listed = [read_seed(s, _SERVER) for s in seeds or () if str(s).strip()]
        self.used = False  # Whether any seed was found.
        self.unread_sources: list[BetSource] = []  # Each is searched only once a seed is needed.
        # The list may be long, so it is hashed only in the way that a scheme asks for.
        self._listed_by_hash = cache(lambda as_bytes: dict(_with_hashes(listed, as_bytes)))
        # From (as_bytes, hash) to the seed and the source that has it, or None if several do.
        self._in_sources: dict[tuple[bool, bytes], tuple[str, BetSource | None]] = {}

    def find(self, scheme: Scheme, commitment: str, asker: BetSource) -> str | None:
        """The seed of a commitment. A source cannot reveal a seed to itself."""
        key = scheme.hex_key, bytes.fromhex(commitment)
        if (seed := self._listed_by_hash(scheme.hex_key).get(key[1])) is None:
            while self._in_sources.get(key, ("", asker))[1] is asker:
                if not (other := next((s for s in self.unread_sources if s is not asker), None)):
                    return None
                self._read(other)
            seed = self._in_sources[key][0]
        self.used = True
        return seed

    def _read(self, source: BetSource) -> None:
        self.unread_sources.remove(source)
        cells = {cell for batch in source.batches() for cell in set(batch.server_seed)}
        for as_bytes in (False, True):
            for digest, seed in _with_hashes(filterfalse(is_hidden, cells), as_bytes):
                _, first = self._in_sources.get((as_bytes, digest), (seed, source))
                self._in_sources[as_bytes, digest] = seed, source if first is source else None


def _with_hashes(lines: Iterable[str], as_bytes: bool) -> Iterator[tuple[bytes, str]]:
    """Each possible seed in the lines, after the SHA-256 of its text or its hex-decoded bytes."""
    for line in lines:
        words = [] if line.isalnum() else [line.strip(), *_WORD.findall(line)[:8]]
        for seed in (line, *words):
            if not as_bytes:
                yield hashlib.sha256(seed.encode(errors="replace")).digest(), seed
            elif is_hex(seed):
                yield hashlib.sha256(bytes.fromhex(seed)).digest(), seed


def read_pair(known: RevealedSeeds, source: BetSource, setup: GameSetup, *cells: str) -> SeedPair:
    """The pair in a row's three `cells`: the server seed, the commitment and the client seed."""
    (server, commitment, client), scheme, caveat = cells, setup.game.scheme, ""
    for name, cell in zip(_CELL_NAMES, cells, strict=True):
        if not caveat and _ROUNDED.fullmatch(cell):
            caveat = msg(
                "A spreadsheet turned {name} into the number {cell}. Export the "
                "history again, and do not save it from a spreadsheet.",
                name=name,
                cell=quoted(cell),
            )
    try:
        promised = None if is_hidden(commitment) else read_hash(commitment)
        if is_hidden(server):
            seed = known.find(scheme, promised, source) if promised else None
        else:
            seed = read_hash(server, _GAME_HASH) if setup.chained else read_seed(server, _SERVER)
        hashed = promised if seed is None else scheme.commitment(seed)
    except InputError as error:
        raise InputError(caveat or error.message) from error
    if not client and not setup.chained:
        caveat = caveat or _NO_CLIENT_SEED
    key = hash(f"{scheme.name} {hashed} {read_seed(client, _CLIENT)}") if hashed else 0
    return SeedPair(seed, promised, client, promised in (None, hashed), caveat, key << 64)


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

    def count_gaps(self, filled_by: "NonceSet") -> int:
        """How many nonces between a pair's lowest and highest are in neither of the two sets."""
        both = {page: bits | self._pages.get(page, 0) for page, bits in filled_by._pages.items()}
        gaps, seen = 0, self._pages | both if both else self._pages
        for _, group in groupby(sorted(seen), lambda page: page >> 64):
            pages = list(group)
            lowest_bit = seen[pages[0]] & -seen[pages[0]]
            lowest = pages[0] * _PAGE_SIZE + lowest_bit.bit_length()
            highest = pages[-1] * _PAGE_SIZE + seen[pages[-1]].bit_length()
            gaps += highest - lowest + 1 - sum(seen[page].bit_count() for page in pages)
        return gaps
