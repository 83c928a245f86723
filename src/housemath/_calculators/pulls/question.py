"""Reads the options that say what is asked about a banner: an event, a sweep, a cost and so on."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from housemath._calculators.pulls import options
from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.banner_files import built_in_banners
from housemath._calculators.pulls.events import BatchEvent, read_event
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.limits import Limit
from housemath._core.messages import (
    msg,
)
from housemath._core.numbers import read_amount, read_count, read_rate, seed_or_random

SWEEP = Limit(msg("rates in [--sweep]"), 201, msg("Give a larger step."))
BATCHES = Limit(msg("batches in [--observed] or [--simulate]"), 10**9)

_WANT_MARGIN = Fraction(1, 10**9)


@dataclass(frozen=True, kw_only=True)
class BannerQuestion:
    banner: Banner
    event: BatchEvent | None
    cost: Fraction | None
    solve: str | None
    want: Fraction
    observed: tuple[int, int] | None
    simulate: int | None
    seed: int
    sweep: list[Fraction]
    only_sweep: bool  # No other option gives a rate, so the banner takes the first of the sweep.


def read_question(given: options.Options) -> BannerQuestion:
    read = partial(options.read_option, given)
    banner = options.read_banner(given)
    solve = read("solve", one_of, msg("thing to solve for"), ("rate", "pulls"))
    sweep = read("sweep", _read_sweep) or []
    event = read("event", read_event, banner)
    only_sweep = given.keys().isdisjoint(options.RATE_SOURCES) and solve != "rate"
    if only_sweep:
        _check_only_sweep(given)
        banner = replace(banner, rates=(sweep[0],))
    if solve:
        _check_solving(solve, given, event)
    return BannerQuestion(
        banner=banner,
        event=event,
        cost=read("cost", read_amount, options.flag("cost")),
        solve=solve,
        want=read("want", _read_want) or Fraction(0),
        observed=read("observed", _read_observed),
        simulate=read("simulate", read_count, options.flag("simulate"), least=1, most=BATCHES),
        seed=read("seed", seed_or_random) if "seed" in given else seed_or_random(None),
        sweep=sweep,
        only_sweep=only_sweep,
    )


def _check_only_sweep(given: options.Options) -> None:
    if "sweep" not in given:
        raise InputError(
            msg(
                "Nothing gives the chance of a hit. Give [--rate] (like [--rate 5%]), "
                "[--rates], [--tiers] or [--box], a banner file, or a built-in banner: "
                "{names}.",
                names=", ".join(built_in_banners()),
            )
        )
    for key in ("solve", "observed", "simulate", "cost"):
        if key in given:
            raise InputError(
                msg(
                    "{option} needs one rate, and [--sweep] gives many. Add [--rate].",
                    option=options.flag(key),
                )
            )


def _check_solving(solve: str, given: options.Options, event: BatchEvent | None) -> None:
    for key in options.RATE_SOURCES if solve == "rate" else ("pulls",):
        if key in given:
            raise options.conflict_error(
                msg("[--solve {unknown}]", unknown=solve),
                options.flag(key),
                msg("it fixes what is to be found"),
            )
    if event and not event.is_increasing:
        raise InputError(
            msg(
                "[--solve] needs an event that more hits can only help, and {event} is not "
                "one. Use >= or > in [--event].",
                event=quoted(event.words()),
            )
        )


def _read_want(value: Any) -> Fraction:
    want = read_rate(value, options.flag("want"))
    if want != 1 and not _WANT_MARGIN <= want <= 1 - _WANT_MARGIN:
        raise InputError(
            msg("[--want], {value}, must be from 1e-9 to 1 - 1e-9, or 100%.", value=quoted(value))
        )
    return want


def _read_observed(value: Any) -> tuple[int, int]:
    parts = value.split("/") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise InputError(
            msg("Cannot read [--observed] {value}. Write it like 192/500.", value=quoted(value))
        )
    batches = read_count(parts[1], msg("the number of observed batches"), least=1, most=BATCHES)
    return read_count(parts[0], msg("the number of batches with a hit"), most=batches), batches


def _read_sweep(value: Any) -> list[Fraction]:
    """Rates as a list, or as FROM..TO with a :STEP or else a round step that gives at most 21."""
    if not isinstance(value, str) or ".." not in value:
        items = options.read_list(value, options.flag("sweep"))
        SWEEP.check(len(items))
        return [options.read_share(item, msg("a rate in [--sweep]")) for item in items]
    ends = re.split(r"\.\.|:", value, maxsplit=2)
    low, high, *given_step = (options.read_share(end, msg("a rate in [--sweep]")) for end in ends)
    if low >= high or given_step == [0]:
        raise InputError(
            msg("[--sweep] {value} must rise. Write it like 1%..20%:1%.", value=quoted(value))
        )
    steps = (Fraction(size, 10**power) for power in range(18, 0, -1) for size in (1, 2, 5))
    step = given_step[0] if given_step else next(s for s in steps if high - low <= 20 * s)
    count = math.ceil((high - low) / step)
    SWEEP.check(count + 1)
    return [*(low + step * index for index in range(count)), high]
