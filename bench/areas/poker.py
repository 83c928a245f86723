from random import Random

from pokerfast import equity as ompeval

import housemath
from bench.harness import budget, memory, process, versus
from housemath._calculators.poker.showdown import rough_equity

HANDS = "AhAs", "KdKc"
RANGES = "QQ+,AKs,AKo", "22+,A2s+,KTs+,QJs,ATo+,KQo"


def ours(hands):
    return lambda: housemath.equity(*hands)


def theirs(hands):
    return lambda: ompeval.equity(list(hands), threads=1)


def measure():
    yield budget("Exact equity, `AhAs` against `KdKc`", ours(HANDS), 530, repeats=15)
    if ompeval.available():
        yield versus("The same, against pokerfast (OMPEval)", ours(HANDS), theirs(HANDS), 1, 15)
    yield budget(f"Exact equity, `{RANGES[0]}` against `{RANGES[1]}`", ours(RANGES), 175_000)
    if ompeval.available():
        yield versus("The same, against pokerfast (OMPEval)", ours(RANGES), theirs(RANGES), 2, 2)
    yield budget("Exact equity, `random` against `random`", ours(["random"] * 2), repeats=1)
    yield budget("Sampled equity, nine `random` hands", ours(["random"] * 9), repeats=1)
    yield budget(
        "A bot's equity against five hands", lambda: rough_equity([0, 5], [], 5, Random(1))
    )
    yield budget("`outs`, the whole command", process("outs", "AhKh", "--board", "7h2h9c"))
    yield memory("Equity of the two ranges, peak memory", ["equity", *RANGES], 500)
    many = ["equity", "random", "random", "AhAs,KhKs", "--board", "Kd7d2c"]
    yield memory("Equity of two million deals, peak memory", many, 500)
