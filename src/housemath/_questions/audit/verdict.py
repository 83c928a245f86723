"""What an audit proved, what it did not, and what to do next, in plain sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from housemath._core.formatting import count_text, number_text, one_in, percent
from housemath._core.messages import joined, msg, msg_in, plural
from housemath._questions.audit.findings import ALARM, EXPLAINED, KINDS, Evidence, Problem, Skipped
from housemath._questions.audit.state import AuditState


def verdict(
    state: AuditState,
    bets: int,
    unread: Sequence[str],
    skipped: Skipped,
    evidence: Evidence,
    *,
    withheld: bool,
    advice: bool,
) -> Iterator[str]:
    """`unread` names what was not read, and `withheld` says that the money is not summed up.

    Without `advice`, the sentences that tell the player what to do next are left out.
    """
    sentences = None if advice else 1
    if state.problems.kinds:
        yield joined(islice(_mismatches(state, bets), sentences))
    if state.unconfirmed_payouts:
        yield plural(
            "This is no all-clear: the payout of {count:,} bet was not checked.",
            "This is no all-clear: the payouts of {count:,} bets were not checked.",
            state.unconfirmed_payouts,
        )
    if unread:
        yield joined([msg("This is no all-clear."), *unread])
    if skipped.alarm:
        yield joined(_skipped(skipped))
    if state.verified:
        yield joined(_proved(state, bets))
    if unchecked := bets - state.verified - state.problems.kinds.total():
        yield joined(islice(_unchecked(state, unchecked), sentences))
    if skipped.rounds and not skipped.alarm:
        yield joined(_skipped(skipped))
    if withheld:
        yield msg(
            "No totals or odds are given, as they could mislead without the bets whose amounts "
            "cannot be read: {bets}.",
            bets=state.without_money.text(),
        )
    else:
        yield joined(_odds(evidence, bets))


def _skipped(skipped: Skipped) -> Iterator[str]:
    yield plural(
        "{count:,} missing nonce was played at the bet before it: {wins:,} would have won, where "
        "{expected} were expected.",
        "{count:,} missing nonces were played at the bet before each: {wins:,} would have won, "
        "where {expected} were expected.",
        skipped.rounds,
        wins=skipped.wins,
        expected=number_text(skipped.expected_wins, 1),
    )
    if skipped.alarm:
        yield msg(
            "Alarm: the chance of so many wins by luck is {chance}. Either the file leaves out "
            "bets that you won, or the site skipped those nonces. Ask the site for them.",
            chance=_how_often(skipped.chance),
        )


def _how_often(chance: float) -> str:
    return one_in(1 / float(f"{1 / max(chance, 1e-299):.2g}"))


def _mismatches(state: AuditState, bets: int) -> Iterator[str]:
    kinds = state.problems.kinds
    faults = (
        msg("{count:,} with {fault}", count=kinds[kind], fault=fault)
        for kind, fault in KINDS.items()
        if kinds[kind]
    )
    yield plural(
        "{count:,} of {bets} failed a check: {faults}.",
        "{count:,} of {bets} failed a check: {faults}.",
        kinds.total(),
        bets=count_text(bets, "bet", "bets"),
        faults=joined(faults, ", "),
    )
    yield _common_near_miss(state.problems.listed[: EXPLAINED.most]) or msg(
        "Make sure that the file is as the site gave it. If it is, send the report "
        "([--html FILE]) to the site's support, and ask them to explain."
    )


def _common_near_miss(tried: Sequence[Problem]) -> str:
    """A sentence on the innocent explanation that fits most problems, if there is one."""
    # A dict drops duplicates in a fixed order. A set would settle a tie differently in each run.
    fits = Counter(kind for p in tried for kind in {miss.kind: None for miss in p.near_misses})
    if not fits or 2 * (most := fits.most_common(1)[0])[1] <= len(tried):
        return ""
    kind, count = most
    first, miss = next((p, m) for p in tried for m in p.near_misses if m.kind == kind)
    share = msg_in("the failed check", "it")
    if len(tried) > 1:
        share = msg("{count:,} of the {tried:,} that were tried", count=count, tried=len(tried))
    return msg(
        "An innocent slip may explain {share}: line {line} fits if {explanation}. Look "
        "into that and run the audit again before you complain.",
        share=share,
        line=first.line,
        explanation=miss.explanation,
    )


def _proved(state: AuditState, bets: int) -> Iterator[str]:
    count, unsettled = state.verified, state.payouts_not_checked.total()
    yield _what_agrees(state, bets)
    if unsettled:
        yield msg(
            "The payout was not checked for {bets} ({games}), because the file and the "
            "established rules do not settle it.",
            bets=_of_them(unsettled, count),
            games=", ".join(sorted(state.payouts_not_checked)),
        )
    if 0 < unsettled < count:
        yield msg("The others paid right.")
    if state.without_commitment + state.chained.total() < count:
        yield msg(
            "If the commitments are those that you saw before you bet, the outcomes were "
            "fixed by then."
        )
    if state.without_commitment:
        yield msg(
            "There is no commitment for {bets}, so nothing shows that the server seed was "
            "chosen before the bet.",
            bets=_of_them(state.without_commitment, count),
        )
    for family in state.chained:
        yield msg(
            "To prove that the {family} rounds were fixed, run housemath chain with --to-end.",
            family=family,
        )


def _what_agrees(state: AuditState, bets: int) -> str:
    """English has one form for any count, but in other languages the verb changes with it."""
    count = state.verified
    verified = count_text(count, "bet", "bets")
    if count == bets > 1:
        verified = msg("All {count:,} bets", count=count)
    if state.without_outcome == count:
        return plural(
            "{bets} paid what the seeds say. The file has no outcomes to compare.",
            "{bets} paid what the seeds say. The file has no outcomes to compare.",
            count,
            bets=verified,
        )
    if state.payouts_not_checked.total():
        return plural(
            "{bets} had the outcome that the seeds give.",
            "{bets} had the outcome that the seeds give.",
            count,
            bets=verified,
        )
    return plural(
        "{bets} had the outcome that the seeds give, and paid right.",
        "{bets} had the outcome that the seeds give, and paid right.",
        count,
        bets=verified,
    )


def _of_them(part: int, whole: int) -> str:
    if part < whole:
        return msg_in("bets", "{count:,} of them", count=part)
    return msg_in("bets", "it") if whole == 1 else msg_in("bets", "them")


def _unchecked(state: AuditState, count: int) -> Iterator[str]:
    yield plural(
        "{count:,} bet could not be checked, which is no sign of cheating.",
        "{count:,} bets could not be checked, which is no sign of cheating.",
        count,
    )
    if state.problems.hidden:
        yield msg(
            "For {bets}, the server seed is not revealed yet: rotate the seed on the site, then "
            "run the audit again with a new export, or with the revealed seeds in a file "
            "([--seeds FILE]).",
            bets=_of_them(state.problems.hidden, count),
        )
    if state.problems.hidden < count:
        yield msg("The reasons are listed under Not checked.")
    if state.paid_right > state.verified - state.payouts_not_checked.total():
        yield msg(
            "Payouts need no seeds: {count:,} in all agree with the outcomes in the file.",
            count=state.paid_right,
        )


def _odds(evidence: Evidence, bets: int) -> Iterator[str]:
    if not evidence.bets:
        yield msg("The odds were not tested: that needs bets whose chances and payouts are known.")
        return
    wins = plural(
        "{count:,} win where {expected} were expected",
        "{count:,} wins where {expected} were expected",
        evidence.won,
        expected=number_text(evidence.expected_wins, 1),
    )
    if evidence.alarm_at:
        yield msg(
            "Alarm: the results were worse than the advertised odds allow, first after {bets}. "
            "In all you had {wins}. An honest game raises this alarm in at most 1 of {alarm} "
            "histories, so it is a reason to stop and ask, not a proof.",
            bets=count_text(evidence.alarm_at, "bet", "bets"),
            wins=wins,
            alarm=ALARM,
        )
        yield from _luck(evidence)
    else:
        yield msg("The odds raised no alarm: you had {wins}.", wins=wins)
        yield from _luck(evidence)
        yield _what_could_be_missed(evidence)
    if evidence.trials > evidence.bets:
        yield msg("Where a bet is made pick by pick, each safe pick counts as a win.")
    if evidence.bets < bets:
        games = f" ({', '.join(evidence.left_out)})" if evidence.left_out else ""
        yield msg(
            "This covers {covered:,} of the {bets:,} bets, and leaves out those without known "
            "chances or a stake{games}.",
            covered=evidence.bets,
            bets=bets,
            games=games,
        )
    yield msg("The test holds only for a complete history, in the order of play.")


def _luck(evidence: Evidence) -> Iterator[str]:
    if evidence.luck is None or evidence.luck >= 0.5:
        yield msg("In wins, that is no worse than usual.")
        return
    yield msg("A run this bad or worse: {chance}.", chance=_how_often(evidence.luck))
    if not evidence.alarm and evidence.luck < 0.05:
        yield msg(
            "That alone raises no alarm: players stop and look when things go badly, and at some "
            "point many honest histories look this unlucky. The alarm allows for that."
        )


def _what_could_be_missed(evidence: Evidence) -> str:
    if (edge := evidence.detectable_edge) is None:
        return msg(
            "That does not prove the odds: these bets are too few to reveal even a very large "
            "house edge."
        )
    return plural(
        "That does not prove the odds: {count:,} such bet could reveal a house edge of about "
        "{edge} or more, but would likely miss a smaller one.",
        "That does not prove the odds: {count:,} such bets could reveal a house edge of about "
        "{edge} or more, but would likely miss a smaller one.",
        evidence.bets,
        edge=percent(round(edge, 2 if edge > 0.1 else 3), 1),
    )
