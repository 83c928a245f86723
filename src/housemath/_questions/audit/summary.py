"""Turns the state of a finished audit into its result."""

import time
from collections.abc import Iterator, Sequence
from decimal import Decimal

from housemath._core.errors import InputError
from housemath._core.formatting import count_text
from housemath._core.messages import msg
from housemath._questions.audit.archive import ArchiveMerger
from housemath._questions.audit.evidence import balance, e_values
from housemath._questions.audit.findings import KINDS, Total
from housemath._questions.audit.money import CurrencyTotals
from housemath._questions.audit.report import Audit
from housemath._questions.audit.rows import BetSource
from housemath._questions.audit.state import AuditState
from housemath._questions.audit.verdict import verdict


def summarise(
    names: list[str], sources: list[BetSource], archives: ArchiveMerger, state: AuditState
) -> Audit:
    problems, groups = state.problems, state.problems.unchecked()
    unchecked, mismatched = sum(group.bets for group in groups), problems.kinds.total()
    if not (bets := state.verified + mismatched + unchecked):
        sports = (
            msg(", other than sports bets, which have no seeds") if archives.sports_bets else ""
        )
        raise InputError(
            msg(
                "There are no bets in {names}{sports}. Choose a file with your bet history.",
                names=", ".join(names[:5]),
                sports=sports,
            )
        )
    evidence = e_values(state.series, state.odds, sorted(state.unpriced_games))
    state.repeats += archives.sports_repeats
    missing = state.nonces.count_gaps(filled_by=state.damaged_nonces)
    currencies = [currency for _, currency in sorted(state.currencies.items()) if currency.bets]
    return Audit(
        files=tuple(names),
        bets=bets,
        verified=state.verified,
        mismatched=mismatched,
        unchecked=unchecked,
        payouts_not_checked=state.payouts_not_checked.total(),
        without_commitment=state.without_commitment,
        sports_bets=archives.sports_bets,
        repeats=state.repeats,
        shared_ids=state.shared_ids.count,
        missing_nonces=missing,
        kinds={kind: problems.kinds[kind] for kind in KINDS},
        problems=tuple(problems.listed),
        not_checked=groups,
        totals=tuple(_total(state, currency) for currency in currencies),
        evidence=evidence,
        verdict=tuple(verdict(state, evidence, bets)),
        notes=(*_notes_on_bets(state, archives, missing), *_hints(state, sources)),
        seconds=time.perf_counter() - state.started - sum(state.replayer.compile_seconds.values()),
    )


def _total(state: AuditState, currency: CurrencyTotals) -> Total:
    expected, priced, points = balance(state.series, state.odds, currency.index)
    rounded = Decimal(f"{expected:.12g}").quantize(currency.unit_for(currency.staked))
    return Total(
        currency=currency.name or None,
        bets=currency.bets,
        staked=currency.padded(currency.staked),
        paid=currency.padded(currency.paid),
        loss=currency.padded(currency.staked - currency.paid),
        expected_loss=currency.padded(rounded) if priced else None,
        priced_bets=priced,
        _balance=points,
    )


def _notes_on_bets(state: AuditState, archives: ArchiveMerger, missing: int) -> Iterator[str]:
    counts = {
        "Left out as repeats of bets already read: {}.": state.repeats,
        "Sports bets, which have no seeds and are not counted above: {}.": archives.sports_bets,
        "Gaps in the nonces: {} missing. A file, or another game's bets, may be absent.": missing,
        "Nonces that repeat under a seed that is not revealed yet: {}.": state.hidden_reused,
    }
    multiplier = archives.multiplier_name
    locations = {
        "Bets with the id of an earlier, different bet: {}. None was left out.": state.shared_ids,
        "Bets that an earlier file has under another id: {}. They were read once, but if the ids "
        "are the site's own, it used those nonces twice.": state.other_ids,
        f"Payouts that are not the amount times the {multiplier}: {{}}.": archives.inconsistent,
    }
    yield from (note.format(f"{count:,}") for note, count in counts.items() if count)
    yield from (note.format(where) for note, where in locations.items() if where.count)


def _hints(state: AuditState, sources: Sequence[BetSource]) -> Iterator[str]:
    """Notes on a column that may have gone unrecognised, or on a list of seeds that was no use."""
    seeded = ["server_seed", "commitment", "bet", "stake", "outcome", "payout"]
    usual = ["outcome"] if state.setups.chained else seeded
    tables = [source.columns for source in sources if source.has_other_columns]
    if lacking := [key for columns in tables for key in usual if key not in columns]:
        yield (
            msg(
                "No column was found for: {lacking}. If the file has one under another name, "
                "give it with [--map] {lacking2}=COLUMN.",
                lacking=", ".join(dict.fromkeys(lacking)),
                lacking2=lacking[0],
            )
        )
    if (listed := state.revealed.listed) and state.problems.hidden and not state.revealed.used:
        yield (
            msg(
                "No commitment in the history fits the {seeds} of [--seeds]. List the "
                "revealed server seeds, not their hashes.",
                seeds=count_text(len(listed), "seed", "seeds"),
            )
        )
