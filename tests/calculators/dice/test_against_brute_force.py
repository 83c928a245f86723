"""Random expressions against a roller that plays out every sequence of dice."""

import math
import operator
import random
from collections import Counter
from fractions import Fraction

import pytest

from housemath import InputError, dice

SIGNS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le}
DICE = {
    "d2": [1, 2],
    "d3": [1, 2, 3],
    "d4": [1, 2, 3, 4],
    "dF": [-1, 0, 1],
    "d{1,1,5}": [1, 1, 5],
    "d{-3,0:2,2}": [-3, 0, 0, 2],
}
RARE = Fraction(1, 10**7)


def replace_each_die(pools, replacements):
    """Replace every die by the dice that it may become. Very rare pools are left out."""
    after = Counter()
    for pool, chance in pools.items():
        partial = {(): chance}
        for die in pool:
            before, partial = partial, Counter()
            for held, so_far in before.items():
                for new, share in replacements(die).items():
                    if so_far * share > RARE / 100:
                        partial[tuple(sorted(held + new))] += so_far * share
        after.update(partial)
    return after


def extra_dice(faces, hits, depth):
    """Every sequence of dice that can follow an explosion."""
    ended, still_exploding = Counter(), {(): Fraction(1)}
    for _ in range(depth):
        before, still_exploding = still_exploding, Counter()
        for rolled, chance in before.items():
            for face in faces:
                if chance > RARE:
                    side = still_exploding if hits(face) else ended
                    side[tuple(sorted((*rolled, face)))] += chance / len(faces)
    return ended + Counter(still_exploding)


def random_test(rng, faces):
    while True:
        sign, number = rng.choice(list(SIGNS)), rng.choice(faces)
        hits = lambda value, sign=sign, number=number: SIGNS[sign](value, number)  # noqa: E731
        if 0 < sum(map(hits, faces)) <= len(faces) / 2:
            return f"{sign}{number}", hits


def random_select(rng):
    word, n = rng.choice(["kh", "kl", "dh", "dl"]), rng.choice([0, 1, 1, 1, 2, 2, 3])
    pick = {
        "kh": lambda pool: pool[max(0, len(pool) - n) :],
        "kl": lambda pool: pool[:n],
        "dh": lambda pool: pool[: max(0, len(pool) - n)],
        "dl": lambda pool: pool[n:],
    }[word]
    return f"{word}{n}", lambda pools: map_values(pools, pick)


def random_reroll(rng, faces):
    word, (text, hits) = rng.choice(["ro", "rr"]), random_test(rng, faces)
    new = [face for face in faces if word == "ro" or not hits(face)]
    fresh = {(face,): Fraction(n, len(new)) for face, n in Counter(new).items()}
    return word + text, lambda pools: replace_each_die(
        pools, lambda d: fresh if hits(d) else {(d,): 1}
    )


def random_explosion(rng, faces, depth):
    word, (text, hits) = rng.choice(["x", "x", "!!", "!p"]), random_test(rng, faces)
    extras = extra_dice(faces, hits, depth or 99)
    join = {
        "x": lambda die, more: (die, *more),
        "!!": lambda die, more: (die + sum(more),),
        "!p": lambda die, more: (die, *(face - 1 for face in more)),
    }[word]

    def replacements(die):
        return map_values(extras, lambda more: join(die, more)) if hits(die) else {(die,): 1}

    return word + text + (f"depth{depth}" if depth else ""), lambda pools: replace_each_die(
        pools, replacements
    )


def random_clamp(rng, faces):
    word, n = rng.choice(["min", "max"]), rng.choice([1, 2, 3])
    pick = max if word == "min" else min
    return f"{word}{n}", lambda pools: map_values(pools, lambda p: tuple(pick(d, n) for d in p))


def map_values(chances, function):
    after = Counter()
    for value, chance in chances.items():
        after[function(value)] += chance
    return after


def summed_or_counted(rng, text, pools, faces):
    if rng.random() < 0.65:
        return text, map_values(pools, sum)
    (won, success), (lost, failure) = random_test(rng, faces), random_test(rng, faces)
    if rng.random() < 0.5:
        return f"{text}cs{won}", map_values(pools, lambda pool: sum(map(success, pool)))
    score = lambda pool: sum(map(success, pool)) - sum(map(failure, pool))  # noqa: E731
    return f"{text}cs{won}f{lost}", map_values(pools, score)


def random_pool(rng, unlimited=False, most=4):
    name, number = rng.choice(list(DICE)), rng.randint(1, 2 if unlimited else most)
    faces, text = DICE[name], f"{number}{name}"
    fresh = {(face,): Fraction(n, len(faces)) for face, n in Counter(faces).items()}
    pools = replace_each_die({(0,) * number: Fraction(1)}, lambda _: fresh)
    kinds = rng.choices("sssrrc", k=rng.randint(0, most - 1))
    if rng.random() < 0.5 and (not unlimited or rng.random() < 0.2):
        kinds.append("x")
    if unlimited:
        kinds.append("X")
    rng.shuffle(kinds)
    for kind in kinds:
        words, step = {
            "s": lambda: random_select(rng),
            "r": lambda: random_reroll(rng, faces),
            "c": lambda: random_clamp(rng, faces),
            "x": lambda: random_explosion(rng, faces, 1 if unlimited else rng.randint(1, 2)),
            "X": lambda: random_explosion(rng, faces, None),
        }[kind]()
        text, pools = text + words, step(pools)
    return summed_or_counted(rng, text, pools, faces)


def combine(left, right, function):
    after = Counter()
    for a, p in left.items():
        for b, q in right.items():
            after[function(a, b)] += p * q
    return after


def random_group(rng, unlimited):
    members = [random_pool(rng, unlimited and i < 2, most=2) for i in range(rng.randint(2, 3))]
    pools = {(): 1}
    for _, totals in members:
        pools = combine(pools, totals, lambda pool, total: tuple(sorted((*pool, total))))
    text = "{" + ",".join(text for text, _ in members) + "}"
    for words, step in (random_select(rng) for _ in range(rng.randint(1, 2))):
        text, pools = text + words, step(pools)
    return summed_or_counted(rng, text, pools, [0, 1, 2, 3, 4, 5])


def random_arithmetic(rng, unlimited):
    (a, left), (b, right) = (
        random_pool(rng, unlimited, 2),
        random_pool(rng, unlimited and rng.random() < 0.5, 2),
    )
    form, function = rng.choice(
        [
            ("({})+({})", operator.add),
            ("({})-({})", operator.sub),
            ("({})*({})", operator.mul),
            ("({})>({})", lambda x, y: int(x > y)),
            ("({})!=({})", lambda x, y: int(x != y)),
            ("max({},{})", max),
            ("min({},{})", min),
            ("abs(({})-({}))", lambda x, y: abs(x - y)),
            ("({})/2+({})", lambda x, y: Fraction(x, 2) + y),
            ("({})//(abs({})+1)", lambda x, y: x // (abs(y) + 1)),
            ("({})%(abs({})+2)", lambda x, y: x % (abs(y) + 2)),
            ("ceil(({})/3)-({})", lambda x, y: math.ceil(Fraction(x, 3)) - y),
        ]
    )
    return form.format(a, b), combine(left, right, function)


def check(text, expected, rng):
    """The roller's chances are lower bounds, short by at most the chance that it left out."""
    missing = 1 - sum(expected.values())
    assert missing < 1e-3
    target = rng.choice(sorted(expected))
    result = dice(text, event=f">={target}")
    table = result._table
    for value in expected.keys() | table.ways.keys():
        in_tail = table.tail and table.tail[0] <= value <= table.tail[1]
        ours = table.chance(table.ways.get(value, 0))
        assert expected[value] - table.chance(table.tail_ways if in_tail else 0) <= ours, (
            text,
            value,
        )
        assert ours <= expected[value] + missing, (text, value)
    least = sum(chance for value, chance in expected.items() if value >= target)
    rounding = 0 if result.chance.how == "exact" else Fraction(1, 10**15)
    assert least - rounding <= result.chance.number <= least + missing + rounding, text
    # A closed form must agree with the table, which was just checked.
    mean, square = table.listed_moments
    assert result.mean.value == pytest.approx(float(mean), abs=1e-12), text
    assert result.sd.value**2 == pytest.approx(float(square - mean**2), rel=1e-10, abs=1e-10), text
    return result


@pytest.mark.parametrize("make", [random_pool, random_group, random_arithmetic])
def test_finite_rolls_are_exact(make):
    for seed in range(120):
        rng = random.Random(seed)
        result = check(*make(rng, False), rng)
        assert result.mean.how == result.chance.how == "exact"


@pytest.mark.parametrize("make", [random_pool, random_group, random_arithmetic])
def test_unlimited_explosions_agree_within_the_rollers_error(make):
    refusals = []
    for seed in range({random_pool: 60, random_group: 5}.get(make, 40)):
        rng = random.Random(seed)
        try:
            check(*make(rng, True), rng)
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) <= 2
    assert all("Too many" in refusal for refusal in refusals)
