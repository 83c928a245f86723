"""The pulls that it takes to get the wanted copies, as batch follows batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice
from typing import Any, NamedTuple, TypeAlias

from housemath._calculators.pulls import costs
from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.machine import ENOUGH, Machine, State
from housemath._calculators.pulls.walks import (
    Leaps,
    array_walk,
    exact_walk,
    many_digits,
    to_decimal,
)
from housemath._core.figure import Figure
from housemath._core.limits import Limit
from housemath._core.progress import progress

MEAN_WAIT = Limit("pulls that the wanted copies take on average", 10**17, "Give a higher rate.")

_LONG_BITS = 2_000

_Node: TypeAlias = tuple[State, int]  # A state and a slot of the cycle.
# The chance of going on to each node with each gain. The key None holds the pulls spent.
_Row: TypeAlias = dict[tuple[_Node, int] | None, Any]


class Wait(NamedTuple):
    """The mean, and the fewest pulls for each wanted chance. None where no number will do."""

    mean: Figure | None
    fewest: list[int | None]


def wait(banner: Banner, wants: Sequence[Fraction]) -> Wait:
    """Each of `wants` is between 0 and 1. For a certainty, see `worst_case`."""
    machine = Machine(banner, banner.copies)
    with many_digits(), progress("Counting the pulls needed"):
        if banner.box or banner.spark:
            return _bounded(machine, wants)
        if (mean := _mean(machine)) is None:
            return Wait(None, [None] * len(wants))
        if banner.certain_at:
            return Wait(mean, _crossings(_shortfalls(machine, exact=False), wants))
        leaps = Leaps(machine)
        return Wait(mean, [leaps.fewest(want) for want in wants])


def worst_case(banner: Banner, most: int = 0) -> int | None:
    """The pulls that bring the copies even with the worst luck. It gives up after `most`."""
    machine, most = Machine(banner, banner.copies), most or banner.box
    least, seen = {machine.start: 0}, set()
    for pulls in count():
        if min(least.values()) + banner.sparks(pulls) >= banner.copies:
            return pulls
        if most and pulls == most:
            break
        if pulls % banner.period == 0:
            if (standing := hash(frozenset(least.items()))) in seen:
                # The worst luck goes round for ever, and only sparks can end it.
                return banner.spark * (banner.copies - min(least.values())) or None
            seen.add(standing)
        after: dict[State, int] = {}
        for state, got in least.items():
            for end, gain in machine.moves(state, machine.slot(pulls)):
                total = min(got + gain, machine.cap)
                after[end] = min(after.get(end, total), total)
        least = after
    return None


def _bounded(machine: Machine, wants: Sequence[Fraction]) -> Wait:
    """A box runs out and sparks add up, so the mean is a finite sum of the chances to be short."""
    banner = machine.banner
    end = banner.box or banner.spark * banner.copies
    cheap = machine.exact and costs.exact_is_cheap(banner, end, machine.cap, every_pull=True)
    exact = bool(banner.box) or cheap
    negligible = min([Fraction(1, 10**25), *(1 - want for want in wants)])
    shortfalls, mean = [], None
    for short in islice(_shortfalls(machine, exact=exact), end + 1):
        shortfalls.append(short)
        if short <= (0 if exact else 1e-20):
            mean = Figure.of(sum(shortfalls))
            break
        # The rest of a large box would take minutes in fractions, and move no digit of a double.
        if banner.box and short.denominator.bit_length() > _LONG_BITS and short <= negligible:
            mean = Figure.of(float(sum(shortfalls)))
            break
    return Wait(mean, _crossings(iter(shortfalls), wants))


def _shortfalls(machine: Machine, *, exact: bool) -> Iterator[Any]:
    """The chance of still being short after 0, 1, 2, ... pulls."""
    needs = (max(0, machine.cap - machine.banner.sparks(pulls)) for pulls in count())
    if exact:
        for need, (ways, total) in zip(needs, exact_walk(machine), strict=False):
            yield Fraction(sum(ways[:need]), total)
    else:
        for need, chances in zip(needs, array_walk(machine), strict=False):
            yield float(chances[:need].sum())


def _crossings(shortfalls: Iterator[Any], wants: Sequence[Fraction]) -> list[int | None]:
    found: dict[Fraction, int] = {}
    # Doubles get an allowance, which keeps an exact tie from rounding either way.
    pending = [(want, float(1 - want) + 1e-13 * min(want, 1 - want)) for want in sorted(set(wants))]
    for pulls, short in enumerate(shortfalls):
        while pending and short <= (pending[0][1] if type(short) is float else 1 - pending[0][0]):
            found[pending.pop(0)[0]] = pulls
        if not pending:
            break
    return [found.get(want) for want in wants]


def _mean(machine: Machine) -> Figure | None:
    """The mean wait: one copy at a time, from the nodes at which a copy can arrive."""
    banner = machine.banner
    size = costs.states(banner) * banner.period**2
    bits = (banner.certain_at + banner.period) * costs.digits(banner)
    if banner.period > 1 or banner.explode:
        bits *= banner.copies
    exact = machine.exact and size * banner.copies * (1 + bits / 1000) ** 2 < 200_000
    rows = _rows(machine if exact else machine.rough(), exact)
    if not any(key and key[1] for row in rows.values() for key in row):
        return None
    start = machine.start, 0
    to_gain = _until_a_gain(rows, start)
    # means[k][node] is the mean wait from a node, with k copies still wanted.
    means: list[dict[_Node, Any]] = [{}]
    for wanted in range(1, banner.copies + 1):
        means.append({node: _mean_from(row, wanted, means) for node, row in to_gain.items()})
    mean = means[-1][start]
    MEAN_WAIT.check(mean)
    return Figure.of(mean if exact else float(mean))


def _mean_from(row: _Row, wanted: int, means: list[dict[_Node, Any]]) -> Any:
    later = (
        p * means[wanted - key[1]][key[0]] for key, p in row.items() if key and key[1] < wanted
    )
    return row[None] + sum(later)


def _rows(machine: Machine, exact: bool) -> dict[_Node, _Row]:
    """One pull from each node that can be reached."""
    rows: dict[_Node, _Row] = {}
    pending = [(machine.start, 0)]
    while pending:
        state, slot = node = pending.pop()
        if node in rows or state == ENOUGH:
            continue
        following = (slot + 1) % machine.banner.period
        rows[node] = {None: 1}
        for (end, gain), chance in machine.moves(state, machine.slot(slot)).items():
            target = end, 0 if end == ENOUGH else following
            rows[node][target, gain] = chance if exact else to_decimal(chance)
            pending.append(target)
    return rows


def _until_a_gain(rows: dict[_Node, _Row], start: _Node) -> dict[_Node, _Row]:
    """Gaussian elimination of the moves that gain nothing, for the nodes where a wait begins."""
    # From the top of pity down, each row comes to name only the few nodes that follow a hit.
    order = sorted(rows, key=lambda node: (node[0].pity, node[1], node))
    rank = {node: index for index, node in enumerate(order)}
    for node in reversed(order):
        row = rows[node]
        while later := [k[0] for k in row if k and not k[1] and rank[k[0]] > rank[node]]:
            row = _substitute(row, max(later, key=rank.__getitem__), rows)
        if row.pop((node, 0), 0):
            leaving = sum(chance for key, chance in row.items() if key)  # Safer than 1 - staying.
            row = {key: item / leaving for key, item in row.items()}
        rows[node] = row
    named = {start} | {key[0] for row in rows.values() for key in row if key}
    solved: dict[_Node, _Row] = {}
    for node in filter(named.__contains__, order):
        row = rows[node]
        for earlier in [key[0] for key in row if key and not key[1]]:
            row = _substitute(row, earlier, solved)
        solved[node] = row
    return solved


def _substitute(row: _Row, node: _Node, rows: dict[_Node, _Row]) -> _Row:
    merged = defaultdict(int, row)
    chance = merged.pop((node, 0))
    for key, item in rows[node].items():
        merged[key] += chance * item
    return merged
