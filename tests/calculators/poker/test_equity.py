"""Every way of counting, against plain enumeration with phevaluator and against OMPEval."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import prod
from random import Random

import pytest
from phevaluator import evaluate_cards
from pokerfast import equity as ompeval

from housemath import InputError, equity
from housemath._calculators.poker.counting import by_board, by_deal
from housemath._calculators.poker.hands import HANDS, class_name, hand_class
from housemath._calculators.poker.spot import read_spot
from housemath._core.cards import card_name

WIDE = "22+,A2s+,KTs+,QJs,ATo+,KQo"
needs_ompeval = pytest.mark.skipif(not ompeval.available(), reason="no OMPEval on this platform")


def text(cards):
    return "".join(map(card_name, cards))


def enumerated(hands, board, dead):
    """By player and hand class: the weight played, won and tied, and the pots taken."""
    spot = read_spot(hands, board, dead)
    sums = [defaultdict(lambda: [0, 0, 0, 0]) for _ in hands]
    for deal in product(*(held.weights.items() for held in spot.ranges)):
        seen = [*spot.board, *spot.dead, *(card for hand, _ in deal for card in HANDS[hand])]
        if len(set(seen)) < len(seen):
            continue
        weight = prod(weight for _, weight in deal)
        for rest in combinations(set(range(52)) - set(seen), 5 - len(spot.board)):
            # phevaluator numbers the cards as we do, and its best hand is the lowest.
            ranks = [evaluate_cards(*HANDS[hand], *spot.board, *rest) for hand, _ in deal]
            sharing = ranks.count(min(ranks))
            for player, (hand, _) in enumerate(deal):
                row = sums[player][class_name(hand_class(hand))]
                row[0] += weight
                if ranks[player] == min(ranks):
                    row[1 if sharing == 1 else 2] += weight
                    row[3] += Fraction(weight, sharing)
    return sums


def assert_as_enumerated(hands, board, dead):
    sums = enumerated(hands, board, dead)
    if not sums[0]:
        with pytest.raises(InputError, match="never be dealt together"):
            equity(*hands, board=board, dead=dead)
        return
    players = equity(*hands, board=board, dead=dead).players
    assert sum(player.equity.exact for player in players) == 1
    for player, kinds in zip(players, sums, strict=True):
        whole = [sum(column) for column in zip(*kinds.values(), strict=True)]
        for result, (played, *parts) in [
            (player, whole),
            *((k, kinds[k.hand]) for k in player.kinds),
        ]:
            shares = [result.win.exact, result.tie.exact, result.equity.exact]
            assert shares == [Fraction(part, played) for part in parts]
        if player.kinds:
            chances = {name: Fraction(row[0], whole[0]) for name, row in kinds.items()}
            assert {kind.hand: kind.chance.exact for kind in player.kinds} == chances


def random_spot(random, players, shown):
    """Small weighted ranges on a deck that dead cards cut short, so that enumeration is quick."""
    deck = sorted(range(52), key=lambda card: random.random() - (card % 4 < 2) / 2)
    size = 2 * players + 10 + shown
    live, dead = deck[:size], deck[size:]
    weights = ["", "", ":0.5", ":1/3", ":7", ":0.1234567890123456789"]
    hands = [
        ",".join(
            text(cards) + random.choice(weights)
            for cards in random.sample(list(combinations(live[shown:], 2)), 3 if players < 5 else 2)
        )
        for _ in range(players)
    ]
    return hands, text(live[:shown]), text(dead)


@pytest.mark.parametrize("shown", [0, 3, 4, 5])
@pytest.mark.parametrize("players", [2, 3, 4, 6])
@pytest.mark.parametrize("seed", range(4))
def test_random_small_ranges_agree_with_enumeration(seed, players, shown):
    assert_as_enumerated(*random_spot(Random(f"{seed}{players}{shown}"), players, shown))


@pytest.mark.parametrize(
    ("hands", "board", "dead"),
    [
        (["AhKh", "QsQd", "7c6c"], "Qh7h2c", "3h"),
        (["AKs,QQ:0.25", "JhTh"], "9h8h2h", ""),
        (["random", "AK,77:3"], "Ah7h7c2h3d", ""),
        # Whole ranks are dead, so all 24 permutations of the suits apply.
        (["AA,AKs:0.5", "KQs,QQ"], "", text(range(36))),
        (["AA", "KQs", "JJ,AKs"], "", text(range(36))),
        (["2c2d", "3c3d", "4c4d", "5c5d", "6c6d", "7c7d", "8c8d", "9c9d", "AK"], "ThJhQh", ""),
    ],
)
def test_chosen_spots_agree_with_enumeration(hands, board, dead):
    assert_as_enumerated(hands, board, dead)


TWO_RANGE_SPOTS = [
    (["QQ+,AKs,AKo", WIDE], "", ""),
    (["AKs:0.3,TT+", "AK,JJ:1/7,76s"], "", "2c2d"),
    (["AhKh,QQ", "KK+,AsKs:0.12345678901234567890123"], "", text(range(16))),
    (["random", WIDE], "Kh7h2h", ""),
    *(random_spot(Random(seed), 2, shown) for seed in range(5) for shown in (0, 3, 4, 5)),
]


@pytest.mark.parametrize(("hands", "board", "dead"), TWO_RANGE_SPOTS)
def test_counting_by_board_and_by_deal_agree(hands, board, dead):
    spot = read_spot(hands, board, dead)
    expected = by_deal.count(spot, by_deal.list_deals(spot, 10**6))
    assert by_board.count(spot) == expected


def test_the_heaviest_weights_do_not_overflow():
    # Hands that cannot lose, against every hand at the most weight that one pass takes.
    heavy = equity("random", f"random:{2**31 - 1}", dead=text(range(8)))
    assert [player.equity.exact for player in heavy.players] == [Fraction(1, 2)] * 2
    plain = equity("AA", "KK", "QQ,JJ:2")
    scaled = equity("AA:1e23", "KK:1e23", "QQ:1e23,JJ:2e23")
    assert [p.equity for p in scaled.players] == [p.equity for p in plain.players]


@pytest.mark.parametrize(
    ("hands", "win", "tie"),
    [  # Counted by OMPEval.
        (("AhAs", "KdKc"), "173509/214038", "3269/856152"),
        (("AhAs", "random"), "890754209/1048786200", "1425289/262196550"),
        (("QQ+,AKs,AKo", WIDE), "1571214815/2413492488", "47487563/1206746244"),
    ],
)
def test_known_figures(hands, win, tie):
    first = equity(*hands).players[0]
    assert (first.win.exact, first.tie.exact) == (Fraction(win), Fraction(tie))


@needs_ompeval
@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_whole_decks_agree_with_ompeval(players):
    random = Random(players)
    for _ in range(8):
        cards = random.sample(range(52), 2 * players + 1)
        hands, dead = [text(cards[n : n + 2]) for n in range(1, len(cards), 2)], text(cards[:1])
        result = [player.equity.value for player in equity(*hands, dead=dead).players]
        assert result == pytest.approx(ompeval.equity(hands, dead=dead), abs=1e-8)


@pytest.mark.parametrize(
    ("hands", "board"),
    [
        # Redrawing only the hand that clashes would be far off here.
        (["AA,22", "AA,AK:0.2,33:0.1", "AK,KK"], ""),
        (["random", "AA,72s:0.5", "AK"], "Ah7d2c9s"),
        (["AhKh", "random", "random"], "Qh7h2c3d9s"),
    ],
)
def test_a_sample_is_unbiased(hands, board):
    exact = equity(*hands, board=board).players
    sampled = equity(*hands, board=board, simulate="1M", seed=1)
    assert (sampled.rounds, sampled.seed) == (10**6, 1)
    for truth, result in zip(exact, sampled.players, strict=True):
        for key in "equity", "win", "tie":
            figure = getattr(result, key)
            assert figure.how == "measured"
            assert abs(figure.value - getattr(truth, key).value) < figure.high - figure.low < 0.002


def test_intervals_cover_the_truth():
    truth = equity("AhKh", "QQ", "AJs").players[0].equity.value
    runs = [equity("AhKh", "QQ", "AJs", simulate=300, seed=seed) for seed in range(200)]
    covered = sum(r.players[0].equity.low <= truth <= r.players[0].equity.high for r in runs)
    assert 184 <= covered < 200


def test_a_seed_repeats_its_sample():
    first, again, other = (equity("AK", "QQ", simulate=999, seed=seed) for seed in (5, 5, 6))
    assert first.players == again.players != other.players


def test_samples_what_it_cannot_count_and_says_so():
    result = equity("AhAs", "random", "random")
    assert result.players[0].equity.how == "measured"
    assert "would take too long" in " ".join(str(result).split())


def test_ranges_that_seldom_fit_give_a_smaller_sample():
    result = equity(*["TT+"] * 9, simulate=5000, seed=0)
    assert 20 <= result.rounds < 5000
    assert "too seldom" in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("hands", "words"),
    [
        (["AA"] * 3, "can never be"),
        (["AhKh,AhQh", "AhJh,AhTh"], "can never be"),
        (["JJ+"] * 9, "hardly ever"),
        (["random:1e-15,AA"] * 4, "hardly ever"),
    ],
)
def test_ranges_that_do_not_fit_are_refused(hands, words):
    with pytest.raises(InputError, match=words):
        equity(*hands)


def test_counting_by_board_refuses_ranges_that_never_meet():
    with pytest.raises(InputError, match="can never be"):
        by_board.count(read_spot(["AhKh,AhQh", "AhJh,AhTh"], "2c3c4c", ""))
