"""Events such as "crit>=1,hit>=2": conditions on the counts in a batch, which must all hold."""

import operator
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from housemath._calculators.pulls import costs
from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.batch import Hits
from housemath._calculators.pulls.walks import many_digits, to_decimal
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.figure import Figure
from housemath._core.limits import Limit
from housemath._core.numbers import read_count, tidy
from housemath._core.progress import progress

EVENT_LENGTH = Limit("characters in a batch's --event", 500)

ALL_HITS = "hits"
_TESTS = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_SPELLINGS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "="}
_CONDITION = re.compile(rf"([^<>=!]*)({'|'.join(_TESTS)})([^<>=!]+)")
_MOST_EXACT = 100


class Condition(NamedTuple):
    name: str
    test: str
    number: int


@dataclass(frozen=True)
class Event:
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return " and ".join(f"{name} {test} {number}" for name, test, number in self.conditions)

    @property
    def rising(self) -> bool:
        """Whether more hits can only help."""
        return all(condition.test in (">=", ">") for condition in self.conditions)

    def allows(self, name: str, hits: Any) -> Any:
        """Whether a count, or each of an array of counts, meets the conditions on a name."""
        allowed = hits >= 0
        for condition in self.conditions:
            if condition.name == name:
                allowed &= _TESTS[condition.test](hits, condition.number)
        return allowed


def read_event(text: object, banner: Banner) -> Event:
    """An event. A condition without a name is about all the hits."""
    if not isinstance(text, str):
        raise InputError(f'The event, {quoted(text)}, must be text. Write it like ">=3".')
    EVENT_LENGTH.check(len(text))
    text = re.sub("|".join(_SPELLINGS), lambda found: _SPELLINGS[found[0]], tidy(text))
    names = [*(name for name, _ in banner.tiers), ALL_HITS]
    conditions = []
    for part in re.split("[,;]| and ", text):
        if not (match := _CONDITION.fullmatch(part.strip())):
            raise InputError(
                f"Cannot read {quoted(part.strip())} in the event. "
                f'Write conditions like "{names[0]}>=2", with commas between them.'
            )
        name = one_of(match[1] or ALL_HITS, "count", names)
        number = read_count(match[3], "the event's count", most=10**9)
        conditions.append(Condition(name, match[2], number))
    return Event(tuple(conditions))


def tier_banners(banner: Banner) -> dict[str, Banner]:
    """Each tier as a banner of its own, on which that tier is the featured share of the hits."""
    return {name: replace(banner, featured=rate / banner.rates[0]) for name, rate in banner.tiers}


def event_cost(banner: Banner) -> float:
    return len(banner.tiers) * costs.likely_cap(banner) ** 2 * costs.INTERPRETED / 2


def event_chance(event: Event, banner: Banner, hits: Hits) -> Figure:
    """Given their number, the hits fall into the tiers as a multinomial."""
    size = len(hits.chances)
    exact = hits.exact and (
        not banner.tiers or (size <= _MOST_EXACT + 1 and size * costs.digits(banner) < 2000)
    )
    with many_digits(), progress("Counting the event"):
        convert: Any = Fraction if exact else lambda chance: to_decimal(Fraction(chance))
        fitting = _fitting(event, banner, size, convert) if banner.tiers else [1] * size
        terms = (
            convert(chance) * fit
            for total, (chance, fit) in enumerate(zip(hits.chances, fitting, strict=True))
            if event.allows(ALL_HITS, total)
        )
        chance = sum(terms, convert(0))
    number = min(float(chance), 1.0) if isinstance(chance, Decimal) else chance
    return Figure.of(number, lost=float(hits.beyond))


def _fitting(event: Event, banner: Banner, size: int, convert: Any) -> list[Any]:
    """For each number of hits, the chance that their tiers meet the event."""
    factorials = [convert(1)]
    for hits in range(1, size):
        factorials.append(factorials[-1] * hits)
    product = [convert(1)] + [convert(0)] * (size - 1)
    for name, rate in banner.tiers:
        share, power, terms = convert(rate / banner.rates[0]), convert(1), []
        for hits, factorial in enumerate(factorials):
            terms.append(power / factorial * event.allows(name, hits))
            power *= share
        product = [sum(map(operator.mul, terms, product[total::-1])) for total in range(size)]
    return list(map(operator.mul, product, factorials))
