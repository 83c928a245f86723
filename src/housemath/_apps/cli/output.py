"""Showing a result: as text, JSON, CSV or a chart."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from housemath._core.chart import check_chart_file
from housemath._core.errors import InputError
from housemath._core.messages import msg
from housemath._core.progress import Advance
from housemath._core.result import Result
from housemath._core.spreadsheet import write_csv


@Parameter(name="*", group="Output", show_default=False)
@dataclass(frozen=True)
class Output:
    json: Annotated[bool, Parameter(help=msg("Print one JSON object."))] = False
    csv: Annotated[bool, Parameter(help=msg("Print the table as CSV."))] = False

    def __post_init__(self) -> None:
        if self.json and self.csv:
            raise InputError(msg("[--json] and [--csv] both print to standard output. Choose one."))

    def show(self, result: Result) -> int:
        """Print the result and return the exit status."""
        if self.json:
            sys.stdout.writelines(result._json())
            print()
        elif self.csv:
            write_csv(result._rows(), sys.stdout)
        elif sys.stdout.isatty():
            from housemath._core.terminal import to_text

            print(to_text(result._view(), width=shutil.get_terminal_size().columns, colour=True))
        else:
            print(result)
        return result._status()


@Parameter(name="*", group="Output", show_default=False)
@dataclass(frozen=True)
class ChartOutput(Output):
    plot: Annotated[Path | None, Parameter(help=msg("Draw the chart to .svg, .png or .html."))] = (
        None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.plot:
            check_chart_file(self.plot)

    def show(self, result: Result) -> int:
        if self.plot:
            result.plot(self.plot)
        return super().show(result)


class CsvOutput(Output):
    """For a result that prints as CSV unless JSON is asked for."""

    def show(self, result: Result) -> int:
        return Output(json=self.json, csv=not self.json).show(result)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(label, total=total)
        yield lambda amount: bars.advance(task, amount)
