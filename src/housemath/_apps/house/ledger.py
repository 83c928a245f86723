"""The queries on the ledger, within one transaction. Amounts are in millionths of a chip.

Seeds follow a commit-reveal scheme. There are two sequences of server seeds: one that the games
share, and one for poker. In each, the newest seed is *waiting*: its hash (the commitment) is shown,
but it has no client seed yet. The shared seed before it is *live*, and older ones are revealed.
A poker seed serves one hand, and is revealed when that hand is settled.
"""

import secrets
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from housemath._apps.house.chips import REFILL
from housemath._core.messages import msg
from housemath._engine.scheme import HOUSE, Seeds, new_server_seed

SHARED, POKER = "tables", "poker"  # The values of `seeds.purpose`.

_LIVE_ID = "SELECT id FROM seeds WHERE purpose = 'tables' ORDER BY id DESC LIMIT 1 OFFSET 1"
_ROUNDS = f"""
    SELECT rounds.id, game, rules, settings, bet, stake, seating,
        server_seed, client_seed, nonce, commitment,
        CASE purpose WHEN 'poker' THEN entry IS NOT NULL ELSE seeds.id < ({_LIVE_ID}) END,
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
class SeedPair:
    id: int
    server_seed: str = field(repr=False)
    commitment: str
    client_seed: str

    def __post_init__(self) -> None:
        # Rounds that were played with a damaged seed would look like cheating.
        if HOUSE.commitment(self.server_seed) != self.commitment:
            raise sqlite3.DatabaseError(msg("a seed does not match its hash"))


class BetTerms(NamedTuple):
    """What a bet asks for, as it is stored."""

    game: str
    version: int  # Of the game's rules.
    settings: str  # Every rule of the table, as `key=value` with spaces between.
    bet: str
    stake: int


class Settlement(NamedTuple):
    outcome: str
    staked: int
    payout: int
    balance: int
    time: int


@dataclass(slots=True)
class StoredRound:
    """A round, which is open until it has a `result`. Only `public_seed` is safe to show."""

    id: int
    terms: BetTerms
    seating: str  # For poker, the seats and stacks as JSON.
    seeds: Seeds = field(repr=False)
    commitment: str
    revealed: bool = False
    actions: tuple[str, ...] = ()
    result: Settlement | None = None

    @property
    def public_seed(self) -> str | None:
        return self.seeds.server if self.revealed else None

    @property
    def rule_actions(self) -> tuple[str, ...]:
        """The actions that `verify` needs. Poker's deal does not depend on the betting."""
        return () if self.terms.game == POKER else self.actions


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def open_account(self) -> None:
        self.commit_to_seed(SHARED)
        self.start_pair(SHARED, None)
        self.commit_to_seed(POKER)
        self._insert("entries", 1, int(time.time()), "refill", None, REFILL, REFILL)

    def balance(self) -> int:
        return int(self._fetch_one("SELECT balance FROM entries ORDER BY id DESC LIMIT 1")[0])

    def add_entry(self, kind: str, amount: int, round_id: int | None = None) -> int:
        balance = self.balance() + amount
        return self._insert("entries", None, int(time.time()), kind, round_id, amount, balance)

    def commit_to_seed(self, purpose: str) -> None:
        seed = new_server_seed()
        self._insert("seeds", None, purpose, seed, HOUSE.commitment(seed))

    def next_commitment(self, purpose: str) -> str:
        return str(self._waiting_seed(purpose)[2])

    def start_pair(self, purpose: str, client_seed: str | None) -> SeedPair:
        """Bring the waiting seed into play, and commit to the one after it."""
        seed_id, server_seed, commitment = self._waiting_seed(purpose)
        # The old client seed is not reused: the house knew it when it made the waiting seed.
        client_seed = client_seed or new_client_seed()
        self._insert("pairs", seed_id, client_seed)
        self.commit_to_seed(purpose)
        return SeedPair(seed_id, server_seed, commitment, client_seed)

    def live_pair(self) -> SeedPair:
        query = f"""SELECT id, server_seed, commitment, client_seed
            FROM seeds JOIN pairs ON seed = id WHERE id = ({_LIVE_ID})"""
        return SeedPair(*self._fetch_one(query))

    def next_nonce(self, pair: SeedPair) -> int:
        query = "SELECT coalesce(max(nonce) + 1, 0) FROM rounds WHERE seed = ?"
        return int(self._fetch_one(query, pair.id)[0])

    def poker_hand_count(self) -> int:
        return int(self._fetch_one("SELECT count(*) - 1 FROM seeds WHERE purpose = ?", POKER)[0])

    def add_round(
        self, pair: SeedPair, terms: BetTerms, seating: str, key: str | None
    ) -> StoredRound:
        nonce = self.next_nonce(pair)
        number = self._insert("rounds", None, pair.id, nonce, *terms, seating, key)
        seeds = Seeds(pair.server_seed, pair.client_seed, nonce)
        return StoredRound(number, terms, seating, seeds, pair.commitment)

    def add_actions(self, round_id: int, actions: Iterable[str]) -> None:
        for action in actions:
            self._insert("actions", None, round_id, action)

    def settle(self, round_id: int, outcome: str, staked: int, payout: int) -> None:
        entry = self.add_entry("payout", payout, round_id)
        self._insert("results", round_id, outcome, staked, payout, entry)

    def step(self, hand: StoredRound) -> int:
        """A number for the open hand's state. It rises with each round and each action."""
        return hand.id + int(self._fetch_one("SELECT coalesce(max(id), 0) FROM actions")[0])

    def round(self, number: int) -> StoredRound:
        if stored := next(self.rounds(number, number), None):
            return stored
        raise sqlite3.DatabaseError(msg("a row is missing"))

    def rounds(self, first: int, last: int) -> Iterator[StoredRound]:
        actions = defaultdict(list)
        query = "SELECT round, action FROM actions WHERE round BETWEEN ? AND ? ORDER BY round, id"
        for number, action in self._db.execute(query, (first, last)):
            actions[number].append(action)
        for row in self._db.execute(_ROUNDS, (first, last)).fetchall():
            yield StoredRound(
                id=row[0],
                terms=BetTerms(*row[1:6]),
                seating=row[6],
                seeds=Seeds(*row[7:10]),
                commitment=row[10],
                revealed=bool(row[11]),
                actions=tuple(actions.get(row[0], ())),
                result=None if row[12] is None else Settlement(*row[12:]),
            )

    def round_by_key(self, key: str) -> StoredRound | None:
        row = self._db.execute("SELECT id FROM rounds WHERE key = ?", (key,)).fetchone()
        return self.round(row[0]) if row else None

    def open_hand(self) -> StoredRound | None:
        """An open hand blocks other bets, so it can only be the last round."""
        (last,) = self._fetch_one("SELECT coalesce(max(id), 0) FROM rounds")
        return self.round(last) if last > self.settled_count() else None

    def settled_count(self) -> int:
        """Rounds are numbered from 1, and settled in that order."""
        return int(self._fetch_one("SELECT coalesce(max(round), 0) FROM results")[0])

    def totals_by_bet(self, first: int, last: int) -> list[tuple[BetTerms, int, int, int]]:
        """For each distinct bet among these rounds: its count, total stake and total payout."""
        query = """SELECT game, rules, settings, bet, stake, count(*), sum(staked), sum(payout)
            FROM rounds JOIN results ON round = id WHERE id BETWEEN ? AND ?
            GROUP BY stake, bet, game, rules, settings"""
        rows = self._db.execute(query, (first, last))
        return [(BetTerms(*terms), count, staked, payout) for *terms, count, staked, payout in rows]

    def last_checkpoint(self) -> tuple[int, str]:
        """How many rounds it covers, and their totals. A ledger of format 1 has none."""
        if not self._db.execute(
            "SELECT 1 FROM sqlite_schema WHERE name = 'checkpoints'"
        ).fetchone():
            return 0, "[]"
        query = "SELECT round, totals FROM checkpoints ORDER BY round DESC LIMIT 1"
        return self._db.execute(query).fetchone() or (0, "[]")

    def add_checkpoint(self, round_id: int, totals: str) -> None:
        self._insert("checkpoints", round_id, totals)

    def _waiting_seed(self, purpose: str) -> Any:
        query = "SELECT id, server_seed, commitment FROM seeds WHERE purpose = ? ORDER BY id DESC"
        return self._fetch_one(f"{query} LIMIT 1", purpose)

    def _fetch_one(self, query: str, *values: object) -> Any:
        if row := self._db.execute(query, values).fetchone():
            return row
        raise sqlite3.DatabaseError(msg("a row is missing"))

    def _insert(self, table: str, *values: object) -> int:
        """Returns the new row's id. An id of None lets SQLite choose the next."""
        statement = f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})"
        return self._db.execute(statement, values).lastrowid or 0
