"""Basic strategy for every set of rules, as the analyser derives it.

Checking a round needs the chart, but must run without NumPy. scripts/basic_charts.py writes
basic.json, and a test compares it with the analyser.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from housemath._games.blackjack.charts import ROWS, UP_CARDS, Chart
from housemath._games.blackjack.rule import Rules

TABLE_FIELDS = ("decks", "h17", "das", "surrender", "double_from", "peek")


def table_key(rules: Rules) -> str:
    return " ".join(str(int(getattr(rules, field))) for field in TABLE_FIELDS)


def splitting_index(rules: Rules) -> int:
    return 2 * (rules.max_hands - 1) + rules.resplit_aces


@cache
def _stored() -> Any:
    return json.loads(files(__package__).joinpath("basic.json").read_bytes())


def stored_basic(rules: Rules) -> Chart:
    """A chart is ten columns, and most rules share most of them."""
    stored = _stored()
    chart = stored["charts"][stored["rules"][table_key(rules)][splitting_index(rules)]]
    return Chart(
        {
            (row, up): code
            for up, column in zip(UP_CARDS, chart, strict=True)
            for row, code in zip(ROWS, stored["columns"][column].split(), strict=True)
        }
    )
