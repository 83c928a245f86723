"""Records the bets that fail a check or cannot be checked, and describes each for the report."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from housemath._core.errors import quoted
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, msg
from housemath._questions.audit.checked import COMMITMENT, OUTCOME, PAYOUT, Checked
from housemath._questions.audit.commands import NumericWord, command, set_options
from housemath._questions.audit.disputes import Dispute, as_decimal
from housemath._questions.audit.findings import EXPLAINED, KINDS, Problem, Unchecked
from housemath._questions.audit.outcomes import spelling_of
from housemath._questions.audit.seeds import HIDDEN

LISTED = Limit(msg("problems that an audit lists (the rest are counted)"), 10_000)
REASONS = Limit(msg("different reasons given for unchecked bets"), 1000)
_LINES_KEPT = 100  # For each file and reason.
_KINDS = ("", *KINDS)


class ProblemLog:
    def __init__(self, *, identify: bool) -> None:
        self._identify = identify
        self.kinds: Counter[str] = Counter()
        self.listed: list[Problem] = []
        self.hidden = 0  # The bets that are unchecked as their seed is not revealed.
        self._reasons: set[str] = set()
        self._counts: Counter[tuple[str, str]] = Counter()  # Unchecked bets, by file and reason.
        self._lines: dict[tuple[str, str], list[int]] = defaultdict(list)

    def add_mismatch(self, checked: Checked, row: int) -> None:
        if len(self.listed) < LISTED.most:
            problem = _describe(Dispute(checked, row), explain=len(self.listed) < EXPLAINED.most)
            self.listed.append(_identified(problem, checked, row) if self._identify else problem)
        self.kinds[_KINDS[checked.failures[row]]] += 1

    def add_unchecked(self, file: str, lines: Sequence[int], reason: str) -> None:
        if reason == HIDDEN:
            self.hidden += len(lines)
        if len(self._reasons) < REASONS.most:
            self._reasons.add(reason)
        elif reason not in self._reasons and reason != HIDDEN:  # Those rows need no mending.
            reason = msg(
                "Other reasons, past the limit of {most:,} different ones. Mend the rows "
                "above, and run the audit again.",
                most=REASONS.most,
            )
        self._counts[file, reason] += len(lines)
        first = self._lines[file, reason]
        first += lines[: _LINES_KEPT - len(first)]

    def unchecked(self) -> tuple[Unchecked, ...]:
        return tuple(Unchecked(*key, n, tuple(self._lines[key])) for key, n in self._counts.items())


def _describe(dispute: Dispute, *, explain: bool) -> Problem:
    """`explain` asks for the slow search for near misses, the innocent explanations."""
    game, row, nonce = dispute.game, dispute.row, dispute.seeds.nonce
    expected = price = None
    detail: str
    if dispute.kind == COMMITMENT:
        found = dispute.pair.commitment or ""
        expected = game.scheme.commitment(dispute.seeds.server)
        detail = msg(
            "The server seed does not hash to the commitment that was shown before the bet."
        )
    elif dispute.kind == OUTCOME:
        found, expected = dispute.found_and_expected()
        detail = msg(
            "The seeds give {expected}, but the file says {found}.",
            expected=expected,
            found=_escaped(found),
        )
    elif dispute.kind == PAYOUT:
        found, expected, detail = _wrong_payout(dispute)
        price = _price_command(dispute)
    else:
        found, detail = (
            str(nonce),
            msg(
                "Another bet has the same seeds and the same nonce. If this row is only a second "
                "copy of that bet, delete it."
            ),
        )
    return Problem(
        file=row.file,
        line=row.line,
        nonce=None if dispute.setup.chained or nonce < 0 else nonce,
        kind=_KINDS[dispute.kind],
        game=game.name,
        found=found[:1000],
        expected=expected,
        detail=detail,
        command=_reproducing_command(dispute) if dispute.pair.server and nonce >= 0 else "",
        price_command=price,
        near_misses=tuple(dispute.near_misses() if explain else ()),
    )


def _wrong_payout(dispute: Dispute) -> tuple[str, str, str]:
    """What was found, what was expected, and a sentence on both."""
    checked, index = dispute.checked, dispute.index
    found: str
    expected: str
    if checked.wrong_multiplier[index]:
        found = NumberText(f"{dispute.row.multiplier:.15g}")
        expected = NumberText(f"{as_decimal(dispute.pays):f}")
        return (
            found,
            expected,
            msg(
                "The round pays x{expected}, but its {field} is {found}.",
                expected=expected,
                field=checked.source.multiplier_name,
                found=found,
            ),
        )
    found, expected = dispute.found_and_expected()
    values = {"bet": dispute.bet.text, "stake": dispute.money(dispute.stake), "found": found}
    if checked.results[index] is None and math.isnan(dispute.row.multiplier):
        return (
            found,
            expected,
            msg(
                "The bet {bet} for {stake} paid {found}, which it never can. The nearest that it "
                "can return is {expected}.",
                expected=expected,
                **values,
            ),
        )
    detail = msg(
        "The bet {bet} for {stake} should return {expected}, but paid {found}.",
        expected=expected,
        **values,
    )
    return found, expected, detail


def _identified(problem: Problem, checked: Checked, row: int) -> Problem:
    batch, time = checked.batch, checked.batch.time[row]
    if isinstance(time, int | float):
        milliseconds, time = time, None
        with suppress(ValueError, OverflowError, OSError):
            time = datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")
    bet_id = batch.reference[row] or batch.id[row]
    return replace(problem, id=bet_id[:200] or None, time=time[:200] if time else None)


def _escaped(cell: str) -> str:
    """A cell made safe to show. A number stays one, so that it takes the language's marks."""
    text = quoted(cell)[1:-1]
    return NumberText(text) if isinstance(cell, NumberText) else text


def _price_command(dispute: Dispute) -> str | None:
    game, bet = dispute.game, dispute.bet
    if not ((game.law or bet.law) and dispute.stake) or bet.parts:
        return None
    options = ["--stake", NumericWord(dispute.money(dispute.stake))]
    options += ["--decimals", str(dispute.decimals), *set_options(game)]
    return command("price", dispute.setup.typed_name, NumericWord(bet.text), *options)


def _reproducing_command(dispute: Dispute) -> str:
    game, seeds, commitment = dispute.game, dispute.seeds, dispute.pair.commitment
    options = set_options(game)
    unfinished = dispute.kind == OUTCOME and dispute.played.result is None
    if dispute.kind == OUTCOME and not unfinished:
        option = f"--claimed={dispute.claimed[:1000]}"
        options.append(NumericWord(option) if dispute.setup.numeric else option)
    if dispute.setup.chained:
        end = ["--end", commitment] if commitment else []
        return command("chain", dispute.setup.typed_name, seeds.server, *end, *options)
    if commitment:
        options += ["--commitment", commitment]
    if dispute.actions and not unfinished:
        options.append(f"--actions={','.join(dispute.actions)}")
    if spelling_of(game, dispute.row.outcome):
        options.append("--explain")
    values = [dispute.setup.typed_name, seeds.server, seeds.client, str(seeds.nonce)]
    looks_like_option = any(value.startswith("-") for value in values)
    words = [*options, "--", *values] if looks_like_option else [*values, *options]
    return command("verify", *words)
