"""One bet as a file gives it, and the names that its columns may have."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, NamedTuple, TypeAlias

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.limits import Limit
from housemath._games.registry import registry
from housemath._io.tables import Table

BETS = Limit(
    "bets in an audit, or lines in one of its tables", 20_000_000, "Audit the history in parts."
)
BATCH = 4096


class Entry(NamedTuple):
    """Cells are text as written, and empty where the file has no such column."""

    file: str
    line: int  # In a JSON array, the item's number.
    damage: str = ""  # Why it cannot be checked at all.
    doubt: str = ""  # Why a mismatch would be the file's fault.
    game: str = ""
    server_seed: str = ""
    commitment: str = ""
    client_seed: str = ""
    nonce: str = ""
    bet: str = ""
    stake: str = ""
    outcome: str = ""
    payout: str = ""
    currency: str = ""
    actions: str = ""
    settings: str = ""
    rules: str = ""
    id: str = ""
    multiplier: str = ""  # Only an archive has one.
    unread: str = ""  # Why only its money can be read.
    copy: str = ""  # Not empty if its id shows that it tells of an earlier bet again.


Cells: TypeAlias = Any  # A batch: an `Entry` with a whole column in each field.

KEYS = Entry._fields[4:-3]
# A doubt that holds only for a cell that is the beginning of the right one.
UNENDED = "The file ends in the middle of this row. Download it again."
# And one that holds only if leading zeros on the client seed give the outcome.
ZEROS = "The client seed was saved as a number, and lost its leading zeros. Save it as text."


@dataclass(frozen=True, eq=False)
class Source:
    """A history, which can be read more than once."""

    batches: Callable[[], Iterator[Cells]]
    columns: Collection[str]
    unused: tuple[str, ...] = ()  # The names of its other columns.
    semicolons: bool = False  # As saved where a point may part thousands.
    merged: bool = False  # Whether it gathers files that may overlap.

    def entries(self) -> Iterator[Entry]:
        return chain.from_iterable(map(entries_of, self.batches()))


def entries_of(cells: Cells) -> Iterator[Entry]:
    return map(Entry._make, zip(*cells, strict=True))


def without_rows(cells: Cells, rows: Sequence[int]) -> Cells:
    if not rows:
        return cells
    kept = [True] * len(cells.line)
    for at in rows:
        kept[at] = False
    return Entry._make(list(compress(column, kept)) for column in cells)


# Case, spacing and accents do not count. Names that sites use for two things are left to --map:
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
    "bet": "target, selection, pick, bet type, target multiplier, objetivo, seleccion, "
    "tipo de apuesta, jugada, apuesta",
    "stake": "amount, bet amount, wager, wagered, staked, bet size, importe, monto, cantidad, "
    "apostado, importe apostado, monto apostado, cantidad apostada, importe de la apuesta, "
    "monto de la apuesta, monto de apuesta, apuesta",
    "outcome": "result, roll, crash, crash point, bust, resultado, tirada",
    "payout": "paid, payout amount, paid out, return, returned, win amount, pago, pagado, premio, "
    "cobro, cobrado, retorno",
    "currency": "coin, moneda, divisa",
    "actions": "moves, decisions, acciones",
    "settings": "options, ajustes, configuracion, opciones",
    "rules": "rules version, rule version, reglas",
    "id": "bet id, id de apuesta",
}
# Settings that may have a column of their own.
SETTINGS = {
    key: ", ".join(option.columns)
    for game in registry().values()
    for key, option in game.option_specs.items()
    if option.columns
}
REMEDY = "Name the right one with --map, like --map nonce=Ronda."


def column_names(mapped: Mapping[str, str], *, chained: bool) -> dict[str, list[str]]:
    """Each key's possible names. A mapped name comes first, and an empty one drops the key."""
    names = {key: [key, *more.split(", ")] for key, more in (_ALIASES | SETTINGS).items()}
    if chained:  # A crash game's "hash" is its round.
        names["commitment"].remove("hash")
        names["server_seed"].append("hash")
    chosen = {one_of(key.replace("-", "_"), "key of --map", names): mapped[key] for key in mapped}
    others = {key: names[key] for key in names if key not in chosen}
    return {key: [name] for key, name in chosen.items() if name} | others


def check_columns(table: Table, wanted: Collection[str]) -> None:
    """Refuse a table without the `wanted` keys, or with nothing to check."""
    found = table.columns
    choices = [(key,) for key in wanted] + [("server_seed", "commitment"), ("outcome", "payout")]
    if "stake" in found or "payout" in found:
        choices += [("stake",), ("payout",)]
    if missing := [keys for keys in dict.fromkeys(choices) if not found.keys() & keys]:
        names = ", ".join(quoted(cell.strip()) for cell in table.header[:40] if cell.strip())
        game = " Or name the game with --game." if ("game",) in missing else ""
        raise InputError(
            f"{table.name} has no column for: {', '.join(map(' or '.join, missing))}. "
            f"Its columns are: {names}. "
            f"Name the right one with --map {missing[0][0]}=COLUMN.{game}"
        )
