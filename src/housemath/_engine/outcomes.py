"""How a rule's result, and what it showed, become the outcome that people see."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from housemath._core.cards import card_name, plain_cards, read_cards
from housemath._core.errors import InputError, quoted
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.names import NameText, english_name
from housemath._core.numbers import Number, read_number
from housemath._engine.draws import Shown

CLAIM_LENGTH = Limit(msg("characters in a claimed outcome"), 100_000)
_FLOAT_NOISE = 1e-14  # A relative error, as in 40.479999999999997 for 40.48.
_PLAIN_COUNT = re.compile(r"0|[1-9]\d{0,11}", re.ASCII)
_PLAIN_NUMBER = re.compile(r"\d{1,12}\.\d+", re.ASCII)


class Spelling(NamedTuple):
    """A more detailed form of an outcome in a site's files, such as a plinko ball's whole path."""

    read: Callable[[str], int | None]  # A cell as one integer, or None if it has another form.
    rule: Callable[..., int]  # Plays a round to that same integer.
    write: Callable[[Shown], str]
    outcome_in: Callable[[str], str]  # The game's usual outcome, from a cell in this form.


class Dialect(NamedTuple):
    """Another way in which files write a game's numbers. It rewrites their cells in our way."""

    about: str
    outcome: Callable[[str], str]
    bet: Callable[[str], str]


class Outcome:
    """An outcome is made of JSON's types. A subclass says how, in `of`."""

    dialects: Sequence[Dialect] = ()
    is_whole_result = False  # Two rounds with the same result have the same outcome.

    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        raise NotImplementedError

    def read(self, claimed: str, settings: Any) -> int | None:
        """The inverse of `of` and `text`: the result that a written outcome stands for.

        It needs no seeds. If the text settles no result, it is None or raises `InputError`.
        """
        return None

    def group(self, result: int) -> str | None:
        """What a result is called in a table of chances, if it is no number on a scale."""
        return None

    def text(self, outcome: Any) -> str:
        """One line, which `matches` reads back."""
        return outcome_text(outcome)

    def matches(self, claimed: Any, outcome: Any) -> bool:
        """Whether a claim is this outcome. One that cannot be read is bad input."""
        claim, true = _words_by_key(claimed, outcome), _words_by_key(outcome, outcome)
        if isinstance(claimed, str) and claim != true:  # It may be as another language shows it.
            claim = _words_by_key(english_name(claimed, [outcome_text(outcome)]), outcome)
        kinds = {_word_kind(word) for words in true.values() for word in words}
        if claim.keys() != true.keys() or any(
            _word_kind(w) not in kinds for p in claim.values() for w in p
        ):
            raise self.unreadable(claimed, outcome)
        return claim == true

    def unreadable(self, claimed: Any, outcome: Any) -> InputError:
        """A claim in another form is refused, since it is no evidence of cheating."""
        return InputError(
            msg(
                "The claimed outcome {claimed} cannot be read. Write it like this: {outcome}",
                claimed=quoted(claimed),
                outcome=self.text(outcome),
            )
        )

    def label(self, tag: str, value: Any, settings: Any) -> str:
        """A shown value, for `--explain`, or "" to leave it out."""
        return str(value)

    def columns(self, outcome: Any) -> dict[str, str]:
        """What a table of rounds gives beside the outcome's text, by the name of each column."""
        return {}

    def picture(self, outcome: Any) -> str | None:
        """A fixed-width drawing, for outcomes that are easier seen than read."""
        return None

    def board(self, outcome: Any, settings: Any) -> str | None:
        """The picture, for an outcome that cannot be drawn without the game's settings."""
        return self.picture(outcome)


class NumberOutcome(Outcome):
    """The result, on a scale with some decimal `places`.

    A site's files keep more decimals of an `unfloored` one, which a spreadsheet may round up.
    """

    is_whole_result = True

    def __init__(self, places: int = 0, *, unfloored: bool = False) -> None:
        self.places, self.unfloored = places, unfloored

    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        return self.value(result)

    def value(self, result: int) -> int | str:
        scaled = Fraction(result, 10**self.places)
        return decimal_text(scaled, self.places) if self.places else result

    def result(self, value: Number, name: str = msg("the outcome")) -> Fraction:
        """Where a typed value such as `1.86x` lies among the results."""
        bare = value.strip().strip("xX×") if isinstance(value, str) else value
        return read_number(bare, name) * Fraction(10) ** self.places

    def read(self, claimed: str, settings: Any) -> int | None:
        if self.places and _PLAIN_NUMBER.fullmatch(claimed):  # Ten times as fast as a fraction.
            return int(floored(float(claimed) * 10**self.places))
        if not self.places and _PLAIN_COUNT.fullmatch(claimed):
            return int(claimed)
        shown = self.as_shown(self.result(claimed))
        return shown.numerator if shown.denominator == 1 else None

    def saved_as(self, written: int, decimals: int) -> Sequence[int]:
        """The results that a spreadsheet may have saved as `written`, with that many decimals."""
        if decimals > self.places or (decimals == self.places and not self.unfloored):
            return (written,)
        step = 10 ** (self.places - decimals)
        return range(written - max(step // 2, 1), written + step)  # Rounded, or cut off.

    def as_shown(self, written: Fraction) -> Fraction:
        """The result that a site means, which may write it unfloored or with float noise."""
        if not self.places or abs(written) > 2**40:
            return written
        return Fraction(floored(float(written)))

    def matches(self, claimed: Any, outcome: Any) -> bool:
        if isinstance(claimed, str):
            CLAIM_LENGTH.check(len(claimed))
        written = self.result(claimed, msg("the claimed outcome"))
        return self.as_shown(written) == self.result(outcome)


def floored(numbers: Any) -> Any:
    """A float, or each in an array, rounded down past its noise."""
    return numbers * (1 + _FLOAT_NOISE) // 1


def _from_hundredths(cell: str) -> str:
    """
    >>> _from_hundredths("over:9313"), _from_hundredths("57"), _from_hundredths("under:x2")
    ('over:93.13', '0.57', 'under:x2')
    """
    return re.sub(r"(?<![\w.,])[0-9]{1,5}(?![\w.,])", lambda n: f"{int(n[0]) / 100:.2f}", cell)


class RollOutcome(NumberOutcome):
    """A roll from 0.00 to 100.00. A whole number over 100 can only be a roll in hundredths."""

    _HIGHEST, _SCALE_WIDTH = 10_000, 50
    dialects = (
        Dialect(msg("rolls are in hundredths"), _from_hundredths, str),
        Dialect(msg("rolls and targets are in hundredths"), _from_hundredths, _from_hundredths),
    )

    def __init__(self) -> None:
        super().__init__(places=2)

    def as_shown(self, written: Fraction) -> Fraction:
        if written > self._HIGHEST and written % 100 == 0:
            return written / 100
        return super().as_shown(written)

    def picture(self, outcome: Any) -> str:
        before = round(self.result(outcome) * self._SCALE_WIDTH / self._HIGHEST)
        return f"0 {'-' * before}O{'-' * (self._SCALE_WIDTH - before)} 100"


class CardOutcome(Outcome):
    """The base of card games, whose outcome is a record of hands."""

    def label(self, tag: str, value: Any, settings: Any) -> str:
        return card_name(value)


def cards_by_key(claimed: str, keys: Iterable[str]) -> dict[str, list[int]]:
    """The cards that a claim lists under each key, such as `dealer`. A key may have none."""
    words = _words_by_key(claimed, dict.fromkeys(keys))
    cards = {key: [w for w in words.get(key, ()) if _word_kind(w) == "card"] for key in keys}
    return {key: read_cards(" ".join(names)) for key, names in cards.items()}


def marked_row(cells: Sequence[str], marked: int, width: int = 13) -> str:
    """A picture of the places where a round can land, with brackets around one.

    >>> marked_row(["0", "1", "2"], 1)
    ' 0  [1]  2'
    """
    size = max(map(len, cells))
    forms = (("[{}]" if at == marked else " {} ") for at in range(len(cells)))
    return in_lines([*map(str.format, forms, (cell.rjust(size) for cell in cells))], width)


def in_lines(cells: Sequence[str], width: int) -> str:
    starts = range(0, len(cells), width)
    return "\n".join(" ".join(cells[at : at + width]).rstrip() for at in starts)


def outcome_text(outcome: Any) -> str:
    """
    >>> outcome_text({"hands": [["8s", "6s"], ["8h", "7s"]], "dealer": ["5c"]})
    'hands 8s 6s | 8h 7s; dealer 5c'
    """
    if isinstance(outcome, Mapping):
        return NameText("; ".join(f"{key} {outcome_text(it)}" for key, it in outcome.items()))
    if isinstance(outcome, list | tuple):
        nested = any(isinstance(item, list | tuple | Mapping) for item in outcome)
        return (" | " if nested else " ").join(map(outcome_text, outcome))
    return outcome if isinstance(outcome, str) else str(outcome)


def claim_words(claimed: Any) -> list[str]:
    """The words of a claim, whatever stands between them: text, JSON or Python values."""
    if isinstance(claimed, str):
        CLAIM_LENGTH.check(len(claimed))
        if claimed.lstrip().startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                claimed = outcome_text(json.loads(claimed))
    text = claimed if isinstance(claimed, str) else outcome_text(claimed)
    text = re.sub(
        r"\b(10|\w)([cdhs]\b|[♠-♧]\ufe0f?)", lambda card: plain_cards(card[0]), text.lower()
    )
    if not (words := re.findall(r"[^\s,;|:=\[\]()'\"/-]+", text)):
        raise InputError(
            msg(
                "The claimed outcome {claimed} is empty. Give the outcome.", claimed=quoted(claimed)
            )
        )
    return words


def _words_by_key(claimed: Any, outcome: Any) -> dict[str, list[str]]:
    """A claim's words under each of the outcome's keys, which may come in any order.

    >>> _words_by_key("winner banker; banker 9D; player 10♥", dict(player=0, banker=0, winner=0))
    {'winner': ['banker'], 'banker': ['9d'], 'player': ['th']}
    """
    keys = outcome if isinstance(outcome, Mapping) else ()
    parts: dict[str, list[str]] = {}
    key = ""
    for word in claim_words(claimed):
        # In "winner banker", banker is a value although it is also a key.
        if word in keys and (not key or parts[key]):
            parts[key := word] = []
        else:
            parts.setdefault(key, []).append(word)
    return parts


def _word_kind(word: str) -> str:
    return "number" if word.isdigit() else "card" if re.fullmatch(r"[2-9tjqka][cdhs]", word) else ""
