"""What a parse tree means in each dialect. Text with two common readings is refused here."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from typing import Any

from housemath._calculators.dice.arithmetic import checked
from housemath._calculators.dice.distribution import Distribution, Value
from housemath._calculators.dice.grammar import Dialect, parse_tree, plain_text
from housemath._calculators.dice.syntax import (
    Clamp,
    Comparison,
    Condition,
    Constant,
    Count,
    Die,
    Explode,
    Filter,
    Group,
    Joined,
    Modifier,
    Node,
    Operation,
    Pool,
    Reroll,
    Select,
    Test,
)
from housemath._calculators.dice.work import spend
from housemath._core.errors import InputError, quoted
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.numbers import read_count, read_number, read_rate

SIDES = Limit("sides on a die", 100_000, "Use a smaller die.")
MODIFIERS = Limit("modifiers on one pool of dice", 20, "Join some, as r1r2 into r<=2.")
DEPTH = Limit("rounds of explosions in --depth", 200, "Leave it out for no limit.")

_EXPLOSIONS: dict[str, Any] = {"!!": "compound", "!p": "penetrate"}
_EXPLOSIONS |= dict.fromkeys(("!", "x", "xo", "e"), "join")
_COUNTS = ("", "cs", "cf", "f", "df")
_SIGN = re.compile(r"([<>=!]=|[<>=])? ?(.*)")


def number_of(text: Any) -> Value:
    return checked(read_number(text, "the number"))


def sign_and_number(text: str) -> tuple[str, str]:
    found = _SIGN.fullmatch(text)
    assert found
    return found[1] if found[1] not in (None, "=") else "==", found[2]


class Reader:
    """Reads one expression. `notes` gathers what its writer may not have meant."""

    def __init__(self, text: str, dialect: Dialect, depth: int | None) -> None:
        self.text, self.dialect, self.depth = plain_text(text), dialect, depth
        self.notes: list[str] = []

    def read(self) -> Node:
        node = self._whole(parse_tree(self.text, self.dialect))
        if self.dialect.name == "d20" and not isinstance(node, Comparison):
            fractional = re.search(r"(?<!/)/(?!/)|\.", re.sub(r"\[.*?\]|^/r", "", self.text))
            return Operation("trunc", (node,)) if fractional else node
        return node

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{quoted(self.text)} {cause}")

    def _whole(self, tree: Any) -> Node:
        """A whole expression, where a comparison at the end may be meant for the total."""
        last = tree
        while last.data in ("operation", "signed"):
            last = last.children[-1]
        tests = [token for token in tree.find_data("modifier") if _word(token) in _COUNTS]
        if last is tree or last.data != "pool" or tests != last.children[-1:] or _word(tests[0]):
            return self._node(tree)
        token = last.children.pop().children[0]
        sign, number = sign_and_number(token)
        test, pool = Test(self._total_sign(sign), number_of(number)), self._pool(last)
        # One die makes no pool to count, so 5+1d20>=15 reads as 1d20+5>=15 does.
        if _verdict(pool, test) is None and not _one_die(pool):
            before, after = self.text[: token.start_pos].strip(), self.text[token.end_pos :]
            raise self._refusal(
                f"reads two ways. Write ({before}){token}{after} to compare the total, or put "
                f"the last dice and their {token} in brackets to count those dice."
            )
        return Comparison(test.sign, self._node(tree), Constant(test.number))

    def _node(self, tree: Any) -> Node:
        parts = tree.children
        match tree.data:
            case "number":
                return Constant(number_of(parts[0]))
            case "bracket":
                return self._whole(parts[0])
            case "signed":
                operand = self._node(parts[1])
                return Operation("-", (operand,)) if parts[0] == "-" else operand
            case "operation":
                return Operation(str(parts[1]), (self._node(parts[0]), self._node(parts[2])))
            case "comparison":
                sign = self._total_sign(sign_and_number(parts[1])[0])
                return Comparison(sign, self._node(parts[0]), self._node(parts[2]))
            case "call":
                name, several = str(parts[0]), parts[0] in ("min", "max")
                if several != (len(parts) > 2):
                    needs = "two or more values, as in max(1, 1d6-2)" if several else "one value"
                    raise self._refusal(f"misuses {name}. Give it {needs}.")
                return Operation(name, tuple(map(self._whole, parts[1:])))
            case "group":
                return self._group(parts)
        return self._pool(tree)

    def _total_sign(self, sign: str) -> str:
        return sign + "=" if self.dialect.name == "roll20" and sign in "<>" else sign

    def _group(self, parts: list[Any]) -> Group:
        members = tuple(self._whole(part) for part in parts if part.data != "modifier")
        steps = parts[len(members) :]
        if steps and len(members) == 1 and self.dialect.name == "roll20":
            raise self._refusal(
                "is a group of one, whose modifiers Roll20 applies die by die. Put them on the "
                "dice, list the dice as in {1d6,1d6,1d8}kh2, or compare a total as in (3d6)>=10."
            )
        group = Group(members, *self._modifiers(steps, None))
        if len(members) == 1 and any(isinstance(step, Select) for step in group.modifiers):
            self.notes.append(
                "A group of one is one total, which is kept or dropped whole. To rank its dice, "
                "write 4d6kh3, or list them as in {1d6,1d6,1d8}kh2."
            )
        return group

    def _pool(self, tree: Any) -> Pool:
        number, sides, *steps = tree.children
        die = self._die(sides.children)
        pool = Pool(
            self._node(number) if number else Constant(1), die, *self._modifiers(steps, die.faces)
        )
        if pool.count and not _word(steps[-1]):
            self._note_constant_count(pool, tree, steps[-1].children[0])
        return pool

    def _note_constant_count(self, pool: Pool, tree: Any, test: Any) -> None:
        assert pool.count
        if (always := _verdict(pool, pool.count.success)) is None:
            return
        dice = self.text[tree.meta.start_pos : test.start_pos].strip()
        self.notes.append(
            f"{dice}{test} counts single dice, and {'always hits' if always else 'can never hit'}. "
            f"To compare the total, write ({dice}){test}."
        )

    def _die(self, parts: list[Any]) -> Die:
        if not isinstance(parts[0], str):
            return self._listed_die(parts)
        sides = parts[0][1:]
        if sides == "f":
            return Die(Distribution({-1: 1, 0: 1, 1: 1}), "with the faces -1, 0 and 1")
        if sides == "%" and self.dialect.name == "d20":
            return Die(Distribution(dict.fromkeys(range(0, 100, 10), 1)), "with 0 to 90 in tens")
        count = 100 if sides == "%" else read_count(sides, "a die's sides", least=1, most=SIDES)
        faces = Distribution(dict.fromkeys(range(1, count + 1), 1))
        return Die(faces, f"with {count:,} side{'s' * (count > 1)}")

    def _listed_die(self, parts: list[Any]) -> Die:
        weights: dict[Value, Fraction] = defaultdict(Fraction)
        words = []
        for first, last, weight in (part.children for part in parts):
            low, high = int(number_of(first)), int(number_of(last or first))
            if high < low:
                raise self._refusal(f"has a range that runs backwards. Write {high}..{low}.")
            SIDES.check(len(weights) + high - low + 1)
            spend(10 * (high - low + 1))
            read = read_rate if weight and weight.endswith("%") else read_number
            share = Fraction(checked(read(weight or 1, "a face's weight")))
            for face in range(low, high + 1):
                weights[face] += share
            faces = f"{low} to {high}" if last else str(low)
            words.append(faces + (f" (weight {decimal_text(share)})" if weight else ""))
        if not (total := sum(weights.values())):
            raise self._refusal("has a die whose weights are all 0. Give a face some weight.")
        if any("%" in (part.children[2] or "") for part in parts) and total != 1:
            raise self._refusal(
                f"has weights that add up to {float(total * 100):g}%. Make it 100%, or drop the %."
            )
        scale = checked(math.lcm(*(weight.denominator for weight in weights.values())))
        ways = {face: int(weight * scale) for face, weight in weights.items()}
        return Die(Distribution(ways).reduced(), f"with the faces {', '.join(words)}")

    def _modifiers(
        self, steps: list[Any], faces: Distribution | None
    ) -> tuple[tuple[Modifier, ...], Count | None]:
        MODIFIERS.check(len(steps))
        modifiers: list[Modifier] = []
        count, before, capped = None, "", False
        for step in steps:
            word, argument = _word(step), step.children[-1]
            if not word and capped and self.dialect.name == "foundry":
                raise self._refusal(
                    f"has a number between {before} and {argument}, which in Foundry caps the "
                    f"extra rolls of the whole pool; that is not counted here. Remove the "
                    f"number, or write cs{argument} to count dice."
                )
            if (before, word) == ("cf", "df"):
                raise self._refusal("deducts the failures that it counts. Write cs before df.")
            if word in _COUNTS:
                count = self._count(count, word, argument, faces)
            elif count:
                raise self._refusal(f"has {word} after its count. Move the count to the end.")
            elif word == "depth":
                modifiers[-1:] = [self._limited(modifiers[-1:], argument)]
            else:
                modifier = self._modifier(step.children[0], argument, faces)
                self._append(modifiers, modifier, word == before)
            before = word
            capped = (
                word in ("r", "rr", "x", "xo") and argument.type == "ARGUMENT"
                if argument
                else False
            )
        for modifier in modifiers:
            self._check_ends(modifier, faces)
        return tuple(modifiers), count

    def _append(self, modifiers: list[Modifier], new: Modifier, repeated: bool) -> None:
        """Roll20 and d20 read a repeated modifier as one, with all its conditions."""
        last, name = modifiers[-1] if modifiers else None, self.dialect.name
        if name == "d20" and isinstance(last, Select | Filter) and isinstance(new, Select | Filter):
            alike = isinstance(last, Filter) and isinstance(new, Filter)
            if last.keep == new.keep and not alike:
                raise self._refusal(
                    "keeps or drops twice running, which d20 merges into one step. "
                    "Keep, then drop, as in 4d6kh3ph1."
                )
        merges = {"roll20": (Reroll,), "d20": (Reroll, Explode, Filter)}.get(name, ())
        if repeated and isinstance(new, Reroll | Explode | Filter) and type(new) in merges:
            assert isinstance(last, Reroll | Explode | Filter)
            modifiers[-1] = replace(last, on=Joined("or", (last.on, new.on)))
            return
        if repeated and isinstance(new, Reroll) and not new.once:
            self.notes.append(
                "Each reroll is finished before the next begins, so a later one can land on a "
                "face that an earlier one cleared. To clear them all, use --dialect roll20."
            )
        modifiers.append(new)

    def _modifier(self, word: Any, argument: Any, faces: Distribution | None) -> Modifier:
        if word in ("min", "mi", "max", "ma"):
            if not argument:
                raise self._refusal(f"has {word} without a number. Write it like {word}2.")
            return Clamp("max" if word.startswith("mi") else "min", number_of(argument))
        if word.type == "COUNTED":
            keep = word[0] == "k"
            highest = word[1:] == "h" or word == "k"
            count = read_count(argument or 1, "the dice to keep or drop", most=SIDES.most)
            return Select(keep, highest, count)
        if word in ("k", "p"):
            return Filter(self._test(word, argument, None), word == "k")
        if faces is None:
            raise self._refusal(f"puts {word} on a group. Put it on the dice inside the group.")
        if not argument and faces.span[0] < 0 and self.text[word.end_pos :].startswith("-"):
            raise self._refusal(
                f"reads two ways. Write {word}=-1 for a negative face, or put the dice in "
                "brackets to subtract from them."
            )
        if word not in _EXPLOSIONS:
            once = word == "ro" or (word == "r" and self.dialect.name == "foundry")
            return Reroll(self._test(word, argument, min(faces.ways)), once)
        return self._explosion(word, argument, max(faces.ways))

    def _explosion(self, word: Any, argument: Any, top: Value) -> Explode:
        name, after = self.dialect.name, self.text[word.end_pos :]
        if word == "!" and not name and re.match("=(?![=-])", after):
            raise self._refusal(
                "reads two ways. Write x6 to explode on a 6, or (3d6)!=6 for a total other than 6."
            )
        if name in ("", "roll20") and argument == after.strip() and argument.type == "TEST":
            self.notes.append(
                f"{word}{argument} says which faces explode. To explode on {top} and count the "
                f"dice that are {argument}, write {word}{top}{argument}."
            )
        on = self._test(word, argument, top)
        return Explode(on, _EXPLOSIONS[word], 1 if word == "xo" else self.depth)

    def _limited(self, last: list[Modifier], argument: Any) -> Explode:
        if not (argument and last and isinstance(last[0], Explode)):
            raise self._refusal("misuses depth. Put it after an explosion, as in 3d6!depth2.")
        return replace(last[0], depth=read_count(argument, "the depth", most=DEPTH))

    def _check_ends(self, modifier: Modifier, faces: Distribution | None) -> None:
        if faces is None or not isinstance(modifier, Reroll | Explode):
            return
        spend(4 * len(faces))
        verdicts = {modifier.on(face, face) for face in faces.ways}
        verb = "rerolls" if isinstance(modifier, Reroll) else "explodes"
        if False not in verdicts:
            raise self._refusal(f"{verb} on every face. Leave at least one face that stands.")
        if True not in verdicts and verb == "explodes":
            raise self._refusal(
                "explodes on no face of its die. A number or a comparison after an explosion "
                "names faces. To multiply, write 3d6*10; to compare the total, (3d6!)>=10; to "
                "count dice, 3d6!!cs>=10."
            )

    def _count(
        self, count: Count | None, word: str, argument: Any, faces: Distribution | None
    ) -> Count:
        foundry = self.dialect.name == "foundry"
        if word in ("cs", "cf") and self.dialect.name == "roll20":
            raise self._refusal(f"has {word}, which on Roll20 only colours the dice. Remove it.")
        fails = word in ("f", "df")
        if fails != (count is not None) or (count and count.failure):
            raise self._refusal(
                "must have one count of successes, and after it at most one of failures, as in "
                "10d10>=7f1. To compare a count with a number, write (10d10>=7)>=3."
            )
        if count and word == "df" and not argument:
            return Count(count.success, _opposite(count.success))
        usual = (max if word == "cs" else min)(faces.ways) if faces else None
        test = self._test(word, argument, usual)
        return Count(count.success, test, foundry) if count else Count(test)

    def _test(self, word: str, argument: Any, usual: Value | None) -> Test:
        if not argument:
            if usual is None:
                raise self._refusal(f"has {word} without a number. Write it like {word}6.")
            return Test("==", usual)
        sign, digits = sign_and_number(argument)
        number = number_of(digits)
        if sign in ("<", ">") and not self.dialect.name:
            other = math.floor(number) + 1 if sign == ">" else math.ceil(number) - 1
            side = "more" if sign == ">" else "less"
            raise self._refusal(
                f"reads two ways: {argument} means {digits} or {side} on Roll20, and {other} or "
                f"{side} in Foundry. Write {sign}={digits} or {sign}={other}, or set --dialect."
            )
        return Test(self._total_sign(sign), number)


def _opposite(test: Condition) -> Test:
    """What a bare df deducts: every die that is no success."""
    assert isinstance(test, Test)
    signs = {"==": "!=", ">=": "<", "<=": ">", ">": "<=", "<": ">="}
    return Test(signs[test.sign], test.number)


def _word(modifier: Any) -> str:
    """A modifier's letters; none for a bare comparison."""
    first = modifier.children[0]
    return "" if first.type == "TEST" else str(first)


def _one_die(pool: Pool) -> bool:
    last = pool.modifiers[-1] if pool.modifiers else None
    if isinstance(last, Select):
        return last.keep and last.count == 1
    return pool.number == Constant(1) and not any(isinstance(m, Explode) for m in pool.modifiers)


def _verdict(pool: Pool, test: Condition) -> bool | None:
    """Whether every die of a pool passes a test, or none; None if it depends on the roll."""
    low, high = pool.die.faces.span
    for modifier in pool.modifiers:
        if isinstance(modifier, Clamp) or (
            isinstance(modifier, Explode) and modifier.style != "join"
        ):
            return None
    return test(low, high)
