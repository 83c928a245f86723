"""A whole question about pulls: read and costed first, then answered."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from fractions import Fraction
from importlib import import_module
from typing import Any

from housemath._calculators.pulls import costs, twin
from housemath._calculators.pulls.answer import AtRate, Needed, Observed, Pulls, Tier
from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.batch import chance_of, count_hits, share
from housemath._calculators.pulls.events import (
    Event,
    event_chance,
    event_cost,
    read_event,
    tier_banners,
)
from housemath._calculators.pulls.files import Origin, built_in
from housemath._calculators.pulls.options import (
    SOURCES,
    Options,
    check_banner,
    clash,
    flag,
    read_banner,
    read_list,
    read_share,
)
from housemath._calculators.pulls.reading import reading
from housemath._calculators.pulls.solve import solve_pulls, solve_rate
from housemath._calculators.pulls.waiting import wait
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.figure import Figure
from housemath._core.formatting import counted, percent
from housemath._core.intervals import measured_share
from housemath._core.limits import Limit
from housemath._core.numbers import read_amount, read_count, read_rate, seed_or_random
from housemath._core.progress import DISPLAY, progress

SWEEP = Limit("rates in --sweep", 201, "Give a larger step.")
BATCHES = Limit("batches in --observed or --simulate", 10**9)

_LEVELS = Fraction(1, 2), Fraction(9, 10), Fraction(99, 100)
_QUICK = 2 * 10**7  # Work that is over before a progress bar could be read.
_LONGEST_EXACT_SWEEP = 100
_NEAREST_WANT = Fraction(1, 10**9)


@dataclass(frozen=True, kw_only=True)
class Question:
    banner: Banner
    event: Event | None
    cost: Fraction | None
    solve: str | None
    want: Fraction
    observed: tuple[int, int] | None
    simulate: int | None
    seed: int
    sweep: list[Fraction]
    only_sweep: bool  # The sweep gives the only rates, and its first stands for the banner's.


def read_question(options: Options) -> Question:
    def read(key: str, reader: Any, *more: Any, **limits: Any) -> Any:
        return reader(options[key], *more, **limits) if key in options else None

    banner = read_banner(options)
    solve = read("solve", one_of, "thing to solve for", ("rate", "pulls"))
    sweep = read("sweep", _read_sweep) or []
    event = read("event", read_event, banner)
    only_sweep = options.keys().isdisjoint(SOURCES) and solve != "rate"
    if only_sweep:
        _check_only_sweep(options)
        banner = replace(banner, rates=(sweep[0],))
    if solve:
        _check_solving(solve, options, event)
    return Question(
        banner=banner,
        event=event,
        cost=read("cost", read_amount, "--cost"),
        solve=solve,
        want=read("want", _read_want) or Fraction(0),
        observed=read("observed", _read_observed),
        simulate=read("simulate", read_count, "--simulate", least=1, most=BATCHES),
        seed=seed_or_random(options.get("seed")),
        sweep=sweep,
        only_sweep=only_sweep,
    )


def _check_only_sweep(options: Options) -> None:
    if "sweep" not in options:
        raise InputError(
            "Nothing gives the chance of a hit. Give --rate (like --rate 5%), --rates, --tiers or "
            f"--box, a banner file, or a built-in banner: {', '.join(built_in())}."
        )
    for key in ("solve", "observed", "simulate", "cost"):
        if key in options:
            raise InputError(f"{flag(key)} needs one rate, and --sweep gives many. Add --rate.")


def _check_solving(solve: str, options: Options, event: Event | None) -> None:
    for key in SOURCES if solve == "rate" else ("pulls",):
        if key in options:
            raise clash(f"--solve {solve}", flag(key), "it fixes what is to be found")
    if event and not event.rising:
        raise InputError(
            f"--solve needs an event that more hits can only help, and {quoted(event)} is not "
            "one. Use >= or > in --event."
        )


def _read_want(value: Any) -> Fraction:
    want = read_rate(value, "--want")
    if want != 1 and not _NEAREST_WANT <= want <= 1 - _NEAREST_WANT:
        raise InputError(f"--want, {quoted(value)}, must be from 1e-9 to 1 - 1e-9, or 100%.")
    return want


def _read_observed(value: Any) -> tuple[int, int]:
    parts = value.split("/") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise InputError(f"Cannot read --observed {quoted(value)}. Write it like 192/500.")
    batches = read_count(parts[1], "the number of observed batches", least=1, most=BATCHES)
    return read_count(parts[0], "the number of batches with a hit", most=batches), batches


def _read_sweep(value: Any) -> list[Fraction]:
    """Rates as a list, or as FROM..TO with an optional :STEP."""
    if not isinstance(value, str) or ".." not in value:
        items = read_list(value, "--sweep")
        SWEEP.check(len(items))
        return [read_share(item, "a rate in --sweep") for item in items]
    ends = re.split(r"\.\.|:", value, maxsplit=2)
    low, high, *given = (read_share(end, "a rate in --sweep") for end in ends)
    if low >= high or given == [0]:
        raise InputError(f"--sweep {quoted(value)} must rise. Write it like 1%..20%:1%.")
    steps = (Fraction(size, 10**power) for power in range(18, 0, -1) for size in (1, 2, 5))
    step = given[0] if given else next(step for step in steps if high - low <= 20 * step)
    count = -((low - high) // step)
    SWEEP.check(count + 1)
    return [*(low + step * index for index in range(count)), high]


def answer(question: Question, origin: Origin | None) -> Pulls:
    _import_ahead(question)
    started = time.perf_counter()
    with progress("Solving") if question.solve else nullcontext(), _quietly():
        banner, solved, solution = _solved(question)
    rounded = banner.pulls > _LONGEST_EXACT_SWEEP
    swept = [replace(banner, rates=(rate,), rounded=rounded) for rate in question.sweep]
    with _quietly() if _checked_cost(question, banner, swept) < _QUICK else nullcontext():
        found = _figures(banner, question)
    extras: dict[str, Any] = {"banner": origin, "solved": solved, "_solution": solution}
    if question.observed:
        extras |= _playtest(*question.observed, found.at_least_one)
    if question.simulate:
        extras["simulated"] = twin.simulate(
            banner, question.event, question.simulate, question.seed, found.variance.value
        )
    if swept:
        extras["sweep"] = tuple(_sweep(swept, question))
    if question.only_sweep:
        extras |= {"reading": reading(banner, rate="each of these rates"), "_only_sweep": True}
    return replace(found, **extras, seconds=time.perf_counter() - started)


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the progress of small steps, whose bars would only flicker."""
    token = DISPLAY.set(None)
    try:
        yield
    finally:
        DISPLAY.reset(token)


def _import_ahead(question: Question) -> None:
    """Load what the work will need, so that `seconds` leaves it out."""
    banner = question.banner
    needs = {
        "numpy": (banner.certain_at or banner.spark) and not banner.box,
        "numpy.random": question.simulate,
        "scipy.special": question.simulate,
        "scipy.optimize": question.solve == "rate",
        "scipy.stats": question.observed,
    }
    for module, needed in needs.items():
        if needed:
            import_module(module)


def _solved(question: Question) -> tuple[Banner, Figure | None, str]:
    """The banner to describe, what was solved for, and that in words."""
    banner, want = question.banner, question.want
    check_banner(banner)
    goal = question.event or f"at least {counted(banner.copies, 'hit')}"
    gives = f"a {percent(want)} chance of {goal}"
    if question.solve == "rate":
        banner = solve_rate(banner, question.event, want)
        rate = Figure.of(float(banner.rates[0]) if banner.rounded else banner.rates[0])
        return banner, rate, f"A rate of {percent(rate, 6)} gives {gives}."
    if question.solve == "pulls":
        banner = solve_pulls(banner, question.event, want)
        fewest = f"It takes {counted(banner.pulls, 'pull')} to reach {gives}."
        return banner, Figure.of(banner.pulls), fewest
    return banner, None, ""


def _checked_cost(question: Question, banner: Banner, swept: list[Banner]) -> float:
    work = event_cost(banner) if question.event else 0.0
    for each in [banner, *swept]:
        check_banner(each)
        work += costs.question_cost(each)
        costs.WORK.check(work)
    for tier in tier_banners(banner).values():
        work += costs.batch_cost(tier, costs.likely_cap(tier))
    costs.WORK.check(work)
    if question.simulate:
        twin.check_simulation(banner, question.simulate)
    return work


def _figures(banner: Banner, question: Question) -> Pulls:
    event, cost = question.event, question.cost
    hits = count_hits(banner)
    mean, variance = hits.moments(banner)
    at_least_one = share(chance_of(banner, 1))
    if event:
        chance = event_chance(event, banner, hits)
    else:
        chance = share(chance_of(banner, banner.copies)) if banner.copies > 1 else at_least_one
    mean_pulls, fewest = wait(banner, _LEVELS)
    return Pulls(
        reading=reading(banner),
        banner=None,
        pulls=banner.pulls,
        copies=banner.copies,
        event=str(event) if event else None,
        at_least_one=at_least_one,
        chance=chance,
        mean=mean,
        variance=variance,
        exactly=hits.exactly(),
        at_least=hits.at_least(),
        mean_pulls=mean_pulls,
        median_pulls=fewest[0],
        needed=tuple(
            Needed(float(level), pulls, pulls * cost if pulls and cost else None)
            for level, pulls in zip(_LEVELS, fewest, strict=True)
        ),
        batch_cost=banner.pulls * cost if cost else None,
        mean_cost=Figure.of(mean_pulls.number * cost) if mean_pulls and cost else None,
        tiers={name: _tier(tier) for name, tier in tier_banners(banner).items()} or None,
        _rules=banner,
    )


def _tier(banner: Banner) -> Tier:
    hits, rate = count_hits(banner), Figure.of(banner.rates[0] * banner.featured)
    return Tier(rate, share(chance_of(banner, 1)), *hits.moments(banner), hits.exactly())


def _sweep(banners: list[Banner], question: Question) -> Iterator[AtRate]:
    with progress("Trying each rate", len(banners)) as advance:
        for banner in banners:
            with _quietly():
                found = _figures(banner, question)
            batch = found.at_least_one, found.chance, found.mean
            yield AtRate(float(banner.rates[0]), *batch, found.mean_pulls, found.median_pulls)
            advance(1)


def _playtest(hits: int, batches: int, chance: Figure) -> dict[str, Any]:
    from scipy.stats import binomtest

    seen = Observed(
        hits, batches, measured_share(hits, batches), Figure.of(chance.number * batches)
    )
    p_value = float(binomtest(hits, batches, chance.value).pvalue)
    return {"observed": seen, "p_value": Figure.of(p_value)}
