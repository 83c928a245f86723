"""All the free spins of a round, from the summary of one of them.

Without a limit or anything remembered, they are a branching process, which has closed forms.
Otherwise they are a Markov chain, whose state is the spins won so far and what is remembered.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from housemath._core.messages import msg
from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis.algebras import Algebra, Largest, Moments, Summaries, Unbounded
from housemath._games.slots.analysis.budget import Effort, WorkBudget
from housemath._games.slots.analysis.outcomes import Integers, joint_keys
from housemath._games.slots.analysis.spins import (
    FOR_LAW,
    Moves,
    Need,
    Number,
    Rate,
    SpinCounts,
    remembered,
)
from housemath._games.slots.machine import Variant
from housemath._games.slots.reading.slot_file import check_free_spins_end
from housemath._games.slots.reels import ONE
from housemath._games.slots.wins import Win

_MOST_STICKY = 50  # Spins that are counted one by one.
_NEGLIGIBLE = 1e-18  # A chain without a limit is followed until its rounds are this much rarer.


class _States(NamedTuple):
    won: Integers
    memory: Integers
    summaries: Summaries


class FreeSpins:
    def __init__(
        self, variant: Variant, counts: SpinCounts, awards: Mapping[int, Number], effort: Effort
    ) -> None:
        """`awards` has the chance that a round starts this variant with each award."""
        self.variant, self.counts, self._awards, self._effort = variant, counts, awards, effort
        self._can_retrigger = any(any(it.free_spins) for it in variant.mode.scatters)

    def mean_spins(self) -> Number:
        """In a round, as are the `retriggers` and the `rates`."""
        return sum(self._visits()) if self._can_retrigger else self._mean_first_spins()

    def retriggers(self) -> Number:
        """The mean number of these spins that win more."""
        chances = self.counts.award_chances(self._visits()) if self._can_retrigger else {}
        return sum((n for award, n in chances.items() if award), Fraction(0))

    def rates(self) -> list[dict[Win, Rate]]:
        """Parts that add up. Without retriggers, sticky wilds need no scan: see `after_spins`."""
        mode, lengths = self.variant.mode, {n: self.variant.first_spins(n) for n in self._awards}
        if mode.remembers and not self._can_retrigger and max(lengths.values()) <= _MOST_STICKY:
            with suppress(Uncountable):
                return [
                    self.counts.after_spins(earlier).rates(
                        mode.multiplier,
                        [sum(p for n, p in self._awards.items() if lengths[n] > earlier)],
                    )
                    for earlier in range(max(lengths.values()))
                ]
        return [self.counts.rates(mode.multiplier, self._visits())]

    @remembered
    def _visits(self) -> list[Number]:
        """The mean number of these spins in a round, by what they remember."""
        if self._is_branching():
            return [self._mean_first_spins() / (1 - self._mean_award())]
        return list(self._chain()[0])

    def after(self, algebra: Algebra, starts: Mapping[int, Summaries], need: Need) -> Summaries:
        """The summary of whole rounds, from that of their paid spins with each award."""
        budget, mode = self._effort.budget(), self.variant.mode
        moves = self.counts.moves(algebra, mode.multiplier, need)
        if self._is_branching():
            whole = algebra.with_retriggers(moves.by_award(), budget)
            budget.spend(10 * len(starts) * algebra.cost)
            powers = (algebra.power(whole, self.variant.first_spins(award)) for award in starts)
            return algebra.total(list(map(algebra.multiply, starts.values(), powers)))
        if isinstance(algebra, Largest) and not self.variant.limit and moves.award.any():
            repeats = (
                (moves.before == moves.after) & (moves.summaries[:, 0] > 0) & (moves.award > 0)
            )
            if repeats.any():
                raise Unbounded
            raise Uncountable(msg("The largest win of these free spins is not counted."))
        steps = self._steps(algebra, starts, moves, self._chain()[1], budget)
        return algebra.total([ended for _, ended in steps])

    def _mean_first_spins(self) -> Number:
        return sum(self.variant.first_spins(n) * chance for n, chance in self._awards.items())

    def _is_branching(self) -> bool:
        if self.variant.mode.remembers:
            return False
        check_free_spins_end(self.variant, self._mean_award())
        return not (self.variant.limit and self._mean_award())

    @remembered
    def _mean_award(self) -> Number:
        chances = self.counts.award_chances([Fraction(1)])
        return sum((award * chance for award, chance in chances.items()), Fraction(0))

    @remembered
    def _chain(self) -> tuple[list[float], int]:
        """The `_visits`, and the most spins that need to be followed."""
        algebra, limit = Moments(), self.variant.limit
        if self.variant.mode.remembers:
            moves = self.counts.moves(algebra, ONE, FOR_LAW)
            self._check_end(moves)
        else:
            moves = Moves.of(_without_pay(self.counts.award_chances([Fraction(1)])))
        starts = _without_pay(self._awards)
        visits, least = np.zeros(moves.before.max() + 1), _NEGLIGIBLE * sum(self._awards.values())
        steps = self._steps(algebra, starts, moves, limit or 2**31, self._effort.budget(2))
        for played, (states, _) in enumerate(steps):
            visits += np.bincount(states.memory, states.summaries[:, 0], len(visits))
            if not limit and states.summaries[:, 0].sum() < least:
                return visits.tolist(), played + 1
        return visits.tolist(), limit or 2**31

    def _check_end(self, moves: Moves) -> None:
        """Memory only grows, so the spins must end on average once it can change no more."""
        awards = np.bincount(moves.before, moves.award * moves.summaries[:, 0])
        changes = np.bincount(moves.before, moves.before != moves.after)
        check_free_spins_end(self.variant, float(awards[changes == 0].max()) * (1 + 1e-12))

    def _steps(
        self,
        algebra: Algebra,
        starts: Mapping[int, Summaries],
        moves: Moves,
        limit: int,
        budget: WorkBudget,
    ) -> Iterator[tuple[_States, Summaries]]:
        """For each spin, the states that play it and the summaries of the rounds that it ends."""
        won = np.minimum([self.variant.first_spins(award) for award in starts], limit)
        states, played = _States(won, won * 0, np.concatenate(list(starts.values()))), 0
        counts = np.bincount(moves.before)  # The moves are sorted by `before`.
        firsts = np.cumsum(counts) - counts
        while len(states.won):
            sizes, played = counts[states.memory], played + 1
            budget.spend(1000 + sizes.sum() * algebra.cost)
            state = np.repeat(np.arange(len(sizes)), sizes)
            move = np.arange(len(state)) + (firsts[states.memory] - np.cumsum(sizes) + sizes)[state]
            won, memory = (
                np.minimum(states.won[state] + moves.award[move], limit),
                moves.after[move],
            )
            memory = memory * (won > played)  # What a finished round remembers does not matter.
            products = algebra.multiply(states.summaries[state], moves.summaries[move])
            kept, summaries = algebra.by_key(products, joint_keys(won, memory))
            goes_on = won[kept] > played
            yield states, summaries[~goes_on]
            states = _States(won[kept][goes_on], memory[kept][goes_on], summaries[goes_on])


def _without_pay(chances: Mapping[int, Number]) -> dict[int, Summaries]:
    """Each award's chance, as `Moments` of an event that pays nothing."""
    return {award: np.array([[float(chance), 0, 0]]) for award, chance in chances.items()}
