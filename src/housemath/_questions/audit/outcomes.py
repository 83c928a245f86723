"""Whether the outcome in a file is the one that the seeds give."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from housemath._core.numbers import tidy
from housemath._engine.game import Game, Round
from housemath._engine.outcomes import Numeric, claim_words
from housemath._questions.audit.dealing import Rounds
from housemath._questions.audit.numerals import Numerals, plain_numbers, without_noise
from housemath._questions.audit.rulebooks import Rulebook
from housemath._questions.audit.seeds import Pair

# The usual form, which is read without fractions.
_HUNDREDTHS = re.compile(r"\d{1,12}(?:[.,]\d\d?)?x?", re.ASCII)
_PATH = re.compile(r"[LR](?:\W*[LR])+")


def is_path(cell: str) -> bool:
    """A plinko ball's turns, which say more than its outcome."""
    return _PATH.fullmatch(cell) is not None


def plain_number(numerals: Numerals, cell: str) -> str:
    """A cell that holds one number, perhaps with an x, in the form that games read."""
    digits = numerals.digits(tidy(cell[:300]).strip("xX× "))
    return f"{without_noise(Decimal(digits)):f}" if digits and len(digits) > 16 else digits or cell


def plain_results(book: Rulebook, cells: Sequence[str]) -> Any:
    """The results of outcomes in hundredths, if all have the usual form. Otherwise None."""
    scale = book.game.outcome
    if isinstance(scale, Numeric) and scale.places == 2:
        numbers = plain_numbers(_HUNDREDTHS, cells)
        return numbers and np.rint(np.fromiter(map(float, numbers), float) * 100)
    return None


def read_result(numerals: Numerals, book: Rulebook, cell: str) -> int | Fraction | None:
    """A numeric outcome as the rule's result. None if the cell is empty or a path."""
    scale = book.game.outcome
    assert isinstance(scale, Numeric)
    if scale.places == 2 and (plain := plain_numbers(_HUNDREDTHS, [cell])):
        return round(float(plain[0]) * 100)
    if not cell.strip() or is_path(cell):
        return None
    result = scale.result(plain_number(numerals, cell))
    return result.numerator if result.denominator == 1 else result


def shown_text(game: Game, played: Round, cell: str) -> str:
    """The true outcome, in the form that the cell has."""
    if is_path(cell) and game.name == "stake/plinko":
        return " ".join("LR"[turn] for _, turn in played.shown)
    return game.outcome.text(game.outcome_of(played))


def agrees(game: Game, played: Round, cell: str) -> bool:
    """Whether a cell holds this round's outcome. One in another form is refused, not accused."""
    true = shown_text(game, played, cell)
    if cell == true:
        return True
    if is_path(cell) and is_path(true):
        return re.findall("[LR]", cell) == true.split()
    return game.outcome.matches(cell, game.outcome_of(played))


def contrary_opening(rounds: Rounds, game: Game, pair: Pair, nonce: int, cell: str) -> Round | None:
    """A hand up to its first decision, if the cell lacks a card that was dealt by then."""
    if not (game.actions and cell.strip()):
        return None
    opening = rounds.play(game, pair, nonce, (), live=True)
    cards = {game.outcome.label(*shown, game.settings).lower() for shown in opening.shown}
    words = set(claim_words(cell))
    return None if cards <= words or "dealer" not in words else opening
