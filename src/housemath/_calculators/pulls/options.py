"""Reads the options of `pulls` into a `Banner`, and refuses combinations that have no meaning."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

from housemath._calculators.pulls.banner import Banner, Boost
from housemath._calculators.pulls.events import ALL_HITS
from housemath._core.errors import InputError, language_neutral, quoted
from housemath._core.formatting import percent
from housemath._core.limits import Limit
from housemath._core.messages import (
    joined_with_or,
    msg,
    parameter,
)
from housemath._core.numbers import normalise_text, read_count, read_rate, split_values

Options: TypeAlias = Mapping[str, Any]

PULLS = Limit(msg("pulls in a batch"), 10**18)
SLOTS = Limit(msg("slots in [--rates], or pulls in a batch with [--boost-if]"), 1000)
TIERS = Limit(msg("tiers in [--tiers]"), 20)
TIER_NAME = Limit(msg("characters in a tier's name"), 40)
BOX = Limit(msg("items in a box"), 100_000, msg("For so large a box, [--rate] is nearly the same."))
REROLLS = Limit(msg("rerolls of a pull"), 100)
PITY = Limit(
    msg("pulls until pity makes a hit certain"), 10_000, msg("Give a lower [--hard-pity].")
)
COPIES = Limit(msg("copies wanted"), 1000)
SPARK = Limit(msg("pulls to a spark"), 1_000_000)
EXTRA_TRIES = Limit(
    msg("tries that a hit earns on average with [--explode]"), 20, msg("Give a lower rate.")
)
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
    *((*pair, msg("each sets the chance of a hit")) for pair in combinations(RATE_SOURCES, 2)),
    *(("box", key, msg("a box's contents set its chances")) for key in _RATE_RULES),
    ("tiers", "featured", msg("both say which kind a hit is")),
    ("tiers", "spark", msg("a spark's copy belongs to no tier")),
    *(("sweep", key, msg("a sweep varies one single rate")) for key in ("rates", "tiers", "box")),
]
_DECIMAL_COMMA = re.compile(r"(?:^|,)\s*\d+,\d+(?![\d./])")


@dataclass(frozen=True)
class FileValue:
    """An option from a banner file, whose numbers mean the same whichever language is chosen."""

    value: Any


def flag(key: str) -> str:
    """An option's name, which each front end spells in its own way."""
    return parameter(key.replace("_", "-"))


def read_option(options: Options, key: str, reader: Any, *more: Any, **limits: Any) -> Any:
    """An option's value as `reader` reads it, or None if it is not given."""
    if key not in options:
        return None
    if isinstance(value := options[key], FileValue):
        with language_neutral():
            return reader(value.value, *more, **limits)
    return reader(value, *more, **limits)


def conflict_error(first: str, second: str, cause: str) -> InputError:
    return InputError(
        msg(
            "{first} and {second} have no meaning together: {cause}. Leave one out.",
            first=first,
            second=second,
            cause=cause,
        )
    )


def read_share(value: Any, name: str) -> Fraction:
    share = read_rate(value, name)
    if 0 < share < LOWEST_RATE:
        raise InputError(
            msg(
                "{value} is too small for {name}. Give 0, or 1e-15 or more.",
                value=quoted(value),
                name=name,
            )
        )
    return share


def read_list(value: Any, name: str) -> list[Any]:
    """The items of a list, or of text in which a comma might also be a decimal point."""
    if isinstance(value, str) and ";" not in value and _DECIMAL_COMMA.search(value):
        raise InputError(
            msg(
                "{name} {value} reads two ways. Write decimals with a point, or put "
                "semicolons between the items.",
                name=name,
                value=quoted(value),
            )
        )
    if isinstance(value, Mapping) or not (items := split_values(value)):
        raise InputError(msg("{name} needs a list of rates. Write it like 5%,10%.", name=name))
    return items


def read_switch(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(
            msg(
                "{name}, {value}, must be true or false, without quotes.",
                name=name,
                value=quoted(value),
            )
        )
    return value


def _read_rates(value: Any, name: str) -> tuple[Fraction, ...]:
    rates: list[Fraction] = []
    for item in read_list(value, name):
        rate, *count = re.split("[xX×*]", item, maxsplit=1) if isinstance(item, str) else [item]
        repeats = (
            read_count(count[0], msg("a count in {name}", name=name), least=1, most=SLOTS)
            if count
            else 1
        )
        rates += [read_share(rate, msg("a rate in {name}", name=name))] * repeats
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
        raise InputError(
            msg(
                "Cannot read {name} {value}. Write it like crit=10%,hit=30%.",
                name=name,
                value=quoted(value),
            )
        )
    tiers: dict[str, Fraction] = {}
    for written, rate in pairs:
        tier = normalise_text(str(written))
        TIER_NAME.check(len(tier))
        if not tier or re.search("[<>=!≥≤≠,;]| and ", tier) or tier.lower() == ALL_HITS:
            raise InputError(
                msg(
                    "A tier cannot be called {tier}: an event could not name it. Use a word "
                    "other than '{all_hits}', which means all the tiers.",
                    tier=quoted(tier),
                    all_hits=ALL_HITS,
                )
            )
        if tier.lower() in map(str.lower, tiers):
            raise InputError(
                msg("{name} names {tier} twice. Keep one.", name=name, tier=quoted(tier))
            )
        tiers[tier] = read_share(rate, msg("the rate of tier {tier}", tier=tier))
    if not 0 < (total := sum(tiers.values(), Fraction())) <= 1:
        raise InputError(
            msg(
                "The tiers add up to {total}. A pull lands in one tier at most, so their "
                "rates must add up to more than 0% and at most 100%.",
                total=percent(total),
            )
        )
    return tuple(tiers.items())


def _read_boost(value: Any, name: str) -> Boost:
    parts = value.split(":") if isinstance(value, str) else split_values(value)
    if len(parts) != 2:
        raise InputError(
            msg(
                "Cannot read {name} {value}. Write SHARE:STEP, like 40%:20%.",
                name=name,
                value=quoted(value),
            )
        )
    share, step = parts
    return Boost(
        read_share(share, msg("the share in {name}", name=name)),
        read_share(step, msg("the step in {name}", name=name)),
    )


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
    values = {
        key: read_option(options, key, read, flag(key))
        for key, read in READERS.items()
        if key in options
    }
    turned_off = {key for key in _OFF_WHEN_ZERO if not values.get(key)}
    _check_combination(options.keys() - turned_off)
    if "rate" in values:
        values["rates"] = (values.pop("rate"),)
    elif "rates" in values:
        slots = len(values["rates"])
        if values.setdefault("pulls", slots) % slots:
            raise InputError(
                msg(
                    "[--rates] has {slots} slots, but [--pulls] is {pulls:,}. Give a rate "
                    "for each pull, or a multiple of {slots} pulls.",
                    slots=slots,
                    pulls=values["pulls"],
                )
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
            wanted = joined_with_or(map(flag, needed))
            raise InputError(
                msg(
                    "{option} has no meaning without {wanted}. Add it, or drop both.",
                    option=flag(key),
                    wanted=wanted,
                )
            )


def check_sizes(banner: Banner) -> None:
    PULLS.check(banner.pulls)
    SLOTS.check(banner.period)
    PITY.check(banner.certain_at)
    if (rate := banner.extra_try_rate()) == 1:
        raise InputError(
            msg(
                "With [--explode], a try that cannot miss never ends. Keep every rate under "
                "100%, and [--hard-pity] above 1."
            )
        )
    EXTRA_TRIES.check(math.ceil(1 / (1 - rate)))


def check_banner(banner: Banner) -> None:
    """Refuse figures that contradict each other."""
    check_sizes(banner)
    if banner.certain_at and banner.pity >= banner.certain_at:
        raise InputError(
            msg(
                "[--pity {pity}] cannot happen: pull {certain_at} since a hit is certain. "
                "Give at most {most}.",
                pity=banner.pity,
                certain_at=banner.certain_at,
                most=banner.certain_at - 1,
            )
        )
    if not (banner.featured or banner.guarantee):
        raise InputError(
            msg("With [--featured 0%], no hit counts. Give a share, or add [--guarantee=True].")
        )
    if banner.box:
        _check_box(banner)
    # Two options name a share of the misses. Slots that cannot miss, and pity, are exempt.
    rate = max((rate for rate in banner.rates if rate < 1), default=Fraction(0))
    if banner.reroll_on is not None:
        later = banner.reroll_rate if banner.rerolls > 1 and banner.reroll_rate != 1 else None
        _check_misses(flag("reroll_on"), banner.reroll_on, max(rate, later or rate))
    if banner.boost_if:
        _check_misses(flag("boost_if"), banner.boost_if.low_miss, banner.with_rerolls(rate))


def _check_misses(option: str, share: Fraction, rate: Fraction) -> None:
    if share > 1 - rate:
        raise InputError(
            msg(
                "{option} takes {share} of all results, but only {misses} are misses. Give a "
                "smaller share, or a lower rate.",
                option=option,
                share=percent(share),
                misses=percent(1 - rate),
            )
        )


def _check_box(banner: Banner) -> None:
    for key in ("targets", "pulls"):
        if getattr(banner, key) > banner.box:
            raise InputError(
                msg(
                    "{option} {number:,} is more than [--box] {box:,} holds. Give at most {box:,}.",
                    option=flag(key),
                    number=getattr(banner, key),
                    box=banner.box,
                )
            )
    if banner.copies > (most := banner.targets + banner.spark_copies(banner.box)):
        raise InputError(
            msg(
                "[--copies {copies}] is more than the box can give with [--targets {targets}]. "
                "Want at most {most}.",
                copies=banner.copies,
                targets=banner.targets,
                most=most,
            )
        )
    if banner.spark and (banner.rerolls or banner.explode):
        extra = flag("explode" if banner.explode else "rerolls")
        raise conflict_error(
            flag("spark"),
            msg("{option} on a [--box]", option=extra),
            msg("the box may be empty before the spark"),
        )
