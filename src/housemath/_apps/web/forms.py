"""What the page's forms and tables are built from, so that the page itself holds no rule."""

from functools import cache
from typing import Any

from housemath._apps.house.bet_terms import slot_tables
from housemath._apps.web.answers import CALCULATORS, calculator
from housemath._core.language import languages
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.result import to_json
from housemath._engine.game import Game
from housemath._games.registry import registry
from housemath._games.roulette import layout
from housemath._games.slots.outcome import machine_of
from housemath._games.slots.reels import ONE
from housemath._questions.verify.catalogue import games

UPLOAD = Limit(msg("bytes in the files of an audit on the page"), 48_000_000)
_SHORT_MENU = 20


@cache
def page_registry() -> dict[str, Any]:
    known = registry()
    return {
        "games": [entry | _pricing(known[entry["name"]]) for entry in games().to_dict()["games"]],
        "languages": list(languages()),
        "upload": UPLOAD.most,
        "questions": {name: form_fields(name) for name in CALCULATORS},
        "baccarat": [bet.text for bet in known["baccarat"].bet_menu.every()],
        "dice": {side: _slider_ends(known["dice"], side) for side in ("under", "over")},
        "roulette": to_json(layout(zeros=1)),
        "slots": {name: _pays(known[name]) for name in slot_tables()},
    }


def form_fields(name: str) -> list[dict[str, Any]]:
    """The parameters that a calculator's form may offer, under their names in a request."""
    return [
        {
            "name": param.key,
            "kind": param.kind,
            "default": param.default,
            "choices": list(param.choices),
            "example": param.example,
            "required": param.required,
            "variadic": param.variadic,
        }
        for param in calculator(name).params
        if not param.local
    ]


def _pricing(game: Game) -> dict[str, Any]:
    """How the form offers a game's bets. Pricing an `analysed` game needs the server."""
    if not game.bets:
        return {}
    slider = game.bet(game.bet_menu.usual).position is not None
    return {
        "analysed": bool(game.analyser),
        "one_bet": bool(game.bet_menu.only()),
        "sides": game.bet_menu.families() if slider else None,
        "listed": None if slider else _listed_bets(game),
    }


def _listed_bets(game: Game) -> list[str]:
    """Every bet of a short menu, or one of each family. A second zero adds a bet to roulette."""
    games = [game, game.set({"zeros": 2})] if game.name == "roulette" else [game]
    bets = [bet.text for each in games for bet in each.bet_menu.every()]
    if len(bets) <= _SHORT_MENU:
        return bets
    first: dict[str, str] = {}
    for bet in bets:
        first.setdefault(bet.partition(":")[0], bet)
    return list(first.values())


def _slider_ends(game: Game, side: str) -> list[float]:
    first, *_, last = game.bet_menu.every(side)
    return [float(bet.position or 0) for bet in (first, last)]


def _pays(game: Game) -> Any:
    """The pay table of a house's slot, which has one wild and one scatter at most.

    Every pay is times the whole stake, and is indexed by a count from 0.
    """
    machine = machine_of(game)
    mode, free = machine.modes[0], machine.modes[-1]
    wild, scatter = next(iter(mode.wilds), None), next(iter(mode.scatters), None)
    best_first = sorted(mode.entries, key=lambda entry: entry.pays[-1], reverse=True)
    nothing = [0] * (mode.rows * len(mode.reels) + 1)
    return to_json(
        {
            "reels": len(mode.reels),
            "rows": mode.rows,
            "lines": mode.lines,
            "pays": {entry.name: entry.pays for entry in best_first},
            "wild": machine.symbols[wild.symbol] if wild else None,
            "wild_multiplier": ((wild and wild.multiplier) or ONE).mean(),
            "scatter": scatter.name if scatter else None,
            "scatter_pays": scatter.pays if scatter else list(map(str, nothing)),
            "free_spins": scatter.free_spins if scatter else nothing,
            "multiplier": free.multiplier.mean(),
        }
    )
