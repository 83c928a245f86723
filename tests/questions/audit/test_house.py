"""Every export of the house passes the audit."""

import hashlib
from decimal import Decimal
from itertools import count

from questions.audit.histories import counts

import housemath
from housemath._apps.house import ledger

BETS = [
    ("dice", "over:12.34"),
    ("limbo", "1.23"),
    ("baccarat", "banker"),
    ("blackjack",),
    ("blackjack",),
    ("slots/orchard",),
    ("slots/comet",),
]
PREFERRED = ("insure", "split", "double", "stand", "check", "call")


def finish(house, hand):
    while hand.open:
        hand = house.act(next(action for action in PREFERRED if action in hand.allowed))


def test_an_export_of_every_table_passes(tmp_path, monkeypatch):
    seeds = (hashlib.sha256(b"%d" % n).hexdigest() for n in count())
    monkeypatch.setattr(ledger, "new_server_seed", lambda: next(seeds))
    with housemath.house(tmp_path / "house.db") as house:
        house.rotate(client="=1+1")
        for bet in BETS * 15:
            finish(house, house.bet(*bet, stake="0.37"))
        house.bet("roulette", "red=1+straight:17=0.50", settings={"zeros": 2})
        finish(house, house.bet("poker", stake=5, client="me"))
        house.export(live := tmp_path / "live.csv")
        house.rotate()
        house.export(revealed := tmp_path / "revealed.csv")
        profit = Decimal(house.status().balance) - 1000
    assert counts(housemath.audit(live)) == (1, 0, 106)
    for result in (housemath.audit(revealed), housemath.audit(live, revealed)):
        assert (counts(result), result.payouts_not_checked) == ((107, 0, 0), 1)
        assert result.totals[0].loss == housemath.audit(live).totals[0].loss == -profit
