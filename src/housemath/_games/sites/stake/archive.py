"""Reads Stake's bet archive: bare bets, as in 2021, or each under `data`, as since 2024.

Only the fields named here are decoded: never the player's IP address or account id.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from housemath._core.errors import quoted
from housemath._core.messages import msg
from housemath._engine.archives import Apart
from housemath._games.sites.stake.states import STATES, UNREADABLE

LISTS_SEEDS = False
MULTIPLIER = "payoutMultiplier"

_FIELDS: dict[str, Any] = {
    **dict.fromkeys(["serverSeedHash", "clientSeed", "currency", "iid", "type"], str | None),
    **dict.fromkeys(["amount", "payout", "payoutMultiplier"], float | None),
    **dict.fromkeys(["id", "nonce", "createdAt", "active", "cashoutAt", "result"], Any),
    **dict.fromkeys(["game", "gameName", "gameType", *STATES], Any),
}
_Bet = msgspec.defstruct("_Bet", [(*field, None) for field in _FIELDS.items()], gc=False)
_Item: Any = msgspec.defstruct("_Item", [("data", _Bet | None, None)], bases=(_Bet,), gc=False)
_STATE_COLUMNS = ("game", "settings", "bet", "outcome", "actions", "doubt", "assumption", "apart")
_NO_CELLS = ("",) * 4
_OWN_TYPES = ("casino", "crash", "slide", None)
_UNSEEN = msg("No real archive with this game was seen, so we may be misreading its state.")

decode = msgspec.json.Decoder(list[_Item], strict=False).decode


def recognises(item: Any) -> bool:
    match item:
        case {"data": dict(bet)}:
            return not bet.keys().isdisjoint(["type", "gameName", "gameType"])
        case dict(bet):
            has_state = any(re.match("state[A-Z]", key) for key in bet)
            return has_state or {"iid", "type", "amount"} <= bet.keys()
    return False


def columns(items: Sequence[Any]) -> dict[str, Sequence[Any]]:
    bets = [item.data or item for item in items]
    cells: dict[str, Any] = dict(zip(_STATE_COLUMNS, zip(*map(_state_cells, bets)), strict=True))  # noqa: B905
    return cells | {
        "commitment": [bet.serverSeedHash or "" for bet in bets],
        "client_seed": [bet.clientSeed or "" for bet in bets],
        "currency": [bet.currency or "" for bet in bets],
        "id": [str(bet.id or item.id or "") for bet, item in zip(bets, items, strict=True)],
        "reference": [bet.iid or "" for bet in bets],
        "time": [_milliseconds(bet.createdAt) for bet in bets],
        "nonce": ["" if bet.nonce is None else str(bet.nonce) for bet in bets],
        "stake": [bet.amount for bet in bets],
        "payout": [bet.payout for bet in bets],
        "multiplier": [
            _crash_multiplier(bet) if bet.cashoutAt else bet.payoutMultiplier for bet in bets
        ],
    }


def _milliseconds(time: Any) -> float | None:
    return time if type(time) is int and 0 <= time < 2**53 else None


def _crash_multiplier(bet: Any) -> float | None:
    """How a crash bet ended says what it must pay, unless the player stopped it by hand."""
    if bet.result == "autocashout" and isinstance(bet.cashoutAt, int | float):
        return float(bet.cashoutAt)
    return 0.0 if bet.result == "busted" else bet.payoutMultiplier


def _state_cells(bet: Any) -> tuple[Any, ...]:
    """A value for each of `_STATE_COLUMNS`."""
    if bet.type not in _OWN_TYPES and (bet.type == "sportsbook" or not bet.serverSeedHash):
        apart = Apart.SPORTS if bet.type == "sportsbook" else Apart.OTHER_STUDIO
        return "", *_NO_CELLS, "", "", apart
    if bet.active is True:
        return "", *_NO_CELLS, "", "", Apart.OPEN
    name = str(bet.gameName or bet.game or bet.gameType or bet.type or "?")
    if (state := getattr(bet, key := _state_key(name), None)) is None:
        # The key of the state tells the game, whatever its name.
        key = next((key for key in STATES if getattr(bet, key) is not None), key)
        state = getattr(bet, key, None)
    if key in STATES:
        game, read, seen = STATES[key]
        try:
            settings, text, outcome, actions = read(state)
        except UNREADABLE:
            return game, *_NO_CELLS, _unreadable(key, name), "", None
        return game, settings, text, outcome, actions, "", "" if seen else _UNSEEN, None
    if isinstance(bet.cashoutAt, int | float):  # A round of a chain has no state, and no hash.
        return f"stake/{name}", "", f"{bet.cashoutAt:.4f}", "", "", "", "", None
    return f"stake/{name}", *_NO_CELLS, _unreadable(key, name), "", None


@lru_cache(256)
def _state_key(game: str) -> str:
    """
    >>> _state_key("videoPoker"), _state_key("Dragon Tower"), _state_key("dragon-tower")
    ('stateVideoPoker', 'stateDragonTower', 'stateDragonTower')
    """
    return "state" + "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z]+", game))


@lru_cache(256)
def _unreadable(state: str, game: str) -> str:
    return msg(
        "We cannot read the state {state} of the game {game}. Check it with housemath verify.",
        state=quoted(state),
        game=quoted(game),
    )
