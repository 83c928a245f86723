"""The ledger holds the same, and reads back the same, in every language."""

import hashlib
import json
from itertools import count

import pytest

import housemath
from housemath._apps.house import bet_terms, ledger
from housemath._core.language import using_language

ENGLISH = {
    "bets": [
        ("dice", "under:49.5", "0.37"),
        ("limbo", "1.25", "1.5"),
        ("roulette", "red=1+straight:17=0.50", None),
        ("baccarat", "banker", "2.5"),
        ("slots/orchard", "spin", "1"),
    ],
    "blackjack": ("hit", "stand"),
    "poker": ("raise:2.5", "call", "check"),
}
SPANISH = {
    "bets": [
        ("dados", "menos:49,5", "0,37"),
        ("limbo", "1,25", "1,5"),
        ("ruleta", "rojo=1+pleno:17=0,50", None),
        ("bacará", "banca", "2,5"),
        ("tragaperras/orchard", "giro", "1"),
    ],
    "blackjack": ("pedir", "plantarse"),
    "poker": ("subir:2,5", "igualar", "pasar"),
}


@pytest.fixture
def play(monkeypatch):
    """Play the same rounds on a new ledger, with the given words. Returns every reply."""
    monkeypatch.setattr(ledger.time, "time", lambda: 1_700_000_000)

    def rounds(db, words):
        seeds = (hashlib.sha256(b"%d" % n).hexdigest() for n in count())
        monkeypatch.setattr(ledger, "new_server_seed", lambda: next(seeds))
        monkeypatch.setattr(ledger, "new_client_seed", lambda: "client")
        (hit, stand), (raise_to, call, check) = words["blackjack"], words["poker"]
        with housemath.house(db) as house:
            replies = [house.bet(game, bet, stake=stake) for game, bet, stake in words["bets"]]
            replies += [house.bet("blackjack", stake=1), house.act(hit)]
            while replies[-1].open:
                replies.append(house.act(stand))
            replies += [house.bet("poker", stake=10, settings={"seats": 2}), house.act(raise_to)]
            while replies[-1].open:
                replies.append(house.act(call if "call" in replies[-1].allowed else check))
            return [*replies, house.rotate()]

    return rounds


def read_back(db):
    bet_terms.find_bet.cache_clear()
    with housemath.house(db) as house:
        history, file = house.history(), db.with_suffix(".csv")
        house.export(file)
        return json.dumps(history.to_dict()), history.to_csv(), file.read_bytes()


def test_a_ledger_is_the_same_in_spanish(play, tmp_path):
    english = [reply.to_dict() for reply in play(tmp_path / "en.db", ENGLISH)]
    expected = read_back(tmp_path / "en.db")
    with using_language("es"):
        assert [reply.to_dict() for reply in play(tmp_path / "es.db", SPANISH)] == english
        assert read_back(tmp_path / "es.db") == read_back(tmp_path / "en.db") == expected
    assert read_back(tmp_path / "es.db") == expected


def test_a_typed_amount_is_read_by_the_language_each_time(house):
    with using_language("en"):
        assert house.quote("roulette", "red=1.000").stake == "1.00"
    with using_language("es"):
        assert house.quote("roulette", "red=1.000").stake == "1000.00"
        assert house.quote("roulette", "red", stake="1.000").stake == "1000.00"


def test_an_action_that_is_not_allowed_is_quoted_as_typed(house, deal):
    deal("hit")
    with using_language("es"), pytest.raises(housemath.InputError, match=r"'igualar'.*pedir"):
        house.act("igualar")
