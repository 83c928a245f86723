"""Write basic.json: the blackjack analyser's chart for every set of rules. It takes minutes."""

import json
from itertools import product
from pathlib import Path

from housemath import game
from housemath._games.blackjack import basic
from housemath._games.blackjack.analysis.best_play import BasicStrategySolver
from housemath._games.blackjack.analysis.round_value import ShoeAnalysis
from housemath._games.blackjack.charts import ROWS, UP_CARDS
from housemath._games.blackjack.rule import MOST_HANDS

BOTH = (False, True)


def main():
    columns, charts, rules = {}, {}, {}
    for values in product(range(9), BOTH, BOTH, BOTH, (0, 9, 10), BOTH):
        settings = game("blackjack").settings._replace(
            **dict(zip(basic.KEY_FIELDS, values, strict=True))
        )
        solver, chart_indices = BasicStrategySolver(ShoeAnalysis(settings)), []
        for max_hands, resplit_aces in product(range(1, MOST_HANDS + 1), BOTH):
            cells = solver.chart(max_hands, resplit_aces).cells
            texts = (" ".join(cells[row, up] for row in ROWS) for up in UP_CARDS)
            chart = tuple(columns.setdefault(text, len(columns)) for text in texts)
            chart_indices.append(charts.setdefault(chart, len(charts)))
        rules[basic.rules_key(settings)] = chart_indices
    stored = {"columns": list(columns), "charts": list(charts), "rules": rules}
    text = json.dumps(stored, separators=(",", ":"))
    Path(basic.__file__).with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
