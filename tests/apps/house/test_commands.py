import csv
import shlex

import pytest
from hypothesis import given, settings, strategies as st

import housemath

COLUMNS = (
    "game,server_seed,commitment,client_seed,nonce,bet,stake,outcome,payout,currency,actions,"
    "settings,rules"
)


@pytest.fixture
def run(cli, house, db):
    return lambda *tokens: cli("house", *tokens, "--db", db)


def test_the_default_ledger_is_in_the_data_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "new"))
    assert cli("house", "status", "--json").json["balance"] == "1000.00"
    assert cli("house", "refill", "--json").json["balance"] == "2000.00"
    assert len(list(tmp_path.rglob("housemath/house.db"))) == 1


def test_a_hand_is_played_command_by_command(run):
    while not (hand := run("bet", "blackjack", "--stake", 5, "--json").json)["open"]:
        pass
    assert "??" in run("status").out and hand["payout"] is None
    assert "answers step 999" in run("act", "stand", "--step", 999).err
    assert run("act", "STAND", "--step", hand["step"], "--json").json["nonce"] == hand["nonce"]
    assert "No hand is open" in run("act", "stand").err


def test_a_poker_hand_ends_with_a_command_that_checks_it(run, cli):
    shown = run("bet", "poker", "--stake", 50, "--client", "it's mine", "--set", "seats=3").out
    while "Your move" in shown:
        shown = run("act", "fold" if "fold" in shown.partition("Your move")[2] else "check").out
    checked = cli(*shlex.split(shown.partition("To check the deal: housemath")[2]), "--json").json
    assert checked["commitment_matches"] and len(checked["outcome"]["holes"]) == 3


def test_history_and_export_are_one_table(run, tmp_path):
    run("bet", "slots/orchard", "--stake", 1)
    seed = run("rotate", "--json").json["revealed"]["server_seed"]
    run("bet", "roulette", "straight:00", "--stake", 1, "--set", "zeros=2")
    assert "1 round is still live" in run("export", tmp_path / "bets.csv").out
    text = (tmp_path / "bets.csv").read_text()
    assert text == run("history", "--csv").out == run("history", "--csv", "--limit", 2).out
    assert text.startswith(f"{COLUMNS}\n")
    assert [row["server_seed"] for row in csv.DictReader(text.splitlines())] == [seed, ""]
    assert "limit is 10,000" in run("history", "--limit", 10_001).err
    assert "End the name in .csv" in run("export", tmp_path / "bets.xlsx").err


def test_totals_keep_up_with_other_processes(house, db):
    with housemath.house(db) as other:
        for count in range(1, 4):
            other.bet("roulette", "red", stake=37)
            assert house.history().totals.expected_loss == f"{count}.00"


@pytest.mark.parametrize("client", ["", " padded", "two\nlines", "\x1b[2J", "x" * 201, 7])
def test_a_client_seed_that_would_not_survive_an_export_is_refused(house, refusal, client):
    assert refusal(house.rotate, client=client) == "bad_text"


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"=+:-,. /1e0", "red", "split:17-20", "0.5", "\ud800"])))
def test_any_roulette_bet_round_trips_or_is_refused(pieces):
    roulette = housemath.game("roulette")
    try:
        text = roulette.bet("red=1" + "".join(pieces)).text
    except housemath.InputError:
        return
    assert roulette.bet(text).text == text
