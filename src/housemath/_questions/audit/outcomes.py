"""Reads the outcome in a file, and compares it with the one that the seeds give."""

from collections.abc import Callable, Sequence

from housemath._core.errors import InputError
from housemath._engine.draws import Stream
from housemath._engine.game import Game, PlayedRound
from housemath._engine.outcomes import Spelling, claim_words
from housemath._questions.audit.numerals import Numerals
from housemath._questions.audit.setups import GameSetup


def spelling_of(game: Game, cell: str) -> Spelling | None:
    """The game's fuller way of writing an outcome, if the cell uses it."""
    return game.spelling if game.spelling and game.spelling.read(cell) is not None else None


def actions_in(game: Game, cell: str) -> list[str] | None:
    return (cell.lower().replace(",", " ").split() or None) if game.actions else None


def recorded_result(numerals: Numerals, setup: GameSetup, cell: str, actions: str) -> int | None:
    """The rule's result according to the file, or None if the cell settles none."""
    game = setup.game
    if setup.caveat:
        return None
    if not setup.numeric:
        return game.recorded_result(cell, actions_in(game, actions) if actions else None)
    # Only a comma, or three decimals, can mean something else in this file than they do to a game.
    number = numerals.normalise(cell) if "," in cell or "." in cell[-5:-3] else cell
    result = game.recorded_result(number)
    return result if result is not None and result in setup.results else None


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
