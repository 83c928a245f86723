"""Auditing a long history, and walking a crash chain."""

import hashlib
import json
import os
import random
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock
from uuid import UUID

import housemath
from bench.harness import CLIENT, Row, best_times, budget, memory, versus
from housemath._engine.scheme import Seeds

ROWS, LINKS = 1_000_000, 1_000_000
ROUNDS_PER_SEED, ROUNDS_PER_ARCHIVE_SEED = 400, 5000
RISKS = ("low", "medium", "high")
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


def archive_states(rng):
    """A game, its settings, a bet, and a function from a played round to its state."""
    match rng.choice(["dice", "limbo", "keno", "mines", "plinko"]):
        case "dice":
            target = rng.randrange(200, 9800) / 100
            state = {"target": target, "condition": "above"}
            return "dice", {}, f"over:{target}", lambda it: state | {"result": it.result / 100}
        case "limbo":
            state = {"multiplierTarget": (target := rng.randrange(101, 1000) / 100)}
            return (
                "limbo",
                {},
                str(target),
                lambda it: state | {"result": (it.result + rng.random()) / 100},
            )
        case "keno":
            marked, risk = rng.sample(range(40), rng.randint(1, 10)), rng.choice(RISKS)
            bet, state = (
                ",".join(str(n + 1) for n in marked),
                {"risk": risk, "selectedNumbers": marked},
            )
            return (
                "keno",
                {"risk": risk},
                f"numbers:{bet}",
                lambda it: state | {"drawnNumbers": [n - 1 for _, n in it.shown]},
            )
        case "mines":
            picks, mines = rng.sample(range(25), rng.randint(1, 5)), rng.randint(1, 10)
            state = {
                "minesCount": mines,
                "rounds": [{"field": it, "payoutMultiplier": 1.5} for it in picks],
            }
            return (
                "mines",
                {"mines": mines},
                f"tiles:{','.join(map(str, picks))}",
                lambda it: state | {"_mines": [n for _, n in it.shown]},
            )
    state = {"rows": rng.randint(8, 16), "risk": rng.choice(RISKS)}
    return (
        "plinko",
        state,
        "ball",
        lambda it: state | {"path": ["LR"[n] for _, n in it.shown], "point": 400.123456789},
    )


def write_archive(path, rows, run):
    """Five games mixed, with every field of a real archive. A bet is kept for a `run` of rounds."""
    rng, seeds, load = random.Random(0), [], cache(lambda name, *it: housemath.game(name, dict(it)))
    with path.open("w", encoding="utf-8") as file:
        for number in range(rows):
            if number % ROUNDS_PER_ARCHIVE_SEED == 0:
                seeds.append(hashlib.sha256(b"%d" % number).hexdigest())
                commitment = hashlib.sha256(seeds[-1].encode()).hexdigest()
            if number % run == 0:
                name, settings, text, state = archive_states(rng)
                bet = (game := load(f"stake/{name}", *settings.items())).bet(text)
            nonce, amount = number % ROUNDS_PER_ARCHIVE_SEED + 1, rng.randrange(1, 10**6) / 1e8
            played = game.play(game.stream(Seeds(seeds[-1], CLIENT, nonce)))
            pays, uuid = float(bet.pays(played.result)), str(UUID(int=number))
            data = {
                **dict.fromkeys(["id", "userId", "gameId", "serverSeedId", "clientSeedId"], uuid),
                **dict.fromkeys(["createdAt", "updatedAt"], 1767225600000 + 1000 * number),
                "iid": f"house:{number}",
                "ip": "192.0.2.7/32",
                "type": "casino",
                "nonce": nonce,
                "gameName": name,
                "clientSeed": CLIENT,
                "serverSeedHash": commitment,
                "amount": amount,
                "payout": amount * pays,
                "payoutMultiplier": pays,
                "currency": "btc",
                "value": amount * 1e5,
                "expectedAmount": amount / 100,
                "active": False,
                "mobile": False,
                f"state{name.title()}": state(played),
            }
            item = {"id": uuid, "user_id": uuid, "data": data, "created_at": "2026-01-01T00:00:00Z"}
            file.write(("," if number else "[") + json.dumps(item, separators=(",", ":")))
        file.write("]")
    path.with_suffix(".txt").write_text("\n".join(seeds), encoding="utf-8")


def audit_archive(path):
    assert housemath.audit(path, seeds=path.with_suffix(".txt")).all_clear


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
    with TemporaryDirectory() as folder:
        write_archive(archive := Path(folder, "archive.json"), ROWS, run=20)
        name, work = "Audit of a Stake archive of a million bets", partial(audit_archive, archive)
        yield budget(name, work, within=5_000_000, repeats=1)
        words = ["audit", archive, "--seeds", archive.with_suffix(".txt")]
        yield memory("The same, whole process", words, 400)
        write_archive(archive, ROWS, run=1)
        yield budget("The same, with another game and other picks in every bet", work, repeats=1)
