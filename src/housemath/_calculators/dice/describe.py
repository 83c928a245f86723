"""A dice expression in words."""

from housemath._calculators.dice import syntax
from housemath._core.formatting import count_text, decimal_text
from housemath._core.messages import msg

_TESTS = {
    "==": "{}",
    "!=": msg("anything but {{}}"),
    ">=": msg("{{}} or more"),
    "<=": msg("{{}} or less"),
    ">": msg("more than {{}}"),
    "<": msg("less than {{}}"),
}
_SIGNS = {
    "==": msg("equal to"),
    "!=": msg("other than"),
    ">=": msg("at least"),
    "<=": msg("at most"),
    ">": msg("more than"),
    "<": msg("less than"),
}
_OPERATORS = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "/": msg("{{}} divided by {{}}"),
    "//": msg("{{}} divided by {{}}, rounded down"),
    "%": msg("the remainder of {{}} divided by {{}}"),
}
_FUNCTIONS = {
    "-": "minus {}",
    "abs": msg("{{}} without its sign"),
    "floor": msg("{{}} rounded down"),
    "ceil": msg("{{}} rounded up"),
    "round": msg("{{}} rounded, with halves going up"),
    "trunc": msg("{{}} rounded towards 0"),
}
_EXPLOSIONS = {
    "join": msg("add another die to the pool"),
    "compound": msg("roll again and add it to that die"),
    "penetrate": msg("add another die to the pool, which counts one less"),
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
            return msg(
                "the {extreme} of {operand}",
                extreme=extreme,
                operand=" and ".join(map(_operand, operands)),
            )
        case syntax.Operation(name, (operand,)):
            return _FUNCTIONS[name].format(_operand(operand))
        case syntax.Operation(name, (left, right)):
            chained = name in "+-" and isinstance(left, syntax.Operation) and left.name in "+-"
            first = _words(left) if chained else _operand(left)
            return _OPERATORS[name].format(first, _operand(right))
        case syntax.Comparison(sign, left, right):
            return msg(
                "1 if {left} is {signs} {right}, and else 0",
                left=_operand(left),
                signs=_SIGNS[sign],
                right=_operand(right),
            )
        case syntax.Mapped(_, operand):
            return msg("a function of {operand}", operand=_operand(operand))
        case syntax.MixedPool(members, modifiers, count):
            start = msg("total each of {operand}", operand=" and ".join(map(_operand, members)))
            return "; ".join([start, *map(_modifier, modifiers), _count_or_sum(count)])
    assert isinstance(node, syntax.Pool)
    is_one_die = node.number == syntax.Constant(1)
    dice = f"{_operand(node.number)} {'die' if is_one_die else 'dice'} {node.die.description}"
    if not (node.modifiers or node.count):
        return dice if is_one_die else msg("the sum of {dice}", dice=dice)
    return "; ".join(
        [msg("roll {dice}", dice=dice), *map(_modifier, node.modifiers), _count_or_sum(node.count)]
    )


def _operand(node: syntax.Node) -> str:
    is_simple = isinstance(node, syntax.Pool) and not (node.modifiers or node.count)
    return _words(node) if is_simple or isinstance(node, syntax.Constant) else f"({_words(node)})"


def _modifier(modifier: syntax.Modifier) -> str:
    match modifier:
        case syntax.Reroll(on, once):
            return msg(
                "reroll each {on} {value}",
                on=condition(on),
                value="once" if once else "until it is clear",
            )
        case syntax.Explode(on, style, depth):
            limit = (
                msg("without limit")
                if depth is None
                else msg("for at most {rounds}", rounds=count_text(depth, "round", "rounds"))
            )
            return msg(
                "on each {on}, {explosions}, {limit}",
                on=condition(on),
                explosions=_EXPLOSIONS[style],
                limit=limit,
            )
        case syntax.Clamp(pick, number):
            side = "below" if pick == "max" else "above"
            return msg("count anything {side} {number} as {number}", side=side, number=number)
        case syntax.ByFace(on, keep):
            return msg("{value} each {on}", value="keep only" if keep else "drop", on=condition(on))
    verb, end = "keep" if modifier.keep else "drop", "highest" if modifier.highest else "lowest"
    return msg("{verb} the {end}", verb=verb, end=end) + (
        "" if modifier.count == 1 else f" {modifier.count}"
    )


def _count_or_sum(count: syntax.SuccessCount | None) -> str:
    if count is None:
        return msg("add them up")
    failures = (
        msg(", less those that show {failure}", failure=condition(count.failure))
        if count.failure
        else ""
    )
    return msg(
        "count those that show {success}{failures}",
        success=condition(count.success),
        failures=failures,
    )
