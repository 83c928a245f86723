"""The poker table, against a simple reference that settles each hand from its moves."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from housemath._apps.house import bots, poker
from housemath._calculators.poker.evaluator import mask_of
from housemath._calculators.poker.showdown import winners_of_masks
from housemath._core.cards import read_cards


def winners(holes, board):
    return winners_of_masks([mask_of(hole) for hole in holes], mask_of(board))


def contributions(table):
    """What each seat has put in, by the moves alone."""
    streets = Counter()
    for move in table.moves:
        before = streets[move.seat, move.street] if move.action not in ("bet", "raise") else 0
        streets[move.seat, move.street] = before + Fraction(move.amount or 0)
    return [
        sum(amount for (who, _), amount in streets.items() if who == seat)
        for seat in range(len(table.seats))
    ]


def returns(hand):
    """What each seat gets back. Each layer of the pot goes to the best hand that matched it."""
    table, contributed = hand.poker, contributions(hand.poker)
    holes = [read_cards("".join(hole)) for hole in hand.outcome["holes"]]
    board, payouts, floor = read_cards("".join(hand.outcome["board"])), [0] * len(contributed), 0
    staying = [seat for seat in range(len(contributed)) if not table.seats[seat].folded]
    for level in sorted({contributed[seat] for seat in staying}):
        pot = sum(min(max(amount - floor, 0), level - floor) for amount in contributed)
        rivals = [seat for seat in staying if contributed[seat] >= level]
        best = [rivals[place] for place in winners([holes[seat] for seat in rivals], board)]
        for seat in best:
            payouts[seat] += pot / len(best)
        floor = level
    return payouts


def random_bot(view, random):
    if view.raises and random.random() < 0.25:
        return "raise", random.choice((view.raises[0], view.raises[-1], random.choice(view.raises)))
    return ("check" if not view.call else random.choice(("call", "call", "fold"))), 0


@pytest.mark.parametrize("seats", [2, 3, 6, 10])
def test_hands_settle_as_the_reference_does(house, monkeypatch, seats):
    monkeypatch.setattr(bots, "decide", random_bot)  # Many side pots, and quick.
    random, places = Random(seats), []
    for _ in range(25):
        hand = house.bet("poker", stake="12.34", settings={"seats": seats})
        while hand.open:
            table, action = hand.poker, random.choice(hand.allowed)
            assert Fraction(table.pot) == sum(contributions(table))
            assert all(seat.you == (None not in seat.cards) for seat in table.seats)
            amount = random.choice((table.min_raise, table.pot_raise, table.max_raise))
            hand = house.act(f"raise:{amount}" if action == "raise" else action)
        you = hand.poker.you
        places.append(you)
        owed = Fraction("12.34") - contributions(hand.poker)[you] + returns(hand)[you]
        # Only a split pot leaves odd hundredths.
        assert abs(Fraction(hand.payout) - owed) <= Fraction(seats, 100) * (owed * 100 % 1 > 0)
        assert hand.poker.seats[you].cards == tuple(hand.outcome["holes"][you])
        assert hand.outcome["board"][: len(hand.poker.board)] == list(hand.poker.board)
    assert places[: seats + 1] == [*reversed(range(seats)), seats - 1]  # The button moves left.


def test_an_odd_chip_goes_to_the_first_winner_from_the_buttons_left():
    holes, board = [["2c", "3c"], ["2d", "3d"], ["2h", "3h"]], ["As", "Ks", "Qs", "Js", "Ts"]
    hand = poker._PokerHand(poker.Seating(2, 1, 2, [100] * 3), holes, board)
    for action in ("call", "fold", *["check"] * 7):
        hand.play(action)
    assert hand.state.stacks == [99, 101, 100]


def test_a_bad_raise_changes_nothing(house, refusal):
    while "raise" not in (hand := house.bet("poker", stake=100)).allowed:
        house.act("fold")
    least, most = Fraction(hand.poker.min_raise), Fraction(hand.poker.max_raise)
    for amount in (least - Fraction(1, 100), most + Fraction(1, 100), -5, 0, "1e90"):
        assert refusal(house.act, f"raise:{amount}") == "raise_range"
    assert refusal(house.act, "raise:50.001") == "too_fine"
    assert refusal(house.act, "raise:lots") == "bad_action"
    assert refusal(house.act, "hit") == "action_not_allowed"
    assert "raise:100.00" in house.act("Raise 100").actions


def test_all_in_is_the_largest_raise(house):
    while "raise" not in house.bet("poker", stake=100).allowed:
        house.act("fold")
    assert "raise:100.00" in house.act("all-in").actions


def test_a_bot_sees_only_its_own_cards_and_the_board_so_far(house, finish, monkeypatch):
    views, decide = [], bots.decide
    monkeypatch.setattr(bots, "decide", lambda *asked: views.append(asked[0]) or decide(*asked))
    hand = finish(house.bet("poker", stake=100))
    moves = [move for move in hand.poker.moves[2:] if move.seat != hand.poker.you]
    assert views
    for view, move in zip(views, moves, strict=True):
        shown = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}[move.street]
        assert list(view.hole) == read_cards("".join(hand.outcome["holes"][move.seat]))
        assert list(view.board) == read_cards("".join(hand.outcome["board"][:shown]))


def test_a_stored_hand_replays_without_the_bots(house, finish, monkeypatch):
    hand = finish(house.bet("poker", stake=100, key="hand"))
    monkeypatch.setattr(bots, "decide", None)
    assert house.bet("poker", stake=100, key="hand") == hand


@pytest.mark.parametrize(
    ("hole", "board", "action"),
    [
        ("AsAh", "", "raise"),
        ("7c2d", "", "fold"),
        ("9s8s", "7s6s5s", "raise"),
        ("3c2d", "AsKsQh", "fold"),
    ],
)
def test_bots_judge_by_equity(hole, board, action):
    cards = tuple(read_cards(hole)), tuple(read_cards(board))
    view = bots.SeatView(
        *cards,
        opponents=2,
        committed=1,
        pot=30,
        call=20,
        highest_bet=20,
        big_blind=2,
        raises=range(40, 201),
    )
    assert {bots.decide(view, Random(seed))[0] for seed in range(5)} == {action}


@pytest.mark.parametrize(("hole", "action"), [("Qc7d", "fold"), ("6h5d", "fold"), ("AsAh", "call")])
def test_a_short_stack_does_not_treat_an_all_in_as_a_small_bet(hole, action):
    holes = [["2c", "3c"], ["2d", "3d"], ["2h", "3h"], [hole[:2], hole[2:]], ["2s", "3s"]]
    hand = poker._PokerHand(poker.Seating(2, 1, 2, [100, 100, 100, 60, 100]), holes, [])
    hand.play("raise:1.00")
    assert (hand.view().pot, hand.view().call) == (1 + 2 + 60, 60)
    assert {bots.decide(hand.view(), Random(seed))[0] for seed in range(5)} == {action}


def test_a_pot_that_nobody_calls_holds_the_part_of_the_bet_that_was_matched():
    holes, board = [["2c", "3c"], ["2d", "3d"], ["2h", "3h"]], ["As", "Ks", "Qs", "Js", "Ts"]
    hand = poker._PokerHand(poker.Seating(2, 1, 2, [100] * 3), holes, board)
    for action in ("raise:0.06", "fold", "fold"):
        hand.play(action)
    assert (hand.winnings(), hand.state.stacks) == ([0, 0, 1 + 2 + 2], [99, 98, 103])
