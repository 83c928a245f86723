"""Everything that is read from the ledger or added to it, within one transaction."""

import secrets
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from housemath._apps.house.chips import REFILL
from housemath._engine.scheme import HOUSE, Seeds, new_server_seed

TABLES, POKER = "tables", "poker"  # What a seed is for.

_Row = TypeVar("_Row")
_LIVE = "SELECT id FROM seeds WHERE purpose = 'tables' ORDER BY id DESC LIMIT 1 OFFSET 1"
_ROUNDS = f"""
    SELECT rounds.id, game, rules, settings, bet, stake, seating, server_seed, commitment,
        client_seed, nonce,
        CASE purpose WHEN 'poker' THEN entry IS NOT NULL ELSE seeds.id < ({_LIVE}) END,
        outcome, staked, payout, balance, time
    FROM rounds
    JOIN seeds ON seeds.id = rounds.seed
    JOIN pairs ON pairs.seed = rounds.seed
    LEFT JOIN results ON results.round = rounds.id
    LEFT JOIN entries ON entries.id = results.entry
    WHERE rounds.id BETWEEN ? AND ? ORDER BY rounds.id"""


def new_client_seed() -> str:
    # It starts with a word, so that no spreadsheet takes it for a number.
    return f"seed-{secrets.token_hex(8)}"


@dataclass(frozen=True)
class Pair:
    id: int
    server_seed: str = field(repr=False)
    commitment: str
    client_seed: str

    def __post_init__(self) -> None:
        # Its rounds would look like cheating.
        if HOUSE.commitment(self.server_seed) != self.commitment:
            raise sqlite3.DatabaseError("a seed does not match its hash")


class Terms(NamedTuple):
    """What a bet asks for, as it is stored."""

    game: str
    rules: int
    settings: str
    bet: str
    stake: int


class Settled(NamedTuple):
    outcome: str
    staked: int
    payout: int
    balance: int
    time: int


@dataclass(slots=True)
class Stored:
    """A round. Its `seeds` may be live: only `public_seed` is for showing."""

    id: int
    terms: Terms
    seating: str
    seeds: Seeds = field(repr=False)
    commitment: str
    revealed: bool = False
    actions: tuple[str, ...] = ()
    result: Settled | None = None

    @property
    def public_seed(self) -> str | None:
        return self.seeds.server if self.revealed else None


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def open_account(self) -> None:
        self.commit_to_seed(TABLES)
        self.start_pair(TABLES, None)
        self.commit_to_seed(POKER)
        self._db.execute(
            "INSERT INTO entries VALUES (1, ?, 'refill', NULL, ?, ?)",
            (int(time.time()), REFILL, REFILL),
        )

    def balance(self) -> int:
        return int(self._one("SELECT balance FROM entries ORDER BY id DESC LIMIT 1")[0])

    def enter(self, kind: str, amount: int, round_id: int | None = None) -> int:
        entry = (int(time.time()), kind, round_id, amount, self.balance() + amount)
        return self._add("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)", entry)

    def commit_to_seed(self, purpose: str) -> None:
        seed = new_server_seed()
        self._add(
            "INSERT INTO seeds VALUES (NULL, ?, ?, ?)", (purpose, seed, HOUSE.commitment(seed))
        )

    def next_commitment(self, purpose: str) -> str:
        return str(self._waiting(purpose)[2])

    def start_pair(self, purpose: str, client_seed: str | None) -> Pair:
        """Bring the waiting seed into play, and commit to the one after it."""
        seed, server_seed, commitment = self._waiting(purpose)
        # Never the last client seed again: the waiting seed was made when that one was known.
        client_seed = client_seed or new_client_seed()
        self._add("INSERT INTO pairs VALUES (?, ?)", (seed, client_seed))
        self.commit_to_seed(purpose)
        return Pair(seed, server_seed, commitment, client_seed)

    def live_pair(self) -> Pair:
        query = f"""SELECT id, server_seed, commitment, client_seed
            FROM seeds JOIN pairs ON seed = id WHERE id = ({_LIVE})"""
        return Pair(*self._one(query))

    def next_nonce(self, pair: Pair) -> int:
        query = "SELECT coalesce(max(nonce) + 1, 0) FROM rounds WHERE seed = ?"
        return int(self._one(query, pair.id)[0])

    def poker_hands(self) -> int:
        return int(self._one("SELECT count(*) - 1 FROM seeds WHERE purpose = ?", POKER)[0])

    def add_round(self, pair: Pair, terms: Terms, seating: str, key: str | None) -> Stored:
        nonce = self.next_nonce(pair)
        number = self._add(
            "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (pair.id, nonce, *terms, seating, key),
        )
        seeds = Seeds(pair.server_seed, pair.client_seed, nonce)
        return Stored(number, terms, seating, seeds, pair.commitment)

    def add_actions(self, round_id: int, actions: Iterable[str]) -> None:
        for action in actions:
            self._add("INSERT INTO actions VALUES (NULL, ?, ?)", (round_id, action))

    def settle(self, round_id: int, outcome: str, staked: int, payout: int) -> None:
        entry = self.enter("payout", payout, round_id)
        result = (round_id, outcome, staked, payout, entry)
        self._add("INSERT INTO results VALUES (?, ?, ?, ?, ?)", result)

    def step(self, hand: Stored) -> int:
        """Where the open hand stands. It grows with each round and action, so it never recurs."""
        return hand.id + int(self._one("SELECT coalesce(max(id), 0) FROM actions")[0])

    def round(self, number: int) -> Stored:
        return _present(next(self.rounds(number, number), None))

    def rounds(self, first: int, last: int) -> Iterator[Stored]:
        taken = defaultdict(list)
        query = "SELECT round, action FROM actions WHERE round BETWEEN ? AND ? ORDER BY round, id"
        for number, action in self._db.execute(query, (first, last)):
            taken[number].append(action)
        for row in self._db.execute(_ROUNDS, (first, last)).fetchall():
            yield Stored(
                id=row[0],
                terms=Terms(*row[1:6]),
                seating=row[6],
                seeds=Seeds(row[7], row[9], row[10]),
                commitment=row[8],
                revealed=bool(row[11]),
                actions=tuple(taken.get(row[0], ())),
                result=None if row[12] is None else Settled(*row[12:]),
            )

    def round_of_key(self, key: str) -> Stored | None:
        found = self._db.execute("SELECT id FROM rounds WHERE key = ?", (key,)).fetchone()
        return self.round(found[0]) if found else None

    def open_hand(self) -> Stored | None:
        """An open hand blocks other bets, so it can only be the last round."""
        (last,) = self._one("SELECT coalesce(max(id), 0) FROM rounds")
        return self.round(last) if last > self.settled_count() else None

    def settled_count(self) -> int:
        """Rounds are numbered from 1, and settled in that order."""
        return int(self._one("SELECT coalesce(max(round), 0) FROM results")[0])

    def sums(self, first: int, last: int) -> list[tuple[Terms, int, int, int]]:
        """For each kind of bet among these rounds: how many, all staked, and all that came back."""
        query = """SELECT game, rules, settings, bet, stake, count(*), sum(staked), sum(payout)
            FROM rounds JOIN results ON round = id WHERE id BETWEEN ? AND ?
            GROUP BY stake, bet, game, rules, settings"""
        rows = self._db.execute(query, (first, last))
        return [(Terms(*terms), count, staked, payout) for *terms, count, staked, payout in rows]

    def _waiting(self, purpose: str) -> Any:
        query = "SELECT id, server_seed, commitment FROM seeds WHERE purpose = ? ORDER BY id DESC"
        return self._one(f"{query} LIMIT 1", purpose)

    def _one(self, query: str, *values: object) -> Any:
        return _present(self._db.execute(query, values).fetchone())

    def _add(self, statement: str, values: tuple[object, ...]) -> int:
        return self._db.execute(statement, values).lastrowid or 0


def _present(row: _Row | None) -> _Row:
    if row is None:
        raise sqlite3.DatabaseError("a row is missing")
    return row
