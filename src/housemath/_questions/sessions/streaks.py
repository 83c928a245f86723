"""`streak`: the chance of a run of losses or wins."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, NamedTuple

from housemath._core.chart import BLUE, ORANGE, Chart, chart, quantity
from housemath._core.errors import one_of
from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import count_text, one_in
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg, parameter
from housemath._core.numbers import Number, read_count
from housemath._core.parameters import Count, NameOrFile, Param, Settings
from housemath._core.result import Result
from housemath._core.view import Block, Heading, facts, number_fact, share_fact
from housemath._engine.evidence import Bases
from housemath._questions.sessions import runs
from housemath._questions.sessions.repeated_bets import GameOrChance, RepeatedBet, read_repeated_bet
from housemath._questions.sessions.wording import sources

ROUNDS = Limit(msg("rounds in a streak's [--length] or [--rounds]"), 10**12)
_MAX_DOUBLINGS = 100  # A martingale's stake is not given for longer runs.


class _Wording(NamedTuple):
    counted: Callable[[int], str]
    one_round: str
    runs: str
    axis: str


_WORDINGS = {  # For each value of --of.
    "losses": _Wording(
        lambda count: count_text(count, "loss", "losses"),
        msg("Chance of a loss in one round"),
        msg("runs of losses"),
        msg("Losses in a row, or more"),
    ),
    "wins": _Wording(
        lambda count: count_text(count, "win", "wins"),
        msg("Chance of a win in one round"),
        msg("runs of wins"),
        msg("Wins in a row, or more"),
    ),
    "blanks": _Wording(
        lambda count: count_text(count, "blank", "blanks"),
        msg("Chance of a blank in one round"),
        msg("runs of blanks"),
        msg("Blanks in a row, or more"),
    ),
}


@dataclass(frozen=True, kw_only=True)
class Streak(Result):
    """`chance` is that of one such round. `mean_wait` counts rounds until the run is complete.

    After such a run of losses, a martingale has lost `martingale_lost` base stakes, and its next
    stake is `martingale_stake`.
    """

    game: str
    settings: dict[str, Any]
    basis: Bases | None
    bet: str
    of: str
    length: int
    rounds: int | None
    chance: Figure
    in_a_row: Figure
    within: Figure | None
    mean_longest: Figure | None
    mean_wait: Figure | None
    martingale_stake: Fraction | None
    martingale_lost: Fraction | None
    server_seed: str | None
    client_seed: str | None
    _title: str
    _may_push: bool

    @property
    def _run_text(self) -> str:
        return _WORDINGS[self.of].counted(self.length)

    def _view(self) -> Iterator[Block]:
        run, rounds = self._run_text, count_text(self.rounds or 0, "round", "rounds")
        yield Heading(msg("{title}: {run} in a row", title=self._title, run=run))
        at_once = msg("Chance of {run} in the next {length:,}", run=run, length=self.length)
        yield facts(
            share_fact(_WORDINGS[self.of].one_round, self.chance),
            share_fact(at_once, self.in_a_row),
            share_fact(msg("Chance of such a run in {rounds}", rounds=rounds), self.within),
            number_fact(msg("Mean longest run in {rounds}", rounds=rounds), self.mean_longest),
            number_fact(msg("Mean rounds until such a run"), self.mean_wait),
        )
        if self.in_a_row.value > 1e-300:
            yield msg(
                "From any given round, that is {chance}. Rounds are independent: a run "
                "makes the next one no likelier to end it.",
                chance=one_in(self.in_a_row),
            )
        if self.martingale_stake and self.martingale_lost:
            yield msg(
                "After {run}, a martingale that began at 1 has staked "
                "{lost:,} in all, and its next stake is {stake:,}.",
                run=run,
                lost=int(self.martingale_lost),
                stake=int(self.martingale_stake),
            )
        if self.of == "blanks":
            yield msg("A blank is a round that pays nothing at all.")
        elif self._may_push:
            yield msg(
                "A win pays more than was staked, and a loss less. A push ends a run of either."
            )
        if self.chance.rounds:
            yield msg(
                "The chance of one round is measured, on {rounds:,} rounds. The other "
                "figures and their intervals follow from it.",
                rounds=self.chance.rounds,
            )
        yield from sources(self.basis, self.server_seed, self.client_seed)

    def _chart(self) -> Chart:
        p, rounds = self.chance.value, self.rounds
        longest = max(self.length + 2, round(2 * float(self.mean_longest or 0)))
        lengths = sorted({self.length, *range(1, longest + 1, math.ceil(longest / 60))})
        chance = partial(runs.run_within, rounds=rounds) if rounds else runs.in_a_row
        rows = [{"length": k, "chance": float(chance(p, k))} for k in lengths]
        where = (
            msg("somewhere in {rounds}", rounds=count_text(rounds, "round", "rounds"))
            if rounds
            else msg("from the next round on")
        )
        wording = _WORDINGS[self.of]
        x = quantity("length", wording.axis, zero=False, nice=False)
        asked_length = {"filter": {"field": "length", "equal": self.length}}
        dot = {"type": "circle", "color": ORANGE, "size": 140, "opacity": 1}
        if self.chance.rounds:
            about = msg("The chance of a run {where}, measured.", where=where)
        else:
            about = msg("The chance of a run {where}.", where=where)
        return chart(
            joined([self._title, wording.runs], ": "),
            rows,
            about,
            encoding={
                "x": x | {"axis": {"tickMinStep": 1}},
                "y": quantity("chance", msg("Chance"), share=True),
            },
            layer=[
                {"mark": {"type": "line", "color": BLUE, "point": True}},
                {"transform": [asked_length], "mark": dot},
            ],
        )


def streak(
    game: NameOrFile[GameOrChance],
    bet: Number | None = None,
    /,
    *,
    length: Count,
    rounds: Count | None = None,
    of: Annotated[str, Param(choices=list(_WORDINGS))] = "losses",
    server: str | None = None,
    client: str | None = None,
    multiplier: Number | None = None,
    settings: Settings = None,
) -> Streak:
    """The chance of a run of losses or wins: at once, and somewhere in many rounds.

    Where one round's chance is too large to count, it is measured on the seeds' rounds.

    Example: `housemath streak betkyo/limbo 2.00 --length 10 --rounds 1000`

    Args:
        game: A name from `housemath games`, a slot file (.toml), your own (.py), or just the
            chance of a win, like `49.5%`.
        bet: The bet, unless the game has only one.
        length: How many in a row.
        rounds: Also look for such a run anywhere in this many rounds.
        of: `losses`, `wins`, or `blanks`: rounds that pay nothing at all. A push ends a run.
        server: The server seed. Without one, it is random.
        client: The client seed. Without one, it is random.
        multiplier: What a win pays, stake included, if the screen shows other pays than ours.
        settings: Change a rule of the game.

    >>> streak("roulette", "red", length=2).in_a_row.exact
    Fraction(361, 1369)
    """
    repeated = read_repeated_bet(game, bet, multiplier, settings, (server, client))
    of = one_of(of, msg("value of [--of]"), _WORDINGS)
    run = read_count(length, parameter("length"), least=1, most=ROUNDS)
    span = None if rounds is None else read_count(rounds, parameter("rounds"), least=1, most=ROUNDS)
    return streak_of(repeated, of, run, span)


def streak_of(repeated: RepeatedBet, of: str, run: int, span: int | None) -> Streak:
    single = repeated.chance(of)

    def chance(formula: Callable[[Any], Any]) -> Figure:
        figure = map_figure(formula, single)
        # Rounding must not make a certainty of what is not one.
        if figure.how != "exact" and single.value < 1:
            return replace(figure, value=min(figure.value, math.nextafter(1, 0)))
        return figure

    lowest = single.value if single.low is None else single.low
    wait_fits = lowest > 0 and run * math.log10(lowest) > -280  # In a float.
    stake = Fraction(2**run) if of == "losses" and run <= _MAX_DOUBLINGS else None
    return Streak(
        **repeated.fields,
        of=of,
        length=run,
        rounds=span,
        chance=single,
        in_a_row=chance(lambda p: runs.in_a_row(p, run)),
        within=chance(lambda p: runs.run_within(p, run, span)) if span else None,
        mean_longest=map_figure(lambda p: runs.mean_longest(p, span), single) if span else None,
        mean_wait=map_figure(lambda p: runs.mean_wait(p, run), single) if wait_fits else None,
        martingale_stake=stake,
        martingale_lost=stake - 1 if stake else None,
        server_seed=repeated.server,
        client_seed=repeated.client,
        _may_push=repeated.may_push,
    )
