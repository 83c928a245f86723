"""Print each area's measurements as a Markdown table. Ends with status 1 if a target is missed."""

import pkgutil
import sys
from importlib import import_module

from bench import areas
from bench.harness import PLAIN_ROUNDS, best_times, plain_loop

AREAS = [module.name for module in pkgutil.iter_modules(areas.__path__)]


def main(names):
    if unknown := set(names) - set(AREAS):
        sys.exit(f"No area {', '.join(unknown)}. Choose from: {', '.join(AREAS)}.")
    print(f"The plain loop: {PLAIN_ROUNDS / best_times(plain_loop)[0] / 1e6:.3f} M rounds/s")
    missed = False
    for name in names or AREAS:
        print(f"\n`scripts/bench {name}`\n\n| Work | Measured | Target |\n|---|---|---|")
        for row in import_module(f"bench.areas.{name}").measure():
            missed |= not row.met
            verdict = "" if row.met else ": **missed**"
            print(f"| {row.name} | {row.measured} | {row.target}{verdict} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
