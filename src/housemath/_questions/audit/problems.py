"""Writing up the bets that fail a check, and those that cannot be checked."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from housemath._core.errors import quoted
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._engine.game import Game, PlayedRound
from housemath._engine.options import setting_text
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.rounding import Rounding
from housemath._engine.scheme import Seeds
from housemath._questions.audit.entries import UNENDED, ZEROS, Entry
from housemath._questions.audit.findings import EXPLAINED, Problem, Unchecked
from housemath._questions.audit.money import CENT, Purse, owed_on
from housemath._questions.audit.outcomes import shown_text, spelling_of
from housemath._questions.audit.rulebooks import Rulebook, Wager
from housemath._questions.audit.seeds import Pair
from housemath._questions.verify.near_misses import NearMiss, commitment_misses, outcome_misses

LISTED = Limit("problems that an audit lists (the rest are counted)", 10_000)
REASONS = Limit("different reasons given for unchecked bets", 1000)
HIDDEN = "The server seed is not revealed yet."
_LINES = 100
_SHORTENED = re.compile(r"\d(?:[.,]\d\d?)?E-\d+")  # As a spreadsheet shows a small amount.


class Case:
    """What is known of one bet so far. The defaults sit on the class, to keep a new one cheap."""

    book: Rulebook
    pair: Pair
    nonce = result = 0
    stake = payout = Decimal(0)
    known_game: Game | None = None  # Once the row's game and settings are read.
    purse: Purse | None = None  # Once the money is read.
    wager: Wager | None = None
    claim: int | Fraction | None = None
    actions: Sequence[str] | None = None
    played: PlayedRound | None = None
    pays: Fraction | None = None  # Once the payout is found right.
    reused = copy = wrong_multiplier = False
    met = False  # Whether it was sought in the earlier files.
    partial = False  # Whether another file may have the whole of it.
    unread = doubt = ""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry


class Problems:
    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.listed: list[Problem] = []
        self._skipped: dict[tuple[str, str], tuple[list[int], list[int]]] = {}
        self._reasons: set[str] = set()

    def skip(self, file: str, lines: Sequence[int], reason: str) -> None:
        if len(self._reasons) < REASONS.most:
            self._reasons.add(reason)
        elif reason not in self._reasons and reason != HIDDEN:  # Those rows need no mending.
            reason = (
                f"Other reasons, past the limit of {REASONS.most:,} different ones. "
                "Mend the rows above, and run the audit again."
            )
        count, first = self._skipped.setdefault((file, reason), ([0], []))
        count[0] += len(lines)
        # The sieve gives a batch's lines after the checker has given its own.
        if len(first) < _LINES or min(lines) < first[-1]:
            first[:] = sorted([*first, *lines])[:_LINES]

    def unchecked(self) -> tuple[Unchecked, ...]:
        return tuple(
            Unchecked(file, reason, count[0], tuple(lines))
            for (file, reason), (count, lines) in self._skipped.items()
        )

    def accuse(self, kind: str, case: Case) -> None:
        if len(self.listed) < LISTED.most:
            self.listed.append(_written_up(kind, case, explain=len(self.listed) < EXPLAINED.most))
        self.kinds[kind] += 1


def excuse_for(kind: str, case: Case) -> str:
    """How the saving of the file could have caused this mismatch, if it could."""
    entry = case.entry
    if doubt := case.pair.doubt or (entry.doubt not in (UNENDED, ZEROS) and entry.doubt):
        return doubt
    if kind in ("commitment", "nonce-reused") or case.wrong_multiplier:
        return ""
    if doubt := case.doubt or case.book.doubt:
        return doubt
    if entry.doubt == ZEROS and kind == "outcome":
        misses = _written_up(kind, case, explain=True).near_misses
        if any(miss.kind == "zeros" for miss in misses):
            return ZEROS
    if entry.doubt == UNENDED:
        written = (entry.payout if kind == "payout" else entry.outcome).replace(",", ".")
        if _texts(kind, case)[1].startswith(written):
            return UNENDED
    if kind == "outcome":
        scale = case.book.game.outcome
        if isinstance(scale, NumberOutcome) and case.claim is not None:
            return scale.damage(case.claim, case.result)
        return ""
    return _rounded_away(case)


def _rounded_away(case: Case) -> str:
    assert case.wager and case.purse
    owed, unit = owed_on(case.stake, case.wager.bet.pays(case.result)), case.purse.unit
    gap, entry = abs(owed - case.payout), case.entry
    shortened = _SHORTENED.fullmatch(entry.stake) or _SHORTENED.fullmatch(entry.payout)
    to_unit = (
        case.wager.bet.rounding is Rounding.NONE and gap <= unit / 2 and not case.payout % unit
    )
    if to_unit or (shortened and gap < owed / 100):
        return "The amounts were rounded when the file was saved. Export it with all their digits."
    return ""


def _texts(kind: str, case: Case) -> tuple[str, str]:
    """The outcome or the payout that the file has, and the right one."""
    game, entry = case.book.game, case.entry
    if kind == "payout":
        assert case.wager and case.purse
        bet, purse = case.wager.bet, case.purse
        decimals = -purse.unit_for(case.stake).adjusted()
        owed = bet.payout(case.result, Fraction(case.stake), decimals)
        return f"{purse.text(case.payout):f}", decimal_text(owed, decimals)
    if case.played and case.played.result is None:
        cards = (game.outcome.label(*shown, game.settings) for shown in case.played.shown)
        return entry.outcome.strip(), f"a deal that begins {' '.join(cards)}"
    if case.played:
        return entry.outcome.strip(), shown_text(game, case.played, entry.outcome)
    scale = game.outcome
    assert isinstance(scale, NumberOutcome) and case.claim is not None
    found = decimal_text(Fraction(case.claim) / 10**scale.places, scale.places)
    if entry.outcome.strip() == scale.text(scale.value(int(case.claim))):  # A name, such as 00.
        found = entry.outcome.strip()
    return found, scale.text(scale.value(case.result))


def _written_up(kind: str, case: Case, *, explain: bool) -> Problem:
    game, pair, entry = case.book.game, case.pair, case.entry
    seeds = Seeds(pair.server or "", pair.client, case.nonce)
    claimed = price = expected = None
    misses: list[NearMiss] = []
    if kind == "commitment":
        found, expected = pair.commitment or "", game.scheme.commitment(seeds.server)
        detail = "The server seed does not hash to the commitment that was shown before the bet."
        misses = commitment_misses(game, seeds, found) if explain else []
    elif kind == "outcome":
        found, expected = _texts(kind, case)
        detail = f"The seeds give {expected}, but the file says {quoted(found)[1:-1]}."
        claimed = spelling.outcome_in(found) if (spelling := spelling_of(game, found)) else found
        misses = outcome_misses(game, seeds, claimed, case.actions) if explain else []
    elif case.wrong_multiplier:
        assert case.wager
        found, expected = entry.multiplier, decimal_text(case.wager.bet.pays(case.result))
        detail = f"The round pays x{expected}, but its payoutMultiplier is {quoted(found)[1:-1]}."
    elif kind == "payout":
        assert case.wager and case.purse
        (found, expected), bet = _texts(kind, case), case.wager.bet
        stake = f"{case.purse.text(case.stake):f}"
        detail = f"The bet {bet.text} for {stake} should return {expected}, but paid {found}."
        misses = [*_payout_misses(case, bet.pays(case.result))]
        if game.law and case.stake:
            decimals = -case.purse.unit_for(case.stake).adjusted()
            terms = ["--stake", stake, "--decimals", str(decimals)]
            price = shlex.join(["housemath", "price", game.name, bet.text, *terms, *_sets(game)])
    else:
        found, detail = str(case.nonce), "Another bet has the same seeds and the same nonce."
    nonce = None if case.book.chained else case.nonce
    command = _command(case, seeds, claimed)
    return Problem(
        entry.file,
        entry.line,
        nonce,
        kind,
        game.name,
        found[:1000],
        expected,
        detail,
        command,
        price,
        tuple(misses),
    )


def _payout_misses(case: Case, pays: Fraction) -> Iterator[NearMiss]:
    assert case.wager and case.purse
    terms = (*pays.as_integer_ratio(), case.wager.bet.rounding)
    if case.purse.paid_right(case.stake, case.payout + case.stake, *terms):
        yield NearMiss("profit", "payout", "the column holds the profit, without the stake", None)
    in_cents = replace(case.purse, unit=CENT, assumed=False)
    if case.payout and in_cents.paid_right(case.stake, case.payout, *terms):
        yield NearMiss("cents", "payout", "the site pays in hundredths (--decimals 2)", None)
    if Fraction(case.payout) == pays:
        yield NearMiss("multiplier", "payout", "the column holds the multiplier", None)


def _sets(game: Game) -> list[str]:
    changes = (f"{key}={setting_text(value)}" for key, value in game.changed.items())
    return [word for change in changes for word in ("--set", change)]


def _command(case: Case, seeds: Seeds, claimed: str | None) -> str:
    game, options = case.book.game, _sets(case.book.game)
    unfinished = case.played is not None and case.played.result is None
    if claimed is not None and not unfinished:
        options.append(f"--claimed={claimed[:1000]}")
    if case.book.chained:
        ends = ["--end", case.pair.commitment] if case.pair.commitment else []
        return shlex.join(["housemath", "chain", game.name, seeds.server, *ends, *options])
    if case.pair.commitment:
        options += ["--commitment", case.pair.commitment]
    if case.actions and not unfinished:
        options.append(f"--actions={','.join(case.actions)}")
    if spelling_of(game, case.entry.outcome):
        options.append("--explain")
    values = [game.name, seeds.server, seeds.client, str(seeds.nonce)]
    hyphen = any(value.startswith("-") for value in values)
    words = [*options, "--", *values] if hyphen else [*values, *options]
    return shlex.join(["housemath", "verify", *words])
