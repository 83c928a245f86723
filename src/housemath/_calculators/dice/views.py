"""Rolls as a table with bars, as CSV and as a chart."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

from housemath._calculators.dice.distribution import Distribution, Value
from housemath._core.chart import Chart, category, chart, quantity
from housemath._core.formatting import counted, percent, plain
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table, bar, facts, number_fact, share_fact

if TYPE_CHECKING:
    from housemath._calculators.dice.answer import Dice

Results: TypeAlias = Sequence["Dice"]
Band: TypeAlias = tuple[Value, Value]

_MOST_ROWS, _MOST_MARKS = 120, 600
_RARE = 10**6  # A long table leaves out each end that comes up less than once in this many rolls.


def blocks(results: Results) -> list[Block]:
    first = results[0]
    shown: list[Block] = [f"{result.expression}: {result.reading}" for result in results]
    if first.versus:
        shown.append(f"Against {first.versus.expression}: {first.versus.reading}")
    shown += dict.fromkeys(f"Note: {note}" for result in results for note in result.notes)
    shown += [_summary(results), *_chances(results)]
    for result in results:
        if left := result.unlisted:
            clean = left.low is not None and left.low > max(result._table.ways)
            rolls = f"Totals from {left.low:,} up" if clean else "The longest explosions"
            shown.append(
                f"{result.expression}: {rolls} were not counted one by one. They have "
                f"a chance of {left.chance.value:.1e} in all."
            )
    return shown


def _facts(result: "Dice") -> list[tuple[str, str, str]]:
    tries, versus = counted(result.times or 0, "try", "tries"), result.versus
    rows = [
        share_fact(f"Chance of {result.event}", result.chance),
        share_fact(f"Chance of it at least once in {tries}", result.at_least_once),
    ]
    if versus:
        rows += [
            share_fact(f"Chance of beating {versus.expression}", versus.win),
            share_fact("Chance of a tie", versus.tie),
            share_fact("Chance of losing", versus.lose),
        ]
    rows += [
        number_fact("Mean total", result.mean),
        ("Median total", plain(result.median), ""),
        number_fact("Swing (standard deviation)", result.sd),
    ]
    return [row for row in rows if row]


def _summary(results: Results) -> Table:
    if len(results) == 1:
        return facts(*_facts(results[0]))
    cells: dict[str, list[str]] = defaultdict(lambda: [""] * len(results))
    for column, result in enumerate(results):
        for label, value, _ in _facts(result):
            cells[label][column] = value
    header = ["", *(result.expression for result in results)]
    return Table(header, [[label, *row] for label, row in cells.items()])


def _likely(table: Distribution) -> list[Value]:
    """The values, without the rare ends where there are many."""
    if len(table) <= _MOST_ROWS and not table.tail:
        return list(table.ways)
    values, below, rare = [], 0, table.total // _RARE
    for value, ways in table.ways.items():
        if below + ways > rare and table.total - below > rare:
            values.append(value)
        below += ways
    return values


def _bands(results: Results, most: int) -> list[Band]:
    """One band for each likely value, or even bands where those are too many."""
    values = sorted({value for result in results for value in _likely(result._table)})
    if len(values) <= most:
        return [(value, value) for value in values]
    each = math.ceil(len(values) / most * 2)
    return [(values[i], values[i : i + each][-1]) for i in range(0, len(values), each)]


def _shares(table: Distribution, bands: Sequence[Band]) -> list[tuple[int, int]]:
    """For each band, the ways to land in it, and in it or above."""
    values = iter(table.ways.items())
    value, ways = next(values)
    left, shares = table.total, []
    for low, high in bands:
        inside = 0
        while ways and value <= high:
            inside, left = inside + (ways if value >= low else 0), left - ways
            value, ways = next(values, (value, 0))
        shares.append((inside, inside + left))
    return shares


def _chances(results: Results) -> Iterator[Block]:
    bands = _bands(results, _MOST_ROWS)
    tables = [result._table for result in results]
    shares = [_shares(table, bands) for table in tables]
    peak = max(n / table.total for table, row in zip(tables, shares, strict=True) for n, _ in row)
    columns = [[plain(low) + (f" to {plain(high)}" if high != low else "") for low, high in bands]]
    header, alone = ["Total"], len(results) == 1
    for result, table, row in zip(results, tables, shares, strict=True):
        columns.append([percent(table.share(inside)) if inside else "" for inside, _ in row])
        if alone:
            columns.append([percent(table.share(above)) for _, above in row])
        width = max(4, 30 // len(results))
        columns.append([bar(inside / table.total / peak, width) for inside, _ in row])
        header += ["Chance", "At least", ""] if alone else [result.expression, ""]
    yield Table(
        header, list(zip(*columns, strict=True)), "rrrl" if alone else "r" + "rl" * len(tables)
    )
    if any(len(_likely(table)) < len(table) for table in tables):
        yield "Ends rarer than 1 in a million are not shown. --csv and --json list them."


def rows(results: Results) -> Rows:
    yield "expression", "total", "chance", "at_least", "exact"
    for result in results:
        for row in result.distribution:
            exact = row.chance.to_dict().get("exact", "")
            yield result.expression, row.value, row.chance.value, row.at_least.value, exact


def plot(results: Results) -> Chart:
    points: list[dict[str, Any]] = []
    for result in results:
        table, bands = result._table, _bands([result], _MOST_MARKS)
        values = _likely(table)
        # Where values are banded, a mark shows the mean chance of one value in its band.
        for band, (ways, _) in zip(bands, _shares(table, bands), strict=True):
            chance = (
                ways / table.total / (bisect_right(values, band[1]) - bisect_left(values, band[0]))
            )
            points.append(
                {"roll": result.expression, "total": float(sum(band) / 2), "chance": chance}
            )
    x = quantity("total", "Total", zero=False, nice=False, padding=20)
    if all(point["total"] % 1 == 0 for point in points):
        x["axis"] = {"tickMinStep": 1, "format": ",d"}
    encoding = {"x": x, "y": quantity("chance", "Chance", share=True)}
    title = ", ".join(result.expression for result in results)
    if len(results) > 1:
        mark = {"type": "line", "point": len(points) <= _MOST_ROWS}
        return chart(title, points, mark=mark, encoding=encoding | {"color": category("roll")})
    first = results[0]
    subtitle = f"Mean {plain(first.mean)}, swing (standard deviation) {plain(first.sd)}"
    totals = [float(sum(band) / 2) for band in bands]
    gap = min((b - a for a, b in pairwise(totals)), default=1)
    width = 0.8 * 580 * gap / (totals[-1] - totals[0] + gap)
    mark = {"type": "bar", "width": min(36, max(1, width))}
    return chart(title, points, subtitle, mark=mark, encoding=encoding)
