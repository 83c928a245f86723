"""The answer to every question about a game is a plain value."""

import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from plain_values import check_plain_value
from questions.audit.histories import audited, history

import housemath

SEEDS = {"server": "a", "client": "b"}
SLOT_FILE = Path(housemath.__file__).parent / "_games/slots/machines/orchard.toml"
GAME_FILE = """from housemath import Game
GAME = Game(name="die", rule=lambda draws, *_: draws.below(6), bets={"top": lambda n: n // 5 * 5})
"""


def roll(draws, settings, player):
    return draws.below(6)


OWN = housemath.Game(name="die", rule=roll, bets={"top": lambda face: face // 5 * 5})
QUESTIONS = [
    partial(housemath.games),
    partial(housemath.price),
    partial(housemath.price, "roulette"),
    partial(housemath.price, "roulette", "red", rounds=10),
    partial(housemath.price, "limbo", "2"),
    partial(housemath.price, "blackjack"),
    partial(housemath.price, SLOT_FILE),
    partial(housemath.price, OWN),
    partial(housemath.outcomes, "baccarat"),
    partial(housemath.strategy),
    partial(housemath.strategy, hand="8,8", up="A"),
    partial(housemath.verify, "slots/comet", nonce=1, explain=True, **SEEDS),
    partial(housemath.verify, OWN, nonce=1, **SEEDS),
    partial(housemath.replay, "stake/mines", nonces="0..3", settings={"mines": 5}, **SEEDS),
    partial(housemath.replay, SLOT_FILE, nonces="0..3", **SEEDS),
    partial(housemath.replay, OWN, nonces="0..3", **SEEDS),
    partial(housemath.chain, "bustabit/crash", "ab" * 32, settings={"era": "2018"}),
    partial(housemath.betkyo_verify, "limbo", nonce=1, **SEEDS),
    partial(housemath.simulate, "dice", "under:50", rounds=1000, **SEEDS),
    partial(housemath.streak, "roulette", "red", length=3, rounds=10),
    partial(housemath.session, "roulette", "red", bankroll=5, goal=10),
    partial(housemath.session, OWN, bankroll=5, goal=10),
    partial(housemath.session, "roulette", "red", plan="all", bankroll=5, rounds=5),
    partial(audited, [row | {"payout": "7"} for row in history(5)]),
    partial(housemath.report, "quick", rounds=1000),
]


@pytest.mark.parametrize("ask", QUESTIONS, ids=lambda ask: ask.func.__name__)
def test_it_is_a_plain_value(ask):
    check_plain_value(ask)


def test_the_houses_answers_are_plain_values(tmp_path):
    with housemath.house(tmp_path / "house.db") as house:
        check_plain_value(partial(house.bet, "slots/comet", stake=1, key="once"))
        for ask in (house.status, house.history, partial(house.quote, "dice", "under:50", stake=1)):
            check_plain_value(ask)


def test_results_with_other_content_differ():
    assert housemath.price("roulette", "red") != housemath.price("roulette", "black")
    three, five = (
        housemath.replay("stake/mines", nonces="0..3", settings={"mines": n}, **SEEDS)
        for n in (3, 5)
    )
    assert three != five


def test_rows_go_straight_into_pandas():
    table = pd.DataFrame(housemath.price("roulette")).set_index("bet")
    assert table.loc["straight:17", "chance"] == 1 / 37 and table["edge"].dtype == float
    rounds = pd.DataFrame(housemath.replay("dice", nonces="5..6", **SEEDS))
    assert rounds["nonce"].tolist() == [5, 6]


def test_a_game_from_a_file_unpickles_in_another_process_without_the_file(tmp_path):
    (path := tmp_path / "die.py").write_text(GAME_FILE)
    result = housemath.replay(path, nonces="0..9", **SEEDS)
    path.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).to_csv(), end='')"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(result))
    assert printed.decode() == result.to_csv()
