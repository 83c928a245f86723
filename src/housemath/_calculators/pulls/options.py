"""Reads the options of `pulls` into a `Banner`, and refuses combinations that have no meaning."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

from housemath._calculators.pulls.banner import Banner, Boost
from housemath._calculators.pulls.events import ALL_HITS
from housemath._core.errors import InputError, quoted
from housemath._core.formatting import percent
from housemath._core.limits import Limit
from housemath._core.numbers import normalise_text, read_count, read_rate, split_values

Options: TypeAlias = Mapping[str, Any]

PULLS = Limit("pulls in a batch", 10**18)
SLOTS = Limit("slots in --rates, or pulls in a batch with --boost-if", 1000)
TIERS = Limit("tiers in --tiers", 20)
TIER_NAME = Limit("characters in a tier's name", 40)
BOX = Limit("items in a box", 100_000, "For so large a box, --rate is nearly the same.")
REROLLS = Limit("rerolls of a pull", 100)
PITY = Limit("pulls until pity makes a hit certain", 10_000, "Give a lower --hard-pity.")
COPIES = Limit("copies wanted", 1000)
SPARK = Limit("pulls to a spark", 1_000_000)
EXTRA_TRIES = Limit("tries that a hit earns on average with --explode", 20, "Give a lower rate.")
LOWEST_RATE = Fraction(1, 10**15)

RATE_SOURCES = ("rate", "rates", "tiers", "box")
_RATE_RULES = ("ramp", "boost_if", "reroll_rate", "reroll_on")
_OFF_WHEN_ZERO = ("pity", "hard_pity", "spark", "guarantee", "guaranteed")
_REQUIRES = {
    "reroll_rate": ("rerolls",),
    "reroll_on": ("rerolls",),
    "ramp_from": ("ramp",),
    "guarantee": ("featured",),
    "guaranteed": ("featured",),
    "pity": ("hard_pity", "ramp"),
    "box": ("targets",),
    "targets": ("box",),
    "solve": ("want",),
    "want": ("solve",),
    "seed": ("simulate",),
}
_CONFLICTS = [
    *((*pair, "each sets the chance of a hit") for pair in combinations(RATE_SOURCES, 2)),
    *(("box", key, "a box's contents set its chances") for key in _RATE_RULES),
    ("tiers", "featured", "both say which kind a hit is"),
    ("tiers", "spark", "a spark's copy belongs to no tier"),
    *(("sweep", key, "a sweep varies one single rate") for key in ("rates", "tiers", "box")),
]
_DECIMAL_COMMA = re.compile(r"(?:^|,)\s*\d+,\d+(?![\d./])")


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def conflict_error(first: str, second: str, cause: str) -> InputError:
    return InputError(f"{first} and {second} have no meaning together: {cause}. Leave one out.")


def read_share(value: Any, name: str) -> Fraction:
    share = read_rate(value, name)
    if 0 < share < LOWEST_RATE:
        raise InputError(f"{quoted(value)} is too small for {name}. Give 0, or 1e-15 or more.")
    return share


def read_list(value: Any, name: str) -> list[Any]:
    """The items of a list, or of text in which a comma might also be a decimal point."""
    if isinstance(value, str) and ";" not in value and _DECIMAL_COMMA.search(value):
        raise InputError(
            f"{name} {quoted(value)} reads two ways. Write decimals with a point, "
            "or put semicolons between the items."
        )
    if isinstance(value, Mapping) or not (items := split_values(value)):
        raise InputError(f"{name} needs a list of rates. Write it like 5%,10%.")
    return items


def read_switch(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name}, {quoted(value)}, must be true or false, without quotes.")
    return value


def _read_rates(value: Any, name: str) -> tuple[Fraction, ...]:
    rates: list[Fraction] = []
    for item in read_list(value, name):
        rate, *count = re.split("[xX×*]", item, maxsplit=1) if isinstance(item, str) else [item]
        repeats = read_count(count[0], f"a count in {name}", least=1, most=SLOTS) if count else 1
        rates += [read_share(rate, f"a rate in {name}")] * repeats
        SLOTS.check(len(rates))
    return tuple(rates)


def _read_tiers(value: Any, name: str) -> tuple[tuple[str, Fraction], ...]:
    if isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        # A comma before a digit is a decimal point, unless a name and its = follow.
        parts = re.split(r";|,(?!\d+\s*%?\s*(?:[,;]|$))", value) if isinstance(value, str) else []
        pairs = [part.partition("=")[::2] for part in parts]
    TIERS.check(len(pairs))
    if not pairs or any(rate == "" for _, rate in pairs):
        raise InputError(f"Cannot read {name} {quoted(value)}. Write it like crit=10%,hit=30%.")
    tiers: dict[str, Fraction] = {}
    for written, rate in pairs:
        tier = normalise_text(str(written))
        TIER_NAME.check(len(tier))
        if not tier or re.search("[<>=!≥≤≠,;]| and ", tier) or tier.lower() == ALL_HITS:
            raise InputError(
                f"A tier cannot be called {quoted(tier)}: an event could not name it. "
                f"Use a word other than '{ALL_HITS}', which means all the tiers."
            )
        if tier.lower() in map(str.lower, tiers):
            raise InputError(f"{name} names {quoted(tier)} twice. Keep one.")
        tiers[tier] = read_share(rate, f"the rate of tier {tier}")
    if not 0 < (total := sum(tiers.values(), Fraction())) <= 1:
        raise InputError(
            f"The tiers add up to {percent(total)}. A pull lands in one tier at most, "
            "so their rates must add up to more than 0% and at most 100%."
        )
    return tuple(tiers.items())


def _read_boost(value: Any, name: str) -> Boost:
    parts = value.split(":") if isinstance(value, str) else split_values(value)
    if len(parts) != 2:
        raise InputError(f"Cannot read {name} {quoted(value)}. Write SHARE:STEP, like 40%:20%.")
    share, step = parts
    return Boost(read_share(share, f"the share in {name}"), read_share(step, f"the step in {name}"))


READERS: dict[str, Any] = {
    "pulls": partial(read_count, least=1, most=PULLS),
    "rate": read_share,
    "rates": _read_rates,
    "tiers": _read_tiers,
    "box": partial(read_count, least=1, most=BOX),
    "targets": partial(read_count, least=1, most=BOX),
    "rerolls": partial(read_count, most=REROLLS),
    "reroll_rate": read_share,
    "reroll_on": read_share,
    "explode": read_switch,
    "ramp": read_share,
    "ramp_from": partial(read_count, least=1, most=PITY),
    "hard_pity": partial(read_count, most=PITY),
    "boost_if": _read_boost,
    "featured": read_share,
    "guarantee": read_switch,
    "pity": partial(read_count, most=PITY),
    "guaranteed": read_switch,
    "copies": partial(read_count, least=1, most=COPIES),
    "spark": partial(read_count, most=SPARK),
}


def read_banner(options: Options) -> Banner:
    """The banner that some options describe. Without a rate source, its rate is 0."""
    values = {key: read(options[key], flag(key)) for key, read in READERS.items() if key in options}
    turned_off = {key for key in _OFF_WHEN_ZERO if not values.get(key)}
    _check_combination(options.keys() - turned_off)
    if "rate" in values:
        values["rates"] = (values.pop("rate"),)
    elif "rates" in values:
        slots = len(values["rates"])
        if values.setdefault("pulls", slots) % slots:
            raise InputError(
                f"--rates has {slots} slots, but --pulls is {values['pulls']:,}. "
                f"Give a rate for each pull, or a multiple of {slots} pulls."
            )
    elif "tiers" in values:
        values["rates"] = (sum(rate for _, rate in values["tiers"]),)
    elif "box" in values:
        values.setdefault("pulls", min(Banner.pulls, values["box"]))
    return Banner(**values)


def _check_combination(given: set[str]) -> None:
    for first, second, cause in _CONFLICTS:
        if first in given and second in given:
            raise conflict_error(flag(first), flag(second), cause)
    for key, needed in _REQUIRES.items():
        if key in given and given.isdisjoint(needed):
            wanted = " or ".join(map(flag, needed))
            raise InputError(f"{flag(key)} has no meaning without {wanted}. Add it, or drop both.")


def check_sizes(banner: Banner) -> None:
    PULLS.check(banner.pulls)
    SLOTS.check(banner.period)
    PITY.check(banner.certain_at)
    if (rate := banner.extra_try_rate()) == 1:
        raise InputError(
            "With --explode, a try that cannot miss never ends. "
            "Keep every rate under 100%, and --hard-pity above 1."
        )
    EXTRA_TRIES.check(math.ceil(1 / (1 - rate)))


def check_banner(banner: Banner) -> None:
    """Refuse figures that contradict each other."""
    check_sizes(banner)
    if banner.certain_at and banner.pity >= banner.certain_at:
        raise InputError(
            f"--pity {banner.pity} cannot happen: pull {banner.certain_at} since a hit is certain. "
            f"Give at most {banner.certain_at - 1}."
        )
    if not (banner.featured or banner.guarantee):
        raise InputError("With --featured 0%, no hit counts. Give a share, or add --guarantee.")
    if banner.box:
        _check_box(banner)
    # Two options name a share of the misses. Slots that cannot miss, and pity, are exempt.
    rate = max((rate for rate in banner.rates if rate < 1), default=Fraction(0))
    if banner.reroll_on is not None:
        later = banner.reroll_rate if banner.rerolls > 1 and banner.reroll_rate != 1 else None
        _check_misses("--reroll-on", banner.reroll_on, max(rate, later or rate))
    if banner.boost_if:
        _check_misses("--boost-if", banner.boost_if.low_miss, banner.with_rerolls(rate))


def _check_misses(option: str, share: Fraction, rate: Fraction) -> None:
    if share > 1 - rate:
        raise InputError(
            f"{option} takes {percent(share)} of all results, but only {percent(1 - rate)} are "
            "misses. Give a smaller share, or a lower rate."
        )


def _check_box(banner: Banner) -> None:
    for key in ("targets", "pulls"):
        if getattr(banner, key) > banner.box:
            raise InputError(
                f"{flag(key)} {getattr(banner, key):,} is more than --box {banner.box:,} holds. "
                f"Give at most {banner.box:,}."
            )
    if banner.copies > (most := banner.targets + banner.spark_copies(banner.box)):
        raise InputError(
            f"--copies {banner.copies} is more than the box can give with --targets "
            f"{banner.targets}. Want at most {most}."
        )
    if banner.spark and (banner.rerolls or banner.explode):
        extra = "--explode" if banner.explode else "--rerolls"
        raise conflict_error(
            "--spark", f"{extra} on a --box", "the box may be empty before the spark"
        )
