"""Turns the state of a finished audit into its result."""

import time
from collections.abc import Iterator, Sequence
from decimal import Decimal

from housemath._core.errors import InputError
from housemath._core.messages import msg, plural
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
        raise InputError(_no_bets(", ".join(names[:5]), archives.sports_bets))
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


def _no_bets(files: str, sports_bets: int) -> str:
    if sports_bets:
        return msg(
            "There are no bets in {files}, other than sports bets, which have no seeds. "
            "Choose a file with your bet history.",
            files=files,
        )
    return msg("There are no bets in {files}. Choose a file with your bet history.", files=files)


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
    if state.repeats:
        yield msg("Left out as repeats of bets already read: {count:,}.", count=state.repeats)
    if archives.sports_bets:
        yield msg(
            "Sports bets, which have no seeds and are not counted above: {count:,}.",
            count=archives.sports_bets,
        )
    if missing:
        yield msg(
            "Gaps in the nonces: {count:,} missing. A file, or another game's bets, may be absent.",
            count=missing,
        )
    if state.hidden_reused:
        yield msg(
            "Nonces that repeat under a seed that is not revealed yet: {count:,}.",
            count=state.hidden_reused,
        )
    if state.shared_ids.count:
        yield msg(
            "Bets with the id of an earlier, different bet: {bets}. None was left out.",
            bets=state.shared_ids.text(),
        )
    if state.other_ids.count:
        yield msg(
            "Bets that an earlier file has under another id: {bets}. They were read once, but if "
            "the ids are the site's own, it used those nonces twice.",
            bets=state.other_ids.text(),
        )
    if archives.inconsistent.count:
        yield msg(
            "Payouts that are not the amount times the {field}: {bets}.",
            field=archives.multiplier_name,
            bets=archives.inconsistent.text(),
        )


def _hints(state: AuditState, sources: Sequence[BetSource]) -> Iterator[str]:
    """Notes on a column that may have gone unrecognised, or on a list of seeds that was no use."""
    seeded = ["server_seed", "commitment", "bet", "stake", "outcome", "payout"]
    usual = ["outcome"] if state.setups.chained else seeded
    tables = [source.columns for source in sources if source.has_other_columns]
    if lacking := [key for columns in tables for key in usual if key not in columns]:
        yield msg(
            "No column was found for: {keys}. If the file has one under another name, "
            "give it with [--map {key}=COLUMN].",
            keys=", ".join(dict.fromkeys(lacking)),
            key=lacking[0],
        )
    if (listed := state.revealed.listed) and state.problems.hidden and not state.revealed.used:
        yield plural(
            "No commitment in the history fits the {count:,} seed of [--seeds]. "
            "List the revealed server seeds, not their hashes.",
            "No commitment in the history fits the {count:,} seeds of [--seeds]. "
            "List the revealed server seeds, not their hashes.",
            len(listed),
        )
