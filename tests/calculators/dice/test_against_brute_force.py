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


def each_die(pools, fate):
    """Replace every die by one of its fates. Very rare pools are dropped, to be accounted for."""
    after = Counter()
    for pool, chance in pools.items():
        partial = {(): chance}
        for die in pool:
            before, partial = partial, Counter()
            for held, so_far in before.items():
                for new, share in fate(die).items():
                    if so_far * share > RARE / 100:
                        partial[tuple(sorted(held + new))] += so_far * share
        after.update(partial)
    return after


def extra_dice(faces, hits, depth):
    """Every sequence of dice that can follow an explosion."""
    ended, going = Counter(), {(): Fraction(1)}
    for _ in range(depth):
        before, going = going, Counter()
        for rolled, chance in before.items():
            for face in faces:
                if chance > RARE:
                    side = going if hits(face) else ended
                    side[tuple(sorted((*rolled, face)))] += chance / len(faces)
    return ended + Counter(going)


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
    return f"{word}{n}", lambda pools: pushed(pools, pick)


def random_reroll(rng, faces):
    word, (text, hits) = rng.choice(["ro", "rr"]), random_test(rng, faces)
    new = [face for face in faces if word == "ro" or not hits(face)]
    fresh = {(face,): Fraction(n, len(new)) for face, n in Counter(new).items()}
    return word + text, lambda pools: each_die(pools, lambda d: fresh if hits(d) else {(d,): 1})


def random_explosion(rng, faces, depth):
    word, (text, hits) = rng.choice(["x", "x", "!!", "!p"]), random_test(rng, faces)
    extras = extra_dice(faces, hits, depth or 99)
    join = {
        "x": lambda die, more: (die, *more),
        "!!": lambda die, more: (die + sum(more),),
        "!p": lambda die, more: (die, *(face - 1 for face in more)),
    }[word]

    def fate(die):
        return pushed(extras, lambda more: join(die, more)) if hits(die) else {(die,): 1}

    return word + text + (f"depth{depth}" if depth else ""), lambda pools: each_die(pools, fate)


def random_clamp(rng, faces):
    word, n = rng.choice(["min", "max"]), rng.choice([1, 2, 3])
    pick = max if word == "min" else min
    return f"{word}{n}", lambda pools: pushed(pools, lambda p: tuple(pick(d, n) for d in p))


def pushed(chances, function):
    after = Counter()
    for value, chance in chances.items():
        after[function(value)] += chance
    return after


def finished(rng, text, pools, faces):
    if rng.random() < 0.65:
        return text, pushed(pools, sum)
    (won, success), (lost, failure) = random_test(rng, faces), random_test(rng, faces)
    if rng.random() < 0.5:
        return f"{text}cs{won}", pushed(pools, lambda pool: sum(map(success, pool)))
    score = lambda pool: sum(map(success, pool)) - sum(map(failure, pool))  # noqa: E731
    return f"{text}cs{won}f{lost}", pushed(pools, score)


def random_pool(rng, endless=False, most=4):
    name, number = rng.choice(list(DICE)), rng.randint(1, 2 if endless else most)
    faces, text = DICE[name], f"{number}{name}"
    fresh = {(face,): Fraction(n, len(faces)) for face, n in Counter(faces).items()}
    pools = each_die({(0,) * number: Fraction(1)}, lambda _: fresh)
    kinds = rng.choices("sssrrc", k=rng.randint(0, most - 1))
    kinds += ["x"] * (rng.random() < 0.5 and (not endless or rng.random() < 0.2)) + ["X"] * endless
    rng.shuffle(kinds)
    for kind in kinds:
        words, step = {
            "s": lambda: random_select(rng),
            "r": lambda: random_reroll(rng, faces),
            "c": lambda: random_clamp(rng, faces),
            "x": lambda: random_explosion(rng, faces, 1 if endless else rng.randint(1, 2)),
            "X": lambda: random_explosion(rng, faces, None),
        }[kind]()
        text, pools = text + words, step(pools)
    return finished(rng, text, pools, faces)


def paired(left, right, function):
    after = Counter()
    for a, p in left.items():
        for b, q in right.items():
            after[function(a, b)] += p * q
    return after


def random_group(rng, endless):
    members = [random_pool(rng, endless and i < 2, most=2) for i in range(rng.randint(2, 3))]
    pools = {(): 1}
    for _, totals in members:
        pools = paired(pools, totals, lambda pool, total: tuple(sorted((*pool, total))))
    text = "{" + ",".join(text for text, _ in members) + "}"
    for words, step in (random_select(rng) for _ in range(rng.randint(1, 2))):
        text, pools = text + words, step(pools)
    return finished(rng, text, pools, [0, 1, 2, 3, 4, 5])


def random_arithmetic(rng, endless):
    (a, left), (b, right) = (
        random_pool(rng, endless, 2),
        random_pool(rng, endless and rng.random() < 0.5, 2),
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
    return form.format(a, b), paired(left, right, function)


def check(text, truth, rng):
    """The roller's chances are lower bounds, short by what it dropped: exact if that is nothing."""
    slack = 1 - sum(truth.values())
    assert slack < 1e-3
    target = rng.choice(sorted(truth))
    result = dice(text, event=f">={target}")
    table = result._table
    for value in truth.keys() | table.ways.keys():
        in_tail = table.tail and table.tail[0] <= value <= table.tail[1]
        ours = table.share(table.ways.get(value, 0))
        assert truth[value] - table.share(table.lost if in_tail else 0) <= ours, (text, value)
        assert ours <= truth[value] + slack, (text, value)
    least = sum(chance for value, chance in truth.items() if value >= target)
    rounding = 0 if result.chance.how == "exact" else Fraction(1, 10**15)
    assert least - rounding <= result.chance.number <= least + slack + rounding, text
    # A closed form must agree with the table, which was just checked.
    mean, square = table.known_moments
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
def test_endless_rolls_agree_as_far_as_the_roller_goes(make):
    refusals = []
    for seed in range({random_pool: 60, random_group: 5}.get(make, 40)):
        rng = random.Random(seed)
        try:
            check(*make(rng, True), rng)
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) <= 2
    assert all("Too many" in refusal for refusal in refusals)
