from itertools import pairwise
from random import Random

import numpy as np
import pytest
from phevaluator import evaluate_cards

from housemath._calculators.poker.evaluator import category, describe, mask_of, strength
from housemath._calculators.poker.showdown import rough_equity, winners_of_masks
from housemath._core.cards import card_name, read_cards
from housemath._engine.compiled.jit import compiled

# The textbook frequencies of poker hands, from high card to straight flush.
FIVE_CARDS = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]
SEVEN_CARDS = [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]


def count_categories(size, counts):
    mask = (1 << size) - 1
    while mask < 1 << 52:
        counts[category(strength(mask))] += 1
        # Gosper's step to the next mask with as many bits.
        lowest = mask & -mask
        carried = mask + lowest
        mask = carried | ((mask ^ carried) >> 2) // lowest


@pytest.mark.parametrize(("size", "known"), [(5, FIVE_CARDS), (7, SEVEN_CARDS)])
def test_every_hand_falls_in_its_category(size, known):
    counts = np.zeros(9, np.int64)
    compiled(count_categories)(size, counts)
    assert counts.tolist() == known


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize(
    "deck",
    [range(52), range(0, 52, 2), [*range(20), *range(48, 52)]],
    ids=["whole deck", "two suits", "ace to six"],
)
def test_orders_hands_as_phevaluator_does(size, deck):
    random = Random(size)
    hands = [random.sample(deck, size) for _ in range(5000)]
    ranked = sorted(
        {(strength(mask_of(hand)), -evaluate_cards(*map(card_name, hand))) for hand in hands}
    )
    assert all(low[0] < high[0] and low[1] < high[1] for low, high in pairwise(ranked))


def test_compiled_and_interpreted_agree():
    random = Random(1)
    masks = [mask_of(random.sample(range(52), random.randint(2, 7))) for _ in range(5000)]
    assert list(map(compiled(strength), masks)) == list(map(strength, masks))


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("AhKd", "ace high"),
        ("6h6d", "a pair of sixes"),
        ("2h2d9c9sKhKdAc", "two pair, kings and nines"),
        ("7h7d7c2s3h", "three of a kind, sevens"),
        ("Ah2d3c4s5hKdKc", "a straight, five high"),
        ("2h4h6h8hJhAs", "a flush, jack high"),
        ("2h2d2c9s9h9dAc", "a full house, nines full of twos"),
        ("QhQdQcQs", "four of a kind, queens"),
        ("Ah2h3h4h5h6d", "a straight flush, five high"),
        ("AsKsQsJsTs9s", "a royal flush"),
    ],
)
def test_names_a_hand(cards, words):
    assert describe(strength(mask_of(read_cards(cards)))) == words


def test_winners_share_a_pot():
    holes = [mask_of(read_cards(hole)) for hole in ("AhKd", "QsJs", "AcKs")]
    assert winners_of_masks(holes, mask_of(read_cards("Ad7c2h9s3d"))) == [0, 2]


def test_rough_equity_is_near_the_truth_and_repeats():
    aces = read_cards("AhAs")
    estimate = rough_equity(aces, [], 1, Random(1), deals=5000)
    assert estimate == pytest.approx(0.852037, abs=0.015)  # OMPEval's exact figure.
    assert estimate == rough_equity(aces, [], 1, Random(1), deals=5000)


def test_rough_equity_splits_a_board_that_plays():
    estimate = rough_equity(read_cards("2h3d"), read_cards("AsKsQsJsTs"), 3, Random(1))
    assert estimate == 0.25
