"""Bets on a row of symbols, such as cards or rolls, each of which multiplies the payout.

The rule's result packs the symbols into `bits` bits each, the first lowest.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from housemath._engine.bets import NOTHING, Bet
from housemath._engine.laws import WeightedLaw
from housemath._engine.rounding import Rounding

# A step's factor is at [the symbol before][the symbol drawn]. A factor of 0 loses.
Factors: TypeAlias = tuple[tuple[int, ...], ...]


class RunningProduct(NamedTuple):
    """The product of each step's factor. `start` is the symbol before the first."""

    steps: tuple[Factors, ...]
    bits: int
    start: int = 0

    def of(self, results: Any) -> Any:
        """The product of one result, or of each in a NumPy array."""
        product, before = 1, self.start
        for factors in self.steps:
            drawn, results = results & (1 << self.bits) - 1, results >> self.bits
            product, before = product * _look_up(factors, before, drawn), drawn
        return product

    def taken(self, result: int) -> Iterator[tuple[int, Sequence[int]]]:
        """For each step up to the one that loses: its factor, and those that it could have had."""
        before = self.start
        for place, factors in enumerate(self.steps):
            drawn = result >> self.bits * place & (1 << self.bits) - 1
            yield factors[before][drawn], factors[before]
            if not factors[before][drawn]:
                return
            before = drawn

    def bet(
        self,
        text: str,
        ways: Mapping[int, int],
        multiplier: Callable[[int], Fraction],
        rounding: Rounding = Rounding.NONE,
    ) -> Bet:
        """`ways` weighs each symbol, and `multiplier` turns a product above 0 into the pay."""
        counts, examples = self._count(ways)
        products = tuple(sorted(counts))
        return Bet(
            text=text,
            pays=lambda result: multiplier(product) if (product := self.of(result)) else NOTHING,
            key=ProductKey(self, products, tuple(examples[product] for product in products)),
            law=WeightedLaw({key: counts[product] for key, product in enumerate(products)}),
            rounding=rounding,
        )

    def _count(self, ways: Mapping[int, int]) -> tuple[Counter[int], dict[int, int]]:
        """Each product's ways, and a result that gives it, by dynamic programming."""
        # For each last symbol and product so far: its ways, and one row of symbols that gets there.
        states = {(self.start, 1): [1, 0]}
        for place, factors in enumerate(self.steps):
            earlier, states = states, {}
            for (before, product), (count, row) in earlier.items():
                for drawn, weight in ways.items():
                    state = drawn, product * factors[before][drawn]
                    if state not in states:
                        states[state] = [0, row | drawn << self.bits * place]
                    states[state][0] += count * weight
        counts: Counter[int] = Counter()
        for (_, product), (count, _) in states.items():
            counts[product] += count
        return counts, {product: row for (_, product), (_, row) in states.items()}


class ProductKey(NamedTuple):
    """A tally key: the place of a result's product among all the `products`, which are sorted."""

    running: RunningProduct
    products: Sequence[int]
    examples: Sequence[int]

    def of(self, results: Any) -> Any:
        if isinstance(results, int):
            return bisect_left(self.products, self.running.of(results))
        import numpy as np

        return np.searchsorted(self.products, self.running.of(results))


def _look_up(factors: Factors, before: Any, drawn: Any) -> Any:
    if isinstance(drawn, int):
        return factors[before][drawn]
    import numpy as np

    return np.array(factors)[before, drawn]
