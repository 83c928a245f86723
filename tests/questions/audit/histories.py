"""Honest histories, made with the games' own rules, for the tests to tamper with."""

import csv
import hashlib
import io
import random
from fractions import Fraction

import housemath
from housemath._core.formatting import decimal_text
from housemath._engine.options import setting_text
from housemath._engine.players import DECLINE
from housemath._engine.scheme import Seeds

MIXED = [
    ("betkyo/limbo", "2.00", {}),
    ("betkyo/dice", "under:25.00", {}),
    ("dice", "over:12.34", {}),
    ("roulette", "red", {"zeros": 2}),
    ("baccarat", "banker", {}),
    ("stake/plinko", "ball", {"rows": 12, "risk": "high"}),
    ("stake/mines", "tiles:0,7", {"mines": 5}),
    ("bcgame/dice", "", {}),
]


def seed(number):
    return hashlib.sha256(b"seed %d" % number).hexdigest()


def amount_text(amount):
    """Every digit, or where they never end, as many as a spreadsheet keeps."""
    return f"{float(amount):.15g}" if "/" in (text := decimal_text(amount, 2)) else text


def history(count, plays=MIXED, *, salt=0, client="007", currency="EUR", stakes=None, decimals=2):
    """Honest bets as dictionaries. Each scheme has a server seed of its own."""
    rng, nonces, rows = random.Random(salt), {}, []
    games = [housemath.game(name, settings) for name, _, settings in plays]
    for index in range(count):
        game, text = games[index % len(plays)], plays[index % len(plays)][1]
        site = game.scheme.name
        nonces[site] = nonce = nonces.get(site, -1) + 1
        server = seed(100 * salt + list(nonces).index(site))
        played = game.play(game.stream(Seeds(server, client, nonce)))
        stake = Fraction(rng.choice(stakes or ["0.37", "1", "2.50", "1250"]))
        payout = game.bet(text).payout(played.result, stake, decimals) if text else 0
        settings = (f"{key}={setting_text(value)}" for key, value in game.changed.items())
        rows.append(
            {
                "game": game.name,
                "server_seed": server,
                "commitment": game.scheme.commitment(server),
                "client_seed": client,
                "nonce": str(nonce),
                "bet": text,
                "stake": decimal_text(stake, 2),
                "outcome": game.outcome.text(game.outcome_of(played)),
                "payout": amount_text(payout),
                "currency": currency,
                "actions": " ".join(a for a in played.actions if a != DECLINE),
                "settings": " ".join(settings),
                "rules": str(game.version),
            }
        )
    return rows


def as_csv(rows, separator=",", without=()):
    keys = [key for key in rows[0] if key not in without]
    writer = csv.DictWriter(text := io.StringIO(), keys, delimiter=separator, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def audited(*files, **options):
    """The result for some rows, texts or bytes, whether or not it is a mismatch."""
    texts = [as_csv(file) if isinstance(file, list) else file for file in files]
    data = {
        f"{n}": text.encode() if isinstance(text, str) else text for n, text in enumerate(texts)
    }
    try:
        return housemath.audit(data, **options)
    except housemath.Mismatch as mismatch:
        return mismatch.result


def counts(result):
    return result.verified, result.mismatched, result.unchecked
