"""`outcomes`: where the drawn result lands, or what a slot or a hand of blackjack pays."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from housemath._core.chart import Chart, share_bars
from housemath._core.errors import InputError
from housemath._core.figure import Figure
from housemath._core.formatting import HOW, count_text, decimal_text, how_known, one_in, percent
from housemath._core.intervals import measured_share
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, joined, msg
from housemath._core.names import NameText
from housemath._core.numbers import Number, split_values
from housemath._core.parameters import NameOrFile, Settings
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table, bar
from housemath._engine.bets import Bet, Threshold
from housemath._engine.chances import law_of, law_up_to
from housemath._engine.evidence import Bases
from housemath._engine.game import Game
from housemath._engine.laws import Law, Uncountable, WeightedLaw
from housemath._engine.options import settings_of
from housemath._engine.outcomes import NumberOutcome, Outcome
from housemath._engine.sampling import sample_rounds
from housemath._games import registry

CUTS = Limit(msg("cuts in [--bands]"), 1000)
_ONE_BY_ONE = 60  # Up to this many results are listed singly.
_QUANTILES = [Fraction(percent, 100) for percent in (10, 25, 50, 75, 90, 99)]
# A computed band is a difference of sums in doubles, so a chance under this is mostly noise.
_NOISE_BELOW, _DECIMALS = 1e-9, 12
_USUAL_PAY_CUTS = [Fraction(pay) for pay in (1, 2, 5, 10, 20, 50, 100)]


@dataclass(frozen=True)
class Band:
    """Results from `low`, included, to under `high`. An open end is None."""

    name: str
    chance: Figure
    low: int | str | None = None
    high: int | str | None = None


@dataclass(frozen=True)
class Outcomes(Result):
    game: str
    settings: dict[str, Any]
    bands: tuple[Band, ...]
    median: int | str | None
    _title: str
    basis: Bases

    def _view(self) -> Iterator[Block]:
        yield Heading(self._title)
        most = max(band.chance.value for band in self.bands)
        rows = [
            (name, *_chance_texts(p), bar(p.value / most, 16), how_known(p, share=True))
            for name, p in ((band.name, band.chance) for band in self.bands)
        ]
        yield Table(
            (msg("Result"), msg("Chance"), msg("How often"), "", msg("Known as")), rows, "lrrll"
        )
        if self.median is not None:
            yield msg("The median is {median}.", median=self.median)
        if rounds := self.bands[0].chance.rounds:
            yield (
                msg(
                    "These chances are measured on {rounds}. A result that never came in "
                    "those may still be possible.",
                    rounds=count_text(rounds, "round", "rounds"),
                )
            )
        yield from self.basis._view()

    def _rows(self) -> Rows:
        yield "result", "low", "high", "chance"
        yield from ((band.name, band.low, band.high, band.chance) for band in self.bands)

    def _chart(self) -> Chart:
        title = joined([self._title, HOW["measured"] if self.bands[0].chance.rounds else ""], ", ")
        return share_bars(title, msg("Chance"), {b.name: b.chance.value for b in self.bands})


def outcomes(
    game: NameOrFile[registry.GameLike],
    bet: Number | None = None,
    /,
    *,
    bands: Number | Iterable[Number] | None = None,
    multiplier: Number | None = None,
    settings: Settings = None,
) -> Outcomes:
    """Where a game's drawn result lands, or how much a slot or a hand of blackjack pays.

    Example: `housemath outcomes betkyo/limbo --bands 1.01,2,10`

    Args:
        game: A name from `housemath games`, a slot file (.toml) or your own (.py).
        bet: Give the chances of what this bet pays.
        bands: Where to cut the results. Each band includes its lower cut.
        multiplier: What a win pays, stake included, if the screen shows other pays than ours.
        settings: Change a rule of the game.

    Returns:
        The chance of each band. A slot's result is what a round pays, and blackjack's is the
        profit, both in stakes.

    >>> outcomes("betkyo/limbo", bands="1.01").bands[0].chance.exact
    Fraction(2, 101)
    """
    rules = registry.with_multiplier(game, settings, multiplier).for_bet(bet)
    if bet is None and callable(rules.bets) and (summary := rules.bet_menu.summary()):
        return _counted_bands(rules, *summary, NumberOutcome(), bands)
    has_usual = bet is None and (callable(rules.bets) or rules.typed_pays)
    usual = rules.bet(rules.bet_menu.usual) if has_usual else None
    chosen_bet = usual if bet is None else rules.bet(bet)
    if chosen_bet and (bet is not None or rules.analyser or chosen_bet.law or rules.typed_pays):
        return _payout_bands(rules, chosen_bet, _cuts(NumberOutcome(), bands))
    scale, what = rules.outcome, msg("the outcome")
    if isinstance(scale, NumberOutcome):
        return _counted_bands(rules, what, law_of(rules), scale, bands)
    if rules.law and usual and rules.bet_menu.only() and scale.group(0) is None:
        return _payout_bands(rules, usual, _cuts(NumberOutcome(), bands))
    if usual and isinstance(usual.key, Threshold):  # A target is set on a multiplier.
        return _counted_bands(rules, what, law_of(rules), NumberOutcome(2), bands)
    if not rules.law:
        raise InputError(
            msg("The outcome of {game} is no single number, so it has no bands.", game=rules.name)
        )
    if bands is not None:
        raise InputError(
            msg("The outcome of {game} is not a number. Leave out [--bands].", game=rules.name)
        )
    title, named = joined([rules.title, what], ": "), _named_bands(law_of(rules), scale)
    return Outcomes(rules.name, settings_of(rules.chosen), named, None, title, rules.bases)


def _counted_bands(
    game: Game, what: str, law: Law, scale: NumberOutcome, bands: Number | Iterable[Number] | None
) -> Outcomes:
    return Outcomes(
        game.name,
        settings_of(game.chosen),
        tuple(_number_bands(law, scale, _cuts(scale, bands))),
        scale.value(law.quantile(Fraction(1, 2))),
        joined([game.title, what], ": "),
        game.bases,
    )


def checked_cuts(cuts: Sequence[Fraction]) -> Sequence[Fraction]:
    CUTS.check(len(cuts))
    if any(low >= high for low, high in pairwise(cuts)):
        raise InputError(msg("The cuts of [--bands] must rise from left to right, like 1.01,2,10."))
    return cuts


def band_name(low: object, high: object) -> str:
    if low is None or high is None:
        return msg("under {high}", high=high) if low is None else msg("{low} or more", low=low)
    return msg("{low} to under {high}", low=low, high=high)


def _cuts(scale: NumberOutcome, bands: Number | Iterable[Number] | None) -> Sequence[Fraction]:
    return checked_cuts([scale.result(cut, msg("a band's cut")) for cut in split_values(bands)])


def _chance_texts(chance: Figure) -> tuple[str, str]:
    """As a percentage, and as how often."""
    if chance.how == "computed" and chance.value < _NOISE_BELOW:
        return NumberText(f"<{percent(_NOISE_BELOW)}"), msg("almost never")
    never = msg("not seen") if chance.rounds else msg("never")
    return percent(chance), one_in(chance) if chance.value else never


def _figure(share: Fraction | float, rounds: int) -> Figure:
    if rounds:
        return measured_share(int(share * rounds), rounds)
    return Figure.of(round(share, _DECIMALS) if isinstance(share, float) else share)


def _payout_bands(game: Game, bet: Bet, asked: Sequence[Fraction]) -> Outcomes:
    """The bands of what a bet pays, or of its profit where actions can add to the stake."""
    top, rounds = (asked or _USUAL_PAY_CUTS)[-1], 0
    try:
        law = law_up_to(game, bet, top)
    except Uncountable:
        seen = sample_rounds(game).results
        law, rounds = WeightedLaw(seen), seen.total()
    returns = bet.returns(law)
    chances = {
        returned - bool(game.action_costs): returns[returned] for returned in sorted(returns)
    }
    amounts = list(chances)
    one_by_one = game.action_costs or (not game.analyser and len(amounts) <= _ONE_BY_ONE)
    cuts = asked or (amounts[1:] if one_by_one else _usual_cuts(amounts))
    shares = [0 * chances[amounts[0]]] * (len(cuts) + 1)
    for amount, chance in chances.items():
        shares[bisect_right(cuts, amount)] += chance
    figures = (_figure(share, rounds) for share in shares)
    ends = list(pairwise([None, *map(decimal_text, cuts), None]))
    names = [band_name(*pair) for pair in ends]
    if not asked:  # A band that holds a single amount is named after it.
        single = len(amounts) if one_by_one else int(amounts[0] == 0)
        names[:single] = map(decimal_text, amounts[:single])
    result_bands = tuple(Band(n, p, *pair) for n, p, pair in zip(names, figures, ends, strict=True))
    totals = zip(amounts, accumulate(chances.values()), strict=True)
    middle = next(amount for amount, total in totals if 2 * total > 1)
    # An analyser lumps together the pays above `top`, so a median among them is unknown.
    median = decimal_text(middle) if rounds or middle <= top or not game.analyser else None
    what = (
        msg("the profit, in first stakes")
        if game.action_costs
        else msg("what a round pays, in stakes")
    )
    return Outcomes(
        game.name,
        settings_of(game.chosen),
        result_bands,
        median,
        joined([game.bet_title(bet), what], ": "),
        game.bases,
    )


def _usual_cuts(pays: Sequence[Fraction]) -> list[Fraction]:
    """The smallest payout above 0, then the round numbers up to the largest payout."""
    least = min(next((pay for pay in pays if pay), _USUAL_PAY_CUTS[0]), _USUAL_PAY_CUTS[-1])
    return [least, *(cut for cut in _USUAL_PAY_CUTS if least < cut <= pays[-1])]


def _named_bands(law: Law, outcome: Outcome) -> tuple[Band, ...]:
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for result in law.results():
        chances[outcome.group(result) or str(result)] += law.chance(result)
    return tuple(Band(NameText(name), Figure.of(chance)) for name, chance in chances.items())


def _number_bands(law: Law, scale: NumberOutcome, cuts: Sequence[Fraction]) -> Iterator[Band]:
    if not cuts and len(law.results()) <= _ONE_BY_ONE:
        for result in law.results():
            low, high = scale.value(result), scale.value(result + 1)
            yield Band(scale.text(low), Figure.of(law.chance(result)), low, high)
        return
    cuts = cuts or sorted({Fraction(law.quantile(share)) for share in _QUANTILES})
    names = [
        scale.value(int(cut)) if cut.denominator == 1 else decimal_text(cut / 10**scale.places)
        for cut in cuts
    ]
    below = [Fraction(0), *(law.below(math.ceil(cut)) for cut in cuts), Fraction(1)]
    for ends, (under, up_to) in zip(pairwise([None, *names, None]), pairwise(below), strict=True):
        yield Band(band_name(*ends), Figure.of(up_to - under), *ends)
