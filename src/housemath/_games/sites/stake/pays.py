"""What Stake's plinko and wheel pay on each outcome, stake included.

The figures are those recorded in Kyran121/provably-fair-verifierform-stake; none is the operator's
own. For plinko on 16 rows at high risk that source has 27 where other public copies have 26, which
is used here.
"""

from fractions import Fraction

# By rows, from the edge to the middle: the board is symmetric.
_PLINKO = {
    "low": {
        8: "5.6 2.1 1.1 1 0.5",
        9: "5.6 2 1.6 1 0.7",
        10: "8.9 3 1.4 1.1 1 0.5",
        11: "8.4 3 1.9 1.3 1 0.7",
        12: "10 3 1.6 1.4 1.1 1 0.5",
        13: "8.1 4 3 1.9 1.2 0.9 0.7",
        14: "7.1 4 1.9 1.4 1.3 1.1 1 0.5",
        15: "15 8 3 2 1.5 1.1 1 0.7",
        16: "16 9 2 1.4 1.4 1.2 1.1 1 0.5",
    },
    "medium": {
        8: "13 3 1.3 0.7 0.4",
        9: "18 4 1.7 0.9 0.5",
        10: "22 5 2 1.4 0.6 0.4",
        11: "24 6 3 1.8 0.7 0.5",
        12: "33 11 4 2 1.1 0.6 0.3",
        13: "43 13 6 3 1.3 0.7 0.4",
        14: "58 15 7 4 1.9 1 0.5 0.2",
        15: "88 18 11 5 3 1.3 0.5 0.3",
        16: "110 41 10 5 3 1.5 1 0.5 0.3",
    },
    "high": {
        8: "29 4 1.5 0.3 0.2",
        9: "43 7 2 0.6 0.2",
        10: "76 10 3 0.9 0.3 0.2",
        11: "120 14 5.2 1.4 0.4 0.2",
        12: "170 24 8.1 2 0.7 0.2 0.2",
        13: "260 37 11 4 1 0.2 0.2",
        14: "420 56 18 5 1.9 0.3 0.2 0.2",
        15: "620 83 27 8 3 0.5 0.2 0.2",
        16: "1000 130 26 9 4 2 0.2 0.2 0.2",
    },
}
_LOW_WHEEL = "1.5 1.2 1.2 1.2 0 1.2 1.2 1.2 1.2 0"  # Repeated around the wheel.
_MEDIUM_WHEEL = {
    10: "0 1.9 0 1.5 0 2 0 1.5 0 3",
    20: "1.5 0 2 0 2 0 2 0 1.5 0 3 0 1.8 0 2 0 2 0 2 0",
    30: "1.5 0 1.5 0 2 0 1.5 0 2 0 2 0 1.5 0 3 0 1.5 0 2 0 2 0 1.7 0 4 0 1.5 0 2 0",
    40: "2 0 3 0 2 0 1.5 0 3 0 1.5 0 1.5 0 2 0 1.5 0 3 0 1.5 0 2 0 2 0 1.6 0 2 0 1.5 0 3 0 "
    "1.5 0 2 0 1.5 0",
    50: "2 0 1.5 0 2 0 1.5 0 3 0 1.5 0 1.5 0 2 0 1.5 0 3 0 1.5 0 2 0 1.5 0 2 0 2 0 1.5 0 3 0 "
    "1.5 0 2 0 1.5 0 1.5 0 5 0 1.5 0 2 0 1.5 0",
}


def plinko_pays(rows: int, risk: str) -> dict[int, Fraction]:
    half = _PLINKO[risk][rows].split()
    return {rights: Fraction(half[min(rights, rows - rights)]) for rights in range(rows + 1)}


def wheel_pays(segments: int, risk: str) -> dict[int, Fraction]:
    if risk == "high":
        return {segments - 1: Fraction(99 * segments, 100)}
    pays = _MEDIUM_WHEEL[segments] if risk == "medium" else f"{_LOW_WHEEL} " * (segments // 10)
    return dict(enumerate(map(Fraction, pays.split())))
