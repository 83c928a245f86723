"""Pools too large to play out, against icepool."""

import random
from fractions import Fraction

import icepool
import pytest
from icepool import d

from housemath import dice


def chances(result):
    return {row.value: row.chance.exact for row in result.distribution}


def icepool_chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def random_roll(rng):
    number, sides = rng.randint(1, 12), rng.choice([4, 6, 8, 10, 12, 20, 30])
    text, die, low = f"{number}d{sides}", d(sides), rng.randint(1, 3)
    match rng.randrange(5):
        case 0:
            text, die = f"{text}ro<={low}", die.reroll(range(1, low + 1), depth=1)
        case 1:
            text, die = f"{text}r<={low}", die.reroll(range(1, low + 1), depth="inf")
        case 2 if sides < 10:
            text, die = f"{text}!!depth{low}", die.explode(depth=low)
    pool, keep = die.pool(number), rng.randint(1, number)
    drop = rng.randrange(keep)
    words, pool = rng.choice(
        [
            ("", pool),
            (f"kh{keep}", pool.highest(keep)),
            (f"kl{keep}", pool.lowest(keep)),
            (f"dl{drop}", pool.highest(number - drop)),
            (f"kh{keep}dh{drop}", pool.highest(keep).lowest(keep - drop)),
        ]
    )
    if rng.random() < 0.3:
        return f"{text}{words}cs>=4", pool.keep_outcomes(lambda face: face >= 4).size()
    return text + words, pool.sum()


@pytest.mark.parametrize("seed", range(60))
def test_random_rolls(seed):
    rng = random.Random(seed)
    (text, die), (other_text, other) = random_roll(rng), random_roll(rng)
    result = dice(text, versus=other_text)
    assert chances(result) == icepool_chances(die), text
    assert result.mean.exact == die.mean()
    assert result.sd.value == pytest.approx(float(die.variance()) ** 0.5)
    assert result.versus.win.exact == (die > other).probability(True)
    assert result.versus.tie.exact == (die - other).probability(0)


def test_a_mixed_pool():
    pool = icepool.Pool([d(4), d(6), d(8), d(8), d(12), 2 @ d(6)])
    assert chances(dice("{d4,d6,d8,d8,d12,2d6}kh3")) == icepool_chances(pool.highest(3).sum())


def test_a_rolled_number_of_dice():
    assert chances(dice("(1d4+1)d6")) == icepool_chances((d(4) + 1) @ d(6))


@pytest.mark.parametrize(
    ("text", "peer", "target"),
    [
        ("10d10!!k5", lambda: d(10).explode(depth=5).highest(10, 5), 50),
        ("{1d8!,1d6!}kh1", lambda: icepool.highest(d(8).explode(), d(6).explode()), 12),
        ("12d6!", lambda: 12 @ d(6).explode(depth=10), 60),
    ],
)
def test_unlimited_explosions_match_a_depth_that_passes_the_question(text, peer, target):
    assert dice(text, event=f">={target}").chance.exact == peer().probability(">=", target)
