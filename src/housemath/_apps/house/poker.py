"""No-limit hold'em against bots. Our rule deals; PokerKit runs the betting and the side pots.

Every seat's actions are stored, so a hand replays the same however the bots may change.
"""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from housemath._apps.house import bots, table_states
from housemath._apps.house.chips import CENT, chips, in_cents
from housemath._apps.house.ledger import Stored, Terms
from housemath._apps.house.refusals import Refusal, coded
from housemath._apps.house.tables import Standing, Table
from housemath._apps.house.wagers import game_of
from housemath._calculators.poker.evaluator import CATEGORIES, category, mask_of, strength
from housemath._core.cards import card_name, read_cards
from housemath._core.extras import require
from housemath._core.numbers import read_number

if TYPE_CHECKING:
    from pokerkit import State

_STREETS = {0: "preflop", 3: "flop", 4: "turn", 5: "river"}
_BOT_STACKS = (200, 60, 120, 80, 160)  # In small blinds, from the player's left.
_BY_HAND = ("CARD_BURNING", "HOLE_DEALING", "BOARD_DEALING")


class Seating(NamedTuple):
    """Seats run from the button's left. Amounts here, as in PokerKit, are hundredths of a chip."""

    you: int
    small_blind: int
    big_blind: int
    stacks: list[int]


def seating_for(terms: Terms, hands_played: int) -> str:
    """The stake is about 50 big blinds, and the button moves one seat with each hand."""
    seats, stack = game_of(terms).settings.seats, terms.stake // CENT
    you, small = (-1 - hands_played) % seats, stack // 100
    depths = (_BOT_STACKS[((seat - you) % seats - 1) % len(_BOT_STACKS)] for seat in range(seats))
    stacks = [stack if seat == you else depth * small for seat, depth in enumerate(depths)]
    return json.dumps(Seating(you, small, 2 * small, stacks)._asdict())


def _money(cents: int) -> str:
    return chips(cents * CENT)


def rank(cards: Iterable[str]) -> int:
    """The strength by which the table settles a showdown."""
    return strength(mask_of(read_cards("".join(cards))))


@cache
def _holdem() -> Any:
    """PokerKit's game, with our evaluator in place of its own."""
    kit = require("pokerkit", "web")

    class Ranked(kit.Hand):  # type: ignore[misc, name-defined]
        low, entry = False, 0  # PokerKit compares hands by their entries.

        def __init__(self, cards: Sequence[object]) -> None:
            if len(cards) < 5:
                raise ValueError("no hand yet")
            self.entry = rank(map(repr, cards))

        @classmethod
        def from_game(cls, hole: Iterable[object], board: Iterable[object] = ()) -> "Ranked":
            return cls([*hole, *board])

    return type("Holdem", (kit.NoLimitTexasHoldem,), {"hand_types": (Ranked,)})


class _Hand:
    """A hand in progress. Never print its state, which shows every card."""

    def __init__(self, seating: Seating, holes: list[list[str]], board: list[str]) -> None:
        kit = require("pokerkit", "web")
        self.seating, self.holes, self._coming = seating, holes, board
        self.state: State = _holdem().create_state(
            automations=tuple(step for step in kit.Automation if step.name not in _BY_HAND),
            ante_trimming_status=True,
            raw_antes=0,
            raw_blinds_or_straddles=(seating.small_blind, seating.big_blind),
            min_bet=seating.big_blind,
            raw_starting_stacks=seating.stacks,
            player_count=len(holes),
            mode=kit.Mode.CASH_GAME,
        )
        self.board: list[str] = []
        self.actions: list[str] = []
        self.folded: set[int] = set()
        blinds = sorted((bet, seat) for seat, bet in enumerate(self.state.bets) if bet)
        self.moves = [
            table_states.Move(seat, _STREETS[0], name, _money(bet))
            for name, (bet, seat) in zip(("small_blind", "big_blind"), blinds, strict=True)
        ]
        for seat, hole in enumerate(holes):
            self.state.deal_hole("".join(hole), seat)

    @property
    def actor(self) -> int | None:
        return self.state.actor_index

    def view(self) -> bots.View:
        """What the seat whose turn it is may know."""
        state, seat, facing = self.state, self.actor or 0, max(self.state.bets)
        call = state.checking_or_calling_amount or 0
        others = [other for other in range(len(self.holes)) if other not in {seat, *self.folded}]
        unmatched = sum(max(0, bet - state.bets[seat] - call) for bet in state.bets)
        least = state.min_completion_betting_or_raising_to_amount
        most = state.max_completion_betting_or_raising_to_amount
        return bots.View(
            hole=tuple(read_cards("".join(self.holes[seat]))),
            board=tuple(read_cards("".join(self.board))),
            opponents=len(others),
            committed=sum(state.bets[o] == facing or not state.stacks[o] for o in others),
            pot=state.total_pot_amount - unmatched,
            call=call,
            facing=facing,
            big_blind=self.seating.big_blind,
            raises=range(least, most + 1) if least and most else range(0),
        )

    def play(self, action: str) -> None:
        state, seat, street = self.state, self.actor or 0, _STREETS[len(self.board)]
        name, _, amount = action.partition(":")
        if name == "fold":
            self.folded.add(seat)
            state.fold()
        elif name == "raise":
            name = "raise" if any(state.bets) else "bet"
            state.complete_bet_or_raise_to(int(read_number(amount, "the raise") * 100))
        elif called := state.check_or_call().amount:
            amount = _money(called)
        self.actions.append(action)
        self.moves.append(table_states.Move(seat, street, name, amount or None))
        while state.can_burn_card("??"):
            state.burn_card("??")
            cards = self._coming[len(self.board) : max(3, len(self.board) + 1)]
            self.board += cards
            state.deal_board("".join(cards))

    def winnings(self) -> list[int]:
        """Each seat's share of the pots."""
        from pokerkit import BetCollection, ChipsPushing

        done = self.state.operations
        pushes = (op.amounts for op in done if isinstance(op, ChipsPushing))
        won = [sum(amounts) for amounts in zip(*pushes, strict=True)]
        if len(self.folded) == len(self.holes) - 1:
            # PokerKit leaves the last bet before its owner, even the part that others matched.
            last = [op.bets for op in done if isinstance(op, BetCollection)][-1]
            won[self.state.statuses.index(True)] += max(last)
        return won


class PokerTable(Table):
    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        with _as_stored():
            self._seating = Seating(**json.loads(stored.seating))
        self._deal = self.game.outcome_of(self._play(()))

    def standing(self, actions: Sequence[str]) -> Standing:
        hand, you = self._replay(actions), self._seating.you
        while hand.actor not in (None, you):
            name, amount = bots.decide(hand.view(), self._bots_stream(len(hand.actions)))
            hand.play(f"{name}:{_money(amount)}" if amount else name)
        taken, scene = tuple(hand.actions), {"poker": _scene(hand)}
        if hand.actor is None:
            return Standing(taken, self.stake, scene, hand.state.stacks[you] * CENT, self._deal)
        view = hand.view()
        allowed = ["call", "fold"] if view.call else ["check"]
        allowed += ["raise"] * bool(view.raises)
        return Standing(taken, self.stake, scene, allowed=dict.fromkeys(allowed, 0))

    def answer(self, now: Standing, action: str) -> tuple[str, ...]:
        """A raise without an amount is the smallest. All in is the most that may be put up."""
        if action in ("all-in", "all in", "allin") and now.allowed.keys() & {"raise", "call"}:
            most = now.scene["poker"].max_raise
            action = f"raise:{most}" if most else "call"
        raising = re.fullmatch("(?:raise|bet)(?:[: =]+(.+))?", action)
        if not (raising and "raise" in now.allowed):
            return super().answer(now, action)
        raises = self._replay(now.actions).view().raises
        with coded("bad_action", action):
            amount = read_number(raising[1] or _money(raises[0]), "the raise")
        if (cents := in_cents(amount, raising[1]) // CENT) not in raises:
            raise Refusal("raise_range", least=_money(raises[0]), most=_money(raises[-1]))
        return (*now.actions, f"raise:{_money(cents)}")

    def _replay(self, actions: Sequence[str]) -> _Hand:
        hand = _Hand(self._seating, self._deal["holes"], self._deal["board"])
        with _as_stored():
            for action in actions:
                hand.play(action)
        return hand

    def _bots_stream(self, turn: int) -> Random:
        # Under another key than the deck's, so that no client seed makes the two streams meet.
        sign = self.game.scheme.signer(f"bots:{self.stored.seeds.server}")
        return Random(sign(f"{self.stored.seeds.client}:{turn}"))


@contextmanager
def _as_stored() -> Iterator[None]:
    """Only what was legal is stored, so anything else is damage."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise sqlite3.DatabaseError("a hand of poker cannot be replayed") from error


def _scene(hand: _Hand) -> table_states.Poker:
    seating, view = hand.seating, None if hand.actor is None else hand.view()
    won = hand.winnings()

    def raise_by(halves: int) -> str | None:
        """A raise by so many half pots, kept within the limits."""
        if not (view and view.raises):
            return None
        wanted = view.facing + (view.pot + view.call) * halves // 2
        return _money(min(max(wanted, view.raises[0]), view.raises[-1]))

    return table_states.Poker(
        seats=tuple(_seat(hand, seat, won) for seat in range(len(hand.holes))),
        you=seating.you,
        board=tuple(hand.board),
        street=_STREETS[len(hand.board)],
        pot=_money(hand.state.total_pot_amount if view else sum(won)),
        small_blind=_money(seating.small_blind),
        big_blind=_money(seating.big_blind),
        moves=tuple(hand.moves),
        call=_money(view.call) if view else None,
        min_raise=raise_by(0),
        half_pot_raise=raise_by(1),
        pot_raise=raise_by(2),
        max_raise=_money(view.raises[-1]) if view and view.raises else None,
    )


def _seat(hand: _Hand, seat: int, won: list[int]) -> table_states.Seat:
    state, you, folded = hand.state, seat == hand.seating.you, seat in hand.folded
    showdown = hand.actor is None and len(hand.folded) < len(hand.holes) - 1
    cards = read_cards("".join(hand.holes[seat])) if you or (showdown and not folded) else []
    return table_states.Seat(
        you=you,
        button=seat == len(hand.holes) - 1,
        cards=tuple(map(card_name, cards)) or (None, None),
        hand=CATEGORIES[category(rank(hand.holes[seat] + hand.board))]
        if cards and hand.board
        else None,
        stack=_money(state.stacks[seat]),
        bet=_money(state.bets[seat]),
        folded=folded,
        all_in=hand.actor is not None and not state.stacks[seat],
        won=_money(won[seat]) if won else None,
    )
