"""A brute-force slot with every mechanic, written straight from the manual and a file's table.

It shares no code with the product. A *law* maps each result to its chance.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from typing import NamedTuple

WAYS_OF_WINNING = ("lines", "ways", "anywhere", "clusters")


class Cell(NamedTuple):
    symbol: str
    multiplier: Fraction | None
    value: Fraction | None


def drawn(number):
    if not isinstance(number, dict):
        return {Fraction(number): 1.0}
    weights, law = number.get("weights", [1] * len(number["values"])), Counter()
    for value, weight in zip(number["values"], weights, strict=True):
        law[Fraction(value)] += weight / sum(weights)
    return law


def together(laws):
    """Every tuple of results of some independent laws, with its chance."""
    for pairs in product(*(law.items() for law in laws)):
        yield tuple(result for result, _ in pairs), math.prod(chance for _, chance in pairs)


def added(laws):
    total = {0: 1.0}
    for law in laws:
        before, total = total, Counter()
        for (a, b), chance in together([before, law]):
            total[a + b] += chance
    return total


def at_count(table, count, otherwise=0):
    listed = [int(key) for key in table if int(key) <= count]
    return table[str(max(listed))] if listed else otherwise


def combined(multipliers, stacking):
    multipliers = [each for each in multipliers if each is not None]
    return {"highest": max, "product": math.prod, "sum": sum}[stacking](multipliers or [1])


def overridden(table, override):
    if any(key in override for key in WAYS_OF_WINNING):
        table = {k: v for k, v in table.items() if k not in (*WAYS_OF_WINNING, "direction")}
    if "strips" in override or "weights" in override:
        table = {k: v for k, v in table.items() if k not in ("strips", "weights")}
    merged = table | override
    for key in ("pays", "wilds", "scatters"):
        named = table.get(key, {}) | override.get(key, {})
        merged[key] = {name: value for name, value in named.items() if value is not False}
    return merged


class Spin:
    """One kind of spin. Its results are (pay, free spins, sticky wilds, cascade step, prizes)."""

    def __init__(self, table):
        self.table, self.wilds = table, table.get("wilds", {})
        self.coins = Fraction(table.get("coins", len(table.get("lines", ())) or 1))
        self.law = cache(self._law)

    def landing(self, symbol):
        multiplier = self.wilds.get(symbol, {}).get("multiplier")
        value = self.table.get("multipliers", {}).get(symbol, {}).get("value")
        laws = [{None: 1.0} if each is None else drawn(each) for each in (multiplier, value)]
        return {Cell(symbol, *numbers): chance for numbers, chance in together(laws)}

    def reel_law(self, reel):
        """Of (top stop, cells)."""
        law = Counter()
        for rows, share in drawn(self.table["rows"]).items():
            if "strips" in self.table:
                strip = self.table["strips"][reel]
                windows = {
                    (top, *(strip[(top + row) % len(strip)] for row in range(int(rows)))): 1
                    / len(strip)
                    for top in range(len(strip))
                }
            else:
                weights = self.table["weights"]
                cell = {name: n / sum(weights.values()) for name, n in weights.items()}
                windows = dict(together([{0: 1}, *[cell] * int(rows)]))
            for (top, *symbols), chance in windows.items():
                for cells, more in together(map(self.landing, symbols)):
                    law[top, cells] += share * chance * more
        return law

    def _law(self, sticky, step):
        law = Counter()
        for reels, chance in together(map(self.reel_law, range(self.table["reels"]))):
            grid = {(x, y): it for x, (_, cells) in enumerate(reels) for y, it in enumerate(cells)}
            grid |= dict(sticky)
            kept = frozenset(
                (at, it) for at, it in grid.items() if self.wilds.get(it.symbol, {}).get("sticky")
            )
            tops = [top for top, _ in reels]
            for (pay, award, prizes, last, after), share in self.windows(grid, tops, step, 0, 0):
                bonuses = [self.prize(*it) for it in prizes] + [self.hold_and_spin(last)]
                scaled = {m * pay: p for m, p in drawn(self.table.get("multiplier", 1)).items()}
                names = tuple(sorted(name for name, _ in prizes))
                for total, part in added([scaled if pay else {0: 1}, *bonuses]).items():
                    law[total, award, kept, after, names] += chance * share * part
        return law

    def windows(self, grid, tops, step, so_far, depth):
        """Each way that the rest of the spin can go."""
        if depth > 40:
            raise RecursionError
        cascade, shown = self.table.get("cascade"), self.expanded(grid)
        steps = (cascade or {}).get("multipliers", [1])
        each = cascade is None or cascade.get("count") == "each"
        wins, (stack_wins, stack_laws) = list(self.pay_wins(shown)), self.stacks(grid)
        is_last = cascade is None or not (each or wins or stack_wins)
        scatter_wins, award = self.scatters(grid) if each or is_last else ([], 0)
        others = stack_wins + scatter_wins
        prizes = [pay for pay, _ in wins + others if isinstance(pay, tuple)]
        paid, more = (sum(p for p, _ in it if not isinstance(p, tuple)) for it in (wins, others))
        symbols = math.prod(
            combined([it.value for it in grid.values() if it.symbol == name], rule["stacking"])
            for name, rule in self.table.get("multipliers", {}).items()
        )
        vanishing = {at for _, cells in wins + others for at in cells}
        for factors, chance in together(stack_laws):
            pay = paid * Fraction(steps[min(step, len(steps) - 1)]) * math.prod(factors) + more
            total = so_far + pay * (symbols if each else 1)
            if is_last or not vanishing:
                after = min(step, len(steps) - 1) if (cascade or {}).get("keep") else 0
                yield (total * (1 if each else symbols), award, prizes, shown, after), chance
                continue
            for fallen, new_tops, share in self.refilled(grid, tops, vanishing):
                for (pay, n, won, *end), p in self.windows(
                    fallen, new_tops, step + 1, total, depth + 1
                ):
                    yield (pay, award + n, prizes + won, *end), chance * share * p

    def refilled(self, grid, tops, vanishing):
        laws, new_tops = {}, []
        for x, strip in enumerate(self.table["strips"]):
            gone = sum(reel == x for reel, _ in vanishing)
            stays = [
                {it: 1} for at, it in sorted(grid.items()) if at[0] == x and at not in vanishing
            ]
            new = [self.landing(strip[(tops[x] - gone + y) % len(strip)]) for y in range(gone)]
            laws |= {(x, y): law for y, law in enumerate(new + stays)}
            new_tops.append(tops[x] - gone)
        for cells, chance in together(laws.values()):
            yield dict(zip(laws, cells, strict=True)), new_tops, chance

    def expanded(self, grid):
        shown, scatters = dict(grid), self.table.get("scatters", {})
        spared = {symbol for name, it in scatters.items() for symbol in it.get("symbols", [name])}
        for (x, y), cell in sorted(grid.items()):
            expands = self.wilds.get(cell.symbol, {}).get("expands")
            if expands == "reel":
                shown |= {at: cell for at in grid if at[0] == x}
            elif expands:
                targets = {(x + right, y + down) for right, down in expands} & grid.keys()
                shown |= {at: cell for at in targets if grid[at].symbol not in spared}
                shown[x, y] = cell
        return shown

    def is_natural(self, cell, name):
        return cell.symbol in self.table.get("groups", {}).get(name, [name])

    def matches(self, cell, name, with_needy=True):
        wild = self.wilds.get(cell.symbol)
        serves = wild is not None and name not in wild.get("except", ())
        return self.is_natural(cell, name) or (serves and (with_needy or wild.get("alone", True)))

    def win(self, name, cells, grid):
        """A pay in total bets, or (a prize's name, its unit)."""
        pay = at_count(self.table["pays"][name], len(cells))
        if isinstance(pay, str):
            return (pay, 1 / self.coins), cells
        multipliers = [] if name in self.wilds else [grid[at].multiplier for at in cells]
        stacking = self.table.get("wild_stacking", "highest")
        return Fraction(pay) / self.coins * combined(multipliers, stacking), cells

    def worth(self, win):
        pay, _ = win
        return (
            sum(x * Fraction(p) for x, p in self.prize(*pay).items()) if type(pay) is tuple else pay
        )

    def pay_wins(self, grid):
        if "lines" in self.table:
            wins = (win for line in self.table["lines"] for win in self.line_wins(line, grid))
        else:
            kind = next(key for key in WAYS_OF_WINNING if key in self.table)
            sets = ((n, it) for n in self.table["pays"] for it in getattr(self, kind)(n, grid))
            wins = (self.win(name, cells, grid) for name, cells in sets)
        return (win for win in wins if win[0])

    def joined(self, name, cells, grid, *, split):
        """What remains of some matching cells once wilds that need a natural have left."""
        if any(self.is_natural(grid[at], name) for at in cells):
            return [cells]
        if not split:
            return [[at for at in cells if self.matches(grid[at], name, False)]]
        runs = groupby(cells, lambda at: self.matches(grid[at], name, False))
        return [list(run) for stays, run in runs if stays]

    def line_wins(self, line, grid):
        cells, given = list(enumerate(line)), self.table.get("direction", "left")
        first, from_right = [], []
        for place, name in enumerate(self.table["pays"]):
            direction = given.get(name, "left") if isinstance(given, dict) else given
            groups = groupby(cells, lambda at, name=name: self.matches(grid[at], name))
            runs = [list(run) for is_match, run in groups if is_match]
            if direction == "scattered":
                runs = [[at for run in runs for at in run]]
            for run in runs:
                for part in self.joined(name, run, grid, split=direction != "scattered"):
                    if (win := self.win(name, part, grid))[0]:
                        ranked = round(self.worth(win), 9), -place, -part[0][0], win
                        if direction in ("any", "scattered") or part[0] == cells[0]:
                            first.append(ranked)
                        if direction == "both" and part[-1] == cells[-1]:
                            from_right.append(ranked)
        best = [max(each) for each in (first, from_right) if each]
        spans = any(len(win[1]) == len(cells) for *_, win in best)
        return [win for *_, win in ([max(best)] if spans else best)]

    def ways(self, name, grid):
        reels = range(self.table["reels"])
        matching = [
            [at for at in grid if at[0] == x and self.matches(grid[at], name)] for x in reels
        ]
        paths = map(list, product(*matching[: [*matching, []].index([])]))
        return (it for it in paths if self.joined(name, it, grid, split=False) == [it])

    def anywhere(self, name, grid):
        cells = [at for at in grid if self.matches(grid[at], name)]
        return self.joined(name, cells, grid, split=False)

    def clusters(self, name, grid):
        clusters = []
        for x, y in (at for at in grid if self.matches(grid[at], name)):
            near = [c for c in clusters if any(abs(x - a) + abs(y - b) == 1 for a, b in c)]
            clusters = [c for c in clusters if c not in near] + [{(x, y)}.union(*near)]
        return [c for c in clusters if any(self.is_natural(grid[at], name) for at in c)]

    def counted_pay(self, pays, count):
        pay = at_count(pays, count)
        return (pay, 1) if isinstance(pay, str) else Fraction(pay)

    def scatters(self, grid):
        wins, award = [], 0
        for name, rule in self.table.get("scatters", {}).items():
            cells = [at for at in grid if grid[at].symbol in rule.get("symbols", [name])]
            count = len({x for x, _ in cells} if rule.get("per_reel") else cells)
            pay = self.counted_pay(rule.get("pays", {}), count)
            award += (spins := at_count(rule.get("free_spins", {}), count))
            wins += [(pay, cells)] if pay or spins else []
        return wins, award

    def stacks(self, grid):
        wins, laws, reels = [], [], range(self.table["reels"])
        for rule, symbol in ((r, s) for r in self.table.get("stacks", ()) for s in r["symbols"]):
            full = [{it.symbol for at, it in grid.items() if at[0] == x} == {symbol} for x in reels]
            runs = [list(run) for is_full, run in groupby(reels, full.__getitem__) if is_full]
            counted = {
                "left": runs[0] if full[0] else [],
                "any": max(runs, key=len, default=[]),
                "scattered": [x for run in runs for x in run],
            }[rule["direction"]]
            laws.append(drawn(at_count(rule.get("multiplier", {}), len(counted), 1)))
            if pay := self.counted_pay(rule.get("pays", {}), len(counted)):
                wins.append((pay, [at for at in grid if at[0] in counted]))
        return wins, laws

    def prize(self, name, unit):
        rule = self.table["prizes"][name]
        return added([{value * unit: p for value, p in drawn(rule).items()}] * rule.get("draws", 1))

    def hold_and_spin(self, grid):
        rule = self.table.get("hold_and_spin")
        held = sum(cell.symbol == rule["symbol"] for cell in grid.values()) if rule else 0
        if not rule or held < rule["count"]:
            return {0: 1}
        chance, states, law = float(rule["chance"]), {(held, rule["respins"]): 1.0}, Counter()
        while states:
            before, states = states, Counter()
            for (held, left), share in before.items():
                if not left or held == len(grid):
                    for pay, p in added([drawn(rule["value"])] * held).items():
                        law[pay + rule["full"] * (held == len(grid))] += share * p
                    continue
                for new, p in added([{1: chance, 0: 1 - chance}] * (len(grid) - held)).items():
                    states[held + new, rule["respins"] if new else left - 1] += share * p
        return law


def variants(table, owner):
    listed = owner.get("variants", [{"weight": 1}])
    total = sum(each["weight"] for each in listed)
    return [(overridden(table, each), each["weight"] / total) for each in listed]


def round_law(table, *, bought=False):
    """The law of a round's pay after any cap, and the mean number of wins of each prize."""
    cap, starts, hits = Fraction(table.get("cap", 10**30)), Counter(), Counter()
    if bought:
        starts[0, table["buy"]["free_spins"]] = 1.0
    for mode, share in () if bought else variants(table, table):
        for (pay, award, _, _, prizes), chance in Spin(mode).law(frozenset(), 0).items():
            starts[min(pay, cap), award] += share * chance
            for name in prizes:
                hits[name] += share * chance
    law = Counter({pay: chance for (pay, award), chance in starts.items() if not award})
    free = table.get("free", {})
    for mode, share in variants(overridden(table, free), free):
        spin, limit, states = Spin(mode), mode.get("limit", math.inf), defaultdict(Counter)
        for (pay, award), chance in starts.items():
            if award:
                states[min(mode.get("spins", award), limit), frozenset(), 0][pay] += share * chance
        played = 0
        while states:
            before, states, played = states, defaultdict(Counter), played + 1
            for (won, sticky, step), totals in before.items():
                for (pay, award, *memory, prizes), chance in spin.law(sticky, step).items():
                    now_won = min(won + award, limit)
                    target = states[now_won, *memory] if now_won > played else law
                    for total, p in totals.items():
                        target[min(total + pay, cap)] += p * chance
                    for name in prizes:
                        hits[name] += chance * totals.total()
    return law, hits
