"""The ways in which people and spreadsheets change a history, and the forms that they save it in.

A damage takes the rows and a `Random`, and returns other rows. A form turns rows into bytes.
"""

import io
import json
import re
from decimal import ROUND_HALF_UP, Decimal
from random import Random

import xlsxwriter
from questions.audit.histories import as_csv

NUMBER = re.compile(r"\d+(\.\d+)?")
MONEY = ("stake", "payout")


def cells(keys, change):
    """Changes every cell of the columns that the file has. `change` may take the row too."""

    def damage(rows, rng):
        def new(row, key):
            takes_row = change.__code__.co_argcount == 2
            return change(row[key], row) if takes_row else change(row[key])

        return [row | {key: new(row, key) for key in keys.split() if key in row} for row in rows]

    return damage


def numbers(keys, change):
    return cells(keys, lambda cell: change(Decimal(cell)) if NUMBER.fullmatch(cell) else cell)


def rounded(keys, places):
    step = Decimal(1).scaleb(-places)
    return numbers(keys, lambda number: f"{number.quantize(step, ROUND_HALF_UP):f}")


def unless_coins(damage):
    """Wins that are rounded to nothing beside whole stakes cannot be told from theft."""
    return lambda rows, rng: rows if rows[0]["currency"] == "BTC" else damage(rows, rng)


def labelled(template, mark="."):
    return numbers("stake payout", lambda number: template.format(f"{number:f}".replace(".", mark)))


def without(keys):
    return lambda rows, rng: [{k: row[k] for k in row if k not in keys.split()} for row in rows]


def renamed(**names):
    return lambda rows, rng: [{names.get(key, key): row[key] for key in row} for row in rows]


def totals_row(label):
    def damage(rows, rng):
        keys = [key for key in MONEY if key in rows[0]]
        sums = {
            key: f"{sum(Decimal(row[key]) for row in rows if NUMBER.fullmatch(row[key])):f}"
            for key in keys
        }
        return [*rows, dict.fromkeys(rows[0], "") | {next(iter(rows[0])): label} | sums]

    return damage


def ids_beside_target(rows, rng):
    if "bet" not in rows[0]:
        return rows
    ids = (str(Random(repr(row)).randrange(200, 9999)) for row in rows)
    return [row | {"bet": next(ids), "Target": row["bet"]} for row in rows]


def in_one_row(damage):
    def partly(rows, rng):
        at = rng.randrange(len(rows))
        return [*rows[:at], *damage([rows[at]], rng), *rows[at + 1 :]]

    return partly


def garbled(cell):
    return cell.encode().decode("cp1252", errors="replace")


SEEDS = "server_seed commitment client_seed"
# At most one of each group is applied, and the groups in this order.
DAMAGES = {
    "digits": {
        "coins with six decimals": rounded("stake payout", 6),
        "money with four decimals": rounded("stake payout", 4),
        "money with two decimals": rounded("stake payout", 2),
        "payouts with two decimals": unless_coins(rounded("payout", 2)),
        "payouts with one decimal": unless_coins(rounded("payout", 1)),
        "floats": numbers("stake payout", lambda number: repr(float(number) * (1 + 2**-52))),
        "scientific": numbers(
            "stake payout", lambda n: f"{float(n):.2E}" if 0 < n < 0.001 else f"{n:f}"
        ),
    },
    "outcomes": {
        "one decimal": cells(
            "outcome", lambda it: re.sub(r"^\d+\.\d\d$", lambda n: f"{float(n[0]):.1f}", it)
        ),
        "no zeros at the end": cells(
            "outcome", lambda it: re.sub(r"^\d+\.\d\d$", lambda n: f"{float(n[0]):.12g}", it)
        ),
        "one is empty": in_one_row(cells("outcome", lambda _: "")),
        "one is a word": in_one_row(cells("outcome", lambda _: "win")),
        "no outcomes": without("outcome"),
    },
    "rows": {
        "newest first": lambda rows, rng: rows[::-1],
        "sorted by stake": lambda rows, rng: sorted(rows, key=lambda row: row["stake"]),
        "pasted twice": lambda rows, rng: rows[:12] + rows[6:],
        "a totals row": totals_row("Total general"),
        "a totals row in German": totals_row("Gesamt"),
        "a totals row with no label": totals_row(""),
    },
    "amounts": {
        "losses are empty": numbers("payout", lambda number: f"{number:f}" if number else ""),
        "losses are dashes": numbers("payout", lambda number: f"{number:f}" if number else "-"),
        "rupees": labelled("₹{}"),
        "zloty": labelled("{} zł", ","),
        "tether": labelled("{} usdt"),
        "one is unreadable": in_one_row(cells("payout", lambda _: "####")),
    },
    "server seed": {
        "a note": cells("server_seed", lambda _: "Rotate to reveal"),
        "a word": cells("server_seed", lambda _: "pendiente"),
        "stars": cells("server_seed", lambda _: "********"),
        "shortened": cells("server_seed", lambda it: it[:12] + "..."),
        "cut": cells("server_seed", lambda it: it[:32]),
        "its hash": cells("server_seed", lambda it, row: row.get("commitment") or ""),
        "a number": cells("server_seed", lambda _: "1.23E+63"),
        "capitals": cells("server_seed commitment", lambda it: it.upper()),
        "spaces": cells("server_seed", lambda it: f" {it} "),
        "a shortened hash": cells("commitment", lambda it: it[:10] + "…"),
        "no commitments": without("commitment"),
        "no seeds": without(SEEDS + " nonce"),
        "no nonces": without("nonce"),
    },
    "client seed": {
        "a formula": cells(SEEDS, lambda it: it and f'="{it}"'),
        "an apostrophe": cells("client_seed", lambda it: it and f"'{it}"),
        "a whole number": numbers("client_seed", lambda number: f"{number:f}"),
        "a float": numbers("client_seed nonce", lambda number: repr(float(number))),
        "garbled accents": cells("client_seed", lambda it: garbled(it)),
        "lost accents": cells("client_seed", lambda it: it.encode("ascii", "replace").decode()),
        "a space": cells("client_seed", lambda it: it + " "),
    },
    "columns": {
        "ids beside a target": ids_beside_target,
        "a unit in the header": renamed(payout="Payout (USD)", stake="Bet amount (USD)"),
        "unknown names": renamed(payout="Gewinn", stake="Einsatz"),
        "no site": cells("game", lambda it: it.rpartition("/")[2].title()),
        "no settings": without("settings"),
        "no actions": without("actions"),
        "no bets": without("bet"),
        "no currency": without("currency"),
    },
}


def as_number(cell):
    """As a spreadsheet takes what is typed into it."""
    return float(cell) if NUMBER.fullmatch(cell) and len(cell) < 25 else cell


def workbook(*sheets, hidden=()):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"strings_to_formulas": False}) as book:
        for number, rows in enumerate(sheets):
            sheet = book.add_worksheet()
            for line, values in enumerate(rows):
                sheet.write_row(line, 0, values)
            if number in hidden:
                sheet.hide()
    return file.getvalue()


def sheet_of(rows):
    return [list(rows[0]), *([*map(as_number, row.values())] for row in rows)]


def with_decimal_commas(rows):
    keys = "stake payout outcome"
    return as_csv(numbers(keys, lambda number: f"{number:f}".replace(".", ","))(rows, None), ";")


def header_in_the_middle(rows):
    header, *lines = as_csv(rows).splitlines(keepends=True)
    return "".join([*lines[:9], header, *lines[9:]])


FORMS = {
    "CSV": lambda rows: as_csv(rows).encode(),
    "decimal commas": lambda rows: with_decimal_commas(rows).encode("utf-8-sig"),
    "UTF-16 with tabs": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "sorted with its header": lambda rows: header_in_the_middle(rows).encode(),
    "JSON": lambda rows: json.dumps(rows).encode(),
    "a workbook": lambda rows: workbook(sheet_of(rows)),
    "two sheets": lambda rows: workbook(sheet_of(rows[:10]), sheet_of(rows[10:])),
}
