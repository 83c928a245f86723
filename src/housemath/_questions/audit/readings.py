"""Settles what a file leaves open by trying each way to read it, and keeping the one that fits.

That covers the site of a game, the column that holds the bet, a game's `Dialect`, a client seed
that was changed by saving the file, and a note where the server seed should be.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from housemath._core.errors import quoted
from housemath._core.messages import joined_with_or, msg
from housemath._questions.audit.arrays import encode, indices
from housemath._questions.audit.checked import Checked
from housemath._questions.audit.checks import Checker
from housemath._questions.audit.repairs import guessed, restored
from housemath._questions.audit.rows import BetSource, RowBatch, only_rows, with_cells
from housemath._questions.audit.state import AuditState

_SAMPLE_ROWS = 200  # On which a site or a column is tried.
_ROWS_PER_PAIR = 12  # On which each other client seed is tried: so many failed ones, and others.
_MIXED_SITES = msg(
    "The file does not name the site, and these bets do not fit the one that its others do. "
    "Write the site before the game, like stake/dice."
)


class Reader:
    """Checks each batch of a source under its best reading, and notes what was assumed."""

    def __init__(self, state: AuditState, source: BetSource) -> None:
        self._state, self._source, self._check = state, source, Checker(state, source).check
        self._like_house_export = "rules" in source.columns
        self._sites: dict[str, dict[str, str]] = {}  # For a game's cell, the cells that it implies.

    def check(self, batch: RowBatch) -> Checked:
        checked, notes = self._best(self._with_sites(batch))
        self._state.note(*notes)
        return checked

    def _best(self, batch: RowBatch) -> tuple[Checked, list[str]]:
        checked, notes = self._check(self._with_bets(batch)), list[str]()
        for improve in (self._in_dialects, self._with_client_seeds, _without_notes):
            if (better := improve(checked, notes)) is not None:
                checked = self._check(better)
        return checked, notes

    def _with_sites(self, batch: RowBatch) -> RowBatch:
        if self._like_house_export and batch.currency[0] == "chips":
            return batch
        games = encode(str, batch.game)
        for cell, rows in games.groups(games.where(self._state.setups.candidates)):
            if not (cells := self._sites.get(cell)) or "caveat" in cells:
                sample = only_rows(batch, _spread(rows))
                cells = self._sites[cell] = self._find_site(cell, sample)
            batch = with_cells(batch, rows.tolist(), **cells)
        return batch

    def _find_site(self, cell: str, sample: RowBatch) -> dict[str, str]:
        names, rows = self._state.setups.candidates(cell), range(len(sample.line))
        tried = {name: self._best(with_cells(sample, rows, game=name))[0] for name in names}
        scores = {name: _scores(checked).sum() for name, checked in tried.items()}
        best = tried[name := max(names, key=scores.__getitem__)]
        written = quoted(cell or name.rpartition("/")[2])
        fits = best.confirmed.sum() > best.contradicted.sum()
        fits &= list(scores.values()).count(scores[name]) == 1
        if (
            self._like_house_export
            and self._state.setups.is_house(cell)
            and (name == names[0] or not fits)
        ):
            return {"game": names[0]}
        if fits:
            self._state.note(
                msg(
                    "The file names no site for {name}. Its bets fit {game}.",
                    name=written,
                    game=name,
                )
            )
            return {"game": name, "assumption": _MIXED_SITES}
        ask = msg(
            "The file names no site for {name}, and its bets do not show which it is. "
            "It was read as {game}. Name the site with [--game]: {sites}.",
            name=written,
            game=name,
            sites=joined_with_or(name.partition("/")[0] for name in names),
        )
        self._state.note(ask)
        return {"game": name, "caveat": ask}

    def _with_bets(self, batch: RowBatch) -> RowBatch:
        """Beside a target, a column named "bet" may hold the bet, its side, or just its id."""
        if "target" not in self._source.columns:
            return batch
        readings = [batch._replace(bet=column) for column in _bet_columns(batch)]
        sample = _spread(np.arange(len(batch.line)))

        def score(reading: RowBatch) -> Any:
            checked = self._check(only_rows(reading, sample))
            respelt = self._in_dialects(checked, [])
            return _scores(checked if respelt is None else self._check(respelt)).sum()

        return max(readings, key=score)

    def _in_dialects(self, checked: Checked, notes: list[str]) -> RowBatch | None:
        troubled, batch = checked.flawed | (checked.failures > 0), checked.batch
        # With no seed to compare it with, an outcome in a dialect may only be unreadable.
        unsettled = checked.has_outcome & checked.has_money & ~checked.paid_right
        if self._source.is_archive or not (troubled := troubled | unsettled).any():
            return None
        games = encode(lambda it: it, checked.setups.each(lambda it: it and it.game.name).tolist())
        for name, rows in games.groups(
            checked.setups.where(lambda it: it and it.game.outcome.dialects)
        ):
            sample = _spread(rows)
            sample += [row for row in rows[troubled[rows]][:20].tolist() if row not in sample]
            best, most = None, _scores(checked)[sample].sum()
            for dialect in checked.setups.at(rows[0]).game.outcome.dialects * bool(
                troubled[rows].any()
            ):
                changed = with_cells(batch, rows.tolist(), outcome=dialect.outcome, bet=dialect.bet)
                if (score := _scores(self._check(only_rows(changed, sample))).sum()) > most:
                    best, most = (changed, dialect.about), score
            if best:
                batch = best[0]
                notes.append(msg("In this file's {game}, {dialect}.", game=name, dialect=best[1]))
        return None if batch is checked.batch else batch

    def _with_client_seeds(self, checked: Checked, notes: list[str]) -> RowBatch | None:
        batch, failed = checked.batch, checked.contradicted
        suspects = np.isin(checked.pairs.codes, checked.pairs.codes[failed])
        trials = []  # Each has all of a pair's rows, a sample of them, and another client seed.
        for pair, rows in checked.pairs.groups(suspects):
            sample = [
                row for mask in (failed, ~failed) for row in rows[mask[rows]][:_ROWS_PER_PAIR]
            ]
            trials += [
                (rows, sample, seed) for seed in restored(pair.client) + guessed(pair.client)
            ]
        if not trials:
            return None
        all_samples = only_rows(batch, [row for _, sample, _ in trials for row in sample])
        seeds = [seed for _, sample, seed in trials for _ in sample]
        tried = self._check(all_samples._replace(client_seed=seeds))
        starts = np.cumsum([0] + [len(sample) for _, sample, _ in trials[:-1]])
        failures, confirmed = (
            np.add.reduceat(mask.astype(int), starts)
            for mask in (tried.contradicted, tried.confirmed)
        )
        fits_before, settled = checked.confirmed, set()
        for index in np.lexsort([-confirmed, failures]).tolist():
            rows, sample, seed = trials[index]
            cell = checked.batch.client_seed[rows[0]]
            is_guess = seed not in restored(cell)
            gains = confirmed[index] - fits_before[sample].sum()
            # A guess must earn its place. By luck alone it may lose more bets, or fit a few more.
            is_better = 2 * failures[index] < failed[sample].sum() and gains >= is_guess
            if is_better and rows[0] not in settled:
                settled.add(rows[0])
                batch = _with_client_seed(batch, rows.tolist(), seed, is_guess, notes)
        return batch if settled else None


def _with_client_seed(
    batch: RowBatch, rows: Sequence[int], seed: str, is_guess: bool, notes: list[str]
) -> RowBatch:
    values = {"cell": quoted(batch.client_seed[rows[0]]), "seed": quoted(seed)}
    if not is_guess:
        notes.append(
            msg("The client seed {cell} was read as {seed}, which its bets fit.", **values)
        )
        return with_cells(batch, rows, client_seed=seed)
    doubt = msg(
        "The bets fit the client seed {seed}, and not the file's {cell}. If that is the seed that "
        "you chose, put it in the file as text.",
        **values,
    )
    return with_cells(batch, rows, client_seed=seed, doubt=doubt)


def _without_notes(checked: Checked, notes: list[str]) -> RowBatch | None:
    """A word such as "pending" is a server seed only if its bets fit it."""
    confirmed, contradicted = checked.confirmed, checked.contradicted
    junk = np.zeros(len(confirmed), bool)
    for _, rows in checked.pairs.groups(checked.pairs.where(lambda pair: pair.may_be_a_note)):
        junk[rows] = confirmed[rows].sum() <= 3 * contradicted[rows].sum()
    return with_cells(checked.batch, indices(junk), server_seed="") if junk.any() else None


def _bet_columns(batch: RowBatch) -> Iterator[Sequence[str]]:
    """Each way to make the bets of these columns. A row with no target has its bet alone."""
    yield [target or bet for target, bet in zip(batch.target, batch.bet, strict=True)]
    for column in filter(any, (batch.side, batch.bet)):
        parts = zip(column, batch.target, batch.bet, strict=True)
        yield [
            f"{side}:{target}" if side and target else target or side or bet
            for side, target, bet in parts
        ]
        yield column


def _scores(checked: Checked) -> Any:
    """For each row, how well the reading fits it. Fitting its seeds counts for most."""
    return 4 * checked.confirmed + checked.paid_right - (checked.failures > 0) - checked.flawed


def _spread(rows: Any) -> list[int]:
    sample: list[int] = rows[:: -(-len(rows) // _SAMPLE_ROWS)].tolist()
    return sample
