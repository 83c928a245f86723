"""Random banners against two statements of the rules that share no code with the machine."""

import math
import random
from collections import Counter
from fractions import Fraction as F

import pytest

from housemath import InputError, pulls
from housemath._calculators.pulls import costs


def random_options(rng):
    def maybe(chance, **options):
        return options if rng.random() < chance else {}

    def share(most=5):
        return F(rng.randint(1, most), 10)

    size = rng.randint(1, 4)
    options = {"pulls": size, "copies": rng.randint(1, 3)}
    if rng.random() < 0.25:
        options |= {"box": rng.randint(6, 9), "targets": rng.randint(3, 4)}
        options |= maybe(0.3, rerolls=rng.randint(1, 2))
    else:
        options |= maybe(0.7, rate=share()) or {"rates": [share() for _ in range(size)]}
        options |= maybe(0.4, ramp=share(3), ramp_from=rng.randint(1, 3))
        options |= maybe(0.3, boost_if=(share(3), share()))
        extras = maybe(0.5, reroll_rate=share(3)) | maybe(0.5, reroll_on=share(3))
        options |= maybe(0.4, rerolls=rng.randint(1, 2), **extras)
    options |= maybe(0.4, hard_pity=rng.randint(3, 5), pity=rng.randint(0, 2))
    standing = {"guarantee": rng.random() < 0.5, "guaranteed": rng.random() < 0.3}
    options |= maybe(0.5, featured=share(9), **standing)
    return options | maybe(0.25, explode=True) | maybe(0.25, spark=rng.randint(2, 6))


def banners(count, seed):
    """Those random banners that have a meaning."""
    rng, found = random.Random(seed), []
    while len(found) < count:
        options = random_options(rng)
        try:
            pulls(**options | {"explode": False})
            if options.get("explode"):
                pulls(**options)
        except InputError:
            continue
        found.append(options)
    return found


def play(options, happens):
    """Yields the copies in hand after each pull. `happens(p)` is true with chance p."""
    get = options.get
    rates = get("rates") or [get("rate")]
    pity, owed, copies, made, low = get("pity", 0), get("guaranteed", False), 0, 0, True
    box = [get("box"), get("targets")]

    def rate_now(bonus=0):
        certain = pity + 1 >= get("hard_pity", math.inf)
        if get("box"):
            return 0 if not box[1] else 1 if certain else F(box[1], box[0])
        steps = max(0, pity + 2 - get("ramp_from", 2))
        return 1 if certain else min(1, rates[made % len(rates)] + get("ramp", 0) * steps + bonus)

    def miss_chance(rate, rerolls):
        earns = min(get("reroll_on", 1), 1 - rate) if rerolls else 0
        return (
            1
            - rate
            - earns
            + (earns and earns * miss_chance(get("reroll_rate", rate), rerolls - 1))
        )

    def attempt(rate):
        for left in range(get("rerolls", 0), -1, -1):
            hit = happens(rate)
            if get("box"):
                box[:] = box[0] - 1, box[1] - hit
            if hit or not left or not happens(min(1, get("reroll_on", 1) / (1 - F(rate)))):
                return hit
            rate = rate_now() if get("box") else get("reroll_rate", rate)
        raise AssertionError

    while made != get("box"):
        last = (made + 1) % options["pulls"] == 0
        rate = rate_now(get("boost_if")[1] if get("boost_if") and last and low else 0)
        hit = attempt(rate)
        if get("boost_if"):
            missing = miss_chance(F(rate), get("rerolls", 0))
            low = last or (low and not hit and happens(min(1, get("boost_if")[0] / missing)))
        pity += 1
        while hit:
            featured = owed or happens(get("featured", 1))
            pity, owed, copies = 0, get("guarantee") and not featured, copies + featured
            hit = get("explode") and attempt(rate_now())
        made += 1
        yield copies + made // get("spark", 10**9)


def batch(options, happens):
    game = play(options, happens)
    return [next(game) for _ in range(options["pulls"])][-1]


def every_branch(options):
    """The exact chance of each count, by replaying the batch down every path."""
    counts, paths = Counter(), [[]]
    while paths:
        path, taken = paths.pop(), []

        def happens(chance, path=path, taken=taken):
            if chance in (0, 1):
                return bool(chance)
            if len(taken) == len(path):
                paths.append([*path, False])
                path.append(True)
            taken.append(chance if path[len(taken)] else 1 - chance)
            return path[len(taken) - 1]

        hits = batch(options, happens)
        counts[hits] += math.prod(taken)
    return counts


@pytest.mark.parametrize("seed", range(4))
def test_the_batch_is_exactly_that_of_brute_force(seed):
    for options in banners(10, seed):
        if options.get("explode") and not options.get("box"):
            options = options | {"explode": False}  # It has no last branch.
        found, counts = pulls(**options), every_branch(options)
        assert {k: chance.exact for k, chance in enumerate(found.exactly) if chance.exact} == counts
        assert found.at_least_one.exact == 1 - counts[0]
        assert found.chance.exact == sum(p for k, p in counts.items() if k >= options["copies"])
        assert found.mean.exact == sum(k * p for k, p in counts.items())


@pytest.mark.parametrize("seed", range(10, 16))
def test_figures_agree_with_a_plain_simulation(seed):
    rng, runs = random.Random(seed), 600

    def happens(chance):
        return rng.random() < float(chance)

    for options in banners(5, seed):
        found = pulls(**options)
        mean = sum(batch(options, happens) for _ in range(runs)) / runs
        assert abs(mean - found.mean.value) <= 4.5 * math.sqrt(found.variance.value / runs)
        games = (enumerate(play(options, happens), 1) for _ in range(runs))
        waits = [next((n for n, got in game if got >= found.copies), math.inf) for game in games]
        for needed in found.needed:
            margin = 4.5 * math.sqrt(needed.chance * (1 - needed.chance) / runs)
            enough = needed.pulls or 10**9
            assert sum(wait < enough for wait in waits) / runs < needed.chance + margin
            if needed.pulls:
                assert sum(wait <= enough for wait in waits) / runs > needed.chance - margin
        if found.mean_pulls:
            mean = sum(waits) / runs
            error = math.sqrt(sum((wait - mean) ** 2 for wait in waits)) / runs
            assert abs(mean - found.mean_pulls.value) <= 4.5 * error + 0.02, options


@pytest.mark.parametrize("seed", range(20, 23))
def test_the_products_own_twin_agrees(seed):
    for options in banners(15, seed):
        found = pulls(**options, simulate=20_000, seed=seed)
        for key in ("at_least_one", "chance", "mean"):
            measured = getattr(found.simulated, key)
            width = measured.high - measured.low
            assert abs(measured.value - getattr(found, key).value) <= 1.2 * width, options


def test_the_computed_walks_agree_with_the_exact_one(monkeypatch):
    def figures(options):
        found = pulls(**options)
        mean_pulls = found.mean_pulls.value if found.mean_pulls else 0
        median = found.median_pulls or 0
        return [*map(float, found.exactly[:5]), found.chance.value, mean_pulls, median]

    chosen = banners(30, 30)
    exact = list(map(figures, chosen))
    monkeypatch.setattr(costs, "exact_is_cheap", lambda *_, **__: False)
    for options, wanted in zip(chosen, exact, strict=True):
        assert figures(options) == pytest.approx(wanted, rel=1e-12), options


def test_the_mean_wait_is_the_sum_of_the_chances_to_be_short():
    """A spark too far off to matter takes the mean from elimination to that sum."""
    for options in banners(30, 40):
        if not {"box", "spark"} & options.keys():
            near, far = pulls(**options), pulls(**options, spark=100_000)
            assert near.mean_pulls.value == pytest.approx(far.mean_pulls.value, rel=1e-11)
            assert near.needed == far.needed, options
