"""Dice notation and its dialects, from text to a parse tree."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.numbers import tidy

if TYPE_CHECKING:
    from lark import Lark, ParseTree

LENGTH = Limit("characters in a roll", 5_000, "Shorten it.")
BRACKETS = Limit("nested brackets in a roll", 30, "Remove some.")
OPERATIONS = Limit("chained operations in a roll", 150, "Write d6+d6+d6 as 3d6.")


@dataclass(frozen=True)
class Dialect:
    name: str
    # Modifiers that take a count, and modifiers that take a face or a comparison.
    counted: str = "kh kl k dh dl d min max depth"
    tested: str = "r ro rr ! !! !p x xo cs cf f df"
    # Whether a comparison straight after dice counts them.
    counts: bool = True


OURS = Dialect("")
DIALECTS = {
    "roll20": Dialect("roll20"),
    "foundry": Dialect("foundry"),
    "d20": Dialect("d20", "kh kl ph pl mi ma depth", "k p ro rr e", counts=False),
}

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
modifier: COUNTED [ARGUMENT] | TESTED [ARGUMENT | TEST] $bare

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
// After cs or cf a target is due, so the df of 6d6cs>3df is no Fudge die.
TEST.2: /([<>=]=|[<>=]) ?-?[0-9]+(\.[0-9]+)?(?![0-9.]| ?d[0-9%{]| ?df(?![0-9<>=]))/
    | /(?<=c[sf])([<>=]=|[<>=])[0-9]+(?=df)/
COUNTED.3: /$counted/
TESTED.3: /$tested/
%ignore " "
%ignore /\[[^\W\d][^\[\]]*\]/
%ignore /^\/r(oll)? /
"""
_SYMBOLS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "×": "*", "÷": "/", "–": "-"})


def plain_text(text: str) -> str:
    """Text in lower case, with ordinary spaces and signs."""
    LENGTH.check(len(text))
    return tidy(text).translate(_SYMBOLS).lower()


@cache
def parser(dialect: Dialect) -> "Lark":
    from lark import Lark

    words = [*dialect.counted.split(), *dialect.tested.split()]

    def pattern(word: str) -> str:
        longer = [other.removeprefix(word) for other in words if other.startswith(word)]
        # After a space, "x 2" could be a product and "d6" another die.
        joined = "(?<! )" if word in ("x", "d") else ""
        return joined + word + "".join(f"(?!{rest})" for rest in longer if rest)

    grammar = (
        _GRAMMAR.replace("$bare", "| TEST" if dialect.counts else "")
        .replace("$counted", "|".join(map(pattern, dialect.counted.split())))
        .replace("$tested", "|".join(map(pattern, dialect.tested.split())))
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
    """The most operations that each work on the one before. Recursion would overflow."""
    from lark import Tree

    longest, waiting = 0, [(tree, 0)]
    while waiting:
        node, links = waiting.pop()
        links += node.data in ("operation", "signed", "comparison", "call")
        longest = max(longest, links)
        waiting += [(child, links) for child in node.children if isinstance(child, Tree)]
    return longest


def _syntax_error(text: str, place: int, dialect: Dialect) -> InputError:
    if place >= len(text):
        cause = "it ends too soon. Finish it, as in 3d6+2 or (2d6+1)*2."
    else:
        word = re.match(r"[a-z]+|.", text[place:])
        cause = f"{quoted(word and word[0])} is out of place at character {place + 1}. "
        if text[place].isalpha() or text[place] == "!":
            cause += f"Dice are written like 4d6kh3, with these modifiers: {dialect.counted} "
            cause += f"{dialect.tested}. To multiply, write *. For other spellings, set --dialect."
        else:
            cause += "Dice are written like 3d6+2, 4d6kh3 or {1d8,1d6}kh1."
    start = max(0, place - 40)
    return InputError(
        f"Cannot read {quoted(text)}: {cause}\n  {text[start : place + 30]}\n"
        f"  {' ' * (place - start)}^"
    )
