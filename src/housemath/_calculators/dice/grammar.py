"""Dice notation and its dialects, from text to a parse tree, with Lark's LALR parser."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import (
    joined,
    msg,
)
from housemath._core.numbers import normalise_text

if TYPE_CHECKING:
    from lark import Lark, ParseTree

LENGTH = Limit(msg("characters in a roll"), 5_000, msg("Shorten it."))
BRACKETS = Limit(msg("nested brackets in a roll"), 30, msg("Remove some."))
OPERATIONS = Limit(msg("chained operations in a roll"), 150, msg("Write d6+d6+d6 as 3d6."))


@dataclass(frozen=True)
class Dialect:
    name: str
    # The modifiers that take a count, and those that take a face or a comparison.
    take_count: str = "kh kl k dh dl d min max depth"
    take_test: str = "r ro rr ! !! !p x xo cs cf f df"
    comparison_counts_dice: bool = True  # If so, 10d10>=7 counts dice and is not about the total.


DEFAULT_DIALECT = Dialect("")
DIALECTS = {
    "roll20": Dialect("roll20"),
    "foundry": Dialect("foundry"),
    "d20": Dialect("d20", "kh kl ph pl mi ma depth", "k p ro rr e", False),
}

# `parser` fills in each $name for the dialect.
_GRAMMAR = r"""
?start: comparison
?comparison: sum | sum SIGN sum
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product TIMES signed -> operation
?signed: atom | (PLUS | MINUS) signed
?atom: number | bracket | call | pool | group
number: NUMBER
bracket: "(" comparison ")"
call: FUNCTION "(" comparison ("," comparison)* ")"
pool: [number | bracket] die modifier*
die: SIDES | _LISTED face ("," face)* "}"
face: INTEGER [".." INTEGER] [":" WEIGHT]
group: ("{" comparison ("," comparison)* "}" | "(" (comparison ",")+ comparison? ")") modifier*
modifier: TAKES_COUNT [ARGUMENT] | TAKES_TEST [ARGUMENT | TEST] $bare_test

SIGN: /[<>=!]=|[<>=]/
PLUS: "+"
MINUS: "-"
TIMES: /\/\/|[*\/%]/
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
INTEGER: /[+-]?[0-9]+/
WEIGHT: /[0-9.\/]+%?/
FUNCTION: /floor|ceil|round|abs|min|max/
SIDES: /d([0-9]+|%|f)/
_LISTED: "d{"
ARGUMENT: /(?<! )[0-9]+/
// A number that begins other dice is no target: 2d6>=1d12 compares two totals.
// A target must follow cs or cf, so the df of 6d6cs>3df is no Fudge die.
TEST.2: /([<>=]=|[<>=]) ?-?[0-9]+(\.[0-9]+)?(?![0-9.]| ?d[0-9%{]| ?df(?![0-9<>=]))/
    | /(?<=c[sf])([<>=]=|[<>=])[0-9]+(?=df)/
TAKES_COUNT.3: /$take_count/
TAKES_TEST.3: /$take_test/
%ignore " "
%ignore /\[[^\W\d][^\[\]]*\]/
%ignore /^\/r(oll)? /
"""
_SYMBOLS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "×": "*", "÷": "/", "–": "-"})


def normalise(text: str) -> str:
    """Text in lower case, with ordinary spaces and signs."""
    LENGTH.check(len(text))
    return normalise_text(text).translate(_SYMBOLS).lower()


@cache
def parser(dialect: Dialect) -> "Lark":
    from lark import Lark

    words = [*dialect.take_count.split(), *dialect.take_test.split()]

    def pattern(word: str) -> str:
        """A modifier's word, unless it is the start of a longer one."""
        continuations = [other.removeprefix(word) for other in words if other.startswith(word)]
        # After a space, "x 2" could be a product and "d6" another die.
        no_space = "(?<! )" if word in ("x", "d") else ""
        return no_space + word + "".join(f"(?!{rest})" for rest in continuations if rest)

    grammar = (
        _GRAMMAR.replace("$bare_test", "| TEST" if dialect.comparison_counts_dice else "")
        .replace("$take_count", "|".join(map(pattern, dialect.take_count.split())))
        .replace("$take_test", "|".join(map(pattern, dialect.take_test.split())))
    )
    return Lark(grammar, parser="lalr", propagate_positions=True)


def parse_tree(text: str, dialect: Dialect) -> "ParseTree":
    from lark import UnexpectedInput, UnexpectedToken

    BRACKETS.check(max(accumulate((c in "({") - (c in ")}") for c in text), default=0))
    try:
        tree = parser(dialect).parse(text)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        place = len(text) if ended else error.pos_in_stream or 0
        raise _syntax_error(text, place, dialect) from None
    OPERATIONS.check(_longest_chain(tree))
    return tree


def _longest_chain(tree: "ParseTree") -> int:
    """The most operations that each work on the one before, found without recursion."""
    from lark import Tree

    longest, waiting = 0, [(tree, 0)]
    while waiting:
        node, depth = waiting.pop()
        if node.data in ("operation", "signed", "comparison", "call"):
            depth += 1
        longest = max(longest, depth)
        waiting += [(child, depth) for child in node.children if isinstance(child, Tree)]
    return longest


def _syntax_error(text: str, place: int, dialect: Dialect) -> InputError:
    if place >= len(text):
        cause = msg("it ends too soon. Finish it, as in 3d6+2 or (2d6+1)*2.")
    else:
        word = re.match(r"[a-z]+|.", text[place:])
        if text[place].isalpha() or text[place] == "!":
            modifiers = f"{dialect.take_count} {dialect.take_test}"
            remedy = msg(
                "Dice are written like 4d6kh3, with these modifiers: {modifiers}. "
                "To multiply, write *. For other spellings, set [--dialect].",
                modifiers=modifiers,
            )
        else:
            remedy = msg("Dice are written like 3d6+2, 4d6kh3 or {{1d8,1d6}}kh1.")
        cause = msg(
            "{word} is out of place at character {place}. {remedy}",
            word=quoted(word and word[0]),
            place=place + 1,
            remedy=remedy,
        )
    start = max(0, place - 40)
    refusal = msg("Cannot read {text}: {cause}", text=quoted(text), cause=cause)
    pointer = " " * (place - start) + "^"
    return InputError(joined([refusal, f"\n  {text[start : place + 30]}\n  {pointer}"], ""))
