"""The commands that a problem suggests, which must mean the same in every language."""

import re
import shlex

from housemath._core.language import ENGLISH
from housemath._core.messages import Message, joined
from housemath._core.spelling import Speller
from housemath._engine.game import Game
from housemath._engine.options import setting_text
from housemath._questions.audit.numerals import unambiguous

_NUMBER = re.compile(r"\d+\.\d+", re.ASCII)


class NumericWord(Message):
    """A word of a command. Where 1.909 could mean a thousand, a zero is added to such a number."""

    def render(self, language: str, speller: Speller) -> str:
        if language == ENGLISH:
            return str(self)
        return _NUMBER.sub(lambda number: unambiguous(number[0]), str(self))


def command(*words: str) -> str:
    """A line for the shell. Any word but a `NumericWord` is shown exactly as it is."""
    return joined(["housemath", *map(_shell_word, words)])


def set_options(game: Game) -> list[str]:
    changes = (f"{key}={setting_text(value)}" for key, value in game.changed.items())
    return [word for change in changes for word in ("--set", NumericWord(change))]


def _shell_word(word: str) -> str:
    text = shlex.quote(str(word))
    return NumericWord(text) if isinstance(word, NumericWord) else text
