"""Showing a result: as text, JSON, CSV or a chart."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from housemath._apps.cli.help import help_text, language_help
from housemath._apps.cli.streams import print_data_as_utf8
from housemath._core.chart import check_chart_file
from housemath._core.errors import InputError
from housemath._core.messages import msg, translate
from housemath._core.progress import Advance
from housemath._core.result import Result
from housemath._core.spreadsheet import write_csv


@dataclass(frozen=True)
class Output:
    """Each field is an option of the command."""

    json: bool = field(default=False, metadata={"help": msg("Print one JSON object.")})
    csv: bool = field(default=False, metadata={"help": msg("Print the table as CSV.")})

    def __post_init__(self) -> None:
        if self.json and self.csv:
            raise InputError(msg("[--json] and [--csv] both print to standard output. Choose one."))

    def show(self, result: Result) -> int:
        """Print the result and return the exit status."""
        # A reader such as `head` may stop early, which must not turn a mismatch into a success.
        with suppress(BrokenPipeError):
            self._print(result)
        return result._status()

    def _print(self, result: Result) -> None:
        if self.json or self.csv:
            print_data_as_utf8()
        if self.json:
            sys.stdout.writelines(result._json())
            print()
        elif self.csv:
            write_csv(result._rows(), sys.stdout)
        else:
            print(_for_people(result))


@dataclass(frozen=True)
class ChartOutput(Output):
    plot: Path | None = field(
        default=None, metadata={"help": msg("Draw the chart to .svg, .png or .html.")}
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


def _for_people(result: Result) -> str:
    from housemath._core.terminal import to_text

    encoding = sys.stdout.encoding or "utf-8"
    if not sys.stdout.isatty():
        return to_text(result._view(), encoding=encoding)
    from shutil import get_terminal_size

    width = get_terminal_size().columns
    return to_text(result._view(), width=width, colour=True, encoding=encoding)


def output_options(output_type: type[Output]) -> list[inspect.Parameter]:
    return [
        _option(it.name, it.type, it.default, help=help_text(it.metadata["help"]))
        for it in fields(output_type)
    ]


def language_option() -> inspect.Parameter:
    """For help and completion alone: `split_language` takes it out before Cyclopts parses."""
    return _option("lang", str | None, None, help=language_help(), metavar="CODE")


def _option(name: str, hint: Any, default: Any, **details: Any) -> inspect.Parameter:
    annotation = Annotated[hint, Parameter(group="Output", show_default=False, **details)]
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, keyword, default=default, annotation=annotation)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(translate(label), total=total)
        yield lambda amount: bars.advance(task, amount)
