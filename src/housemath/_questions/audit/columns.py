"""The names that a history's columns may have, and the columns that it must have."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.messages import joined, joined_with_or, msg
from housemath._games.registry import registry
from housemath._io.tables import TableFile

# Case, spacing and accents are ignored. Names that sites use for two things are left to --map:
# a "round" may be a nonce or an id, and a "multiplier" the target or the outcome.
_ALIASES = {
    "game": "game name, juego, nombre del juego",
    "server_seed": "revealed server seed, unhashed server seed, server seed unhashed, server, "
    "revealed seed, game hash, semilla del servidor, semilla de servidor, semilla servidor",
    "commitment": "server seed hash, hashed server seed, server seed hashed, server hash, "
    "seed hash, hash, commit, compromiso, hash de la semilla del servidor, hash del servidor, "
    "hash servidor, hash de la semilla, hash semilla, hash semilla servidor, hash de semilla",
    "client_seed": "client, player seed, user seed, semilla del cliente, semilla de cliente, "
    "semilla cliente, semilla del jugador",
    "nonce": "nonce number, numero de nonce, contador",
    "bet": "selection, pick, bet type, seleccion, tipo de apuesta, jugada, apuesta",
    "target": "target multiplier, multiplier target, cashout at, objetivo",
    "side": "condition, direction, over under, condicion, selection, pick, jugada, bet type, "
    "tipo de apuesta",
    "stake": "amount, bet amount, wager, wagered, staked, bet size, importe, monto, cantidad, "
    "apostado, importe apostado, monto apostado, cantidad apostada, importe de la apuesta, "
    "monto de la apuesta, monto de apuesta, apuesta, amount currency",
    "outcome": "result, roll, crash, crash point, bust, resultado, tirada",
    "payout": "paid, payout amount, paid out, return, returned, win amount, pago, pagado, premio, "
    "cobro, cobrado, retorno, amount won",
    "currency": "coin, moneda, divisa",
    "actions": "moves, decisions, acciones",
    "settings": "options, ajustes, configuracion, opciones",
    "rules": "rules version, rule version, reglas",
    "id": "bet id, id de apuesta",
    "time": "date, date time, timestamp, created at, fecha, hora, fecha y hora",
    "site": "casino, sitio",
}
# The settings that may have a column of their own, with that column's other names.
SETTING_COLUMNS = {
    key: option
    for game in registry().values()
    for key, option in game.option_specs.items()
    if option.columns
}


def column_names(mapped: Mapping[str, str], *, chained: bool) -> dict[str, list[str]]:
    """The names that each key's column may have. `mapped` replaces them, or with "" drops a key."""
    names = {key: [key, *more.split(", ")] for key, more in _ALIASES.items()}
    names |= {key: [key, *option.columns] for key, option in SETTING_COLUMNS.items()}
    if chained:  # In a hash chain, the "hash" of a round takes the place of the server seed.
        names["commitment"].remove("hash")
        names["server_seed"].append("hash")
    chosen = {
        one_of(key.replace("-", "_"), msg("key of [--map]"), names): mapped[key] for key in mapped
    }
    named = {*chosen, *(("target", "side") if "bet" in chosen else ())}
    others = {key: names[key] for key in names if key not in named}
    return {key: [name] for key, name in chosen.items() if name} | others


def read_keys(mapped: Mapping[str, str]) -> dict[str, str]:
    """The user's own names for columns, under our spelling of each key."""
    return {key.strip().lower().replace("-", "_"): column for key, column in mapped.items()}


def bet_as_stake(table: TableFile) -> TableFile:
    """In a table with a target and a payout but no stake, the column "Bet" holds the stake."""
    columns = dict(table.columns)
    if {"bet", "target", "payout"} <= columns.keys() and "stake" not in columns:
        columns["stake"] = columns.pop("bet")
    return replace(table, columns=columns)


def other_columns(table: TableFile) -> list[int]:
    """The columns whose names were not recognised."""
    known = table.columns.values()
    return [index for index, name in enumerate(table.header) if name.strip() and index not in known]


def check_columns(table: TableFile, required: Collection[str], dropped: Collection[str]) -> None:
    """Refuse a table that lacks a required column, or that has nothing to check."""
    present = table.columns.keys()
    # The table needs at least one key out of each group.
    groups = [(key,) for key in required] + [("outcome", "payout")]
    if present & {"stake", "payout"}:
        groups += [("stake",), ("payout",)]
    if "server_seed" in present and other_columns(table):  # One of those may be the missing one.
        groups += [(key,) for key in ("client_seed", "nonce") if key not in dropped]
    if missing := [keys for keys in dict.fromkeys(groups) if not present & keys]:
        names = ", ".join(quoted(cell.strip()) for cell in table.header[:40] if cell.strip())
        refusal = msg(
            "{file} has no column for: {keys}. Its columns are: {names}. "
            "Name the right one with [--map {key}=COLUMN].",
            file=table.name,
            keys=joined(map(joined_with_or, missing), ", "),
            names=names,
            key=missing[0][0],
        )
        hint = msg("Or name the game with [--game].") if ("game",) in missing else ""
        raise InputError(joined([refusal, hint]))
