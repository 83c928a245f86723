"""Reads the outcome in a file, and compares it with the one that the seeds give."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import repeat
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._engine.draws import Stream
from housemath._engine.game import Game, PlayedRound
from housemath._engine.outcomes import NumberOutcome, Spelling, claim_words, floored
from housemath._questions.audit.arrays import objects
from housemath._questions.audit.numerals import Numerals, join_if_all_match
from housemath._questions.audit.setups import GameSetup

# Three decimals are left out, as they may be thousands.
_WITH_DECIMALS = re.compile(r"\d{1,12}+[.,](?:\d{4,20}+|\d\d?+)", re.ASCII)
_MARK = re.compile("[.,]")


def spelling_of(game: Game, cell: str) -> Spelling | None:
    """The game's fuller way of writing an outcome, if the cell uses it."""
    return game.spelling if game.spelling and game.spelling.read(cell) is not None else None


def actions_in(game: Game, cell: str) -> list[str] | None:
    return (cell.lower().replace(",", " ").split() or None) if game.actions else None


def recorded_results(
    numerals: Numerals, setup: GameSetup, cells: Sequence[str], actions: Sequence[str]
) -> Any:
    """The rule's results according to the file, with None for a cell that settles none."""
    game, scale, possible = setup.game, setup.game.outcome, setup.results
    if setup.caveat:
        return None
    if not isinstance(scale, NumberOutcome):
        taken = map(partial(actions_in, game), actions) if game.actions else repeat(None)
        return objects(map(game.recorded_result, cells, taken))
    if scale.places and (text := join_if_all_match(_WITH_DECIMALS, cells)):
        numbers = np.fromiter(map(float, text.replace(",", ".").split()), float)
        results = floored(numbers * 10**scale.places).astype(np.int64)
        return np.where((results >= possible[0]) & (results <= possible[-1]), results, None)

    def read(cell: str) -> int | None:
        result = game.recorded_result(numerals.normalise(cell) if _MARK.search(cell) else cell)
        return result if result is not None and result in possible else None

    return objects(map(cache(read), cells))


def replayed_round(
    game: Game, stream: Callable[[], Stream], actions: Sequence[str] | None, cell: str
) -> PlayedRound:
    """The round that the seeds give. It is left open if the actions suit only another deal."""
    try:
        return game.play(stream(), actions)
    except InputError:
        if deal := contradicting_deal(game, stream(), cell):
            return deal._replace(result=None)
        raise


def expected_text(game: Game, played: PlayedRound, cell: str) -> str:
    """The outcome that the seeds give, in the form that the cell has."""
    if spelling := spelling_of(game, cell):
        return spelling.write(played.shown)
    return game.outcome.text(game.outcome_of(played))


def agrees(game: Game, played: PlayedRound, cell: str) -> bool:
    """Whether a cell holds this round's outcome. An unreadable one raises `InputError`."""
    expected = expected_text(game, played, cell)
    if cell == expected:
        return True
    if spelling := spelling_of(game, cell):
        return spelling.read(cell) == spelling.read(expected)
    return game.outcome.matches(cell, game.outcome_of(played))


def contradicting_deal(game: Game, stream: Stream, cell: str) -> PlayedRound | None:
    """The round up to its first decision, if the cell lacks a card that was dealt by then.

    No choice of actions changes those cards, so the outcome is then wrong however it was played.
    """
    if not (game.actions and cell.strip()):
        return None
    deal = game.play(stream, (), live=True)
    cards = {game.outcome.label(*shown, game.settings).lower() for shown in deal.shown}
    words = set(claim_words(cell))
    # Only a cell that names every hand claims to hold the whole deal.
    outcome = game.outcome.of(0, deal.shown, game.settings)
    hands = set(outcome) if isinstance(outcome, dict) else set()
    return deal if hands <= words and not cards <= words else None
