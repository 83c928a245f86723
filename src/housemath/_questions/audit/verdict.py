"""What an audit proved, what it did not, and what to do next, in plain sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from housemath._core.formatting import count_text, number_text, percent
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
    faults = ", ".join(f"{kinds[kind]:,} with {KINDS[kind]}" for kind in KINDS if kinds[kind])
    yield f"{kinds.total():,} of {count_text(bets, 'bet')} failed a check: {faults}."
    yield _common_near_miss(state.problems.listed[: EXPLAINED.most]) or (
        "Make sure that the file is as the site gave it. If it is, send the report "
        "(--html FILE) to the site's support, and ask them to explain."
    )


def _common_near_miss(tried: Sequence[Problem]) -> str:
    """A sentence on the innocent explanation that fits most problems, if there is one."""
    # A dict drops duplicates in a fixed order. A set would settle a tie differently in each run.
    fits = Counter(kind for p in tried for kind in {miss.kind: None for miss in p.near_misses})
    if not fits or 2 * (most := fits.most_common(1)[0])[1] <= len(tried):
        return ""
    kind, count = most
    first, miss = next((p, m) for p in tried for m in p.near_misses if m.kind == kind)
    share = "it" if len(tried) == 1 else f"{count:,} of the {len(tried):,} that were tried"
    return (
        f"An innocent slip may explain {share}: line {first.line} fits if {miss.explanation}. "
        "Look into that and run the audit again before you complain."
    )


def _proved(state: AuditState, bets: int) -> Iterator[str]:
    count, unsettled = state.verified, state.payouts_not_checked.total()
    lead = f"All {count:,} bets" if count == bets > 1 else count_text(count, "bet")
    if state.without_outcome == count:
        yield f"{lead} paid what the seeds say. The file has no outcomes to compare."
    else:
        paid = "" if unsettled else ", and paid right"
        yield f"{lead} had the outcome that the seeds give{paid}."
    if unsettled:
        games = ", ".join(sorted(state.payouts_not_checked))
        rest = " The others paid right." if unsettled < count else ""
        yield (
            f"The payout was not checked for {_of_them(unsettled, count)} ({games}), "
            f"because the file and the established rules do not settle it.{rest}"
        )
    if state.without_commitment + state.chained.total() < count:
        yield (
            "If the commitments are those that you saw before you bet, the outcomes were fixed "
            "by then."
        )
    if state.without_commitment:
        yield (
            f"There is no commitment for {_of_them(state.without_commitment, count)}, so nothing "
            "shows that the server seed was chosen before the bet."
        )
    for family in state.chained:
        yield f"To prove that the {family} rounds were fixed, run housemath chain with --to-end."


def _of_them(part: int, whole: int) -> str:
    return f"{part:,} of them" if part < whole else "it" if whole == 1 else "them"


def _unchecked(state: AuditState, count: int) -> Iterator[str]:
    yield f"{count_text(count, 'bet')} could not be checked, which is no sign of cheating."
    if state.problems.hidden:
        yield (
            f"For {_of_them(state.problems.hidden, count)}, the server seed is not revealed yet: "
            "rotate the seed on the site, then run the audit again with a new export, or with the "
            "revealed seeds in a file (--seeds FILE)."
        )
    if state.problems.hidden < count:
        yield "The reasons are listed under Not checked."


def _odds(evidence: Evidence, bets: int) -> Iterator[str]:
    games = f" ({', '.join(evidence.left_out)})" if evidence.left_out else ""
    if not evidence.bets:
        yield "The odds were not tested: that needs bets whose chances and payouts are known."
        return
    expected = number_text(evidence.expected_wins, 1)
    wins = f"{count_text(evidence.won, 'win')} where {expected} were expected"
    if evidence.alarm_at:
        yield (
            f"Alarm: the results were worse than the advertised odds allow, first after "
            f"{count_text(evidence.alarm_at, 'bet')}. In all you had {wins}. An honest game raises "
            f"this alarm in at most 1 of {ALARM} histories, so it is a reason to stop and ask, "
            "not a proof."
        )
    else:
        yield f"The odds raised no alarm: you had {wins}. That does not prove the odds:"
        if (edge := evidence.detectable_edge) is None:
            yield "these bets are too few to reveal even a very large house edge."
        else:
            rough = percent(round(edge, 2 if edge > 0.1 else 3), 1)
            yield (
                f"{count_text(evidence.bets, 'such bet')} could reveal a house edge of about "
                f"{rough} or more, but would likely miss a smaller one."
            )
    if evidence.bets < bets:
        yield (
            f"This covers {evidence.bets:,} of the {bets:,} bets, and leaves out those without "
            f"known chances or a stake{games}."
        )
    yield "The test holds only for a complete history, in the order of play."
