"""`housemath house`: a subcommand for each of the house's methods."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from cyclopts import App

from housemath._apps.cli.commands import Command, make_command
from housemath._apps.cli.help import help_text
from housemath._apps.cli.output import Output
from housemath._apps.cli.streams import print_data_as_utf8, print_notice
from housemath._apps.house.export import write_export
from housemath._apps.house.history import PAGE
from housemath._apps.house.paths import draft_path, ledger_path
from housemath._apps.house.service import House, house
from housemath._core.messages import msg
from housemath._core.parameters import declaration

ABOUT = msg(
    "Play for chips, under seeds that you can check. No real money.\n\nExample: `housemath "
    "house bet dice under:50 --stake 1`"
)
SUBCOMMANDS = ("status", "bet", "act", "rotate", "history", "export", "refill")
_LIMIT_HELP = msg(
    "How many of the last rounds. By default 20; with [--json] 10,000; with [--csv] all."
)
_HOUSE_PARAMS = declaration(house).params


def house_app() -> App:
    app = App(help=help_text(ABOUT))
    for name in SUBCOMMANDS:
        app.command(_subcommand(name), name=name)
    return app


def _open(name: str, db: Path | str | None) -> House:
    """Only a command that changes a ledger creates one."""
    if name not in ("status", "history", "export"):
        return house(db)
    path, draft = ledger_path(db), draft_path(ledger_path(db))
    could_start = not path.exists() and (db is None or path.parent.is_dir())
    if could_start and (name == "status" or (name == "history" and (db is None or draft.exists()))):
        print_notice(msg("There is no ledger {path} yet. A first bet starts it.", path=path))
        draft.parent.mkdir(parents=True, exist_ok=True)
        return house(draft)
    return House(db, read_only=True)


def _subcommand(name: str) -> Command:
    method = declaration(getattr(House, name))
    params = [*method.params, *_HOUSE_PARAMS]
    if name == "history":  # Its default limit depends on the format, and plain --csv streams all.
        params[0] = replace(params[0], default=None, help=_LIMIT_HELP)

    def run(values: dict[str, Any], output: Output) -> int:
        with _open(name, values.pop("db", None)) as cashier:
            if name == "history":
                if output.csv and not values:
                    print_data_as_utf8()
                    write_export(cashier._csv_chunks(), sys.stdout)
                    return 0
                values.setdefault("limit", PAGE.most if output.json or output.csv else 20)
            return output.show(method.call(values, cashier))

    return make_command(method.description, params, Output, run)
