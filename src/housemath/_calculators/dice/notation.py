"""From Lark's parse tree (`grammar`) to the syntax tree (`syntax`), as each dialect means it.

Text with two common readings is refused, with how to write each. Text that has one reading, but
may not be what its writer meant, gets a note. The default dialect's name is the empty string.
"""

import math
import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias

from housemath._calculators.dice import describe, syntax
from housemath._calculators.dice.arithmetic import checked_value
from housemath._calculators.dice.budget import spend
from housemath._calculators.dice.distribution import Distribution, Value
from housemath._calculators.dice.grammar import Dialect, normalise, parse_tree
from housemath._calculators.dice.syntax import ByFace, ByRank, Explode, Modifier, NumberTest, Reroll
from housemath._core.errors import InputError, language_neutral, quoted
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.messages import (
    joined,
    msg,
    plural,
)
from housemath._core.numbers import check_not_thousands, read_count, read_number, read_rate

SIDES = Limit(msg("sides on a die"), 100_000, msg("Use a smaller die."))
MODIFIERS = Limit(msg("modifiers on one pool of dice"), 20, msg("Join some, as r1r2 into r<=2."))
DEPTH = Limit(msg("rounds of explosions in [--depth]"), 200, msg("Leave it out for no limit."))

_EXPLOSION_STYLES: dict[str, Any] = {"!!": "compound", "!p": "penetrate"}
_EXPLOSION_STYLES |= dict.fromkeys(("!", "x", "xo", "e"), "join")
_COUNT_WORDS = ("", "cs", "cf", "f", "df")
_KeepOrDrop: TypeAlias = ByRank | ByFace
_Faces: TypeAlias = Distribution | None  # A mixed pool has none.
_SIGN = re.compile(r"([<>=!]=|[<>=])? ?(.*)")


def read_value(text: Any) -> Value:
    return checked_value(read_number(text, msg("the number")))


def check_decimal_points(text: str) -> None:
    """The notation has a decimal point in every language, but 1.000 may be meant as a thousand."""
    for number in re.findall(r"\d+\.\d+", re.sub(r"\[.*?\]", "", text)):
        check_not_thousands(number, number, msg("the number"))


def sign_and_number(text: str) -> tuple[str, str]:
    match = _SIGN.fullmatch(text)
    assert match
    return match[1] if match[1] not in (None, "=") else "==", match[2]


class RollReader:
    """Reads one expression, and gathers its `notes`. `depth` limits every explosion."""

    def __init__(self, text: str, dialect: Dialect, depth: int | None) -> None:
        self.text, self.dialect, self.depth = normalise(text), dialect, depth
        self.notes: list[str] = []

    def read(self) -> syntax.Node:
        check_decimal_points(self.text)
        with language_neutral():
            node = self._expression(parse_tree(self.text, self.dialect))
        if self.dialect.name == "d20" and not isinstance(node, syntax.Comparison):
            # d20 rounds its result towards 0, which matters only after a / or a decimal point.
            fractional = re.search(r"(?<!/)/(?!/)|\.", re.sub(r"\[.*?\]|^/r", "", self.text))
            return syntax.Operation("trunc", (node,)) if fractional else node
        return node

    def _refusal(self, cause: str) -> InputError:
        """`cause` is the rest of a sentence whose subject is the expression."""
        return InputError(joined([quoted(self.text), cause]))

    def _expression(self, tree: Any) -> syntax.Node:
        """A whole expression. The grammar gives the >=15 of 1d20+1d4>=15 to the last pool, as a
        count of its dice. Here it moves to the total, if it is the expression's only count.
        """
        last = tree
        while last.data in ("operation", "signed"):
            last = last.children[-1]
        counts = [m for m in tree.find_data("modifier") if _modifier_word(m) in _COUNT_WORDS]
        ends_in_count = last is not tree and last.data == "pool" and counts == last.children[-1:]
        if not ends_in_count or _modifier_word(counts[0]):
            return self._node(tree)
        token = last.children.pop().children[0]
        sign, number = sign_and_number(token)
        test, pool = NumberTest(self._dialect_sign(sign), read_value(number)), self._pool(last)
        # A single die is not worth counting, so 5+1d20>=15 reads as 1d20+5>=15 does.
        if _foregone_verdict(pool, test) is None and not _leaves_one_die(pool):
            before, after = self.text[: token.start_pos].strip(), self.text[token.end_pos :]
            raise self._refusal(
                msg(
                    "reads two ways. Write ({before}){token}{after} to compare the total, or "
                    "put the last dice and their {token} in brackets to count those dice.",
                    before=before,
                    token=token,
                    after=after,
                )
            )
        return syntax.Comparison(test.sign, self._node(tree), syntax.Constant(test.number))

    def _node(self, tree: Any) -> syntax.Node:
        parts = tree.children
        match tree.data:
            case "number":
                return syntax.Constant(read_value(parts[0]))
            case "bracket":
                return self._expression(parts[0])
            case "signed":
                operand = self._node(parts[1])
                return syntax.Operation("-", (operand,)) if parts[0] == "-" else operand
            case "operation":
                return syntax.Operation(str(parts[1]), (self._node(parts[0]), self._node(parts[2])))
            case "comparison":
                sign = self._dialect_sign(sign_and_number(parts[1])[0])
                return syntax.Comparison(sign, self._node(parts[0]), self._node(parts[2]))
            case "call":
                name, several = str(parts[0]), parts[0] in ("min", "max")
                if several != (len(parts) > 2):
                    raise self._refusal(
                        msg(
                            "misuses {name}. Give it two or more values, as in max(1, 1d6-2).",
                            name=name,
                        )
                        if several
                        else msg("misuses {name}. Give it one value.", name=name)
                    )
                return syntax.Operation(name, tuple(map(self._expression, parts[1:])))
            case "group":
                return self._group(parts)
        return self._pool(tree)

    def _dialect_sign(self, sign: str) -> str:
        """On Roll20, > and < include the number."""
        return sign + "=" if self.dialect.name == "roll20" and sign in "<>" else sign

    def _group(self, parts: list[Any]) -> syntax.MixedPool:
        members = tuple(self._expression(part) for part in parts if part.data != "modifier")
        trees = parts[len(members) :]
        if trees and len(members) == 1 and self.dialect.name == "roll20":
            raise self._refusal(
                msg(
                    "is a group of one, whose modifiers Roll20 applies die by die. Put them "
                    "on the dice, list the dice as in {{1d6,1d6,1d8}}kh2, or compare a total "
                    "as in (3d6)>=10."
                )
            )
        group = syntax.MixedPool(members, *self._modifiers(trees, None))
        if len(members) == 1 and any(isinstance(step, ByRank) for step in group.modifiers):
            self.notes.append(
                msg(
                    "A group of one is one total, which is kept or dropped whole. To rank "
                    "its dice, write 4d6kh3, or list them as in {{1d6,1d6,1d8}}kh2."
                )
            )
        return group

    def _pool(self, tree: Any) -> syntax.Pool:
        number, sides, *trees = tree.children
        die = self._die(sides.children)
        how_many = self._node(number) if number else syntax.Constant(1)
        pool = syntax.Pool(how_many, die, *self._modifiers(trees, die.faces))
        if pool.count and not _modifier_word(trees[-1]):
            test = trees[-1].children[0]
            if (verdict := _foregone_verdict(pool, pool.count.success)) is not None:
                dice = self.text[tree.meta.start_pos : test.start_pos].strip()
                cause = (
                    msg("{roll} counts single dice, and always hits.", roll=dice + test)
                    if verdict
                    else msg("{roll} counts single dice, and can never hit.", roll=dice + test)
                )
                remedy = msg(
                    "To compare the total, write ({dice}){test}.", dice=dice, test=str(test)
                )
                self.notes.append(joined([cause, remedy]))
        return pool

    def _die(self, parts: list[Any]) -> syntax.Die:
        if not isinstance(parts[0], str):
            return self._listed_die(parts)
        sides = parts[0][1:]
        if sides == "f":
            return syntax.Die(Distribution({-1: 1, 0: 1, 1: 1}), msg("with the faces -1, 0 and 1"))
        if sides == "%" and self.dialect.name == "d20":
            tens = Distribution(dict.fromkeys(range(0, 100, 10), 1))
            return syntax.Die(tens, msg("with 0 to 90 in tens"))
        count = (
            100 if sides == "%" else read_count(sides, msg("a die's sides"), least=1, most=SIDES)
        )
        faces = Distribution(dict.fromkeys(range(1, count + 1), 1))
        return syntax.Die(faces, plural("with {count:,} side", "with {count:,} sides", count))

    def _listed_die(self, parts: list[Any]) -> syntax.Die:
        weights: dict[Value, Fraction] = defaultdict(Fraction)
        words = []
        for first, last, weight in (part.children for part in parts):
            low, high = int(read_value(first)), int(read_value(last or first))
            if high < low:
                raise self._refusal(
                    msg("has a range that runs backwards. Write {high}..{low}.", high=high, low=low)
                )
            SIDES.check(len(weights) + high - low + 1)
            spend(10 * (high - low + 1))
            read = read_rate if weight and weight.endswith("%") else read_number
            share = Fraction(checked_value(read(weight or 1, msg("a face's weight"))))
            for face in range(low, high + 1):
                weights[face] += share
            faces = msg("{low} to {high}", low=low, high=high) if last else str(low)
            if weight:
                faces = msg("{faces} (weight {weight})", faces=faces, weight=decimal_text(share))
            words.append(faces)
        if not (total := sum(weights.values())):
            raise self._refusal(msg("has a die whose weights are all 0. Give a face some weight."))
        if any("%" in (part.children[2] or "") for part in parts) and total != 1:
            raise self._refusal(
                msg(
                    "has weights that add up to {total:g}%. Make it 100%, or drop the %.",
                    total=float(total * 100),
                )
            )
        scale = checked_value(math.lcm(*(weight.denominator for weight in weights.values())))
        ways = {face: int(weight * scale) for face, weight in weights.items()}
        return syntax.Die(
            Distribution(ways).reduced(), msg("with the faces {faces}", faces=joined(words, ", "))
        )

    def _modifiers(
        self, trees: list[Any], faces: _Faces
    ) -> tuple[tuple[Modifier, ...], syntax.SuccessCount | None]:
        MODIFIERS.check(len(trees))
        modifiers: list[Modifier] = []
        count, previous, may_be_cap = None, "", False
        for tree in trees:
            word, argument = _modifier_word(tree), tree.children[-1]
            if not word and may_be_cap and self.dialect.name == "foundry":
                raise self._refusal(
                    msg(
                        "has a number between {previous} and {argument}, which in Foundry "
                        "caps the extra rolls of the whole pool; that is not counted here. "
                        "Remove the number, or write cs{argument} to count dice.",
                        previous=previous,
                        argument=argument,
                    )
                )
            if (previous, word) == ("cf", "df"):
                raise self._refusal(msg("deducts the failures that it counts. Write cs before df."))
            if word in _COUNT_WORDS:
                count = self._count(count, word, argument, faces)
            elif count:
                raise self._refusal(
                    msg("has {word} after its count. Move the count to the end.", word=word)
                )
            elif word == "depth":
                modifiers[-1:] = [self._with_depth(modifiers[-1:], argument)]
            else:
                modifier = self._modifier(tree.children[0], argument, faces)
                self._append(modifiers, modifier, word == previous)
            previous = word
            has_number = argument is not None and argument.type == "ARGUMENT"
            may_be_cap = has_number and word in ("r", "rr", "x", "xo")
        for modifier in modifiers:
            self._check_trigger(modifier, faces)
        return tuple(modifiers), count

    def _append(self, modifiers: list[Modifier], new: Modifier, repeated: bool) -> None:
        """Roll20 and d20 read a repeated modifier as one, with all its conditions."""
        last, dialect = modifiers[-1] if modifiers else None, self.dialect.name
        if dialect == "d20" and isinstance(last, _KeepOrDrop) and isinstance(new, _KeepOrDrop):
            both_by_face = isinstance(last, ByFace) and isinstance(new, ByFace)
            if last.keep == new.keep and not both_by_face:
                raise self._refusal(
                    msg(
                        "keeps or drops twice running, which d20 merges into one step. Keep, "
                        "then drop, as in 4d6kh3ph1."
                    )
                )
        mergeable = {"roll20": (Reroll,), "d20": (Reroll, Explode, ByFace)}.get(dialect, ())
        if repeated and isinstance(new, Reroll | Explode | ByFace) and type(new) in mergeable:
            assert isinstance(last, Reroll | Explode | ByFace)
            modifiers[-1] = replace(last, on=syntax.JoinedTests("or", (last.on, new.on)))
            return
        if repeated and isinstance(new, Reroll) and not new.once:
            self.notes.append(
                msg(
                    "Each reroll is finished before the next begins, so a later one can land "
                    "on a face that an earlier one cleared. To clear them all, use "
                    "[--dialect roll20]."
                )
            )
        modifiers.append(new)

    def _modifier(self, word: Any, argument: Any, faces: _Faces) -> Modifier:
        if word in ("min", "mi", "max", "ma"):
            if not argument:
                raise self._refusal(
                    msg("has {word} without a number. Write it like {word}2.", word=word)
                )
            return syntax.Clamp("max" if word.startswith("mi") else "min", read_value(argument))
        if word.type == "TAKES_COUNT":
            count = read_count(argument or 1, msg("the dice to keep or drop"), most=SIDES.most)
            return ByRank(keep=word[0] == "k", highest=word[1:] == "h" or word == "k", count=count)
        if word in ("k", "p"):
            return ByFace(self._test(word, argument, None), word == "k")
        if faces is None:
            raise self._refusal(
                msg("puts {word} on a group. Put it on the dice inside the group.", word=word)
            )
        if not argument and faces.span[0] < 0 and self.text[word.end_pos :].startswith("-"):
            raise self._refusal(
                msg(
                    "reads two ways. Write {word}=-1 for a negative face, or put the dice in "
                    "brackets to subtract from them.",
                    word=word,
                )
            )
        if word not in _EXPLOSION_STYLES:
            once = word == "ro" or (word == "r" and self.dialect.name == "foundry")
            return Reroll(self._test(word, argument, min(faces.ways)), once)
        return self._explosion(word, argument, max(faces.ways))

    def _explosion(self, word: Any, argument: Any, top: Value) -> Explode:
        name, after = self.dialect.name, self.text[word.end_pos :]
        if word == "!" and not name and re.match("=(?![=-])", after):
            raise self._refusal(
                msg(
                    "reads two ways. Write x6 to explode on a 6, or (3d6)!=6 for a total "
                    "other than 6."
                )
            )
        if name in ("", "roll20") and argument == after.strip() and argument.type == "TEST":
            self.notes.append(
                msg(
                    "{word}{argument} says which faces explode. To explode on {top} and "
                    "count the dice that are {argument}, write {word}{top}{argument}.",
                    word=str(word),
                    argument=str(argument),
                    top=top,
                )
            )
        on = self._test(word, argument, top)
        return Explode(on, _EXPLOSION_STYLES[word], 1 if word == "xo" else self.depth)

    def _with_depth(self, last: list[Modifier], argument: Any) -> Explode:
        if not (argument and last and isinstance(last[0], Explode)):
            raise self._refusal(msg("misuses depth. Put it after an explosion, as in 3d6!depth2."))
        return replace(last[0], depth=read_count(argument, msg("the depth"), most=DEPTH))

    def _check_trigger(self, modifier: Modifier, faces: _Faces) -> None:
        """Refuse a reroll or an explosion on every face, and an explosion on none."""
        if faces is None or not isinstance(modifier, Reroll | Explode):
            return
        spend(4 * len(faces))
        verdicts = {modifier.on(face, face) for face in faces.ways}
        explodes = isinstance(modifier, Explode)
        if False not in verdicts:
            raise self._refusal(
                msg("explodes on every face. Leave at least one face that stands.")
                if explodes
                else msg("rerolls on every face. Leave at least one face that stands.")
            )
        if True not in verdicts and explodes:
            raise self._refusal(
                msg(
                    "explodes on no face of its die. A number or a comparison after an "
                    "explosion names faces. To multiply, write 3d6*10; to compare the total, "
                    "(3d6!)>=10; to count dice, 3d6!!cs>=10."
                )
            )

    def _count(
        self, count: syntax.SuccessCount | None, word: str, argument: Any, faces: _Faces
    ) -> syntax.SuccessCount:
        if word in ("cs", "cf") and self.dialect.name == "roll20":
            raise self._refusal(
                msg("has {word}, which on Roll20 only colours the dice. Remove it.", word=word)
            )
        is_failure = word in ("f", "df")
        if is_failure != (count is not None) or (count and count.failure):
            raise self._refusal(
                msg(
                    "must have one count of successes, and after it at most one of failures, "
                    "as in 10d10>=7f1. To compare a count with a number, write (10d10>=7)>=3."
                )
            )
        if count and word == "df" and not argument:
            return replace(count, failure=_opposite(count.success))
        default_face = (max if word == "cs" else min)(faces.ways) if faces else None
        test = self._test(word, argument, default_face)
        if count:
            return replace(count, failure=test, failure_wins=self.dialect.name == "foundry")
        return syntax.SuccessCount(test)

    def _test(self, word: str, argument: Any, default_face: Value | None) -> NumberTest:
        if not argument:
            if default_face is None:
                raise self._refusal(
                    msg("has {word} without a number. Write it like {word}6.", word=word)
                )
            return NumberTest("==", default_face)
        sign, digits = sign_and_number(argument)
        number = read_value(digits)
        if sign in ("<", ">") and not self.dialect.name:
            other = math.floor(number) + 1 if sign == ">" else math.ceil(number) - 1
            inclusive, strict = (NumberTest(sign + "=", limit) for limit in (number, other))
            raise self._refusal(
                msg(
                    "reads two ways: {argument} means {inclusive} on Roll20, and {strict} in "
                    "Foundry. Write {sign}={digits} or {sign}={other}, or set [--dialect].",
                    argument=argument,
                    inclusive=describe.condition(inclusive),
                    strict=describe.condition(strict),
                    sign=sign,
                    digits=digits,
                    other=other,
                )
            )
        return NumberTest(self._dialect_sign(sign), number)


def _opposite(test: syntax.Condition) -> NumberTest:
    """What a bare df deducts: every die that is not a success."""
    assert isinstance(test, NumberTest)
    signs = {"==": "!=", ">=": "<", "<=": ">", ">": "<=", "<": ">="}
    return NumberTest(signs[test.sign], test.number)


def _modifier_word(modifier: Any) -> str:
    """A modifier's letters; none for a bare comparison."""
    first = modifier.children[0]
    return "" if first.type == "TEST" else str(first)


def _leaves_one_die(pool: syntax.Pool) -> bool:
    last = pool.modifiers[-1] if pool.modifiers else None
    if isinstance(last, ByRank):
        return last.keep and last.count == 1
    explodes = any(isinstance(modifier, Explode) for modifier in pool.modifiers)
    return pool.number == syntax.Constant(1) and not explodes


def _foregone_verdict(pool: syntax.Pool, test: syntax.Condition) -> bool | None:
    """True if every face passes the test, False if none does, and None if that is not sure."""
    for modifier in pool.modifiers:
        match modifier:
            case syntax.Clamp() | Explode(style="compound" | "penetrate"):
                return None  # A die can end on a value that is not one of its faces.
    return test(*pool.die.faces.span)
