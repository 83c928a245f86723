"""The value of each named strategy under one set of rules."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from housemath._games.blackjack.analysis.best_play import Basic, composition
from housemath._games.blackjack.analysis.counting import Play, Shoe
from housemath._games.blackjack.analysis.tables import Table, index
from housemath._games.blackjack.charts import Chart
from housemath._games.blackjack.rule import Rules
from housemath._games.blackjack.strategies import named_chart


class Strategies:
    """Any strategy under one set of rules. They share the shoe's tables."""

    def __init__(self, rules: Rules, cards: Sequence[int] | None = None) -> None:
        self.rules, self.shoe = rules, Shoe(rules, cards)

    @cached_property
    def basic(self) -> Chart:
        return Basic(self.shoe).chart(self.rules.max_hands, self.rules.resplit_aces)

    def chart(self, name: str | Path) -> Chart:
        return named_chart(name, self.rules, lambda: self.basic)

    def play(self, name: str | Path) -> Play:
        if name == "composition":
            return composition(self.shoe)[0]
        return Play(self.shoe, np.array(self.chart(name).rankings(), np.int64))


def warm_up(rules: Rules) -> None:
    """Compile the kernels, on a tiny table."""
    hands = index().pairs[0, :1]
    table = Table(np.ones(10), rules, hands)
    hits = table.draw > 1
    table.reach(table.profits(hits)[0], hits)
