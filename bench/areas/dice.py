"""Dice beside icepool. Both start cold: we cache no answers, and icepool is loaded afresh."""

import subprocess
import sys
from functools import partial

from bench.harness import Row, best_times, budget
from housemath import dice

# icepool keeps dice and pools in caches, so each of its runs gets a new process and times itself.
ICEPOOL_SCRIPT = """
import sys, time
from icepool import d
sys.setrecursionlimit(10_000)
start = time.perf_counter()
mean = ({}).mean()
print(time.perf_counter() - start, mean)
"""


def beside_icepool(expression, code, at_least=0):
    ours, theirs = [], []
    for _ in range(3):
        ours += best_times(lambda: dice(expression), repeats=3)
        seconds, mean = subprocess.check_output(
            [sys.executable, "-c", ICEPOOL_SCRIPT.format(code)]
        ).split()
        assert mean.decode() == str(dice(expression).mean.exact)
        theirs.append(float(seconds))
    our_best, their_best = min(ours), min(theirs)
    ratio = their_best / our_best
    measured = f"{ratio:,.0f}x icepool ({our_best * 1000:,.1f} ms against {their_best * 1000:,.1f})"
    return Row(f"Dice {expression}", measured, f"at least {at_least}x", ratio >= at_least)


def measure():
    yield beside_icepool("100d10kh10", "d(10).highest(100, 10)", 10)
    yield beside_icepool("50d6kh25", "d(6).highest(50, 25)", 10)
    yield beside_icepool("200d20", "200 @ d(20)", 100)
    yield budget("Dice 1000d6", lambda: dice("1000d6"), within=50_000)
    yield budget("Dice 10d10!!kh5", lambda: dice("10d10!!kh5"))
    for large in ("100d6dl10dh10", "1000d6!", "20d6!dl1", "1000d100", "10000d6"):
        yield budget(f"Dice {large}", partial(dice, large), repeats=2)
