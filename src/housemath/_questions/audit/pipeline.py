"""Runs an audit: opens the files, checks them a batch of rows at a time, and sums up.

`Reader` puts a batch through the checks, under the reading that fits it best. `Recorder` then
excuses the failures that the file could have caused, and adds the batch to the `AuditState`.
"""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from decimal import localcontext
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._core.language import chosen_language, using_language
from housemath._core.messages import msg, translate
from housemath._core.progress import DISPLAY, Advance, progress
from housemath._engine.archives import Apart
from housemath._questions.audit.arrays import filled, indices
from housemath._questions.audit.checked import Checked
from housemath._questions.audit.money import EXACT
from housemath._questions.audit.numerals import AmbiguousNumber
from housemath._questions.audit.readings import Reader
from housemath._questions.audit.recorder import Recorder
from housemath._questions.audit.repeats import FileOverlap, IdFilter
from housemath._questions.audit.report import Audit
from housemath._questions.audit.rows import BETS, BetSource, RowBatch, rows_of, without_rows
from housemath._questions.audit.sources import FileOpener, NamedFile
from housemath._questions.audit.state import AuditState
from housemath._questions.audit.summary import summarise

_OPEN = msg("The round was still open when the archive was made. Add a later archive.")


def audit_files(files: Sequence[NamedFile], mapped: Mapping[str, str], state: AuditState) -> Audit:
    with localcontext(EXACT), progress(msg("Checking bets")) as advance, _reading_in_no_language():
        opener = FileOpener(state.setups, mapped)
        sources = opener.open_all(files)
        state.overlap = FileOverlap(sources, state.other_ids) if len(sources) > 1 else None
        state.revealed.unread_sources = [each for each in sources if "server_seed" in each.columns]
        state.revealed.other_cells = opener.other_cells
        for source in sources:
            with _collecting_by_hand():
                _check_source(state, source, advance)
            if state.overlap:
                state.overlap.next_file()
        for file, line in state.open_bets.values():
            state.problems.add_unchecked(file, [line], _OPEN)
        return summarise([name for name, _ in files], sources, opener, state)


@contextmanager
def _reading_in_no_language() -> Iterator[None]:
    """So a file means the same to every user. Refusals and progress labels are still translated."""
    language, display = chosen_language(), DISPLAY.get()

    def translated_display(label: str, total: int | None) -> AbstractContextManager[Advance]:
        assert display
        with using_language(language):
            return display(translate(label), total)

    token = DISPLAY.set(translated_display if display else None)
    try:
        with using_language(None):
            yield
    except InputError as error:
        raise InputError(error.message) from error
    finally:
        DISPLAY.reset(token)


@contextmanager
def _collecting_by_hand() -> Iterator[None]:
    """Automatic garbage collection would take a quarter of the time, and find next to nothing."""
    with ExitStack() as stack:
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        yield


def _check_source(state: AuditState, source: BetSource, advance: Advance) -> None:
    reader, recorder = Reader(state, source), Recorder(state, source)
    ids, start = IdFilter(source, state.shared_ids), len(state.series)
    times, trend = [], 0
    for batch in source.batches():
        state.rows += (size := len(batch.line))
        BETS.check(state.rows)
        if "id" in source.columns:
            batch = ids.without_repeats(batch)
            state.repeats += size - len(batch.line)
        if (batch := _without_those_apart(batch, state)).line:
            added = recorder.record(checked := _check(reader, batch), batch)
            trend += _nonce_trend(checked)
            if source.is_archive:
                times.append(np.array(batch.time, float)[added])
            if checked.flawed.any() or checked.failures.any():  # Only those leave cycles behind.
                gc.collect(0)
            del checked
        del batch  # Frees it before the next one is read.
        advance(size)
    if times and not np.isnan(all_times := np.concatenate(times)).all():
        state.series.reorder_from(start, _in_order_of(all_times))
    elif trend < 0:
        state.series.reorder_from(start, slice(None, None, -1))


def _without_those_apart(batch: RowBatch, state: AuditState) -> RowBatch:
    rows = indices(filled(batch.apart))
    for bet_id in filter(state.open_bets.__contains__, batch.id if state.open_bets else ()):
        del state.open_bets[bet_id]
    for row in rows:
        state.apart[batch.apart[row]] += 1
        if batch.apart[row] is Apart.OPEN:
            where = batch.file[row], batch.line[row]
            state.open_bets[batch.id[row] or str(where)] = where
    return without_rows(batch, rows)


def _check(reader: Reader, batch: RowBatch) -> Checked:
    try:
        return reader.check(batch)
    except AmbiguousNumber as error:
        cells = (
            (row.line, row.stake + row.payout + row.bet + row.target + row.outcome)
            for row in rows_of(batch)
        )
        line = next((line for line, text in cells if error.text in text), batch.line[0])
        raise InputError(
            msg(
                "{file}, line {line}: {reason}", file=batch.file[0], line=line, reason=error.message
            )
        ) from error


def _nonce_trend(checked: Checked) -> int:
    """How much more often a nonce is above the previous one under its seeds than below it."""
    rows = np.flatnonzero(checked.nonces >= 0)
    rows = rows[np.argsort(checked.pairs.codes[rows], kind="stable")]
    return int(
        np.sign(np.diff(checked.nonces[rows]))[np.diff(checked.pairs.codes[rows]) == 0].sum()
    )


def _in_order_of(times: Any) -> Any:
    """A bet that has no time stays after the one before it."""
    last_known = np.maximum.accumulate(np.where(np.isnan(times), 0, np.arange(len(times))))
    return np.argsort(np.nan_to_num(times[last_known]), kind="stable")
