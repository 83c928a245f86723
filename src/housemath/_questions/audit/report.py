"""The result of an audit, and its views."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from housemath._core.chart import Chart, to_svg
from housemath._core.formatting import count_text, number_text
from housemath._core.messages import msg
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table, Verbatim, facts, to_html
from housemath._questions.audit import charts, findings
from housemath._questions.audit.findings import ALARM, Evidence, Problem, Total, Unchecked

_SHOWN = 10  # How many problems, and how many reasons, a terminal shows.
_STYLE = msg(
    "body{{font:16px/1.5 system-ui,sans-serif;max-width:50rem;margin:2rem auto;padding:0 "
    "1rem;color:#111;background:#fff}}p,td{{overflow-wrap:anywhere}}th,td{{padding:.1rem "
    ".6rem .1rem "
    "0}}pre{{white-space:pre-wrap;word-break:break-all;background:#f3f3f3;padding:.6rem}}svg{{max-width:100%;height:auto}}"
    ""
)


@dataclass(frozen=True)
class Audit(Result):
    """Each of the `bets` is verified, mismatched or unchecked. Sports bets and repeats are not."""

    files: tuple[str, ...]
    bets: int
    verified: int
    mismatched: int
    unchecked: int
    payouts_not_checked: int  # Among the verified bets.
    without_commitment: int  # Among the verified bets too.
    sports_bets: int
    repeats: int
    shared_ids: int  # Bets with the id of an earlier one that differs. Both are in `bets`.
    missing_nonces: int
    kinds: dict[str, int]
    problems: tuple[Problem, ...]
    not_checked: tuple[Unchecked, ...]
    totals: tuple[Total, ...]
    evidence: Evidence
    verdict: tuple[str, ...]
    notes: tuple[str, ...]
    seconds: float

    def to_html(self) -> str:
        """The whole report as one page, with no script and nothing to load."""
        drawn = "".join(f"<p>{to_svg(spec)}</p>" for spec in self._charts())
        title = escape(msg("Audit of {files}", files=", ".join(self.files)))
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
            f"<title>{title}</title><style>{_STYLE}</style><h1>Audit of a bet history</h1>"
            f"{to_html(self._summary())}{drawn}{to_html(self._details(None))}</html>"
        )

    def _status(self) -> int:
        return 1 if self.mismatched else 3 if self.unchecked else 0

    def _view(self) -> Iterator[Block]:
        yield from self._summary()
        yield from self._details(_SHOWN)

    def _rows(self) -> Rows:
        yield "file", "line", "nonce", "kind", "found", "expected", "detail", "command"
        for p in self.problems:
            yield p.file, p.line, p.nonce, p.kind, p.found, p.expected, p.detail, p.command
        for group in self.not_checked:
            for line in group.lines:
                yield group.file, line, None, "unchecked", None, None, group.reason, None

    def _chart(self) -> Chart | None:
        return charts.stacked(drawn) if (drawn := self._charts()) else None

    def _charts(self) -> list[Chart]:
        busiest = sorted(self.totals, key=lambda total: -total.bets)[:4]
        e_values = [charts.e_value(self.evidence)] if self.evidence.bets else []
        return [*map(charts.balance, busiest), *e_values]

    def _summary(self) -> Iterator[Block]:
        names = (
            self.files[0] if len(self.files) == 1 else count_text(len(self.files), "file", "files")
        )
        yield Heading(
            msg("{bets} in {names}", bets=count_text(self.bets, "bet", "bets"), names=names)
        )
        counts = (self.verified, self.mismatched, self.unchecked)
        yield Table(("Verified", "Mismatched", "Unchecked"), [[f"{n:,}" for n in counts]], "r")
        yield from self.verdict
        if self.totals:
            header = ("Currency", "Bets", "Staked", "Paid", msg("Real loss"), msg("Expected loss"))
            yield Table(header, [_total_row(total) for total in self.totals])
        if (evidence := self.evidence).bets:
            yield Heading(
                msg(
                    "Evidence against the advertised odds (starts at 1; alarm at {alarm})",
                    alarm=ALARM,
                )
            )
            peak = msg("highest so far: {peak}", peak=number_text(evidence.peak, 2))
            yield facts(
                (msg("Too few wins"), number_text(evidence.wins, 2)),
                (msg("Too few wins on large stakes"), number_text(evidence.large_stakes, 2)),
                (msg("Returns too low"), number_text(evidence.returns, 2)),
                ("Combined", number_text(evidence.combined, 2), peak),
            )

    def _details(self, most: int | None) -> Iterator[Block]:
        if self.problems:
            yield Heading(msg("Problems"))
        for problem in (shown := self.problems[:most]):
            nonce = "" if problem.nonce is None else msg(", nonce {nonce}", nonce=problem.nonce)
            location = self._location(problem.file, (problem.line,))
            misses = "".join(f" {miss}" for miss in problem.near_misses)
            yield f"{location}{nonce} ({problem.kind}): {problem.detail}{misses}"
            yield Verbatim("\n".join(filter(None, (problem.command, problem.price_command))))
        if more := self.mismatched - len(shown):
            listed = len(self.problems)
            which = (
                "them" if listed == self.mismatched else msg("the first {listed:,}", listed=listed)
            )
            yield msg("And {more:,} more.", more=more) + (
                msg(" [--csv] and [--html] list {which}.", which=which) if most else ""
            )
        if self.not_checked:
            yield Heading(msg("Not checked"))
        for group in self.not_checked[:most]:
            lines = group.lines[: 5 if most else None]
            others = (
                msg(" and {bets:,} more", bets=group.bets - len(lines))
                if group.bets > len(lines)
                else ""
            )
            yield f"{self._location(group.file, lines)}{others}: {group.reason}"
        if more := sum(group.bets for group in self.not_checked[most:] if most):
            yield msg("And {more:,} more. [--csv] and [--html] list them.", more=more)
        if self.notes:
            yield Heading(msg("Notes"))
        yield from self.notes

    def _location(self, file: str, lines: tuple[int, ...]) -> str:
        unit = findings.line_word(file) + ("s" if len(lines) > 1 else "")
        lead = f"{file}, {unit}" if len(self.files) > 1 else unit.capitalize()
        return f"{lead} {', '.join(map(str, lines))}"


def _total_row(total: Total) -> tuple[str, ...]:
    expected = msg("not known") if total.expected_loss is None else f"{total.expected_loss:,f}"
    if 0 < total.priced_bets < total.bets:
        expected += f" on {count_text(total.priced_bets, 'bet')}"
    loss = (
        f"{total.loss:,f}"
        if total.loss >= 0
        else msg("won {copy_abs:,f}", copy_abs=total.loss.copy_abs())
    )
    money = (f"{total.staked:,f}", f"{total.paid:,f}", loss, expected)
    return total.currency or msg("not given"), f"{total.bets:,}", *money
