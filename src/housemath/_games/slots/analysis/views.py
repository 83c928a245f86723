"""The result of `price` for a slot, and how it is shown."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from housemath._core.chart import Chart, share_bars
from housemath._core.figure import Figure
from housemath._core.formatting import HOW, number_text
from housemath._core.messages import joined, msg
from housemath._core.result import Result, flat_record
from housemath._core.view import (
    HIT_RATE,
    SWING,
    Block,
    Heading,
    chance_fact,
    cost_sentence,
    facts,
    number_fact,
    share_fact,
)
from housemath._engine.outlook import Outlook, outlook_sentence, outweigh_sentences
from housemath._games.slots.machine import Machine
from housemath._games.slots.outcome import slot_title

MaxWinBasis: TypeAlias = Literal["exact", "at least", "unbounded"]

FROM_SCATTERS = msg("from scatters")
FROM_FREE_SPINS = msg("from free spins")
TAKEN_BY_CAP = msg("taken by the cap")


@dataclass(frozen=True)
class SlotParts:
    """The parts add up to the return. `lines` holds ways too, and `cap` is 0 or less."""

    lines: Figure
    scatter: Figure
    free_spins: Figure
    cap: Figure | None


@dataclass(frozen=True)
class BaseSpin:
    """One spin without its free spins."""

    rtp: Figure
    sd: Figure
    hit_rate: Figure
    max_win: str | None
    max_win_how: MaxWinBasis


@dataclass(frozen=True)
class FreeSpinFeature:
    """Free spins: the chance that a paid spin starts them, and that a free one wins more.

    `mean_win` is what they add to the round once they start, after any cap.
    """

    chance: Figure
    retrigger: Figure
    mean_spins: Figure
    mean_win: Figure


@dataclass(frozen=True)
class PayRow:
    """One entry of the pay table, in paid or in free spins, before any cap.

    `per_spin` is the mean number of such wins in a spin, and `pay` is times the total bet.
    """

    free: bool
    kind: Literal["line", "ways", "scatter"]
    symbol: str
    count: int
    with_wild: bool  # The wild's multiplier is in the pay.
    pay: str
    free_spins: int
    per_spin: Figure
    rtp: Figure


@dataclass(frozen=True, kw_only=True)
class SlotPrice(Result):
    """A round is a paid spin with its free spins. Wins are multiples of the total bet."""

    kind: Literal["slot"] = "slot"
    game: str
    settings: dict[str, Any]
    bet: str
    stake: str | None
    rtp: Figure
    edge: Figure
    sd: Figure
    hit_rate: Figure
    max_win: str | None
    max_win_how: MaxWinBasis
    parts: SlotParts
    base: BaseSpin
    feature: FreeSpinFeature | None
    pays: tuple[PayRow, ...]
    outlook: Outlook | None
    rounds_to_outweigh: Figure | None = None
    xlsx: str | None
    seconds: float
    _machine: Machine

    def _view(self) -> Iterator[Block]:
        machine, parts, feature = self._machine, self.parts, self.feature
        yield Heading(joined([slot_title(self.game), machine.layout], ": "))
        yield facts(
            share_fact(msg("Return to player"), self.rtp),
            share_fact(part_label(runs_label(machine)), parts.lines),
            share_fact(part_label(FROM_SCATTERS), parts.scatter if parts.scatter.value else None),
            share_fact(part_label(FROM_FREE_SPINS), parts.free_spins if feature else None),
            share_fact(part_label(TAKEN_BY_CAP), parts.cap),
            share_fact(msg("House edge"), self.edge),
            *_volatility_facts(self),
        )
        if feature:
            yield facts(
                chance_fact(msg("Chance of free spins"), feature.chance),
                number_fact(msg("Mean free spins, once they start"), feature.mean_spins),
                number_fact(msg("Mean win from them, in stakes"), feature.mean_win),
            )
            yield msg("One spin without its free spins:")
            yield facts(*_volatility_facts(self.base))
        caveat = msg("A round that pays may still pay less than its stake.")
        yield joined([cost_sentence(self.edge), caveat])
        special = {*machine.paying, machine.wild, machine.scatter}
        if blanks := [name for at, name in enumerate(machine.symbols) if at not in special]:
            yield msg("Blanks, which pay nothing: {blanks}.", blanks=", ".join(blanks))
        if measured := [figure for figure in (self.rtp, self.sd, self.hit_rate) if figure.rounds]:
            yield msg(
                "What was too large to count is measured on {rounds:,} rounds.",
                rounds=measured[0].rounds,
            )
        yield from outweigh_sentences(self.rounds_to_outweigh)
        if self.outlook:
            yield outlook_sentence(self.outlook, self.stake)
        if self.xlsx:
            yield msg("The PAR sheet is in {xlsx}.", xlsx=self.xlsx)

    def _records(self) -> Iterator[dict[str, Any]]:
        return map(flat_record, self.pays)

    def _chart(self) -> Chart:
        shares: dict[str, float] = defaultdict(float)
        for row in self.pays:
            shares[msg("(free spins)") if row.free else row.symbol] += row.rtp.value
        axis = msg("Return before the cap") if self.parts.cap else msg("Return")
        bars = dict(sorted(shares.items(), key=lambda bar: -bar[1]))
        return share_bars(
            msg("{game}: where the return comes from", game=slot_title(self.game)), axis, bars
        )


def runs_label(machine: Machine) -> str:
    return msg("from lines") if machine.lines else msg("from ways")


def part_label(label: str, indent: int = 2) -> str:
    return joined([" " * indent, label], "")


def describe_max_win(figures: SlotPrice | BaseSpin) -> tuple[str, str]:
    """The largest win, and how it is known."""
    if figures.max_win is None:
        return msg("no limit"), msg("free spins can be won again")
    proven = figures.max_win_how == "exact"
    remark = HOW["exact"] if proven else msg("the largest found; there may be a larger")
    return joined(["x", number_text(Fraction(figures.max_win))], ""), remark


def _volatility_facts(figures: SlotPrice | BaseSpin) -> Iterator[tuple[str, str, str] | None]:
    yield chance_fact(HIT_RATE, figures.hit_rate)
    yield number_fact(SWING, figures.sd)
    yield msg("Largest win"), *describe_max_win(figures)
