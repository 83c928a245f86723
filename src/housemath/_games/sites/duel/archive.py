"""Reads Duel's dice bets as its API answers them, bare or under `response`, and its seeds.

The layout is that of the 6,700 real bets in ProvablyFair-org/duel-dice.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec

from housemath._engine.archives import Apart

LISTS_SEEDS = True
MULTIPLIER = ""  # Duel's is what a win would pay, on lost bets too.


class _Seed(msgspec.Struct, rename="camel"):
    server_seed: str | None = None


class _Item(msgspec.Struct):
    response: "_Item | None" = None
    seed: _Seed | None = None
    at: Any = None
    id: int | str = ""
    server_seed: str | None = None
    server_seed_hashed: str = ""
    client_seed: str = ""
    nonce: int | str = ""
    bet_type: str = ""
    target: int | None = None  # In hundredths, as the result is.
    result: int | None = None
    amount_currency: float | None = None
    amount_won: float | None = None
    effective_edge: float | None = None  # In percent.


# Amounts come as text, which only the lax mode takes for a float.
decode = msgspec.json.Decoder(list[_Item], strict=False).decode


def recognises(item: Any) -> bool:
    match item:
        case {"seed": {"serverSeedHashed": _}}:
            return True
        case {"response": dict(bet)} | (dict() as bet):
            return {"bet_type", "amount_won", "server_seed_hashed"} <= bet.keys()
    return False


def columns(items: Sequence[_Item]) -> dict[str, Sequence[Any]]:
    rows = list(map(_cells, items))
    return {key: [row[key] for row in rows] for key in rows[0]}


def _cells(item: _Item) -> dict[str, Any]:
    bet = item.response or item
    return {
        "apart": Apart.SEED if item.seed else None,
        "id": str(bet.id),
        "time": _milliseconds(item.at),
        "game": "duel/dice",
        "server_seed": (item.seed or bet).server_seed or "",
        "commitment": bet.server_seed_hashed,
        "client_seed": bet.client_seed,
        "nonce": str(bet.nonce),
        "bet": f"{bet.bet_type}:{_roll(bet.target)}",
        "outcome": _roll(bet.result),
        "stake": bet.amount_currency,
        "payout": bet.amount_won,
        "settings": "" if bet.effective_edge is None else f"edge={bet.effective_edge}%",
    }


def _roll(hundredths: int | None) -> str:
    return "" if hundredths is None else f"{hundredths // 100}.{hundredths % 100:02}"


def _milliseconds(time: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        return datetime.fromisoformat(time).timestamp() * 1000
    return None
