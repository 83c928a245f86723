"""A command that only reads makes no ledger, and a ledger that was cut short is left alone."""

import os
import shutil
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import housemath
from housemath._apps.house import costs, totals

OLD_LEDGER = Path(__file__).with_name("kept") / "format-1-poker.db"


def test_a_mistyped_ledger_is_not_made_and_spoils_no_export(tmp_path, cli, refused):
    (export := tmp_path / "bets.csv").write_text("earlier")
    typo = tmp_path / "typo.db"
    assert "no ledger" in refused("house", "history", "--db", typo)
    assert "no ledger" in cli("house", "status", "--db", typo).err
    assert "no ledger" in refused("house", "export", export, "--db", typo)
    assert ([*tmp_path.iterdir()], export.read_text()) == ([export], "earlier")


def test_a_commitment_that_was_shown_before_the_ledger_existed_is_kept(db, cli):
    before = cli("house", "status", "--db", db, "--json").json
    assert cli("house", "history", "--db", db, "--json").json["rows"] == [] and not db.exists()
    played = cli("house", "bet", "dice", "under:50", "--stake", 1, "--db", db, "--json").json
    assert played["commitment"] == before["commitment"]
    db.unlink()  # Those seeds have been in play, so another ledger must not get them.
    assert cli("house", "refill", "--db", db, "--json").json["commitment"] != before["commitment"]


@pytest.mark.parametrize("is_writable", [True, False])
def test_reading_changes_no_file(is_writable, tmp_path, cli, monkeypatch):
    (folder := tmp_path / "kept").mkdir()
    db = shutil.copy(OLD_LEDGER, folder)
    if not is_writable:
        folder.chmod(0o500)
        monkeypatch.setattr(os, "access", lambda *_: False)  # The mode does not bind root.
    changed = folder.stat().st_mtime_ns
    for words in (["status"], ["history", "--limit", 1], ["export", tmp_path / "bets.csv"]):
        assert cli("house", *words, "--db", db).status == 0
    assert [path.read_bytes() for path in folder.iterdir()] == [OLD_LEDGER.read_bytes()]
    assert is_writable or folder.stat().st_mtime_ns == changed  # No file came and went.
    folder.chmod(0o700)


@pytest.mark.parametrize("kept", [-100, -512, -4096, 0])
def test_a_ledger_that_was_cut_short_is_refused_and_left_alone(house, db, kept, refused):
    house.bet("dice", "under:50", stake=1)
    house.close()
    db.write_bytes(cut := db.read_bytes()[:kept])
    for words in (["status"], ["refill"], ["bet", "dice", "under:50", "--stake", 1]):
        assert "damaged" in refused("house", *words, "--db", db)
    assert (db.read_bytes(), [*db.parent.iterdir()]) == (cut, [db])


def test_the_totals_come_from_a_checkpoint_and_equal_the_rounds(house, finish, db, monkeypatch):
    monkeypatch.setattr(totals, "CHECKPOINT_ROUNDS", 7)
    rng = Random(0)
    for _ in range(60):
        bet = rng.choice(
            [("blackjack",), ("poker",), ("limbo", str(rng.randrange(101, 900) / 100))]
        )
        finish(house.bet(*bet, stake=str(rng.randrange(100, 300) / 100)))
    history = house.history()
    for name, total in history.games.items():
        rows = [row for row in history.rows if row.game == name]
        assert (total.rounds, Fraction(total.loss)) == (
            len(rows),
            -sum(Fraction(it.net) for it in rows),
        )
        expected = sum(float(row.expected_loss or 0) for row in rows)
        assert float(total.expected_loss or 0) == pytest.approx(expected, abs=len(rows) / 10**4)
    priced, expected_loss = [], costs.expected_loss
    monkeypatch.setattr(costs, "expected_loss", lambda it: priced.append(it) or expected_loss(it))
    with housemath.house(db) as again:
        assert again.history(limit=1).totals == history.totals
    assert len(priced) <= 60 % 7 + 2  # The rounds since the checkpoint, blackjack, and the page.
