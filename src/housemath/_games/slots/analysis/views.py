"""The result of `price` for a slot, and how it is shown."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from housemath._core.chart import Chart, share_bars
from housemath._core.figure import Figure
from housemath._core.formatting import HOW, count_text, how_known, number_text, one_in
from housemath._core.messages import joined, msg, msg_in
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
from housemath._games.slots.wins import WinKind

MaxWinBasis: TypeAlias = Literal["exact", "at least", "unbounded"]

_FROM = {
    "line": msg("from lines"),
    "ways": msg("from ways"),
    "anywhere": msg("from pays anywhere"),
    "cluster": msg("from clusters"),
}


@dataclass(frozen=True)
class SlotParts:
    """The parts add up to the return. Where that is measured, only `free_spins` may be known.

    `lines` holds all that `[pays]` wins in the paid spin, and `scatter` holds stacks too. `cap` is
    0 or less.
    """

    lines: Figure | None
    scatter: Figure | None
    free_spins: Figure
    cap: Figure | None
    hold_and_spin: Figure | None


@dataclass(frozen=True)
class PrizeFigures:
    hits: Figure  # How often a round wins it, on average.
    rtp: Figure  # Before any cap.


@dataclass(frozen=True)
class BaseSpin:
    """One spin without its free spins."""

    rtp: Figure
    sd: Figure
    hit_rate: Figure
    max_win: str | None
    max_win_how: MaxWinBasis
    max_win_chance: Figure | None


@dataclass(frozen=True)
class FreeSpinFeature:
    """Free spins: the chance that a paid spin starts them, and that a free one wins more.

    `mean_win` is what they add to the round once they start, after any cap.
    """

    chance: Figure
    retrigger: Figure | None
    mean_spins: Figure
    mean_win: Figure


@dataclass(frozen=True)
class PayRow:
    """One entry of the pay table, in paid or in free spins, before any cap.

    `per_spin` is the mean number of such wins in a spin, and `pay` is times the total bet. For a
    prize, and for hold and spin, it is the mean. Multipliers that vary are in `rtp` alone.
    """

    free: bool
    kind: WinKind
    symbol: str
    count: int
    with_wild: bool  # The wild's multiplier is in the pay.
    pay: str
    free_spins: int
    per_spin: Figure
    rtp: Figure
    prize: str | None


@dataclass(frozen=True, kw_only=True)
class SlotPrice(Result):
    """A round is a paid spin with its free spins. Wins are multiples of the stake.

    The stake is `cost` total bets: 1, unless the bet is `buy`, whose rounds have no `base` spin.
    """

    kind: Literal["slot"] = "slot"
    game: str
    settings: dict[str, Any]
    bet: str
    stake: str | None
    cost: str
    rtp: Figure
    edge: Figure
    sd: Figure
    hit_rate: Figure
    max_win: str | None
    max_win_how: MaxWinBasis
    max_win_chance: Figure | None
    parts: SlotParts
    base: BaseSpin | None
    feature: FreeSpinFeature | None
    prizes: dict[str, PrizeFigures]
    pays: tuple[PayRow, ...]
    outlook: Outlook | None
    rounds_to_outweigh: Figure | None = None
    warnings: tuple[str, ...]
    xlsx: str | None
    seconds: float
    _machine: Machine
    _places: int
    _uncounted: str  # Why the return could only be measured.

    def _view(self) -> Iterator[Block]:
        machine, feature = self._machine, self.feature
        yield Heading(joined([slot_title(self.game), machine.layout], ": "))
        if machine.bought:
            yield msg(
                "The bet buy stakes {cost} total bets, and starts with {free_spins}.",
                cost=number_text(machine.cost),
                free_spins=count_text(machine.bought_spins, "free spin", "free spins"),
            )
        parts = ((part_label(label), figure) for label, figure in self._labelled_parts())
        shares = [(msg("Return to player"), self.rtp), *parts, (msg("House edge"), self.edge)]
        yield facts(*(share_fact(*pair, self._places) for pair in shares), *_volatility_facts(self))
        if feature:
            yield facts(
                chance_fact(msg("Chance of free spins"), feature.chance if self.base else None),
                number_fact(msg("Mean free spins, once they start"), feature.mean_spins),
                number_fact(msg("Mean win from them, in stakes"), feature.mean_win),
            )
        if feature and self.base:
            yield msg("One spin without its free spins:")
            yield facts(*_volatility_facts(self.base))
        if self.prizes:
            yield facts(*(_prize_fact(*pair) for pair in self.prizes.items()))
        caveat = msg("A round that pays may still pay less than its stake.")
        yield joined([cost_sentence(self.edge), caveat])
        if blanks := [name for name in machine.symbols if not symbol_roles(machine, name)]:
            yield msg("Blanks, which pay nothing: {blanks}.", blanks=", ".join(blanks))
        if machine.buy and not machine.bought:
            yield msg("Its free spins can also be bought. To price that, add the bet: buy")
        yield from self._measured_note()
        yield from self.warnings
        yield from outweigh_sentences(self.rounds_to_outweigh)
        if self.outlook:
            yield outlook_sentence(self.outlook, self.stake)
        if self.xlsx:
            yield msg("The PAR sheet is in {xlsx}.", xlsx=self.xlsx)

    def _measured_note(self) -> Iterator[str]:
        figures = self.rtp, self.sd, self.hit_rate, self.max_win_chance
        if rounds := [figure.rounds for figure in figures if figure and figure.rounds]:
            note = msg(
                "What was too large to count is measured on {rounds:,} rounds.", rounds=rounds[0]
            )
            can_scan = all(mode.on_strips for mode in self._machine.modes)
            remedy = msg("To go over every stop, however long that takes, add [--scan].")
            yield joined([note, self._uncounted, remedy if can_scan else ""])

    def _labelled_parts(self, *, all_of_them: bool = False) -> list[tuple[str, Figure]]:
        """Those that are not 0. A bought round has one part, unless a cap takes some of it."""
        parts, base = self.parts, self.base
        is_split = all_of_them or base or parts.cap
        listed: list[tuple[str, Figure | None]] = [
            (_FROM[self._machine.paid[0].mode.evaluation], parts.lines),
            (
                msg("from the paid spin"),
                base.rtp if base and self.feature and not parts.lines else None,
            ),
            (msg("from scatters"), parts.scatter),
            (msg("from hold and spin"), parts.hold_and_spin),
            (msg("from free spins"), parts.free_spins if is_split else None),
        ]
        shown = [(label, figure) for label, figure in listed if figure and figure.value]
        return shown + ([(msg("taken by the cap"), parts.cap)] if parts.cap else [])

    def _records(self) -> Iterator[dict[str, Any]]:
        return map(flat_record, self.pays)

    def _chart(self) -> Chart:
        shares: dict[str, float] = defaultdict(float)
        for row in self.pays:
            shares[msg("(free spins)") if row.free else row.symbol] += row.rtp.value
        if not shares:  # The return was measured, which tells the parts and no single pay.
            shares = {label: it.value for label, it in self._labelled_parts()}
            shares = shares or {msg("Return"): self.rtp.value}
        axis = msg("Return before the cap") if self.parts.cap else msg("Return")
        bars = dict(sorted(shares.items(), key=lambda bar: -bar[1]))
        return share_bars(
            msg("{game}: where the return comes from", game=slot_title(self.game)), axis, bars
        )


def symbol_roles(machine: Machine, name: str) -> list[str]:
    """What a symbol does in any mode. A blank has no role."""
    symbol, modes = machine.symbols.index(name), machine.modes
    has_role = {
        msg_in("slot", "pays"): (symbol in it.naturals for mode in modes for it in mode.entries),
        msg_in("slot", "wild"): (symbol == it.symbol for mode in modes for it in mode.wilds),
        msg_in("slot", "scatter"): (symbol in it.symbols for mode in modes for it in mode.scatters),
        msg_in("slot", "multiplier"): (
            symbol == it.symbol for m in modes for it in m.multiplier_symbols
        ),
        msg_in("slot", "stack"): (
            symbol == it.symbol for m in modes for it in m.stacks if any(it.pays)
        ),
        msg_in("slot", "hold and spin"): (
            symbol == mode.hold.symbol for mode in modes if mode.hold
        ),
    }
    return [role for role, found in has_role.items() if any(found)]


def _prize_fact(name: str, prize: PrizeFigures) -> tuple[str, str, str]:
    often = msg("{one_in} rounds", one_in=one_in(prize.hits)) if prize.hits.value else msg("never")
    often = (
        often if prize.hits <= 0.5 else msg("{hits} times a round", hits=number_text(prize.hits))
    )
    return msg("The prize {prize}", prize=name), often, how_known(prize.hits)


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
    if chance := figures.max_win_chance:
        often = one_in(chance) if chance.value else msg("not seen")
        yield part_label(msg("how often it comes")), often, how_known(chance, share=True)
    elif figures.max_win_how == "exact":
        yield part_label(msg("how often it comes")), msg("almost never"), HOW["computed"]
