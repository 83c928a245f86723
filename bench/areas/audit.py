"""Auditing a long history, and walking a crash chain."""

import hashlib
import os
import random
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import housemath
from bench.harness import CLIENT, Row, best_times, budget, memory, versus
from housemath._engine.scheme import Seeds

ROWS, LINKS = 1_000_000, 1_000_000
ROUNDS_PER_SEED = 400
GAMES = {
    "betkyo/limbo": [f"{target / 100:.2f}" for target in range(101, 301)],
    "betkyo/dice": [f"{side}:{target}" for side in ("under", "over") for target in range(5, 96)],
}


def write_history(path, rows):
    """Two games mixed, in bitcoin, with stakes that seldom repeat and a new seed now and then."""
    rng, games = random.Random(0), [housemath.game(name) for name in GAMES]
    bets = {game.name: [game.bet(text) for text in GAMES[game.name]] for game in games}
    with path.open("w", encoding="utf-8") as file:
        file.write("game,server_seed,commitment,client_seed,nonce,bet,stake,outcome,payout,coin\n")
        for first in range(0, rows, ROUNDS_PER_SEED):
            server = f"{first:064x}"
            seeds = f"{server},{hashlib.sha256(server.encode()).hexdigest()},{CLIENT}"
            for nonce in range(ROUNDS_PER_SEED):
                game, stake = rng.choice(games), rng.randrange(1, 10**6)
                result = game.play(game.stream(Seeds(server, CLIENT, nonce))).result
                bet = rng.choice(bets[game.name])
                paid = int(stake * bet.pays(result))
                file.write(
                    f"{game.name},{seeds},{nonce},{bet.text},0.{stake:08},{result / 100:.2f},"
                    f"0.{paid:08},BTC\n"
                )


def hashlib_walk(as_bytes):
    sha256, digest = hashlib.sha256, bytes(32) if as_bytes else "0" * 64
    if as_bytes:
        for _ in range(LINKS):
            digest = sha256(digest).digest()
        return digest.hex()
    for _ in range(LINKS):
        digest = sha256(digest.encode()).hexdigest()
    return digest


def measure():
    for game, as_bytes in (("bustabit/crash", True), ("stake/crash", False)):
        ours = partial(housemath.chain, game, "0" * 64, end=hashlib_walk(as_bytes))
        baseline = partial(hashlib_walk, as_bytes)
        yield versus(f"Chain of {game}, against hashlib", ours, baseline, 4)
        with mock.patch.dict(os.environ, HOUSEMATH_SHA="portable"):
            yield versus("The same, portable kernel", ours, baseline)
    with TemporaryDirectory() as folder:
        write_history(long := Path(folder, "long.csv"), ROWS)
        write_history(short := Path(folder, "short.csv"), ROWS // 4)
        audits = [partial(housemath.audit, path) for path in (long, short)]
        yield budget("Audit of a million bets", audits[0], within=3_000_000, repeats=1)
        yield memory("Audit of a million bets, whole process", ["audit", long], 300)
        merged = partial(housemath.audit, short, long)
        yield budget("The same, merged with a file of its first quarter", merged, repeats=1)
        whole, quarter = best_times(*audits, repeats=1)
        growth = whole / quarter
        yield Row("Audit of four times the bets", f"{growth:.1f}x the time", "under 5x", growth < 5)
