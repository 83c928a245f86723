"""Runs an audit: opens the files, checks them a batch of rows at a time, and sums up.

`BatchChecker` checks whole columns at once, and the rows that it passes are counted together.
Every other row goes to `RowChecker`, which alone reports a problem. Both add to one `AuditState`.
"""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from decimal import Decimal, localcontext
from itertools import compress, groupby, islice, repeat
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._core.language import chosen_language, using_language
from housemath._core.messages import msg, translate
from housemath._core.progress import DISPLAY, Advance, progress
from housemath._questions.audit.archive import ArchiveMerger
from housemath._questions.audit.batch_checker import BatchCheck, BatchChecker
from housemath._questions.audit.money import EXACT
from housemath._questions.audit.numerals import AmbiguousNumber, parse_nonce
from housemath._questions.audit.problems import HIDDEN
from housemath._questions.audit.repeats import FileOverlap, IdFilter
from housemath._questions.audit.report import Audit
from housemath._questions.audit.row_checker import RowChecker
from housemath._questions.audit.rows import BETS, BetRow, RowBatch, rows_of
from housemath._questions.audit.sources import FileOpener, NamedFile
from housemath._questions.audit.state import AuditState
from housemath._questions.audit.summary import summarise

MIN_BATCH_ROWS = 100  # Fewer rows are quicker to check one by one.
ARCHIVE_MEMORY = 32_000_000  # Bytes of archived bets. Any more are kept in a temporary file.
_ORDER_SAMPLE = 10_000  # Rows that decide whether a file lists its newest bet first.


def audit_files(files: Sequence[NamedFile], mapped: Mapping[str, str], state: AuditState) -> Audit:
    with (
        SpooledTemporaryFile(ARCHIVE_MEMORY) as store,
        localcontext(EXACT),
        progress(msg("Checking bets")) as advance,
        _reading_in_no_language(),
    ):
        archives = ArchiveMerger(store)
        sources = FileOpener(state.setups, mapped, archives).open_all(files)
        state.overlap = FileOverlap(sources, state.other_ids) if len(sources) > 1 else None
        state.revealed.unread_sources = [each for each in sources if "server_seed" in each.columns]
        for source in sources:
            _check_source(RowChecker(state, source), advance)
            if state.overlap:
                state.overlap.next_file()
        return summarise([name for name, _ in files], sources, archives, state)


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


def _check_source(checker: RowChecker, advance: Advance) -> None:
    state, batches = checker.state, checker.source.batches()
    batch_checker, ids = BatchChecker(checker), IdFilter(checker.source, state.shared_ids)
    start = len(state.series.stakes)
    sample: list[tuple[Any, str]] = []
    while True:
        with ExitStack() as stack:
            if gc.isenabled():  # Garbage collection would take a quarter of a batch's time.
                gc.disable()
                stack.callback(gc.enable)
            if (batch := next(batches, None)) is None:
                break
            state.rows += (size := len(batch.line))
            BETS.check(state.rows)
            if "id" in checker.source.columns:
                batch = ids.without_repeats(batch)
                state.repeats += size - len(batch.line)
            seeds = zip(batch.server_seed, batch.commitment, batch.client_seed, strict=True)
            sample += islice(zip(seeds, batch.nonce, strict=True), _ORDER_SAMPLE - len(sample))
            _check_batch(batch, checker, batch_checker)
            del batch, seeds  # Freed now, they need not be scanned when the collector resumes.
        advance(size)
    if _is_newest_first(sample):
        state.series.reorder_from(start, slice(None, None, -1))


def _is_newest_first(seeds_and_nonces: Sequence[tuple[Any, str]]) -> bool:
    """Whether a nonce is more often below the previous one under the same seeds than above it."""
    trend = 0
    latest: dict[Any, int] = {}
    for seeds, cell in seeds_and_nonces:
        with suppress(InputError):
            nonce = parse_nonce(cell)
            previous, latest[seeds] = latest.get(seeds, nonce), nonce
            trend += (nonce > previous) - (nonce < previous)
    return trend < 0


def _check_batch(batch: RowBatch, checker: RowChecker, batch_checker: BatchChecker) -> None:
    state, check = checker.state, None
    if len(batch.line) >= MIN_BATCH_ROWS:
        with suppress(AmbiguousNumber):  # The row checker raises it again, with its line.
            check = batch_checker.check(batch)
    if check is None or not check.passed.any():
        for row in rows_of(batch):
            checker.check(row)
        return
    start = len(state.series.stakes)
    added_singly = _check_in_order(batch, check, checker)
    for setup, rows in check.by_setup(check.passed & check.revealed):
        committed, paid = int(check.committed[rows].sum()), check.has_bet[rows[0]]
        checker.count_verified(setup, len(rows), committed, payout_checked=paid)
    hidden = np.flatnonzero(check.passed & ~check.revealed).tolist()
    for file, rows in groupby(hidden, batch.file.__getitem__):
        state.problems.add_unchecked(file, [batch.line[index] for index in rows], HIDDEN)
    if checker.has_money:
        _add_money(check, state)
    if added_singly:  # The series must be in the file's order, whichever checker added a row.
        state.series.reorder_from(start, np.argsort([*added_singly, *np.flatnonzero(check.passed)]))


def _check_in_order(batch: RowBatch, check: BatchCheck, checker: RowChecker) -> list[int]:
    """Record the passed rows' nonces, drop copies, and hand all other rows to the row checker.

    The file's order decides which of two rows is the repeat. Returns the indices of the rows that
    the row checker added to the series.
    """
    state, overlap = checker.state, checker.state.overlap
    all_at_once = check.passed.all() and not overlap
    if all_at_once and state.nonces.add_all(check.pairs, check.pair_codes, check.nonces):
        return []
    pairs = list(map(check.pairs.__getitem__, check.pair_codes.tolist()))
    stakes, was_used, nonces = state.series.stakes, state.nonces.add, check.nonces.tolist()
    identities: Any = repeat(())  # For each row, the arguments of `FileOverlap.is_copy`.
    if overlap:
        outcomes = (
            checker.comparable_outcome(setup, cell) if pair and not pair.key else None
            for setup, pair, cell in zip(check.row_setups, pairs, batch.outcome, strict=True)
        )
        amounts = check.stakes.tolist(), check.payouts.tolist()
        terms = zip(*amounts, check.bets.tolist(), outcomes, strict=True)
        locations = zip(batch.file, batch.line, batch.id, strict=True)
        identities = zip(check.row_setups, pairs, nonces, terms, locations, strict=True)
    added_singly = []
    rows = zip(check.passed.tolist(), pairs, nonces, identities, strict=False)
    for index, (passed, pair, nonce, identity) in enumerate(rows):
        if passed and overlap and overlap.is_copy(*identity):
            check.passed[index] = False
            state.repeats += 1
        elif not passed or was_used(pair, nonce):
            check.passed[index], size_before = False, len(stakes)
            checker.check(BetRow._make(map(itemgetter(index), batch)), looked_up=passed)
            if len(stakes) > size_before:
                added_singly.append(index)
    return added_singly


def _add_money(check: BatchCheck, state: AuditState) -> None:
    """Add the money of the passed rows to the totals and to the series."""
    for currency in state.currencies.values():
        rows = check.passed & (check.currency_indices == currency.index)
        currency.bets += int(rows.sum())
        currency.staked += _exact_sum(check.exact_stakes, check.stakes, rows)
        currency.paid += _exact_sum(check.exact_payouts, check.payouts, rows)
    profits = check.payouts - check.stakes
    columns = check.stakes, profits, check.returns, check.odds_indices, check.currency_indices
    state.series.extend(*(column[check.passed] for column in columns))


def _exact_sum(amounts: Sequence[Any], floats: Any, mask: Any) -> Decimal:
    """A float keeps all of an amount with up to 15 digits, so those are summed as integers."""
    units = np.rint((chosen := floats[mask]) * 1e8)
    if type(amounts[0]) is str and ((units < 1e15) & (units / 1e8 == chosen)).all():
        return Decimal(sum(units.astype(np.int64).tolist())).scaleb(-8)
    return sum(map(Decimal, compress(amounts, mask.tolist())), Decimal(0))
