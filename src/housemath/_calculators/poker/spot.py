"""A spot: what each player may hold, the board so far and the cards known to be out of play."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from housemath._calculators.poker.evaluator import mask_of
from housemath._calculators.poker.ranges import HandRange, read_range
from housemath._core.cards import card_name, read_cards
from housemath._core.errors import InputError, quoted
from housemath._core.formatting import count_text
from housemath._core.limits import Limit
from housemath._core.messages import joined_with_and, msg

Cards: TypeAlias = str | Iterable[str] | None

PLAYERS = Limit(msg("hands or ranges in a pot"), 9)


@dataclass(frozen=True)
class Spot:
    ranges: tuple[HandRange, ...]
    board: tuple[int, ...]
    dead: tuple[int, ...]

    @property
    def to_come(self) -> int:
        return 5 - len(self.board)

    @property
    def deck_size(self) -> int:
        """How many cards the rest of the board is drawn from, once all hands are dealt."""
        return 52 - len(self.board) - len(self.dead) - 2 * len(self.ranges)

    @property
    def board_count(self) -> int:
        """The ways to finish the board for any one deal of the hands."""
        return math.comb(self.deck_size, self.to_come)

    @property
    def known_mask(self) -> int:
        return mask_of(self.board + self.dead)

    def unseen(self) -> list[int]:
        """The cards that are neither on the board, nor dead, nor in a named hand."""
        seen = {*self.board, *self.dead, *(card for held in self.ranges for card in held.cards)}
        return [card for card in range(52) if card not in seen]


def read_spot(hands: Sequence[str], board: Cards, dead: Cards) -> Spot:
    PLAYERS.check(len(hands))
    ranges = [read_range(hand) for hand in hands]
    shown, out = _read_cards(board, msg("the board")), _read_cards(dead, msg("the dead cards"))
    if len(shown) not in (0, 3, 4, 5):
        raise InputError(
            msg(
                "The board {shown} has {cards}. Give 3 for the flop, 4 for the turn or 5 for "
                "the river.",
                shown=quoted("".join(card_names(shown))),
                cards=count_text(len(shown), "card", "cards"),
            )
        )
    places = {
        msg("in hand {n} ({held})", n=n, held=held.text): held.cards
        for n, held in enumerate(ranges, 1)
    }
    seen = _distinct_cards(places | {msg("on the board"): shown, msg("among the dead cards"): out})
    ranges = [held if held.cards else held.without(seen) for held in ranges]
    spot = Spot(tuple(ranges), shown, out)
    for held in spot.ranges:
        if not held.weights:
            raise InputError(
                msg(
                    "The range {held} has no hand left: each needs a card that is on the "
                    "board, dead or in another hand. Widen the range.",
                    held=quoted(held.text),
                )
            )
    if spot.deck_size < spot.to_come:
        raise InputError(
            msg(
                "With {dead_cards}, too few are left to deal the hands and the board. Give "
                "at most {count}.",
                dead_cards=count_text(len(out), "dead card", "dead cards"),
                count=len(out) + spot.deck_size - spot.to_come,
            )
        )
    return spot


def overlap_error(spot: Spot, how_often: str = msg("never")) -> InputError:
    ranges = ", ".join(quoted(held.text) for held in spot.ranges if not held.cards)
    return InputError(
        msg(
            "The ranges {ranges} can {how_often} be dealt together, because they need the "
            "same cards. Widen a range or drop a player.",
            ranges=ranges,
            how_often=how_often,
        )
    )


def card_names(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(card_name, cards))


def _read_cards(cards: Cards, name: str) -> tuple[int, ...]:
    if cards is not None and not isinstance(cards, Iterable):
        raise InputError(
            msg(
                "Cannot read {cards} as {name}. Write cards like 'Kh7d2c'.",
                cards=quoted(cards),
                name=name,
            )
        )
    return tuple(read_cards(cards if isinstance(cards, str) else " ".join(map(str, cards or ()))))


def _distinct_cards(places: dict[str, tuple[int, ...]]) -> set[int]:
    seen: dict[int, str] = {}
    for place, cards in places.items():
        for card in cards:
            if card in seen:
                where = joined_with_and(dict.fromkeys([seen[card], place]))
                raise InputError(
                    msg(
                        "{card} is used twice, {where}. A deck has one of each card.",
                        card=card_name(card),
                        where=where,
                    )
                )
            seen[card] = place
    return set(seen)
