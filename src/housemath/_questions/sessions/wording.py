"""The sentences that describe a session's terms, and the caveats that go with its figures."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from housemath._core.formatting import count_text, decimal_text, json_percent, number_text, percent
from housemath._core.messages import joined, msg, msg_in
from housemath._core.names import NameText
from housemath._core.view import Block, Verbatim
from housemath._engine.bets import Bet
from housemath._engine.evidence import Bases
from housemath._engine.rounding import Rounding
from housemath._questions.sessions.auto_bet import AUTO_BET
from housemath._questions.sessions.named_plans import PLANS
from housemath._questions.sessions.summary import SessionSummary
from housemath._questions.sessions.terms import ROUNDS, SessionChoices, SessionTerms

NO_PLAN_WINS = msg(
    "No plan beats the house edge. A plan changes how much is wagered and how the results are "
    "spread, never the share of each stake that is lost on average."
)
ENDINGS = {
    "goal": msg("The goal was reached."),
    "broke": msg("Everything was lost."),
    "short": msg("The next stake could not be covered."),
    "time": msg("Every round was played."),
    "stop_loss": msg("The stop-loss was reached."),
    "wagered": msg("The wagering target was reached."),
    "stopped": msg("The plan chose to stop."),
}
_UNDERSAMPLED_NOTE = msg(
    "Rare sessions weigh heavily here and came too few times, so the intervals of the "
    "means may be too narrow. Simulate more sessions."
)
_UNCOVERED_NOTE = msg(
    "A double or split that the balance cannot cover is not allowed: that hand takes the "
    "strategy's next best action, which loses a little more than the edge says. The "
    "edge, the total wagered, the plan and the table maximum go by first stakes."
)


def plan_title(name: str) -> str:
    """A built-in plan's name is translated, and a user's own is not."""
    return NameText(name) if name in (*PLANS, AUTO_BET) else name


def heading(title: str, plan: str) -> str:
    return msg("{title}: the {plan} plan", title=title, plan=plan_title(plan))


def terms_text(chosen: SessionChoices) -> str:
    amounts = (chosen.bankroll, chosen.base, chosen.table_max, chosen.goal)
    bankroll, base, table_max, goal = (number_text(amount or 0, 8) for amount in amounts)
    parts = [
        msg("A bankroll of {amount}", amount=bankroll),
        msg("a base stake of {amount}", amount=base),
        msg("a table maximum of {amount}", amount=table_max) if chosen.table_max else "",
        msg("a goal of {amount}", amount=goal) if chosen.goal else "",
        msg("a stop-loss of {amount}", amount=number_text(chosen.stop_loss, 8))
        if chosen.stop_loss
        else "",
        msg("{amount} to wager", amount=number_text(chosen.wager, 8)) if chosen.wager else "",
        msg("a rakeback of {share}", share=percent(chosen.rakeback)) if chosen.rakeback else "",
    ]
    if chosen.rounds:
        rounds = count_text(chosen.rounds, "round", "rounds")
        terms = msg("{amounts} and up to {rounds}.", amounts=joined(parts, ", "), rounds=rounds)
    else:
        terms = msg("{amounts} and no last round.", amounts=joined(parts, ", "))
    if chosen.short == "stop":
        return joined([terms, msg("A stake above the balance ends the session.")])
    return joined([terms, msg("A stake above the balance is cut to the balance.")])


def plan_notes(terms: SessionTerms) -> Iterator[str]:
    if terms.line:
        entries = joined(map(decimal_text, terms.line), msg_in("between numbers", ", "))
        yield msg("The line starts as {entries}.", entries=entries)
    if terms.auto_bet:
        yield joined(terms.auto_bet.sentences())
    if terms.stake_unit:
        yield msg(
            "The plan keeps its stake exact, and what is placed is that, rounded down to {unit}.",
            unit=decimal_text(terms.stake_unit),
        )


def notes_on(
    terms: SessionTerms,
    summary: SessionSummary,
    bets: Sequence[Bet],
    pays: Iterable[Fraction],
    reason: str,
) -> Iterator[str]:
    """The caveats that go with the figures. `reason` says why a count failed, if one did."""
    yield from plan_notes(terms)
    if terms.goal and terms.goal <= terms.bankroll:
        yield msg("The goal is a balance, not a profit, and the bankroll has already reached it.")
    if terms.bonus:
        yield msg(
            "A bonus that is not cleared is taken to be lost. Sites also limit the stakes, the "
            "games that count and what can be withdrawn, which is not priced here."
        )
    if reason:
        yield msg("{reason}, so the sessions are simulated.", reason=reason)
    if summary.uncovered:
        yield _UNCOVERED_NOTE
    if terms.payout_unit and any(pay.denominator > 1 for pay in pays):
        yield msg(
            "Each payout is rounded down to {unit}. That is counted in the "
            "balances and the mean loss, and comes on top of the edge.",
            unit=decimal_text(terms.payout_unit),
        )
    if bets[0].rounding is Rounding.UNPUBLISHED:
        yield msg("The site does not say how it rounds a payout, so none is rounded here.")
    if summary._cut_to:
        yield msg(
            "This game rounds no payout, but any part below {unit:.1g} is cut.",
            unit=float(summary._cut_to),
        )
    if terms.rounds is None and summary.ends.time.value:
        yield msg(
            "{share} of the sessions had not ended after {most:,} rounds and were cut off "
            "there, so every figure is for sessions of at most that length.",
            share=json_percent(summary.ends.time),
            most=ROUNDS.most,
        )
    if summary._undersampled:
        yield _UNDERSAMPLED_NOTE


def sources(basis: Bases | None, server: str | None, client: str | None) -> Iterator[Block]:
    """What an answer rests on: the evidence for the game's rules, and the seeds of any sample."""
    if basis:
        yield from basis._view()
    if server is not None:
        yield Verbatim(
            msg(
                "Server seed: {server_seed}\nClient seed: {client_seed}",
                server_seed=server,
                client_seed=client,
            )
        )
