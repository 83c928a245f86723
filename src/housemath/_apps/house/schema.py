"""The ledger's SQL schema, as a list of migrations. A released migration never changes.

Triggers make every table append-only. Amounts are in millionths of a chip.
"""

APPLICATION_ID = int.from_bytes(b"hmth")

_TABLE_COLUMNS = {
    # Server seeds with their hashes. A `tables` seed lasts until a rotation, a `poker` one a hand.
    "seeds": """
        id INTEGER PRIMARY KEY,
        purpose TEXT NOT NULL CHECK (purpose IN ('tables', 'poker')),
        server_seed TEXT NOT NULL,
        commitment TEXT NOT NULL""",
    # A server seed comes into play when it is paired with a client seed.
    "pairs": """
        seed INTEGER PRIMARY KEY REFERENCES seeds,
        client_seed TEXT NOT NULL""",
    "rounds": """
        id INTEGER PRIMARY KEY,
        seed INTEGER NOT NULL REFERENCES pairs,
        nonce INTEGER NOT NULL CHECK (nonce >= 0),
        game TEXT NOT NULL,
        rules INTEGER NOT NULL,
        settings TEXT NOT NULL,
        bet TEXT NOT NULL,
        stake INTEGER NOT NULL CHECK (stake > 0),
        seating TEXT NOT NULL,
        key TEXT,
        UNIQUE (seed, nonce)""",
    "actions": """
        id INTEGER PRIMARY KEY,
        round INTEGER NOT NULL REFERENCES rounds,
        action TEXT NOT NULL""",
    # A round without a result is the open hand.
    "results": """
        round INTEGER PRIMARY KEY REFERENCES rounds,
        outcome TEXT NOT NULL,
        staked INTEGER NOT NULL CHECK (staked > 0),
        payout INTEGER NOT NULL CHECK (payout >= 0),
        entry INTEGER NOT NULL REFERENCES entries""",
    "entries": """
        id INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        kind TEXT NOT NULL CHECK (kind IN ('refill', 'stake', 'payout')),
        round INTEGER REFERENCES rounds,
        amount INTEGER NOT NULL,
        balance INTEGER NOT NULL CHECK (balance >= 0)""",
}


def _append_only(table: str) -> tuple[str, ...]:
    return tuple(
        f"""CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table}
        BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"""
        for change in ("UPDATE", "DELETE")
    )


_FORMAT_1 = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    *(f"CREATE TABLE {name} ({columns}\n) STRICT" for name, columns in _TABLE_COLUMNS.items()),
    "CREATE INDEX seeds_by_purpose ON seeds (purpose)",
    "CREATE INDEX actions_by_round ON actions (round)",
    "CREATE UNIQUE INDEX rounds_by_key ON rounds (key) WHERE key IS NOT NULL",
    *(trigger for name in _TABLE_COLUMNS for trigger in _append_only(name)),
    """CREATE TRIGGER balance_is_the_sum BEFORE INSERT ON entries
    WHEN NEW.balance != NEW.amount
        + coalesce((SELECT balance FROM entries ORDER BY id DESC LIMIT 1), 0)
    BEGIN SELECT RAISE(ABORT, 'the balance is not the sum of the entries'); END""",
    """CREATE TRIGGER nonces_have_no_gap BEFORE INSERT ON rounds
    WHEN NEW.nonce != coalesce((SELECT max(nonce) + 1 FROM rounds WHERE seed = NEW.seed), 0)
    BEGIN SELECT RAISE(ABORT, 'the nonce is not the next one'); END""",
)

# The totals of all rounds up to one, as JSON, so that a history need not add them up again.
_FORMAT_2 = (
    """CREATE TABLE checkpoints (
        round INTEGER PRIMARY KEY REFERENCES rounds,
        totals TEXT NOT NULL
    ) STRICT""",
    *_append_only("checkpoints"),
)

# Migration k takes a file from format k to k + 1. The format is the file's `user_version`.
MIGRATIONS: tuple[tuple[str, ...], ...] = (_FORMAT_1, _FORMAT_2)
