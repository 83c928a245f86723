"""What a player asks for, checked before the ledger is touched."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from housemath._apps.house.chips import CENT, CHIP, chips, in_cents, read_stake
from housemath._apps.house.ledger import Terms
from housemath._apps.house.refusals import Refusal, coded
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.numbers import Number
from housemath._engine.bets import Bet, bet_text
from housemath._engine.game import Game
from housemath._engine.options import setting_text
from housemath._games.registry import at_version, registry
from housemath._games.roulette import Combined

TEXT_LENGTH = Limit("characters in a client seed or a bet's key at the house", 200)
LEAST_BUY_IN = CHIP


@cache
def table_names() -> list[str]:
    return [name for name, game in registry().items() if not game.on_site]


def read_terms(
    name: str, bet: Number | None, stake: Number | None, settings: Mapping[str, Any] | None
) -> Terms:
    game = _read_game(name, settings or {})
    chosen = _read_bet(game, bet)
    units = _read_stake(stake, chosen)
    if chosen:
        _refuse_inexact(chosen, units)
    return Terms(game.name, game.version, _rules_text(game), chosen.text if chosen else "", units)


def read_text(text: object, name: str) -> str:
    """A client seed or a key. What a spreadsheet or a terminal would alter is refused."""
    fits = isinstance(text, str) and 0 < len(text) <= TEXT_LENGTH.most
    if not (fits and str(text).isprintable() and str(text).strip() == text):
        raise Refusal("bad_text", name=name, value=text, most=TEXT_LENGTH.most)
    return str(text)


def settings_in(text: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in text.split())


def table_rules(game: Game) -> dict[str, Any]:
    """Every setting that is the table's, and not the player's."""
    return {
        key: value for key, value in game.chosen.items() if not game.option_specs[key].is_strategy
    }


def same_bet(stored: Terms, asked: Terms) -> bool:
    """Whether a bet repeats a stored one, though an upgrade between them added to the rules."""
    same = asked._replace(rules=stored.rules, settings=stored.settings) == stored
    return same and set(stored.settings.split()) <= set(asked.settings.split())


def game_of(terms: Terms) -> Game:
    """The game under the version and the settings that the bet was placed with."""
    return _game_at(terms.game, terms.rules, terms.settings)


@lru_cache(maxsize=64)
def _game_at(name: str, version: int, settings: str) -> Game:
    """Kept, since laying out a game's bets takes longer than a round."""
    with coded("bad_game", name):
        return at_version(name, version).set(settings_in(settings))


@lru_cache(maxsize=256)
def bet_at(game: Game, text: str) -> Bet:
    """A bet by its text. Kept for the same reason."""
    return game.bet(text or None)


def _rules_text(game: Game) -> str:
    return " ".join(f"{key}={setting_text(value)}" for key, value in table_rules(game).items())


def _read_game(name: str, settings: Mapping[str, Any]) -> Game:
    with coded("bad_game", name):
        game = registry()[one_of(name, "table", table_names())]
    for key, value in settings.items():
        with coded("bad_setting", f"{key}={value}"):
            # As text, so that no value is ever a path.
            game = game.set({key: setting_text(value)})
            if game.changed.keys() - table_rules(game).keys():
                raise InputError("At the table you choose each action. Leave out the strategy.")
    return _game_at(game.name, game.version, _rules_text(game))


def _read_bet(game: Game, text: Number | None) -> Bet | None:
    typed = "" if text is None else str(text)
    with coded("bad_bet", typed):
        only = game.bet_menu.only() if game.bets else None
        if game.bets and not only:
            return bet_at(game, typed)
        if typed and not (only and bet_text(typed) == only.text):
            raise InputError(
                f"{game.name} has no bet {quoted(typed)}. Give only a stake, like --stake 10."
            )
        return only


def _read_stake(typed: Number | None, bet: Bet | None) -> int:
    if isinstance(bet, Combined):
        total = sum(in_cents(amount, decimal_text(amount)) for _, amount in bet.parts)
        if typed is not None and (stake := read_stake(typed)) != total:
            raise Refusal("stake_differs", total=chips(total), stake=chips(stake))
        return read_stake(chips(total))
    if typed is None:
        raise Refusal("no_stake")
    return read_stake(typed, CENT if bet else LEAST_BUY_IN)


def _refuse_inexact(bet: Bet, stake: int) -> None:
    """Odds such as 4:3 pay endless decimals on most stakes, and the house never rounds."""
    multiple = Fraction(CENT, bet.denominator).denominator * CENT
    if stake % multiple:
        raise Refusal("inexact_payout", stake=chips(stake), multiple=chips(multiple))
