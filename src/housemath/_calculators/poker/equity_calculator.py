"""`equity`: chooses how to count or sample the showdowns, and turns the tallies into figures."""

import math
import time
from fractions import Fraction
from typing import Annotated

from housemath._calculators.poker.equity_result import ClassEquity, Equity, PlayerEquity
from housemath._calculators.poker.evaluator import describe, mask_of, strength
from housemath._calculators.poker.hands import class_name
from housemath._calculators.poker.ranges import HandRange
from housemath._calculators.poker.spot import Cards, Spot, card_names, read_spot
from housemath._calculators.poker.tally import (
    POT,
    ShowdownTally,
    Tallies,
    count_named_hands,
    sum_tallies,
)
from housemath._core.errors import InputError
from housemath._core.figure import Figure
from housemath._core.intervals import measured_share
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._core.numbers import read_count, seed_or_random
from housemath._core.parameters import Count, Param

SAMPLED_DEALS = Limit(msg("deals in [--simulate]"), 10**10)
_DEFAULT_DEALS = 4_000_000


def equity(
    *hands: Annotated[
        str, Param(required=True, example=["AhKh", "77+, ATs+, KJs+, QJs, AJo+, KQo"])
    ],
    board: Cards = None,
    dead: Cards = None,
    simulate: Count | None = None,
    seed: Count | None = None,
) -> Equity:
    """Each poker hand's or range's share of the pot, in Texas hold'em.

    Example: `housemath equity AhKh QQ+,AKs --board 7h2h9c`

    Args:
        hands: Two to nine hands like AhKd, or ranges like QQ+,AKs,A5s-A2s:0.5 or random.
        board: The flop, with the turn and the river if they are known, like Kh7d2c.
        dead: Cards known to be out of play.
        simulate: Simulate this many deals instead of counting them all.
        seed: Repeat a simulation. Without one, the seed is random, and the answer shows it.

    Two players are always counted exactly. More are sampled if counting would take too long.

    >>> equity("7s7d", "AhKh", board="7h2h9c").players[0].win.exact
    Fraction(373, 495)
    """
    started = time.perf_counter()
    if len(hands) < 2:
        raise InputError(
            msg(
                "Equity needs at least two hands or ranges, not {count}. For an unknown "
                "hand, write random.",
                count=len(hands),
            )
        )
    spot = read_spot(hands, board, dead)
    deals = None
    if simulate is not None:
        deals = read_count(simulate, msg("the deals to simulate"), least=1, most=SAMPLED_DEALS)
    seed = seed_or_random(seed)
    if spot.board and not deals and all(held.cards for held in spot.ranges):
        tallies, sampled, loading = count_named_hands(spot), False, 0.0
    else:
        tallies, sampled, loading = _compiled_tallies(spot, deals, seed)
    seconds = time.perf_counter() - started - loading
    return Equity(
        players=tuple(
            _player_equity(held, spot, kinds, sampled)
            for held, kinds in zip(spot.ranges, tallies, strict=True)
        ),
        board=card_names(spot.board),
        dead=card_names(spot.dead),
        rounds=sum_tallies(tallies[0].values()).played if sampled else None,
        seed=seed if sampled else None,
        seconds=max(seconds, 0.0),
        _requested_deals=deals,
    )


def _compiled_tallies(spot: Spot, deals: int | None, seed: int) -> tuple[Tallies, bool, float]:
    """The tallies, whether they were sampled, and the seconds spent starting up and compiling."""
    started = time.perf_counter()
    from numba.core.event import install_timer

    from housemath._calculators.poker import counting

    counting.warm_up()
    loading = [time.perf_counter() - started]
    with install_timer("numba:compiler_lock", loading.append):
        exact = None if deals else counting.count(spot)
        tallies = exact or counting.sample(spot, deals or _DEFAULT_DEALS, seed)
    return tallies, not exact, sum(loading)


def _player_equity(
    held: HandRange, spot: Spot, tallies: dict[int, ShowdownTally], sampled: bool
) -> PlayerEquity:
    whole = sum_tallies(tallies.values())
    made = strength(mask_of(held.cards + spot.board)) if held.cards and spot.board else None
    kinds = tuple(
        ClassEquity(
            class_name(index), _share(tally.played, whole, sampled), *_shares(tally, sampled)
        )
        for index, tally in tallies.items()
        if not held.cards
    )
    return PlayerEquity(
        held.text,
        joined(held.reading, ", "),
        len(held.weights),
        describe(made) if made else None,
        *_shares(whole, sampled),
        kinds,
    )


def _shares(tally: ShowdownTally, sampled: bool) -> tuple[Figure, Figure, Figure]:
    parts = Fraction(tally.chips, POT), tally.won, tally.tied
    pots, wins, ties = (_share(part, tally, sampled) for part in parts)
    return pots, wins, ties


def _share(part: Fraction | int, tally: ShowdownTally, sampled: bool) -> Figure:
    share, rounds = Fraction(part, tally.played), tally.played
    if not sampled:
        return Figure.of(share)
    # Split pots vary less than whole ones, so the interval for whole pots covers them too.
    low = measured_share(math.floor(part), rounds).low
    high = measured_share(math.ceil(part), rounds).high
    return Figure.measured(share, low or 0.0, high or 1.0, rounds)
