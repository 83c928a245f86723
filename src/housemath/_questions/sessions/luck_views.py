"""The answer of `luck`, in words that can be quoted, and its chart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housemath._core.chart import BLUE, ORANGE, Chart, chart, quantity
from housemath._core.figure import Figure
from housemath._core.formatting import count_text, how_known, money_text, number_text
from housemath._core.messages import NumberText, joined, msg
from housemath._core.result import Result
from housemath._core.view import Block, Heading, facts, number_fact, share_fact
from housemath._engine.evidence import Bases
from housemath._questions.sessions.streaks import Streak
from housemath._questions.sessions.wording import NO_PLAN_WINS, sources

_AFTER_THE_FACT = msg(
    "You chose the moment to ask after seeing the results. Anyone who plays long enough meets a "
    "rare stretch, so it is less surprising than it looks. These figures neither prove cheating "
    "nor rule it out. housemath audit can do better: it checks every bet against the seeds."
)


@dataclass(frozen=True, kw_only=True)
class Luck(Result):
    """How often an honest game gives such results.

    `this_bad` is the chance of these `wins` or this `net` or less, `this_good` that of as much or
    more, and `expected` the mean. `longest` is the chance of a run of `length` losses or more.
    """

    game: str
    settings: dict[str, Any]
    basis: Bases | None
    bet: str
    rounds: int
    wins: int | None
    net: Fraction | None
    stake: Fraction | None
    length: int | None
    expected: Figure | None
    this_bad: Figure | None
    this_good: Figure | None
    longest: Figure | None
    mean_longest: Figure | None
    verdict: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    server_seed: str | None
    client_seed: str | None
    _title: str
    _decimals: int
    _histogram: Callable[[], list[tuple[Fraction, Fraction, float]]] | None  # Of the totals.
    _streak: Streak | None

    def __post_init__(self) -> None:
        object.__setattr__(self, "verdict", tuple(self._verdict()))
        object.__setattr__(self, "notes", tuple(self._notes()))

    def _verdict(self) -> Iterator[str]:
        if self.this_bad and self.this_good:
            if self.this_bad <= self.this_good:
                players = _players(self.this_bad)
                yield msg(
                    "In an honest game, {players} would do this badly or worse.", players=players
                )
            else:
                players = _players(self.this_good)
                yield msg(
                    "In an honest game, {players} would do this well or better.", players=players
                )
        if self.longest and self.length:
            yield msg(
                "In {rounds} of an honest game, {players} would meet a run of {run} or more.",
                rounds=count_text(self.rounds, "round", "rounds"),
                players=_players(self.longest),
                run=count_text(self.length, "loss", "losses"),
            )

    def _notes(self) -> Iterator[str]:
        if self.net is not None:
            yield msg(
                "This holds if every round had the same bet and the same stake. Stakes that vary "
                "spread the results far wider: ask with [--wins] then."
            )
        if self.this_bad and self.this_bad.lost:
            yield msg(
                "The possible results are too many to list, so close ones were merged. That may "
                "move each chance by about as much as is said to be left out."
            )
        yield _AFTER_THE_FACT
        yield NO_PLAN_WINS

    def _view(self) -> Iterator[Block]:
        rounds = count_text(self.rounds, "round", "rounds")
        yield Heading(msg("{title}: your luck in {rounds}", title=self._title, rounds=rounds))
        yield from self.verdict
        yield facts(
            *self._result_facts(),
            share_fact(msg("Chance of doing this badly or worse"), self.this_bad),
            share_fact(msg("Chance of doing this well or better"), self.this_good),
            (msg("Your longest run of losses"), number_text(self.length)) if self.length else None,
            number_fact(msg("Mean longest run in {rounds}", rounds=rounds), self.mean_longest),
            share_fact(msg("Chance of such a run in {rounds}", rounds=rounds), self.longest),
        )
        yield from self.notes
        yield from sources(self.basis, self.server_seed, self.client_seed)

    def _result_facts(self) -> Iterator[tuple[str, ...] | None]:
        if self.wins is not None:
            yield msg("Your wins"), number_text(self.wins)
            yield number_fact(msg("Mean wins"), self.expected)
        elif self.net is not None and self.expected:
            mean = money_text(self.expected, self._decimals)
            yield msg("Your result"), money_text(self.net, self._decimals)
            yield msg("Mean result"), mean, how_known(self.expected)

    def _chart(self) -> Chart:
        if self._histogram is None:
            assert self._streak
            return self._streak._chart()

        def shown(total: Fraction) -> float:
            return float((total - self.rounds) * self.stake if self.stake else total)

        bars = self._histogram()
        rows = [{"from": shown(low), "to": shown(high), "chance": p} for low, high, p in bars]
        yours = {"values": [{"from": float(self.net or self.wins or 0), "name": msg("You")}]}
        label = {"type": "text", "color": ORANGE, "y": -6, "fontWeight": "bold"}
        axis = msg("Wins") if self.net is None else msg("Profit")
        return chart(
            joined([self._title, count_text(self.rounds, "round", "rounds")], ": "),
            rows,
            msg("Where the players of an honest game end. The line marks your place."),
            encoding={"x": quantity("from", axis, zero=False)},
            layer=[
                {
                    "mark": {"type": "rect", "color": BLUE},
                    "encoding": {
                        "x2": {"field": "to"},
                        "y": quantity("chance", msg("Chance"), share=True),
                        "y2": {"datum": 0},
                    },
                },
                {"data": yours, "mark": {"type": "rule", "color": ORANGE, "strokeWidth": 3}},
                {"data": yours, "mark": label, "encoding": {"text": {"field": "name"}}},
            ],
        )


def _players(chance: Figure) -> str:
    """A chance as a share of players, to two digits.

    >>> [_players(Figure.of(p)) for p in (0.0172, 0.7)], _players(Figure.of(1e-40))
    (['about 1 player in 58', 'about 70 players in 100'], 'fewer than 1 player in 10^15')
    """
    if chance.high and chance.high > 3 * (chance.low or 0) and chance.high < 0.5:
        return msg("at most 1 player in {count}", count=_two_digits(1 / chance.high))
    if chance.value < 1e-15:
        return msg("fewer than 1 player in {count}", count=NumberText("10^15"))
    if chance.value >= 0.995:
        return msg("nearly every player")
    if chance.value > 0.2:
        return msg("about {count} players in 100", count=round(100 * chance.value))
    return msg("about 1 player in {count}", count=_two_digits(1 / chance.value))


def _two_digits(number: float) -> str:
    return number_text(round(float(f"{number:.2g}")))
