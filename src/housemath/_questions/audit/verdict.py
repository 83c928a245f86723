"""What an audit proved, what it did not, and what to do next, in plain sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from housemath._core.formatting import count_text, number_text, percent
from housemath._core.messages import msg
from housemath._questions.audit.findings import ALARM, EXPLAINED, KINDS, Evidence, Problem
from housemath._questions.audit.state import AuditState


def verdict(state: AuditState, evidence: Evidence, bets: int) -> Iterator[str]:
    if state.problems.kinds:
        yield " ".join(_mismatches(state, bets))
    if state.verified:
        yield " ".join(_proved(state, bets))
    if unchecked := bets - state.verified - state.problems.kinds.total():
        yield " ".join(_unchecked(state, unchecked))
    yield " ".join(_odds(evidence, bets))


def _mismatches(state: AuditState, bets: int) -> Iterator[str]:
    kinds = state.problems.kinds
    faults = ", ".join(
        msg("{kinds:,} with {kinds2}", kinds=kinds[kind], kinds2=KINDS[kind])
        for kind in KINDS
        if kinds[kind]
    )
    yield msg(
        "{total:,} of {bets} failed a check: {faults}.",
        total=kinds.total(),
        bets=count_text(bets, "bet", "bets"),
        faults=faults,
    )
    yield _common_near_miss(state.problems.listed[: EXPLAINED.most]) or (
        msg(
            "Make sure that the file is as the site gave it. If it is, send the report "
            "([--html] FILE) to the site's support, and ask them to explain."
        )
    )


def _common_near_miss(tried: Sequence[Problem]) -> str:
    """A sentence on the innocent explanation that fits most problems, if there is one."""
    # A dict drops duplicates in a fixed order. A set would settle a tie differently in each run.
    fits = Counter(kind for p in tried for kind in {miss.kind: None for miss in p.near_misses})
    if not fits or 2 * (most := fits.most_common(1)[0])[1] <= len(tried):
        return ""
    kind, count = most
    first, miss = next((p, m) for p in tried for m in p.near_misses if m.kind == kind)
    share = (
        "it"
        if len(tried) == 1
        else msg("{count:,} of the {count2:,} that were tried", count=count, count2=len(tried))
    )
    return msg(
        "An innocent slip may explain {share}: line {line} fits if {explanation}. Look "
        "into that and run the audit again before you complain.",
        share=share,
        line=first.line,
        explanation=miss.explanation,
    )


def _proved(state: AuditState, bets: int) -> Iterator[str]:
    count, unsettled = state.verified, state.payouts_not_checked.total()
    lead = (
        msg("All {count:,} bets", count=count)
        if count == bets > 1
        else count_text(count, "bet", "bets")
    )
    if state.without_outcome == count:
        yield msg("{lead} paid what the seeds say. The file has no outcomes to compare.", lead=lead)
    else:
        paid = "" if unsettled else msg(", and paid right")
        yield msg("{lead} had the outcome that the seeds give{paid}.", lead=lead, paid=paid)
    if unsettled:
        games = ", ".join(sorted(state.payouts_not_checked))
        rest = msg(" The others paid right.") if unsettled < count else ""
        yield (
            msg(
                "The payout was not checked for {unsettled} ({games}), because the file and "
                "the established rules do not settle it.{rest}",
                unsettled=_of_them(unsettled, count),
                games=games,
                rest=rest,
            )
        )
    if state.without_commitment + state.chained.total() < count:
        yield (
            msg(
                "If the commitments are those that you saw before you bet, the outcomes were "
                "fixed by then."
            )
        )
    if state.without_commitment:
        yield (
            msg(
                "There is no commitment for {without_commitment}, so nothing shows that the "
                "server seed was chosen before the bet.",
                without_commitment=_of_them(state.without_commitment, count),
            )
        )
    for family in state.chained:
        yield msg(
            "To prove that the {family} rounds were fixed, run housemath chain with --to-end.",
            family=family,
        )


def _of_them(part: int, whole: int) -> str:
    return msg("{part:,} of them", part=part) if part < whole else "it" if whole == 1 else "them"


def _unchecked(state: AuditState, count: int) -> Iterator[str]:
    yield msg(
        "{bets} could not be checked, which is no sign of cheating.",
        bets=count_text(count, "bet", "bets"),
    )
    if state.problems.hidden:
        yield (
            msg(
                "For {hidden}, the server seed is not revealed yet: rotate the seed on the "
                "site, then run the audit again with a new export, or with the revealed "
                "seeds in a file ([--seeds] FILE).",
                hidden=_of_them(state.problems.hidden, count),
            )
        )
    if state.problems.hidden < count:
        yield msg("The reasons are listed under Not checked.")


def _odds(evidence: Evidence, bets: int) -> Iterator[str]:
    games = f" ({', '.join(evidence.left_out)})" if evidence.left_out else ""
    if not evidence.bets:
        yield msg("The odds were not tested: that needs bets whose chances and payouts are known.")
        return
    expected = number_text(evidence.expected_wins, 1)
    wins = msg(
        "{wins} where {expected} were expected",
        wins=count_text(evidence.won, "win", "wins"),
        expected=expected,
    )
    if evidence.alarm_at:
        yield (
            msg(
                "Alarm: the results were worse than the advertised odds allow, first after "
                "{bets}. In all you had {wins}. An honest game raises this alarm in at most "
                "1 of {alarm} histories, so it is a reason to stop and ask, not a proof.",
                bets=count_text(evidence.alarm_at, "bet", "bets"),
                wins=wins,
                alarm=ALARM,
            )
        )
    else:
        yield msg(
            "The odds raised no alarm: you had {wins}. That does not prove the odds:", wins=wins
        )
        if (edge := evidence.detectable_edge) is None:
            yield msg("these bets are too few to reveal even a very large house edge.")
        else:
            rough = percent(round(edge, 2 if edge > 0.1 else 3), 1)
            yield (
                msg(
                    "{such_bets} could reveal a house edge of about {rough} or more, but "
                    "would likely miss a smaller one.",
                    such_bets=count_text(evidence.bets, "such bet", "such bets"),
                    rough=rough,
                )
            )
    if evidence.bets < bets:
        yield (
            msg(
                "This covers {bets:,} of the {bets2:,} bets, and leaves out those without "
                "known chances or a stake{games}.",
                bets=evidence.bets,
                bets2=bets,
                games=games,
            )
        )
    yield msg("The test holds only for a complete history, in the order of play.")
