"""A dice expression in words."""

from housemath._calculators.dice import syntax
from housemath._core.formatting import count_text, decimal_text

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


def sentence(node: syntax.Node) -> str:
    words = _words(node)
    return f"{words[0].upper()}{words[1:]}."


def condition(test: syntax.Condition) -> str:
    if isinstance(test, syntax.JoinedTests):
        return f" {test.word} ".join(map(condition, test.parts))
    return _TESTS[test.sign].format(decimal_text(test.number))


def _words(node: syntax.Node) -> str:
    match node:
        case syntax.Constant(value):
            return decimal_text(value)
        case syntax.Evaluated(_, text):
            return text
        case syntax.Operation("min" | "max" as name, operands):
            extreme = "highest" if name == "max" else "lowest"
            return f"the {extreme} of {' and '.join(map(_operand, operands))}"
        case syntax.Operation(name, (operand,)):
            return _FUNCTIONS[name].format(_operand(operand))
        case syntax.Operation(name, (left, right)):
            chained = name in "+-" and isinstance(left, syntax.Operation) and left.name in "+-"
            first = _words(left) if chained else _operand(left)
            return _OPERATORS[name].format(first, _operand(right))
        case syntax.Comparison(sign, left, right):
            return f"1 if {_operand(left)} is {_SIGNS[sign]} {_operand(right)}, and else 0"
        case syntax.Mapped(_, operand):
            return f"a function of {_operand(operand)}"
        case syntax.MixedPool(members, modifiers, count):
            start = f"total each of {' and '.join(map(_operand, members))}"
            return "; ".join([start, *map(_modifier, modifiers), _count_or_sum(count)])
    assert isinstance(node, syntax.Pool)
    is_one_die = node.number == syntax.Constant(1)
    dice = f"{_operand(node.number)} {'die' if is_one_die else 'dice'} {node.die.description}"
    if not (node.modifiers or node.count):
        return dice if is_one_die else f"the sum of {dice}"
    return "; ".join([f"roll {dice}", *map(_modifier, node.modifiers), _count_or_sum(node.count)])


def _operand(node: syntax.Node) -> str:
    is_simple = isinstance(node, syntax.Pool) and not (node.modifiers or node.count)
    return _words(node) if is_simple or isinstance(node, syntax.Constant) else f"({_words(node)})"


def _modifier(modifier: syntax.Modifier) -> str:
    match modifier:
        case syntax.Reroll(on, once):
            return f"reroll each {condition(on)} {'once' if once else 'until it is clear'}"
        case syntax.Explode(on, style, depth):
            limit = (
                "without limit" if depth is None else f"for at most {count_text(depth, 'round')}"
            )
            return f"on each {condition(on)}, {_EXPLOSIONS[style]}, {limit}"
        case syntax.Clamp(pick, number):
            side = "below" if pick == "max" else "above"
            return f"count anything {side} {number} as {number}"
        case syntax.ByFace(on, keep):
            return f"{'keep only' if keep else 'drop'} each {condition(on)}"
    verb, end = "keep" if modifier.keep else "drop", "highest" if modifier.highest else "lowest"
    return f"{verb} the {end}" + ("" if modifier.count == 1 else f" {modifier.count}")


def _count_or_sum(count: syntax.SuccessCount | None) -> str:
    if count is None:
        return "add them up"
    failures = f", less those that show {condition(count.failure)}" if count.failure else ""
    return f"count those that show {condition(count.success)}{failures}"
