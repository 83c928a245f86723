"""The plan that a site's auto-bet settings describe: a change on a loss, and one on a win."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.formatting import decimal_text, percent
from housemath._core.messages import NumberText, msg, parameter
from housemath._core.names import english_name
from housemath._core.numbers import Number, normalise_text, read_number
from housemath._questions.sessions.plan import LastRound, Plan

AUTO_BET = "auto-bet"
CHANGE_WORDS = {"reset": (0, 1), "keep": (1, 0), "double": (2, 0)}
_MOST = 10**6


class Change(NamedTuple):
    """The next stake is `factor` times the last, plus `bases` base stakes."""

    factor: Fraction
    bases: Fraction

    def __str__(self) -> str:
        if self.factor == 0 or (self.factor == 1 and not self.bases):
            return "keep" if self.factor else "reset"
        sign = "+" * (self.bases > 0)
        return (
            f"{sign}{decimal_text(self.bases)}" if self.bases else f"x{decimal_text(self.factor)}"
        )

    def in_words(self) -> str:
        if self.factor == 0:
            return msg("goes back to the base stake")
        if self.bases > 0:
            return msg("rises by {count} times the base stake", count=decimal_text(self.bases))
        if self.bases:
            return msg(
                "falls by {count} times the base stake, but not below it",
                count=decimal_text(-self.bases),
            )
        if self.factor >= 2:
            return msg("is multiplied by {factor}", factor=NumberText(decimal_text(self.factor)))
        if self.factor == 1:
            return msg("stays as it is")
        share = percent(abs(self.factor - 1))
        return (
            msg("rises by {share}", share=share)
            if self.factor > 1
            else msg("falls by {share}", share=share)
        )


def read_change(value: Number | None, option: str) -> Change:
    """
    >>> [str(read_change(text, "on-loss")) for text in (None, "Keep", "3x", "+12%", "-10%", "+2")]
    ['reset', 'keep', 'x3', 'x1.12', 'x0.9', '+2']
    """
    text = normalise_text("reset" if value is None else str(value)[:200]).lower().replace(" ", "")
    name, one = parameter(option), Fraction(1)
    if (word := english_name(text, CHANGE_WORDS)) in CHANGE_WORDS:
        return Change(*map(Fraction, CHANGE_WORDS[word]))
    change = None
    if text.endswith("%") and any(map(str.isdigit, text)):
        change = Change(1 + read_number(text[:-1], name) / 100, 0 * one)
    elif (bare := text.strip("x×*")) != text and any(map(str.isdigit, text)):
        change = Change(read_number(bare, name), 0 * one)
    elif text.startswith(("+", "-")):
        change = Change(one, read_number(text, name))
    if change is None or not (0 < change.factor <= _MOST and abs(change.bases) <= _MOST):
        raise InputError(
            msg(
                "{name} cannot be {value}. Write reset, keep, a factor like x3, a share like +12% "
                "or -10%, or base stakes like +2. The stake must stay above 0, and grow at most a "
                "millionfold.",
                name=name,
                value=quoted(value),
            )
        )
    return change


def auto_bet(last: LastRound, memory: Any) -> float:
    """The settings are the two changes and the losses that reset. The memory counts those."""
    factor, bases = (
        (last.settings[0], last.settings[1]) if last.lost else (last.settings[2], last.settings[3])
    )
    reset_after = last.settings[4]
    memory[0] = memory[0] + 1 if last.lost and reset_after else 0
    if reset_after and memory[0] == reset_after:
        memory[0] = 0
        return last.base
    # A stake that shrinks for ever must not reach 0, which would stop the session.
    return float(max(factor * last.stake + bases * last.base, last.base if bases < 0 else 1e-300))


class AutoBet(NamedTuple):
    on_loss: Change
    on_win: Change
    reset_after: int | None

    @property
    def plan(self) -> Plan:
        settings = (*self.on_loss, *self.on_win, self.reset_after or 0)
        return Plan(name=AUTO_BET, rule=auto_bet, memory=1, settings=tuple(map(float, settings)))

    @property
    def may_vanish(self) -> bool:
        """Whether the stake can shrink without end, as nothing brings it back up to the base."""
        changes = self.on_loss, self.on_win
        only_multiplied = all(change.factor and not change.bases for change in changes)
        return only_multiplied and not self.reset_after and any(it.factor < 1 for it in changes)

    def sentences(self) -> Iterator[str]:
        yield msg(
            "After a loss the stake {on_loss}, and after a win it {on_win}.",
            on_loss=self.on_loss.in_words(),
            on_win=self.on_win.in_words(),
        )
        if self.reset_after:
            yield msg(
                "The losses in a row that send it back to the base stake: {count:,}.",
                count=self.reset_after,
            )
