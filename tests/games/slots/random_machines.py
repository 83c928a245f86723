"""Small random slot files, over every mix of mechanics."""

import random
from decimal import Decimal

HALF = Decimal("1.5")
SYMBOLS = "AABBWVSX"


class _Maker(random.Random):
    def maybe(self, chance):
        return self.random() < chance

    def number(self, values):
        if self.maybe(0.6):
            return self.choice(values)
        return {"values": self.sample(values, 2), "weights": [1, self.randint(1, 3)]}

    def by_count(self, least, most, values):
        counts = self.sample(range(least, most + 1), min(self.randint(1, 2), most - least + 1))
        return {str(count): self.choice(values) for count in counts}

    def strips(self):
        """Together they hold every symbol, and some hold stacks."""
        strips = [self.choices(SYMBOLS, k=self.randint(1, 3)) for _ in range(self.reels)]
        for symbol in "ABWVSX":
            self.choice(strips).append(symbol)
        return [self.sample(strip, len(strip)) for strip in strips]

    def wild(self, *, moves):
        wild = {"multiplier": self.number(self.multipliers)} if self.maybe(0.45) else {}
        wild |= {"alone": False} if self.maybe(0.3) else {}
        wild |= {"except": ["B"]} if self.maybe(0.2) else {}
        if moves and self.maybe(0.35):
            offsets = self.sample([[-1, 0], [1, 0], [0, 1], [1, -1], [0, -1]], 2)
            wild["expands"] = "reel" if self.maybe(0.4) else offsets
        if moves and self.rows_are_fixed and self.maybe(0.25):
            wild["sticky"] = True
        return wild

    def table(self):
        self.reels, rows = self.choice([(2, 2), (3, 1), (3, 2), (3, 2), (2, 3), (4, 1), (4, 2)])
        kind = self.choice(["lines", "lines", "lines", "ways", "ways", "anywhere", "clusters"])
        stacking, cascades = self.choice(["highest", "product", "sum"]), self.maybe(0.3)
        self.multipliers = [2, 3] if stacking == "product" else [2, 3, HALF]
        self.rows_are_fixed = kind != "ways" or rows == 1 or self.maybe(0.6)
        self.cells = rows * self.reels
        table = {"reels": self.reels, "wild_stacking": stacking}
        table["rows"] = rows if self.rows_are_fixed else {"values": [1, rows], "weights": [1, 2]}
        if self.cells <= 3 and not cascades and self.maybe(0.5):
            table["weights"] = {symbol: self.randint(1, 3) for symbol in "ABWVSX"}
        else:
            table["strips"] = self.strips()
        table["wilds"] = {
            name: self.wild(moves=not cascades) for name in "WV"[: self.randint(0, 2)]
        }
        table["prizes"] = {"P": {"values": [self.choice([0, 1]), 4], "draws": self.randint(1, 2)}}
        table |= self.pays(kind, rows, at_least=3 if cascades else 1) | self.counted(cascades)
        return table | self.features(table)

    def pays(self, kind, rows, at_least):
        most = self.reels if kind in ("lines", "ways") else self.cells
        least, amounts = min(max(at_least, self.randint(1, most)), most), [1, 2, 5, HALF]
        names, table = ["A", "B", *["W"] * (kind != "ways" and self.maybe(0.4))], {kind: True}
        if kind == "lines":
            lines = range(self.randint(1, 3))
            table = {kind: [[self.randrange(rows) for _ in range(self.reels)] for _ in lines]}
            amounts += ["P"] * self.maybe(0.3)
            if self.maybe(0.25):
                table["groups"], names = {"G": ["A", "X"]}, [*names, "G"]
            directions = ["left", "any", "scattered", "both"]
            some = {name: self.choice(directions) for name in names}
            table |= {"direction": self.choice([*directions, some])} if self.maybe(0.7) else {}
        table["pays"] = {name: self.by_count(least, most, amounts) for name in names}
        return table | ({"coins": 2} if self.maybe(0.3) else {})

    def counted(self, cascades):
        """What is counted over the window."""
        scatter = {"pays": self.by_count(2, self.cells, [1, 3, "P"])} if self.maybe(0.5) else {}
        scatter |= {"symbols": ["S", self.choice("WA")]} if self.maybe(0.3) else {}
        table = {"scatters": {"S": scatter | {"per_reel": self.maybe(0.2)}}}
        if self.maybe(0.15):
            table["scatters"]["X"] = {"pays": {"2": 2}}
        if self.maybe(0.25):
            stacking = self.choice(["highest", "product", "sum"])
            value = self.number([2, 3] if stacking == "product" else [2, HALF])
            table["multipliers"] = {self.choice("XW"): {"value": value, "stacking": stacking}}
        if self.maybe(0.3):
            stack = {"symbols": self.sample("ABWX", 2)}
            stack["direction"] = self.choice(["left", "any", "scattered"])
            # A draw on every window of a long cascade would be too much for brute force.
            number = self.choice if cascades and self.reels > 2 else self.number
            stack["multiplier"] = {str(self.randint(1, 2)): number([0, 2, 3])}
            table["stacks"] = [
                stack | ({"pays": {"2": self.choice([2, "P"])}} if self.maybe(0.4) else {})
            ]
        if cascades:
            table["cascade"] = {"multipliers": self.choice([[1], [1, 2], [1, HALF, 3]])}
            table["cascade"] |= {"keep": self.maybe(0.5), "count": self.choice(["last", "each"])}
        return table

    def features(self, table):
        more = {"multiplier": self.number([1, 2, HALF])} if self.maybe(0.25) else {}
        if self.maybe(0.2):
            hold = {"symbol": "X", "count": self.randint(1, 2), "respins": 2, "full": 5}
            more["hold_and_spin"] = hold | {"chance": Decimal("0.25"), "value": self.number([1, 2])}
        if self.maybe(0.15):
            more["variants"] = [{"weight": 2}, {"weight": 1, "multiplier": 2, "pays": {"A": False}}]
        if self.maybe(0.55):
            table["scatters"]["S"]["free_spins"] = {str(self.randint(1, 2)): self.randint(1, 2)}
            free = {"limit": self.randint(1, 3)} if self.maybe(0.7) else {"scatters": {"S": False}}
            free |= {"multiplier": 2} if self.maybe(0.3) else {}
            free |= {"strips": self.strips()} if self.maybe(0.2) else {}
            if self.maybe(0.25):
                free["variants"] = [{"weight": 1, "spins": 2}, {"weight": 2, "wilds": {"W": False}}]
            more |= {
                "free": free,
                **({"buy": {"cost": 4, "free_spins": 2}} if self.maybe(0.4) else {}),
            }
        return more | ({"cap": self.choice([3, 10, Decimal("12.5")])} if self.maybe(0.3) else {})


def random_table(seed):
    return _Maker(seed).table()
