"""A dice expression in words."""

from housemath._calculators.dice.syntax import (
    Clamp,
    Comparison,
    Condition,
    Constant,
    Count,
    Counted,
    Explode,
    Filter,
    Group,
    Joined,
    Mapped,
    Modifier,
    Node,
    Operation,
    Pool,
    Reroll,
)
from housemath._core.formatting import counted, decimal_text

_TESTS = {
    "==": "{}",
    "!=": "anything but {}",
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
}
_SIGNS = {
    "==": "equal to",
    "!=": "other than",
    ">=": "at least",
    "<=": "at most",
    ">": "more than",
    "<": "less than",
}
_OPERATORS = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "/": "{} divided by {}",
    "//": "{} divided by {}, rounded down",
    "%": "the remainder of {} divided by {}",
}
_FUNCTIONS = {
    "-": "minus {}",
    "abs": "{} without its sign",
    "floor": "{} rounded down",
    "ceil": "{} rounded up",
    "round": "{} rounded, with halves going up",
    "trunc": "{} rounded towards 0",
}
_EXPLOSIONS = {
    "join": "add another die to the pool",
    "compound": "roll again and add it to that die",
    "penetrate": "add another die to the pool, which counts one less",
}


def sentence(node: Node) -> str:
    words = _words(node)
    return f"{words[0].upper()}{words[1:]}."


def condition(test: Condition) -> str:
    if isinstance(test, Joined):
        return f" {test.word} ".join(map(condition, test.parts))
    return _TESTS[test.sign].format(decimal_text(test.number))


def _words(node: Node) -> str:
    match node:
        case Constant(value):
            return decimal_text(value)
        case Counted(_, text):
            return text
        case Operation("min" | "max" as name, operands):
            extreme = "highest" if name == "max" else "lowest"
            return f"the {extreme} of {' and '.join(map(_inner, operands))}"
        case Operation(name, (operand,)):
            return _FUNCTIONS[name].format(_inner(operand))
        case Operation(name, (left, right)):
            chained = name in "+-" and isinstance(left, Operation) and left.name in "+-"
            return _OPERATORS[name].format(_words(left) if chained else _inner(left), _inner(right))
        case Comparison(sign, left, right):
            return f"1 if {_inner(left)} is {_SIGNS[sign]} {_inner(right)}, and else 0"
        case Mapped(_, operand):
            return f"a function of {_inner(operand)}"
        case Group(members, modifiers, count):
            start = f"total each of {' and '.join(map(_inner, members))}"
            return "; ".join([start, *map(_modifier, modifiers), _ending(count)])
    assert isinstance(node, Pool)
    one = node.number == Constant(1)
    dice = f"{_inner(node.number)} {'die' if one else 'dice'} {node.die.words}"
    if not (node.modifiers or node.count):
        return dice if one else f"the sum of {dice}"
    return "; ".join([f"roll {dice}", *map(_modifier, node.modifiers), _ending(node.count)])


def _inner(node: Node) -> str:
    plain = isinstance(node, Pool) and not (node.modifiers or node.count)
    return _words(node) if plain or isinstance(node, Constant) else f"({_words(node)})"


def _modifier(modifier: Modifier) -> str:
    match modifier:
        case Reroll(on, once):
            return f"reroll each {condition(on)} {'once' if once else 'until it is clear'}"
        case Explode(on, style, depth):
            limit = "without limit" if depth is None else f"for at most {counted(depth, 'round')}"
            return f"on each {condition(on)}, {_EXPLOSIONS[style]}, {limit}"
        case Clamp(pick, number):
            side = "below" if pick == "max" else "above"
            return f"count anything {side} {number} as {number}"
        case Filter(on, keep):
            return f"{'keep only' if keep else 'drop'} each {condition(on)}"
    verb, end = "keep" if modifier.keep else "drop", "highest" if modifier.highest else "lowest"
    return f"{verb} the {end}" + ("" if modifier.count == 1 else f" {modifier.count}")


def _ending(count: Count | None) -> str:
    if count is None:
        return "add them up"
    less = f", less those that show {condition(count.failure)}" if count.failure else ""
    return f"count those that show {condition(count.success)}{less}"
