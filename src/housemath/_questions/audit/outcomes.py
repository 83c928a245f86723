"""Whether the outcome in a file is the one that the seeds give."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from housemath._core.numbers import tidy
from housemath._engine.game import Game, PlayedRound
from housemath._engine.outcomes import NumberOutcome, Spelling, claim_words
from housemath._questions.audit.dealing import Rounds
from housemath._questions.audit.numerals import Numerals, plain_numbers, without_noise
from housemath._questions.audit.rulebooks import Rulebook
from housemath._questions.audit.seeds import Pair

# The usual form, which is read without fractions.
_HUNDREDTHS = re.compile(r"\d{1,12}(?:[.,]\d\d?)?x?", re.ASCII)


def spelling_of(game: Game, cell: str) -> Spelling | None:
    """The game's fuller way of writing an outcome, if the cell uses it."""
    return game.spelling if game.spelling and game.spelling.read(cell) is not None else None


def plain_number(numerals: Numerals, cell: str) -> str:
    """A cell that holds one number, perhaps with an x, in the form that games read."""
    digits = numerals.digits(tidy(cell[:300]).strip("xX× "))
    return f"{without_noise(Decimal(digits)):f}" if digits and len(digits) > 16 else digits or cell


def plain_results(book: Rulebook, cells: Sequence[str]) -> Any:
    """The results of outcomes in hundredths, if all have the usual form. Otherwise None."""
    scale = book.game.outcome
    if isinstance(scale, NumberOutcome) and scale.places == 2:
        numbers = plain_numbers(_HUNDREDTHS, cells)
        return numbers and np.rint(np.fromiter(map(float, numbers), float) * 100)
    return None


def read_result(numerals: Numerals, book: Rulebook, cell: str) -> int | Fraction | None:
    """A numeric outcome as the rule's result. None if the cell is empty or spelt in full."""
    scale = book.game.outcome
    assert isinstance(scale, NumberOutcome)
    if scale.places == 2 and (plain := plain_numbers(_HUNDREDTHS, [cell])):
        return round(float(plain[0]) * 100)
    if not cell.strip() or spelling_of(book.game, cell):
        return None
    result = scale.result(plain_number(numerals, cell))
    return result.numerator if result.denominator == 1 else result


def shown_text(game: Game, played: PlayedRound, cell: str) -> str:
    """The true outcome, in the form that the cell has."""
    if spelling := spelling_of(game, cell):
        return spelling.write(played.shown)
    return game.outcome.text(game.outcome_of(played))


def agrees(game: Game, played: PlayedRound, cell: str) -> bool:
    """Whether a cell holds this round's outcome. One in another form is refused, not accused."""
    true = shown_text(game, played, cell)
    if cell == true:
        return True
    if spelling := spelling_of(game, cell):
        return spelling.read(cell) == spelling.read(true)
    return game.outcome.matches(cell, game.outcome_of(played))


def contrary_opening(
    rounds: Rounds, game: Game, pair: Pair, nonce: int, cell: str
) -> PlayedRound | None:
    """A hand up to its first decision, if the cell lacks a card that was dealt by then."""
    if not (game.actions and cell.strip()):
        return None
    opening = rounds.play(game, pair, nonce, (), live=True)
    cards = {game.outcome.label(*shown, game.settings).lower() for shown in opening.shown}
    words = set(claim_words(cell))
    # Only a cell that names every hand claims to hold the whole deal.
    hands = game.outcome.of(0, opening.shown, game.settings).keys()
    return opening if hands <= words and not cards <= words else None
