"""Which cards help, and how likely they are to come. It needs only the standard library."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from housemath._calculators.poker.equity_calculator import equity
from housemath._calculators.poker.evaluator import CATEGORIES, category, describe, mask_of, strength
from housemath._calculators.poker.spot import Cards, Spot, card_names, read_spot
from housemath._core.errors import InputError, quoted
from housemath._core.figure import Figure
from housemath._core.formatting import count_text, number_text, percent
from housemath._core.messages import joined, msg, msg_in
from housemath._core.numbers import read_amount
from housemath._core.parameters import Amount, Param
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table, facts, share_fact


@dataclass(frozen=True)
class OutsGroup:
    """The outs that make one category of hand."""

    makes: str
    cards: tuple[str, ...]


@dataclass(frozen=True)
class RuleOfThumb:
    """What a rule of thumb gives, and its `error`: the estimate minus the true chance."""

    estimate: Figure
    error: Figure

    __repr__ = Result.__repr__


@dataclass(frozen=True)
class Outs(Result):
    """`by_river` is the chance that at least one of the outs comes, out of the `unseen` cards."""

    hand: str
    board: tuple[str, ...]
    dead: tuple[str, ...]
    made: str
    against: str | None
    against_made: str | None
    standing: str | None
    outs: tuple[str, ...]
    count: int
    groups: tuple[OutsGroup, ...]
    unseen: int
    next_card: Figure
    by_river: Figure
    rule_of_2: RuleOfThumb
    rule_of_4: RuleOfThumb | None
    equity: Figure | None
    pot: Fraction | None
    call: Fraction | None
    break_even: Figure | None

    def _view(self) -> Iterator[Block]:
        yield msg(
            "{hand} on the board {board} has {made}. {meaning}",
            hand=self.hand,
            board=" ".join(self.board),
            made=self.made,
            meaning=self._meaning(),
        )
        if self.groups:
            rows = [(g.makes, str(len(g.cards)), " ".join(g.cards)) for g in self.groups]
            yield Table((msg("Makes"), msg("Outs"), msg("Cards")), rows, "lrl")
        dead = msg("with {dead} out of play", dead=" ".join(self.dead)) if self.dead else ""
        yield facts(
            (
                msg("Outs"),
                msg(
                    "{count} of {unseen_cards}",
                    count=self.count,
                    unseen_cards=count_text(self.unseen, "unseen card", "unseen cards"),
                ),
                dead,
            ),
            share_fact(msg("Chance of an out next"), self.next_card),
            share_fact(
                msg("Chance of an out by the river"), self.by_river if self.rule_of_4 else None
            ),
            _rule_fact(msg("Rule of 2 (next card)"), self.rule_of_2),
            _rule_fact(msg("Rule of 4 (by the river)"), self.rule_of_4),
            share_fact(msg("Equity"), self.equity),
            share_fact(msg("A call breaks even at"), self.break_even),
        )
        if self.equity and self.rule_of_4:
            yield (
                msg(
                    "Equity is the mean share of the pot at the showdown. It also counts "
                    "split pots, two cards that help only together, and rivers that undo an "
                    "out."
                )
            )
        if self.break_even and self.pot and self.call:
            needed = msg(
                "Calling {call} to win a pot of {pot}, the last bet included, needs an equity of "
                "{equity}.",
                call=number_text(self.call),
                pot=number_text(self.pot),
                equity=percent(self.break_even, 2),
            )
            yield joined([needed, self._verdict(self.break_even)])

    def _meaning(self) -> str:
        if not self.against:
            return msg("An out makes a better kind of hand, which the board alone does not make.")
        if self.standing == "ahead":
            effect = msg("An out is a card that keeps it ahead.")
        else:
            effect = msg("An out is a card that puts it ahead.")
        standing = msg(
            "{against} has {made}, so {hand} is {standing}.",
            against=self.against,
            made=self.against_made,
            hand=self.hand,
            standing=self.standing,
        )
        return joined([standing, effect])

    def _verdict(self, needed: Figure) -> str:
        if not self.equity:
            return msg("An out need not win: name the other hand with [--against] for the equity.")
        gap = self.equity.number - needed.number
        effect = (
            msg("gains on average")
            if gap > 0
            else msg("loses on average")
            if gap
            else msg("breaks even")
        )
        return msg("With no more betting, this call {effect}.", effect=effect)

    def _rows(self) -> Rows:
        return [("card", "makes"), *((card, g.makes) for g in self.groups for card in g.cards)]


def _rule_fact(label: str, rule: RuleOfThumb | None) -> tuple[str, str, str] | None:
    if rule is None:
        return None
    error = rule.error.value
    points = number_text(abs(error) * 100, 2)
    if error > 0:
        remark = msg("{points} points too high", points=points)
    else:
        remark = msg("{points} points too low", points=points)
    return label, percent(rule.estimate), remark if error else msg_in("estimate", "right")


def outs(
    hand: Annotated[str, Param(example="AhKh")],
    /,
    *,
    board: Annotated[Cards, Param(required=True, example="2h 7h 9c")] = None,
    against: Annotated[str | None, Param(example="QsQd")] = None,
    dead: Cards = None,
    pot: Amount | None = None,
    call: Amount | None = None,
) -> Outs:
    """The cards that help a poker hand, and the chance that one comes.

    Example: `housemath outs AhKh --board 7h2h9c --against QsQd --pot 150 --call 50`

    Args:
        hand: Your two cards, like AhKh.
        board: The flop, or the flop and the turn.
        against: The other player's two cards. An out then puts you ahead of them.
        dead: Cards known to be out of play.
        pot: The pot, with the bet that you face in it.
        call: What it costs to call.

    With no opponent, an out raises the hand's category, and raises it above the board's own.

    >>> outs("AhKh", board="7h2h9c", against="QsQd").by_river.exact
    Fraction(37, 66)
    """
    spot = _read_drawing_spot([hand] if against is None else [hand, against], board, dead)
    if (pot is None) != (call is None):
        raise InputError(msg("[--pot] and [--call] go together. Give both, or neither."))
    pot = None if pot is None else read_amount(pot, msg("the pot"))
    call = None if call is None else read_amount(call, msg("the call"))

    mine, theirs = strengths(spot)
    unseen = spot.unseen()
    out_cards = {
        card: made for card in unseen if (made := _category_if_out(spot, card)) is not None
    }
    next_card = Fraction(len(out_cards), len(unseen))
    by_river = 1 - Fraction(math.comb(len(unseen) - len(out_cards), spot.to_come), spot.board_count)
    shown, out_of_play = card_names(spot.board), card_names(spot.dead)
    versus = equity(hand, against, board=shown, dead=out_of_play) if against else None
    return Outs(
        hand=spot.ranges[0].text,
        board=shown,
        dead=out_of_play,
        made=describe(mine),
        against=spot.ranges[1].text if theirs else None,
        against_made=describe(theirs) if theirs else None,
        standing=_standing(mine, theirs) if theirs else None,
        outs=card_names(out_cards),
        count=len(out_cards),
        groups=tuple(
            OutsGroup(
                CATEGORIES[made], card_names(c for c in reversed(out_cards) if out_cards[c] == made)
            )
            for made in sorted(set(out_cards.values()), reverse=True)
        ),
        unseen=len(unseen),
        next_card=Figure.of(next_card),
        by_river=Figure.of(by_river),
        rule_of_2=_estimate(2 * len(out_cards), next_card),
        rule_of_4=_estimate(4 * len(out_cards), by_river) if spot.to_come == 2 else None,
        equity=versus.players[0].equity if versus else None,
        pot=pot,
        call=call,
        break_even=Figure.of(call / (pot + call)) if pot and call else None,
    )


def _read_drawing_spot(hands: list[str], board: Cards, dead: Cards) -> Spot:
    spot = read_spot(hands, board, dead)
    for held in spot.ranges:
        if not held.cards:
            raise InputError(
                msg(
                    "{held} is a range, but outs depend on the suits. Name two cards, like "
                    "AhKh, or use equity for a range.",
                    held=quoted(held.text),
                )
            )
    if spot.to_come not in (1, 2):
        cause = msg("The board is complete") if spot.board else msg("There is no board")
        raise InputError(
            msg(
                "{cause}, so there are no outs to count. Give 3 or 4 cards in [--board], or use "
                "equity.",
                cause=cause,
            )
        )
    return spot


def strengths(spot: Spot, *more: int) -> tuple[int, int | None]:
    """The hand's strength with more cards on the board, and the opponent's if there is one."""
    mine, *others = (strength(mask_of(held.cards + spot.board + more)) for held in spot.ranges)
    return mine, others[0] if others else None


def _category_if_out(spot: Spot, card: int) -> int | None:
    """The category that a card makes, if it is an out."""
    mine, theirs = strengths(spot, card)
    if theirs:
        return category(mine) if mine > theirs else None
    to_beat = max(strengths(spot)[0], strength(mask_of((*spot.board, card))))
    return category(mine) if category(mine) > category(to_beat) else None


def _standing(mine: int, theirs: int) -> str:
    return msg("ahead") if mine > theirs else msg("behind") if mine < theirs else msg("level")


def _estimate(percentage: int, truth: Fraction) -> RuleOfThumb:
    guess = Fraction(percentage, 100)
    return RuleOfThumb(Figure.of(guess), Figure.of(guess - truth))
