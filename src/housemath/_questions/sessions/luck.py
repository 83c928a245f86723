"""`luck`: how unusual a player's results are, if the game is honest."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Annotated

from housemath._core.errors import InputError
from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import money_text
from housemath._core.limits import Limit
from housemath._core.messages import msg, parameter
from housemath._core.numbers import Number, read_amount, read_count, read_money
from housemath._core.parameters import Count, NameOrFile, Param, Settings
from housemath._engine.bets import NOTHING, ONE, StakeTerms
from housemath._questions.sessions.luck_views import Luck
from housemath._questions.sessions.repeated_bets import GameOrChance, RepeatedBet, read_repeated_bet
from housemath._questions.sessions.streaks import streak_of

if TYPE_CHECKING:
    from housemath._engine.totals import Totals

ROUNDS = Limit(msg("rounds in a question of luck"), 10**9)
_BARS = 60


def luck(
    game: Annotated[NameOrFile[GameOrChance], Param(example="roulette")],
    bet: Annotated[Number | None, Param(example="red")] = None,
    /,
    *,
    rounds: Annotated[Count, Param(example=1000)],
    wins: Count | None = None,
    net: Annotated[Number | None, Param(example="-80")] = None,
    stake: Annotated[Number | None, Param(kind="amount")] = None,
    longest: Annotated[Count | None, Param(example=12)] = None,
    decimals: Count = 2,
    server: str | None = None,
    client: str | None = None,
    multiplier: Number | None = None,
    settings: Settings = None,
) -> Luck:
    """Is it rigged? How many players of an honest game do as badly as you did.

    Example: `housemath luck roulette red --rounds 1000 --net=-400 --stake 5`

    Args:
        game: A name from `housemath games`, a slot file (.toml), your own (.py), or just the
            chance of a win, like `49.5%`.
        bet: The bet, unless the game has only one.
        rounds: How many times you made that bet.
        wins: How many of those rounds paid more than their stake.
        net: In place of the wins, your profit in all. A loss is negative.
        stake: The stake of every round; 1 by default.
        longest: Your longest run of losses.
        decimals: The currency's decimals. Some games round their payouts down to them.
        server: The server seed, where the chance of a win is measured. Without one, it is random.
        client: The client seed. Without one, it is random.
        multiplier: What a win pays, stake included, if the screen shows other pays than ours.
        settings: Change a rule of the game.

    >>> round(luck("50%", rounds=10, wins=2).this_bad * 1024)
    56
    """
    repeated = read_repeated_bet(game, bet, multiplier, settings, (server, client))
    played = read_count(rounds, parameter("rounds"), least=1, most=ROUNDS)
    if (wins is not None and net is not None) or (wins, net, longest) == (None, None, None):
        raise InputError(
            msg(
                "Say how it went, with either [--wins] or [--net]. [--longest] adds your longest "
                "run of losses, and can also stand alone."
            )
        )
    won = None if wins is None else read_count(wins, parameter("wins"), most=played)
    profit = None if net is None else read_money(net, parameter("net"))
    each = (repeated.stake or ONE) if stake is None else read_amount(stake, parameter("stake"))
    terms = StakeTerms(each, read_count(decimals, parameter("decimals"), most=18))
    run = streak = totals = this_bad = this_good = expected = None
    if longest is not None:
        run = read_count(longest, parameter("longest"), least=1, most=played - (won or 0))
        streak = streak_of(repeated, "losses", run, played)
    if won is not None:
        totals, this_bad, this_good, expected = _of_wins(repeated.chance("wins"), played, won)
    elif profit is not None:
        totals, this_bad, this_good, expected = _of_profit(repeated, terms, played, profit)
    return Luck(
        **repeated.fields,
        rounds=played,
        wins=won,
        net=profit,
        stake=None if profit is None else each,
        length=run,
        expected=expected,
        this_bad=this_bad,
        this_good=this_good,
        longest=streak.within if streak else None,
        mean_longest=streak.mean_longest if streak else None,
        server_seed=repeated.server,
        client_seed=repeated.client,
        _decimals=terms.decimals,
        _histogram=partial(totals.histogram, _BARS) if totals else None,
        _streak=streak,
    )


def _of_wins(chance: Figure, rounds: int, wins: int) -> tuple["Totals", Figure, Figure, Figure]:
    """The binomial distribution, its two tails at `wins`, and its mean."""
    from housemath._engine.totals import Totals

    def binomial(p: Fraction | float) -> Totals:
        return Totals({NOTHING: 1 - p, ONE: p}, rounds)

    def tail(side: int, p: Fraction | float) -> float:
        return binomial(p).tails(Fraction(wins))[side].value

    tails: list[Callable[..., float]] = [partial(tail, side) for side in (0, 1)]
    this_bad, this_good = (map_figure(each, chance) for each in tails)
    return binomial(chance.number), this_bad, this_good, map_figure(lambda p: p * rounds, chance)


def _of_profit(
    repeated: RepeatedBet, terms: StakeTerms, rounds: int, profit: Fraction
) -> tuple["Totals", Figure, Figure, Figure]:
    totals, stake = repeated.totals(terms, rounds), terms.stake or ONE
    this_bad, this_good = totals.tails(total := profit / stake + rounds)
    # A sample may have missed the largest prize, but hardly the largest loss.
    if total < totals.lowest or (total > totals.highest and this_good.how != "measured"):
        low, high = ((end - rounds) * stake for end in (totals.lowest, totals.highest))
        raise InputError(
            msg(
                "At {stake} a round, the result of so many rounds lies from {low} to {high}. "
                "Check [--net], [--rounds] and [--stake].",
                stake=terms.money(stake),
                low=money_text(low, terms.decimals),
                high=money_text(high, terms.decimals),
            )
        )
    expected = map_figure(lambda mean: (mean - 1) * rounds * stake, totals.mean_return)
    return totals, this_bad, this_good, expected
