"""What a row's game, settings and bet mean. A name from a file is only ever looked up."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.limits import Limit
from housemath._engine.bets import Bet
from housemath._engine.game import Game
from housemath._engine.laws import Law
from housemath._engine.outcomes import ListOutcome, NumberOutcome
from housemath._engine.scheme import ChainScheme
from housemath._games.registry import registry

RULEBOOKS = Limit("different games and settings in a history", 2000)
LAWS = Limit("different settings of a card game in a history", 20)


class Wager(NamedTuple):
    """A bet. `odds` is its place among those of the e-values, or -1 if they leave it out."""

    bet: Bet
    odds: int
    # All that it can pay, where that is known: the highest first, each with its top and bottom.
    pays: tuple[tuple[float, int, int], ...]


@dataclass(eq=False)
class Rulebook:
    """A game with the settings that a row gives. A default stands in for any that it omits."""

    game: Game

    def __post_init__(self) -> None:
        game, outcome = self.game, self.game.outcome
        self.numeric = isinstance(outcome, NumberOutcome) and not game.actions
        self.chained = isinstance(game.scheme, ChainScheme)
        self.unstated = game.unstated_settings()
        # An omitted setting, such as the count of mines, that the outcome's length gives.
        sized_by = outcome.sized_by if isinstance(outcome, ListOutcome) else ""
        self.sized = sized_by if sized_by in self.unstated else ""
        pays_only = [game.option_specs[name].pays_only for name in self.unstated]
        # Why an outcome that differs proves nothing, and why no payout can be worked out.
        self.doubt = "" if all(pays_only) else self._ask_for_settings()
        self.unknown_pays = self._ask_for_settings() if any(pays_only) else ""

    def law(self, bet: Bet) -> Law | None:
        if self.unstated:
            return None
        return bet.law or (self.game.law and _law(self.game.law, self.game.settings))

    def with_size(self, settings: str, size: int) -> str:
        return f"{settings} {self.sized}={size}"

    def _ask_for_settings(self) -> str:
        return (
            f"The file does not give the {' and '.join(self.unstated)} of {self.game.name}. "
            f"Add a settings column, or --set {self.unstated[0]}=..."
        )


@lru_cache(64)
def _law(count: Callable[[Any], Law], settings: Any) -> Law:
    """Kept between audits, as counting baccarat's takes longer than checking most histories."""
    return count(settings)


class Library:
    """Finds each row's rulebook. `default` is a game, or a site for rows that name bare games."""

    def __init__(self, default: str | None, settings: Mapping[str, Any] | None) -> None:
        sites = {name.partition("/")[0]: None for name in registry() if "/" in name}
        self.default = "" if default is None else one_of(default, "game", [*registry(), *sites])
        self._settings = {str(key).replace("-", "_"): it for key, it in (settings or {}).items()}
        known = {key: None for game in registry().values() for key in game.option_specs}
        for key in self._settings:
            one_of(key, "setting", known)
        if game := registry().get(self.default):
            game.set({key: it for key, it in self._settings.items() if key in game.option_specs})
        self._books: dict[tuple[str, str], Rulebook] = {}

    @property
    def chained(self) -> bool:
        """Whether the default is a crash game."""
        return self.default in registry() and isinstance(
            registry()[self.default].scheme, ChainScheme
        )

    @property
    def wanted(self) -> list[str]:
        """The columns that a table must have."""
        seeds = ["server_seed"] if self.chained else ["client_seed", "nonce"]
        return seeds if self.default in registry() else ["game", *seeds]

    def find(self, name: str, settings: str, version: str) -> Rulebook | str:
        """The rulebook, or why there is none."""
        try:
            game = self._game(name)
            if re.sub(r"^v|[.,]0+$", "", version.strip().lower()) not in ("", str(game.version)):
                raise InputError(
                    f"The bet was played under version {quoted(version)} of {game.name}'s rules, "
                    f"and we have version {game.version}. Audit it with the release that has them."
                )
            given = {key: it for key, it in self._settings.items() if key in game.option_specs}
            return self._book(game.set(given | _read_settings(settings)))
        except InputError as error:
            return str(error)

    def _game(self, cell: str) -> Game:
        name = "-".join(cell.lower().split())
        site = self.default.partition("/")[0]
        if name and "/" not in name and self.default and site not in registry():
            name = f"{site}/{name}"
        if game := registry().get(name or self.default):
            return game
        if not name:
            raise InputError("The row names no game. Fill it in, or give one with --game.")
        raise InputError(f"We do not know the game {quoted(cell)}. See: housemath games")

    def _book(self, game: Game) -> Rulebook:
        if (key := (game.name, repr(sorted(game.changed.items())))) not in self._books:
            RULEBOOKS.check(len(self._books) + 1)
            if game.law and not isinstance(game.outcome, NumberOutcome) and game.bets:
                LAWS.check(1 + sum(name == game.name for name, _ in self._books))
            self._books[key] = Rulebook(game)
        return self._books[key]


def _read_settings(cell: str) -> dict[str, str]:
    """`key=value` pairs, or the text of a JSON object."""
    words = re.findall(r"""[^\s=;,{}"']+""", re.sub(r"""["']\s*:""", " ", cell))
    if len(words) % 2:
        raise InputError(f"The settings {quoted(cell)} cannot be read. Write: rows=16 risk=high")
    return dict(zip(words[::2], words[1::2], strict=True))
