"""A brute-force slot that works straight from a file's table, and small random tables to test."""

import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import product
from pathlib import Path

from hypothesis import assume, strategies as st

from housemath import InputError
from housemath._games.slots.game import slot_game
from housemath._games.slots.reading.slot_file import machine_from

_SPIN_CACHE = {}


def game_of(table):
    machine = machine_from(table, Path("test.toml"))
    return slot_game("test", lambda: machine)


def entry(table, count):
    """A count that the table lacks takes the nearest entry below it."""
    below = [int(key) for key in table if int(key) <= count]
    return Fraction(table[str(max(below))]) if below else Fraction(0)


def windows(table, free=False):
    """For each reel, the chance of each window."""
    rows, source = table["rows"], table.get("free", table) if free else table
    for reel in range(table["reels"]):
        chances = Counter()
        if "strips" in source:
            strip = source["strips"][reel]
            for stop in range(len(strip)):
                window = tuple(strip[(stop + row) % len(strip)] for row in range(rows))
                chances[window] += Fraction(1, len(strip))
        else:
            weights = {name: each[reel] for name, each in source["weights"].items() if each[reel]}
            for window in product(weights, repeat=rows):
                ways = math.prod(weights[name] for name in window)
                chances[window] += Fraction(ways, sum(weights.values()) ** rows)
        yield chances


def settle(table, grid):
    """What the lines or ways pay, what the scatter pays, and the free spins won."""
    wild, wild_multiplier = table.get("wild"), Fraction(table.get("wild_multiplier", 1))

    def pay(symbol, run):
        with_wild = symbol != wild and wild in run
        return entry(table["pays"][symbol], len(run)) * (wild_multiplier if with_wild else 1)

    wins = Fraction(0)
    for line in table.get("lines", ()):
        shown = [reel[row] for reel, row in zip(grid, line, strict=True)]
        runs = {
            symbol: shown[: next((i for i, s in enumerate(shown) if s not in (symbol, wild)), None)]
            for symbol in table["pays"]
        }
        wins += max(map(pay, runs, runs.values()), default=0) / Fraction(len(table["lines"]))
    for symbol in table["pays"] if table.get("ways") else ():
        matching = [[s for s in reel if s in (symbol, wild)] for reel in grid] + [[]]
        wins += sum(pay(symbol, path) for path in product(*matching[: matching.index([])]))
    scatter = table.get("scatter", {})
    count = sum(reel.count(scatter.get("symbol")) for reel in grid)
    return (
        wins,
        entry(scatter.get("pays", {}), count),
        int(entry(scatter.get("free_spins", {}), count)),
    )


def spin_chances(table, free=False):
    """The chance of each (wins, scatter pay, award), over every grid."""
    if (key := (repr(table), free and "free" in table)) in _SPIN_CACHE:
        return _SPIN_CACHE[key]
    law = _SPIN_CACHE[key] = Counter()
    for stops in product(*(reel.items() for reel in windows(table, free))):
        grid, chances = zip(*stops, strict=True)
        law[settle(table, grid)] += math.prod(chances)
    return law


def round_chances(table, cap):
    """The chance of each total up to `cap`, playing out one spin at a time."""
    scale, totals = Fraction(table.get("scatter", {}).get("multiplier", 1)), Counter()
    law, free = spin_chances(table), Counter()
    for (wins, scatter, award), chance in spin_chances(table, True).items():
        free[scale * (wins + scatter), award] += float(chance)
    unfinished = Counter()
    for (wins, scatter, award), chance in law.items():
        unfinished[min(wins + scatter, cap), award] += float(chance)
    while unfinished:
        next_states = Counter()
        for (total, owed), chance in unfinished.items():
            if not owed or total >= cap:
                totals[total] += chance
            elif chance > 1e-15:
                for (pay, award), step in free.items():
                    next_states[min(total + pay, cap), owed - 1 + award] += chance * step
        unfinished = next_states
    return totals


AMOUNTS = st.sampled_from([Decimal("0.5"), 1, 2, 3, 5, 20])


def by_count(most, values=AMOUNTS):
    return st.dictionaries(st.integers(1, most).map(str), values, min_size=1, max_size=3)


@st.composite
def slot_tables(draw):
    reels, rows = draw(
        st.sampled_from([(1, 2), (2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (4, 1), (4, 2)])
    )
    names = list("WSAB_")

    def reel_set():
        if rows * reels > 6 or draw(st.booleans()):
            strip = st.lists(st.sampled_from(names), min_size=1, max_size=7 if reels < 4 else 4)
            return {"strips": [draw(strip) for _ in range(reels)]}
        order = draw(st.permutations(names))[
            : 5 if rows * reels < 4 else 4 if rows * reels < 6 else 3
        ]
        weights = {name: [draw(st.integers(0, 3)) for _ in range(reels)] for name in order}
        weights[order[0]] = [1 + weight for weight in weights[order[0]]]
        return {"weights": weights}

    table = {"rows": rows, "reels": reels, **reel_set()}
    used = {name for reel in windows(table) for window in reel for name in window}
    if draw(st.booleans()):
        table["ways"] = True
    else:
        line = st.lists(st.integers(0, rows - 1), min_size=reels, max_size=reels)
        table["lines"] = draw(st.lists(line, min_size=1, max_size=4))
    paying = {"A", "B"} if "ways" in table or draw(st.booleans()) else {"A", "B", "W"}
    table["pays"] = {name: draw(by_count(reels)) for name in sorted(paying & used)}
    if "W" in used and draw(st.integers(0, 4)) < 4:
        wild_multiplier = draw(st.sampled_from([1, 2, Decimal("1.5"), Decimal("0.5")]))
        table |= {"wild": "W", "wild_multiplier": wild_multiplier}
    if "S" in used:
        table["scatter"] = {
            "symbol": "S",
            "multiplier": draw(st.sampled_from([1, 3, Decimal("1.5")])),
        }
        if draw(st.booleans()):
            table["scatter"]["pays"] = draw(by_count(rows * reels))
        if draw(st.integers(0, 3)) < 3:
            table["scatter"]["free_spins"] = draw(by_count(rows * reels, st.integers(1, 3)))
            if draw(st.booleans()):
                table["free"] = reel_set()
    mean_retrigger = sum(
        award * chance for (_, _, award), chance in spin_chances(table, True).items()
    )
    if mean_retrigger >= 1:
        try:
            game_of(table)
        except InputError as error:
            assert "never end" in str(error)
        else:
            raise AssertionError("Endless free spins were accepted.")
    assume(mean_retrigger < Fraction(2, 3))
    return table
