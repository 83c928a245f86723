import asyncio
import json
import random
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness import HOUSEMATH, PLAIN_ROUNDS, Row, best_times, budget, plain_loop
from housemath import house

BETS, MOST_EXTRA_ROUNDS, LARGE_LEDGER = 200, 250, 1_000_000
CLIENTS, SECONDS = 16, 3


def dice_bets(opened):
    def work():
        for _ in range(BETS):
            opened.bet("dice", "under:50", stake="0.01", key=f"{time.perf_counter_ns():x}"[::-1])

    return work


def bare_commits(db):
    for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
        db.execute(f"PRAGMA {setting}")
    db.execute("CREATE TABLE bare (amount INTEGER) STRICT")

    def work():
        for _ in range(BETS):
            db.execute("BEGIN IMMEDIATE")
            db.execute("INSERT INTO bare VALUES (1)")
            db.execute("COMMIT")

    return work


def fill(path):
    """Add a million keyed rounds in SQL, which win and lose the same stake in turn."""
    numbers = (
        f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {LARGE_LEDGER})"
    )
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -200000")
        db.execute(f"""INSERT INTO rounds {numbers} SELECT i, 1, i - 1, 'dice', 1, '',
            'under:49.50', 10000, '', hex(randomblob(8)) FROM n""")
        db.execute(f"""INSERT INTO entries {numbers}, half(h) AS (VALUES (0), (1))
            SELECT 2 * i + h, 0, iif(h, 'payout', 'stake'), i, iif(h, 20000 * (i % 2), -10000),
            1000000000 + iif(h, 10000 * (i % 2), -10000 * (i % 2)) FROM n CROSS JOIN half""")
        db.execute(f"""INSERT INTO results {numbers}
            SELECT i, iif(i % 2, '25.00', '75.00'), 10000, 20000 * (i % 2), 2 * i + 1 FROM n""")


def play_varied(path, rounds):
    """Bets that seldom repeat, so that each has to be priced."""
    rng = random.Random(0)
    with house(path) as opened:
        opened._storage._db.execute("PRAGMA synchronous = OFF")
        for _ in range(rounds):
            target = rng.randrange(200, 9700) / 100
            game, bet = rng.choice([("dice", f"under:{target}"), ("limbo", str(target))])
            if rng.random() < 0.01:
                opened.refill()
            opened.bet(game, bet, stake=str(rng.randrange(1, 100) / 100))


def first_page(path):
    def work():
        with house(path) as opened:
            opened.history(limit=50)

    return work


async def bets_per_second(port, seconds):
    """The clients use raw sockets, so that they leave most of the processor to the server."""

    async def ask(streams, request):
        streams[1].write(request.encode())
        head = await streams[0].readuntil(b"\r\n\r\n")
        body = await streams[0].readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        return head.startswith(b"HTTP/1.1 200"), body

    async def client():
        streams, host = await asyncio.open_connection("127.0.0.1", port), "Host: 127.0.0.1\r\n"
        token = json.loads((await ask(streams, f"GET /api/session HTTP/1.1\r\n{host}\r\n"))[1])
        body = json.dumps({"game": "dice", "bet": "under:50", "stake": "0.01"})
        request = (
            f"POST /api/house/bet HTTP/1.1\r\n{host}X-Housemath-Token: {token['token']}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        count = 0
        while time.perf_counter() < start + seconds:
            count += (await ask(streams, request))[0]
        streams[1].close()
        return count

    start = time.perf_counter()
    counts = await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return sum(counts) / (time.perf_counter() - start)


def api_rate(path):
    command = [*HOUSEMATH, "serve", "--port", "0", "--db", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1])
            asyncio.run(bets_per_second(port, 1))
            return asyncio.run(bets_per_second(port, SECONDS))
        finally:
            server.terminate()


def measure():
    with TemporaryDirectory() as folder:
        empty, large, bare = (Path(folder) / f"{name}.db" for name in ("empty", "large", "bare"))
        house(empty).close()
        fill(shutil.copy(empty, large))
        with (
            house(empty) as new,
            house(large) as old,
            closing(sqlite3.connect(bare, isolation_level=None)) as db,
        ):
            works = plain_loop, bare_commits(db), dice_bets(new), dice_bets(old)
            plain, commit, *bets = best_times(*works)
            yield Row("A bare SQLite insert and commit", f"{commit / BETS * 1000:.2f} ms")
            for ledger, seconds in zip(("an empty ledger", "a million bets"), bets, strict=True):
                extra = (seconds - commit) / BETS / plain * PLAIN_ROUNDS
                yield Row(
                    f"A dice bet on {ledger}",
                    f"that and {extra:.0f} plain rounds ({seconds / BETS * 1000:.2f} ms)",
                    f"within {MOST_EXTRA_ROUNDS}",
                    extra <= MOST_EXTRA_ROUNDS,
                )
            for name, rounds in (("200 varied bets", 200), ("20,000 varied bets", 20_000)):
                play_varied(varied := Path(folder) / f"{rounds}.db", rounds + 50)
                yield budget(f"A page of history on {name}", first_page(varied))
            yield budget("A page of history on a million bets", first_page(large))
            export = partial(old.export, Path(folder) / "bets.csv")
            yield budget("An export of a million bets", export, repeats=1)
        yield Row(f"Bets through the API, {CLIENTS} clients", f"{api_rate(empty):,.0f} a second")
