"""Turns the state of a finished audit into its result."""

import time
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial

from housemath._core.errors import InputError
from housemath._core.messages import msg, plural
from housemath._engine.archives import Apart
from housemath._questions.audit.evidence import e_values, is_too_many
from housemath._questions.audit.findings import KINDS, Total
from housemath._questions.audit.money import CurrencyTotals
from housemath._questions.audit.report import Audit
from housemath._questions.audit.rows import BetSource
from housemath._questions.audit.sources import FileOpener
from housemath._questions.audit.state import AuditState
from housemath._questions.audit.verdict import verdict


def summarise(
    names: list[str], sources: list[BetSource], opener: FileOpener, state: AuditState
) -> Audit:
    problems, groups = state.problems, state.problems.unchecked()
    unchecked, mismatched = sum(group.bets for group in groups), problems.kinds.total()
    if not (bets := state.verified + mismatched + unchecked):
        raise InputError(_no_bets(", ".join(names[:5]), state.apart.total()))
    state.payouts_not_checked = +state.payouts_not_checked
    unread = state.without_money.count
    withheld = bool(state.without_payout) or is_too_many(unread, bets)
    evidence = e_values(state.series, state.odds, withheld=withheld)
    missing = sum(gap.stop - gap.start for _, gap in state.nonces.gaps(state.flawed_nonces))
    gaps = state.nonces.gaps(state.flawed_nonces) if missing else ()
    skipped = state.neighbours.play(gaps, state.replayer)
    currencies = [it for _, it in sorted(state.currencies.by_name.items()) if it.bets]
    in_doubt = unchecked or state.unconfirmed_payouts or skipped.alarm or opener.unread
    sentences = partial(verdict, state, bets, opener.unread, skipped, evidence, withheld=withheld)
    return Audit(
        files=tuple(names),
        bets=bets,
        verified=state.verified,
        mismatched=mismatched,
        unchecked=unchecked,
        all_clear=not (mismatched or in_doubt),
        paid_right=state.paid_right,
        unconfirmed_payouts=state.unconfirmed_payouts,
        payouts_not_checked=state.payouts_not_checked.total(),
        without_commitment=state.without_commitment,
        sports_bets=state.apart[Apart.SPORTS],
        other_studio_bets=state.apart[Apart.OTHER_STUDIO],
        repeats=state.repeats,
        shared_ids=state.shared_ids.count,
        missing_nonces=missing,
        skipped=skipped,
        kinds={kind: problems.kinds[kind] for kind in KINDS},
        problems=tuple(problems.listed),
        not_checked=groups,
        not_read=tuple(opener.unread),
        totals=() if withheld else tuple(_total(state, currency) for currency in currencies),
        evidence=evidence,
        verdict=tuple(sentences(advice=True)),
        _findings=tuple(sentences(advice=False)),
        notes=(
            *state.readings,
            *_notes_on_files(state, opener, withheld=withheld),
            *_notes_on_bets(state, sources, missing),
            *_hints(state, sources),
        ),
        seconds=time.perf_counter() - state.started - sum(state.replayer.compile_seconds.values()),
    )


def _no_bets(files: str, apart: int) -> str:
    if apart:
        return msg(
            "There are no bets in {files}, other than sports bets or other studios' games, which "
            "have no seeds. Choose a file with your bet history.",
            files=files,
        )
    return msg("There are no bets in {files}. Choose a file with your bet history.", files=files)


def _total(state: AuditState, currency: CurrencyTotals) -> Total:
    expected, priced, points = state.series.balance(currency.index)
    staked, paid = currency.totals()
    rounded = Decimal(f"{expected:.12g}").quantize(currency.unit_for(staked))
    return Total(
        currency=currency.name or None,
        bets=currency.bets,
        staked=currency.padded(staked),
        paid=currency.padded(paid),
        loss=currency.padded(staked - paid),
        expected_loss=currency.padded(rounded) if priced else None,
        priced_bets=priced,
        _balance=points,
    )


def _notes_on_files(state: AuditState, opener: FileOpener, *, withheld: bool) -> Iterator[str]:
    for table in opener.tables[:20]:
        if table.footers.count:
            yield msg(
                "Rows with no seeds and no game that we know, which are left out as totals, notes "
                "or other studios' games: {rows}.",
                rows=table.footers.text(),
            )
    if opener.other_sheets:
        yield msg(
            "Sheets with no table of bets: {sheets}.", sheets=", ".join(opener.other_sheets[:20])
        )
    if state.without_money.count and not withheld:
        yield msg(
            "Bets that are not in the totals, as their amounts cannot be read: {bets}.",
            bets=state.without_money.text(),
        )


def _notes_on_bets(state: AuditState, sources: Sequence[BetSource], missing: int) -> Iterator[str]:
    if state.repeats:
        yield msg("Left out as repeats of bets already read: {count:,}.", count=state.repeats)
    if studio_bets := state.apart[Apart.OTHER_STUDIO]:
        yield msg(
            "Bets on other studios' games, which have no seeds and are not counted above: "
            "{count:,}.",
            count=studio_bets,
        )
    if sports_bets := state.apart[Apart.SPORTS]:
        yield msg(
            "Sports bets, which have no seeds and are not counted above: {count:,}.",
            count=sports_bets,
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
    if state.inconsistent.count:
        yield msg(
            "Payouts that are not the amount times the {field}: {bets}.",
            field=max(source.multiplier_name for source in sources),
            bets=state.inconsistent.text(),
        )


def _hints(state: AuditState, sources: Sequence[BetSource]) -> Iterator[str]:
    """Notes on a column that may have gone unrecognised, or on a list of seeds that was no use."""
    seeded = ["server_seed", "commitment", "bet", "stake", "outcome", "payout"]
    usual = ["outcome"] if state.setups.chained else seeded
    tables = [{*it.columns} for it in sources if it.has_other_columns]
    tables = [columns | {"bet"} if "target" in columns else columns for columns in tables]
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
