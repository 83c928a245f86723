"""`simulate`: play nonces 0 to N-1 through the game's own rule."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from housemath._core.errors import InputError
from housemath._core.figure import Figure
from housemath._core.formatting import decimal_text
from housemath._core.intervals import measured_share
from housemath._core.limits import Limit
from housemath._core.numbers import Number, read_count
from housemath._core.parameters import Count, Local, NameOrFile, Param, Settings
from housemath._core.progress import progress
from housemath._engine.analyser import Chances
from housemath._engine.bets import Bet
from housemath._engine.chances import analyser_of, chances_from_returns, law_of
from housemath._engine.game import Game
from housemath._engine.laws import Uncountable
from housemath._engine.options import settings_of
from housemath._games import registry
from housemath._questions.simulate.estimates import (
    Sample,
    binomial_figures,
    sole_prize,
    spread_figures,
)
from housemath._questions.simulate.shards import read_workers, shards, thread_pool
from housemath._questions.simulate.views import Simulation

if TYPE_CHECKING:
    from housemath._questions.simulate.jobs import Tally

ROUNDS = Limit("rounds in a simulation", 10**13)
RESULTS = Limit("different results in a simulation", 1_000_000, "Let the rule return fewer.")
BESIDE = Limit("branches walked for a simulation's exact figures", 200_000)
THIN = (
    "Rare results came too few times to trust the interval, which may be too narrow. "
    "Play more rounds."
)


def simulate(
    game: NameOrFile[registry.GameLike],
    bet: Number | None = None,
    /,
    *,
    rounds: Count = 1000000,
    server: str | None = None,
    client: str | None = None,
    rng: str = "hmac",
    workers: Local[Count | None] = None,
    cluster: Annotated[str | None, Param(local=True, metavar="ADDRESS")] = None,
    versus: Annotated[Mapping[str, Any] | None, Param(kind="settings")] = None,
    settings: Settings = None,
) -> Simulation:
    """Play many real rounds, and set what they return beside the counted figure.

    Example: `housemath simulate betkyo/limbo 2.00 --rounds 10M`

    Args:
        game: A name from `housemath games`, a slot file (.toml) or your own (.py).
        bet: The bet, unless the game has only one.
        rounds: How many: nonces 0 to N-1 are played.
        server: The server seed. Without one, it is random.
        client: The client seed. Without one, it is random.
        rng: `hmac` is the game's real stream. `xoshiro` is faster, but verifies nothing.
        workers: Threads to use; all cores by default. The tallies are the same for any number.
        cluster: Play on the workers of the Dask scheduler at this address, on a trusted network.
        versus: Also play the same draws with this setting changed, and measure the difference.
        settings: Change a rule of the game.

    >>> simulate("betkyo/limbo", 10, rounds="400k", server="0" * 63 + "1", client="betkyo").wins
    39538
    """
    first = registry.game(game, settings)
    games = [first, first.set(versus)] if versus else [first]
    bets = [replace(each, pays=cache(each.pays)) for each in (rules.bet(bet) for rules in games)]
    changes = settings_of(_changes(*games)) if versus else None
    count, threads = read_count(rounds, "--rounds", least=1, most=ROUNDS), read_workers(workers)

    from housemath._questions.simulate.jobs import (
        SimulationJob,
        compile_game,
        compiled_faults,
        read_stream,
    )

    server, client, rng = read_stream(server, client, rng)
    dealers = [compile_game(rules, server, client, rng) for rules in games]
    nets = [cache(each.net) for each in bets]
    shift = SimulationJob.of(dealers, bets)
    if cluster is None:
        hired = thread_pool(shift, shards(count), threads)
    else:
        from housemath._questions.simulate.cluster import cluster_pool

        hired = cluster_pool(cluster, shift, count, None if workers is None else threads)
    with compiled_faults(first), hired as crew:
        start = time.perf_counter()
        tally, trace = _gather(crew.answers, nets[0], count)
        seconds = time.perf_counter() - start

    results = _regrouped(tally, lambda key: key[0])
    sample = Sample(_regrouped(results, lambda result: 1 + nets[0](result)))
    paid = _regrouped(results, bets[0].pays)
    exact, prize = _counted(first, bets[0])
    rtp, sd, doubt = (
        (*binomial_figures(sample, prize), False) if prize else spread_figures(sample, exact)
    )
    difference = exact_difference = None
    if versus:
        gaps = Sample(_regrouped(tally, lambda key: nets[1](key[1]) - nets[0](key[0])))
        difference, doubt = gaps.measured_mean(), doubt or gaps.thin
        if exact and (other := _counted(games[1], bets[1])[0]):
            exact_difference = Figure.of(other.rtp.number - exact.rtp.number)
    return Simulation(
        game=first.name,
        settings=settings_of(first.chosen),
        bet=bets[0].text,
        rounds=count,
        wins=sum(n for back, n in sample.counts.items() if back > 1),
        rtp=rtp,
        hit_rate=measured_share(count - paid[Fraction(0)], count),
        sd=sd,
        max_win=decimal_text(max(paid), bets[0].places),
        exact=exact,
        versus=changes,
        difference=difference,
        exact_difference=exact_difference,
        warnings=(THIN,) * doubt,
        server_seed=server,
        client_seed=client,
        rng=rng,
        kernel=crew.kernel or dealers[0].warm(),
        workers=crew.workers,
        seconds=seconds,
        _title=first.bet_title(bets[0]),
        _trace=trace,
    )


def _gather(
    answers: Iterator[tuple[int, "Tally"]], net: Callable[[int], Fraction], rounds: int
) -> tuple["Tally", tuple[tuple[int, float], ...]]:
    """The whole tally, and the return so far at ever wider steps."""
    tally: Tally = Counter()
    trace, played, profit = [(0, 0.0)], 0, 0.0
    rough = cache(lambda result: float(net(result)))
    with progress("Playing rounds", rounds) as advance:
        for count, part in _tallied(answers, tally):
            played += count
            profit += sum(rough(key[0]) * n for key, n in part.items())
            if played >= 1.1 * trace[-1][0] or played == rounds:
                trace.append((played, 1 + profit / played))
            advance(count)
    return tally, tuple(trace[1:])


def _tallied(
    answers: Iterator[tuple[int, "Tally"]], tally: "Tally"
) -> Iterator[tuple[int, "Tally"]]:
    """The answers, each added to the tally.

    Those with mostly new results are held back: pricing a result takes far longer than playing
    it, and is wasted if there turn out to be too many.
    """
    held = []
    for count, part in answers:
        known = len(tally)
        tally.update(part)
        RESULTS.check(len(tally))
        held.append((count, part))
        if 2 * (len(tally) - known) <= len(part):
            yield from held
            held.clear()
    yield from held


def _regrouped(counts: Mapping[Any, int], by: Callable[[Any], Any]) -> Counter[Any]:
    grouped: Counter[Any] = Counter()
    for key, count in counts.items():
        grouped[by(key)] += count
    return grouped


def _counted(game: Game, bet: Bet) -> tuple[Chances | None, Fraction | None]:
    """The exact figures where they can be had, and the prize of a win-or-lose bet."""
    try:
        if game.analyser and not bet.law:
            return analyser_of(game, bet).counted_chances(), None
        returns = bet.returns(law_of(game, bet, BESIDE))
    except Uncountable:
        return None, None
    return chances_from_returns(returns), sole_prize(returns)


def _changes(first: Game, second: Game) -> dict[str, Any]:
    changes = {key: value for key, value in second.chosen.items() if value != first.chosen[key]}
    if not changes:
        raise InputError("--versus changes nothing. Give a setting another value than it has.")
    return changes
