"""The true odds of games of chance: exact prices, verified rounds and fast simulation."""

from importlib import import_module
from typing import TYPE_CHECKING

from housemath._core.errors import InputError, Mismatch
from housemath._core.figure import Figure

# Loaded on first use, so that verifying a round does not pay for the calculators.
_HOMES = {
    "Game": "_engine.game",
    "audit": "_questions.audit",
    "betkyo_verify": "_apps.betkyo_verifier",
    "chain": "_questions.chain",
    "dice": "_calculators.dice",
    "equity": "_calculators.poker",
    "game": "_games.registry",
    "games": "_questions.verify",
    "house": "_apps.house",
    "margin": "_calculators.odds",
    "odds": "_calculators.odds",
    "outcomes": "_questions.price",
    "outs": "_calculators.poker",
    "price": "_questions.price",
    "pulls": "_calculators.pulls",
    "replay": "_questions.verify",
    "report": "_apps.reports",
    "serve": "_apps.web",
    "session": "_questions.sessions",
    "simulate": "_questions.simulate",
    "site": "_apps.web",
    "strategy": "_games.blackjack.advice",
    "streak": "_questions.sessions",
    "tune": "_games.slots.tuning",
    "verify": "_questions.verify",
}

__all__ = [
    "Figure",
    "Game",
    "InputError",
    "Mismatch",
    "audit",
    "betkyo_verify",
    "chain",
    "dice",
    "equity",
    "game",
    "games",
    "house",
    "margin",
    "odds",
    "outcomes",
    "outs",
    "price",
    "pulls",
    "replay",
    "report",
    "serve",
    "session",
    "simulate",
    "site",
    "strategy",
    "streak",
    "tune",
    "verify",
]

if TYPE_CHECKING:
    from housemath._apps.betkyo_verifier import betkyo_verify
    from housemath._apps.house import house
    from housemath._apps.reports import report
    from housemath._apps.web import serve, site
    from housemath._calculators.dice import dice
    from housemath._calculators.odds import margin, odds
    from housemath._calculators.poker import equity, outs
    from housemath._calculators.pulls import pulls
    from housemath._engine.game import Game
    from housemath._games.blackjack.advice import strategy
    from housemath._games.registry import game
    from housemath._games.slots.tuning import tune
    from housemath._questions.audit import audit
    from housemath._questions.chain import chain
    from housemath._questions.price import outcomes, price
    from housemath._questions.sessions import session, streak
    from housemath._questions.simulate import simulate
    from housemath._questions.verify import games, replay, verify
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'housemath' has no attribute {name!r}")
        return getattr(import_module(f"housemath.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
