"""What always holds at the house. Kills and faults are in test_faults.py."""

import csv
import hashlib
import json
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction

import pytest

import housemath
from housemath._apps.house import schema

TABLES = ("seeds", "pairs", "rounds", "actions", "results", "entries")


def dice(house, **options):
    return house.bet("dice", "under:50", **{"stake": 1, **options})


def exported(house, path):
    house.export(path)
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_ledger_is_append_only(house, deal, finish, sql):
    finish(deal("stand"))
    for table in TABLES:
        for change in (f"DELETE FROM {table}", f"UPDATE {table} SET rowid = rowid + 1000"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                sql(change)


def test_the_balance_is_the_sum_of_whole_units_and_never_negative(house, deal, finish, sql):
    house.bet("dice", "under:97.25", stake="0.01")
    deal("double")
    house.refill()
    finish(house.act("double"))
    ((total, kind),) = sql("SELECT sum(amount), typeof(sum(amount)) FROM entries")
    assert (Fraction(total, 10**6), kind) == (Fraction(house.status().balance), "integer")
    for amount, balance in ((-total - 1, -1), (5, total), (0.5, total + 0.5)):
        with pytest.raises(sqlite3.IntegrityError):
            sql("INSERT INTO entries VALUES (NULL, 0, 'refill', NULL, ?, ?)", amount, balance)


def test_nonces_run_from_0_for_each_pair_and_a_refusal_uses_none(house, refusal, finish):
    nonces = [dice(house).nonce]
    assert refusal(dice, house, stake=5000) == "not_enough_chips"
    nonces += [finish(house.bet("blackjack", stake=1)).nonce]
    assert finish(house.bet("poker", stake=1)).nonce == 0  # Each hand has its own seeds.
    nonces += [dice(house).nonce, house.rotate().nonce, dice(house).nonce]
    assert nonces == [0, 1, 2, 0, 0]


def test_threads_share_no_nonce(house):
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda _: dice(house).nonce, range(200))) == list(range(200))


def test_a_repeated_key_is_answered_not_played(house, db, refusal):
    first = dice(house, key="one", stake=1000)
    house.refill()
    dice(house, key="two")
    before = house.status()
    with housemath.house(db) as restarted:
        assert dice(restarted, key="one", stake="1000.00") == first
    assert house.status() == before
    assert refusal(dice, house, key="one", stake=2) == "key_reused"


def test_a_repeated_key_finds_its_open_hand(house):
    hand = house.bet("poker", stake=10, key="hand")
    assert hand.open and house.bet("poker", stake=10, key="hand") == hand


def test_a_replayed_action_changes_nothing(house, deal, finish, refusal):
    while not house.act("hit", step=(step := deal("double").step)).open:
        pass
    assert refusal(house.act, "hit", step=step) == "stale_step"
    house.act("stand")
    assert refusal(house.act, "hit", step=step) == "no_open_hand"
    deal("hit")
    assert refusal(house.act, "hit", step=step) == "stale_step"  # Nor in a later hand.


def test_a_seed_is_committed_to_before_its_client_seed_is_chosen(house, finish):
    before = house.status()
    first, second = house.rotate(client="mine"), house.rotate()
    assert (first.commitment, first.client_seed) == (before.next_commitment, "mine")
    assert second.client_seed != "mine"  # The house knew that one when it made this seed.
    for revealed, promised in ((first, before.commitment), (second, before.next_commitment)):
        assert hashlib.sha256(revealed.revealed.server_seed.encode()).hexdigest() == promised
    verifier = finish(house.bet("poker", stake=1, client="for this hand")).verifier
    assert hashlib.sha256(verifier.server.encode()).hexdigest() == before.poker_commitment
    assert verifier.client == "for this hand"
    assert house.status().poker_commitment != before.poker_commitment


@pytest.mark.parametrize("game", ["blackjack", "poker"])
def test_an_open_hand_survives_a_restart_and_blocks_rotation(house, db, refusal, game):
    while not (hand := house.bet(game, stake=10)).open:
        pass
    house.close()
    with housemath.house(db) as restarted:
        status = restarted.status()
        assert (status.hand, status.balance) == (hand, hand.balance)
        assert refusal(restarted.rotate) == refusal(dice, restarted) == "hand_open"
        assert Fraction(restarted.refill().balance) == Fraction(hand.balance) + 1000  # No refund.
        assert restarted.act(hand.allowed[0], step=hand.step).round == hand.round


@pytest.mark.parametrize("game", ["blackjack", "poker"])
def test_nothing_shown_holds_a_live_seed_or_a_hidden_card(house, sql, tmp_path, caplog, game):
    caplog.set_level(0)
    earlier = [house.rotate(), dice(house)]
    while not (
        hand := house.bet(game, stake=10, settings={"decks": 1} if game != "poker" else {})
    ).open:
        pass
    results = [hand, house.status(), house.refill(), house.history(), *earlier]
    texts = [
        "".join(
            (json.dumps(r.to_dict()), str(r), repr(r), r.to_csv(), r._repr_html_(), caplog.text)
        )
        for r in results
    ]
    texts.append(str(exported(house, tmp_path / "bets.csv")))
    seeds = {hashed: seed for seed, hashed in sql("SELECT server_seed, commitment FROM seeds")}
    status = results[1]
    for live in (
        hand.commitment,
        status.commitment,
        status.next_commitment,
        status.poker_commitment,
    ):
        assert seeds[live] not in "".join(texts)
    dealt = housemath.verify(
        game, server=seeds[hand.commitment], client=hand.client_seed, nonce=hand.nonce,
        settings=hand.settings,
    ).outcome  # fmt: skip
    if game == "poker":
        mine = dealt["holes"].pop(hand.poker.you)
        hidden = [card for hole in dealt["holes"] for card in hole] + dealt["board"]
    else:
        mine, hidden = dealt["dealer"][:1], dealt["dealer"][1:]
    for text in texts[:3]:
        assert all(f'"{card}"' in text for card in mine)
        assert not any(form.format(card) in text for card in hidden for form in ('"{}"', " {} "))
    assert hand.round not in [row.round for row in results[3].rows]


def test_the_file_is_readable_only_by_its_owner(house, db):
    dice(house)
    assert {stat.S_IMODE(file.stat().st_mode) for file in db.parent.glob("house.db*")} == {0o600}


def test_tables_are_strict_and_the_file_carries_its_format(house, sql):
    strict = dict(sql("SELECT name, strict FROM pragma_table_list WHERE name NOT LIKE 'sqlite%'"))
    assert strict == dict.fromkeys([*TABLES, "checkpoints"], 1)
    assert sql("PRAGMA user_version") == [(len(schema.MIGRATIONS),)]


def test_a_migration_takes_a_backup_and_is_one_transaction(house, db, sql, monkeypatch, refusal):
    played, known = dice(house), schema.MIGRATIONS
    house.close()
    step = ("CREATE TABLE notes (note TEXT) STRICT",)
    monkeypatch.setattr(schema, "MIGRATIONS", (*known, (*step, "INSERT INTO nowhere VALUES (1)")))
    refusal(housemath.house, db)
    assert sql("PRAGMA user_version") == [(len(known),)]
    monkeypatch.setattr(schema, "MIGRATIONS", (*known, step))
    with housemath.house(db) as migrated:
        assert migrated.status().balance == played.balance
    assert (sql("PRAGMA user_version"), sql("SELECT * FROM notes")) == ([(len(known) + 1,)], [])
    monkeypatch.setattr(schema, "MIGRATIONS", known)
    with housemath.house(db.with_name(f"house.db.format-{len(known)}.bak")) as backup:
        assert backup.status().balance == played.balance


def test_a_newer_file_is_refused_untouched(house, db, refusal):
    with closing(sqlite3.connect(db)) as newer:
        newer.execute("PRAGMA user_version = 99")
    assert refusal(dice, house) == "ledger_newer"  # Also by a house that was open already.
    house.close()
    before = db.read_bytes()
    assert refusal(housemath.house, db) == "ledger_newer"
    assert (db.read_bytes(), list(db.parent.iterdir())) == (before, [db])
