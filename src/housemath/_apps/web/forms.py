"""What the page's forms and tables are built from, so that the page itself holds no rule."""

from functools import cache
from typing import Any

from housemath._apps.web.answers import CALCULATORS, calculator
from housemath._core.language import languages
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.result import to_json
from housemath._engine.game import Game
from housemath._games.registry import registry
from housemath._games.roulette import layout
from housemath._games.slots.outcome import machine_of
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
        "slots": {name: _pays(game) for name, game in known.items() if name.startswith("slots/")},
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
    """A slot's pay table. Every pay is times the whole stake, and is indexed by a count from 0."""
    machine = machine_of(game)
    names, counts = dict(enumerate(machine.symbols)), range(machine.reels + 1)
    best_first = sorted(machine.paying, key=lambda symbol: -machine.pays[symbol][-1])
    return to_json(
        {
            "reels": machine.reels,
            "rows": machine.rows,
            "lines": machine.lines,
            "pays": {names[s]: [machine.pay(s, run) for run in counts] for s in best_first},
            "wild": names.get(machine.wild),
            "wild_multiplier": machine.wild_multiplier,
            "scatter": names.get(machine.scatter),
            "scatter_pays": machine.scatter_pays,
            "free_spins": machine.free_spins,
            "multiplier": machine.multiplier,
        }
    )
