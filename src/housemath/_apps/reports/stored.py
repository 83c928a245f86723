"""Reads a report's JSON file, and lists how a new run differs from it."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housemath._apps.reports.experiments import ReportEntry, subject_text
from housemath._apps.reports.fingerprint import rules_differ
from housemath._core.errors import Diagnostic, InputError
from housemath._core.files import decode, read_bytes
from housemath._core.formatting import number_text
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._core.names import NameText
from housemath._core.result import to_json

PUBLISHED = Path(__file__).parent / "published"
REPORT_FILE = Limit(msg("bytes in a stored report"), 5_000_000)


@dataclass(frozen=True)
class ReportChange:
    """`kind` is "rule" for a changed fingerprint, "figure", "added" or "removed"."""

    kind: str
    game: str
    subject: str
    quantity: str
    message: str


@dataclass(frozen=True)
class StoredReport:
    date: str
    rounds: int
    server: str
    client: str
    figures: dict[tuple[str, ...], dict[str, Any]]  # Each entry's `_compared_fields`, by `_key`.


def read_stored(folder: Path, name: str) -> StoredReport:
    path = folder / f"{name}.json"
    text = decode(read_bytes(path, REPORT_FILE), str(path))
    try:
        saved = json.loads(text)
        figures = {_key(entry): _compared_fields(entry) for entry in saved["entries"]}
        return StoredReport(
            str(saved["date"]), saved["rounds"], saved["server_seed"], saved["client_seed"], figures
        )
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError) as error:
        cause = Diagnostic(f"{type(error).__name__}: {error}")
        command = f"housemath report {name} --out {folder}"
        raise InputError(
            msg(
                "{path} is not a report as housemath writes them ({cause}). "
                "Write it again: {command}",
                path=path,
                cause=cause,
                command=command,
            )
        ) from error


def changes(stored: StoredReport, entries: Sequence[ReportEntry]) -> Iterator[ReportChange]:
    current = {_key(entry): _compared_fields(entry) for entry in to_json(entries)}
    for key in {**stored.figures, **current}:
        _, game, subject, quantity = key
        before, now = stored.figures.get(key), current.get(key)
        figure = joined([NameText(game), " (", subject_text(game, subject), "): ", quantity], "")
        if not before:
            kind, message = "added", msg("{figure} is new.", figure=figure)
        elif not now:
            kind, message = "removed", msg("{figure} is no longer reported.", figure=figure)
        elif rules_differ(before.pop("fingerprint"), now.pop("fingerprint")):
            kind = "rule"
            message = msg("{figure} is stale, as a rule or a pay has changed.", figure=figure)
        elif moved := [name for name in before if not _same(before[name], now[name])]:
            values = before[moved[0]], now[moved[0]]
            was, new = (
                number_text(value, 10) if isinstance(value, float) else value for value in values
            )
            kind = "figure"
            message = msg(
                "{figure} moved: its {field} was {was}, and is now {new}.",
                figure=figure,
                field=moved[0],
                was=was,
                new=new,
            )
        else:
            continue
        yield ReportChange(kind, game, subject, quantity, message)


def _key(entry: dict[str, Any]) -> tuple[str, ...]:
    return tuple(str(entry[name]) for name in ("section", "game", "subject", "quantity"))


def _compared_fields(entry: dict[str, Any]) -> dict[str, Any]:
    return {
        "value": float(entry["figure"]["value"]),
        **{end: float(entry["figure"].get(end, 0)) for end in ("low", "high")},
        "fraction": entry["figure"].get("exact"),
        msg("counted value"): entry["counted"] and float(entry["counted"]["value"]),
        **{name: entry[name] for name in ("margin", "rounds", "server_seed", "client_seed")},
        "fingerprint": entry["fingerprint"],
    }


def _same(before: object, now: object) -> bool:
    if isinstance(before, float) and isinstance(now, float):
        # Sums of doubles differ in their last digits from one processor to another.
        return math.isclose(before, now, rel_tol=1e-9, abs_tol=1e-12)
    return before == now
