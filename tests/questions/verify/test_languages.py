"""A round's outcome can be claimed as any language shows it."""

import pytest
from english import english_in

from housemath import Mismatch, verify
from housemath._core.language import using_language
from housemath._core.messages import translate
from housemath._engine.scheme import HOUSE
from housemath._games.registry import registry

GAMES = {name: game for name, game in registry().items() if game.scheme is HOUSE}
SEEDS = {"server": "demo", "client": "me", "nonce": 3}


@pytest.mark.parametrize("name", GAMES)
def test_an_outcome_in_spanish_is_read_back(name):
    with using_language("es"):
        played = verify(name, **SEEDS, explain=True)
        shown = translate(GAMES[name].outcome.text(played.outcome))
        assert verify(name, **SEEDS, claimed=shown).outcome_matches
        assert english_in(str(played)) == []


def test_another_winner_in_spanish_is_a_mismatch():
    with using_language("es"):
        shown = translate(GAMES["baccarat"].outcome.text(verify("baccarat", **SEEDS).outcome))
        hands, winner = shown.split("ganador ")
        with pytest.raises(Mismatch):
            verify("baccarat", **SEEDS, claimed=f"{hands}ganador empate")
    assert winner in ("jugador", "banca")
