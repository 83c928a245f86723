"""What each bet of a history pays with which chance, as its game advertises."""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.bets import Bet
from housemath._engine.chances import analyser_of, law_of, law_up_to
from housemath._engine.laws import Law, Uncountable, WeightedLaw
from housemath._engine.sampling import sample_rounds
from housemath._questions.audit.setups import GameSetup

LAWS = Limit(msg("different settings of a card game whose odds an audit tests"), 20)
_BRANCHES = Limit(msg("branches that an audit walks to find the odds of your own game"), 100_000)
_TOP = Fraction(1000)  # Where a game's pays are too many to list, higher ones count as this.
_STANDARD_ERRORS = 4  # The margin by which a measured law favours the house.


class Odds(NamedTuple):
    place: int  # Its index in `AdvertisedOdds`.
    edge: float
    win_chance: float
    pays: Sequence[Fraction]  # All that it can pay, in rising order, or none if they are unknown.
    top: float = math.inf  # A return above this counts as this.

    def pays_between(self, low: float, high: float) -> Sequence[Fraction]:
        return self.pays[
            bisect_left(self.pays, low, key=float) : bisect_right(self.pays, high, key=float)
        ]


class AdvertisedOdds:
    """A table with a row for each return of each distinct bet. A return is 1 + the profit."""

    def __init__(self) -> None:
        self.games: list[str] = []  # These two are by index.
        self.win_chances = array("d")
        self._indices, self._returns, self._chances = array("i"), array("d"), array("d")
        self._costly_laws: Counter[str] = Counter()
        self._law = cache(self._find_law)
        self._priced = lru_cache(2**15)(
            lambda setup, text: self._price(setup, setup.game.bet(text))
        )
        self.of_step = cache(self._step)

    def of(self, setup: GameSetup, bet: Bet) -> Odds | None:
        """None if the bet's chances are not known."""
        if setup.unknown_pays or bet.uncounted:
            return None
        return self._priced(setup, bet.priced_as) if bet.priced_as else self._price(setup, bet)

    def means(self, function: Any) -> Any:
        """For each bet, the advertised mean of a function of its return."""
        weights = np.asarray(self._chances) * function(np.asarray(self._returns))
        return np.bincount(self._indices, weights, len(self.games))

    def _price(self, setup: GameSetup, bet: Bet) -> Odds | None:
        law, rounds = (bet.law, 0) if bet.law else self._law(setup)
        if law is None:
            return None
        cases = [(bet.pays(it), bet.staked(it), float(chance)) for it, chance in bet.cases(law)]
        top, chances = float(_TOP) if setup.game.analyser else math.inf, Counter[float]()
        edge = 0.0
        for pays, staked, chance in cases:
            returned = float(pays) + 1 - float(staked)
            edge += (1 - returned) * chance
            shown = bet.shown_chance and float(bet.shown_chance if pays else 1 - bet.shown_chance)
            chances[min(returned, top)] += shown or chance  # type: ignore[assignment]
        possible = sorted({pays for pays, _, _ in cases})
        if setup.game.analyser:
            possible, edge = [], _analysed_edge(setup, bet, edge)
        index = self._add(setup.game.name, chances, rounds)
        return Odds(index, edge, self.win_chances[index], possible, top)

    def _step(self, game: str, chance: float) -> int:
        """The index of one step of a ladder, taken as a fair bet."""
        return self._add(game, {0.0: 1 - chance, 1 / chance: chance})

    def _add(self, game: str, chances: Mapping[float, float], measured_on: int = 0) -> int:
        """A measured law is made a little worse for the player, so its error raises no alarm."""
        margin = _STANDARD_ERRORS / math.sqrt(measured_on) if measured_on else 0.0
        rows = [(returned, chance * (1 - margin)) for returned, chance in chances.items()]
        for returned, chance in [*rows, (0.0, margin)] if margin else rows:
            self._indices.append(len(self.games))
            self._returns.append(returned)
            self._chances.append(chance)
        self.games.append(game)
        self.win_chances.append(sum(chance for it, chance in chances.items() if it > 1))
        return len(self.games) - 1

    def _find_law(self, setup: GameSetup) -> tuple[Law | None, int]:
        """The game's law, and the number of rounds that it was measured on, if it was."""
        game = setup.game
        if not setup.numeric:
            self._costly_laws[game.name] += 1
            if self._costly_laws[game.name] > LAWS.most:
                return None, 0
        with suppress(InputError):
            if not game.analyser:
                return law_of(game, None, _BRANCHES), 0
            with suppress(Uncountable):
                return law_up_to(game, game.bet(), _TOP, quickly=True), 0
            counts = sample_rounds(game).results
            return WeightedLaw(counts), counts.total()
        return None, 0


def _analysed_edge(setup: GameSetup, bet: Bet, measured: float) -> float:
    with suppress(Uncountable):
        return analyser_of(setup.game, bet).counted_chances().edge.value
    return measured
