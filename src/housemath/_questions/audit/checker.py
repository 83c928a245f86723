"""The four checks on each bet, and the counts that they leave."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache, partial
from unicodedata import normalize

from housemath._core.errors import InputError
from housemath._engine.outcomes import claim_words
from housemath._engine.players import DECLINE
from housemath._questions.audit.dealing import Rounds
from housemath._questions.audit.entries import UNENDED, ZEROS, Entry, Source
from housemath._questions.audit.evidence import Odds, Series
from housemath._questions.audit.findings import Places
from housemath._questions.audit.money import CURRENCIES, Purse, returned, shows_multiplier
from housemath._questions.audit.numerals import Numerals, TwoWays, currency_of, whole_number
from housemath._questions.audit.outcomes import agrees, contrary_opening, plain_number, read_result
from housemath._questions.audit.problems import HIDDEN, Case, Problems, excuse_for
from housemath._questions.audit.repeats import Copies, Hashes
from housemath._questions.audit.rulebooks import Library, Rulebook, Wager
from housemath._questions.audit.seeds import Nonces, Pair, Revealed, read_pair

_KEPT = 2**15  # Readings of cells that are remembered.


class Ledger:
    """All that is gathered from every file."""

    def __init__(self, library: Library, revealed: Revealed, decimals: int | None) -> None:
        self.library, self.revealed, self._decimals = library, revealed, decimals
        self.rounds, self.nonces, self.problems = Rounds(), Nonces(), Problems()
        self.odds, self.series = Odds(), Series.empty()
        self.purses: dict[str, Purse] = {}
        self.rows = self.verified = self.repeats = self.hidden = self.hidden_reused = 0
        self.without_commitment = self.without_outcome = self.chained = 0
        self.unpaid: Counter[str] = Counter()  # Verified bets whose payout was not checked.
        self.unpriced: dict[str, None] = {}
        self.shared_ids, self.renamed = Places(), Places()
        self._failures = Hashes()
        self.wager = lru_cache(_KEPT)(self._read_wager)

    def failed_before(self, kind: str, case: Case) -> bool:
        """Note a failure, and return whether this round has failed that check already."""
        failure = hash((case.pair.key, case.nonce, case.book.game.name, kind))
        return self._failures.swap(failure, 0) is not None

    def _read_wager(self, book: Rulebook, text: str | None) -> Wager | str | None:
        """The bet, or why it cannot be read. None if it has no payout to check."""
        game = book.game
        bet = game.bet_menu.only() if game.bets else None
        if text is not None:
            try:
                bet = game.bet(text if text.strip() else None)
            except InputError as error:
                return str(error)
        if bet and (law := book.law(bet)):
            return Wager(bet, *self.odds.add(bet, law))
        self.unpriced[game.name] = None
        return Wager(bet, -1, ()) if bet else None

    def purse(self, cell: str) -> Purse:
        name = " ".join(normalize("NFKC", cell).split())[:40]
        if name.lower() not in self.purses:
            CURRENCIES.check(len(self.purses) + 1)
            self.purses[name.lower()] = Purse.of(len(self.purses), name, self._decimals)
        return self.purses[name.lower()]


class Checker:
    """Checks one file's bets. Most cells repeat, so their readings are remembered."""

    def __init__(
        self, ledger: Ledger, source: Source, mark: str | None, copies: Copies | None
    ) -> None:
        """`copies` is None for a lone file."""
        self.ledger, self.source, self.numerals = ledger, source, Numerals(source, mark)
        self.copies, self._merging = copies, copies is not None or source.merged
        self._has_money, self._has_outcome = "stake" in source.columns, "outcome" in source.columns
        self.amount = lru_cache(_KEPT)(self.numerals.amount)
        self.book = lru_cache(4096)(ledger.library.find)
        self.purse = lru_cache(1024)(ledger.purse)
        self.pair = lru_cache(4096)(self._read_pair)
        self.wager = lru_cache(_KEPT)(self._read_wager)
        self.claim = lru_cache(_KEPT)(partial(read_result, self.numerals))

    def count_verified(self, book: Rulebook, bets: int, committed: int, *, paid: bool) -> None:
        """`committed` counts those of the bets that have a commitment."""
        ledger = self.ledger
        ledger.verified += bets
        if not paid:
            ledger.unpaid[book.game.name] += bets
        if book.chained:
            ledger.chained += bets
        else:
            ledger.without_commitment += bets - committed
        if not self._has_outcome:
            ledger.without_outcome += bets

    def check(self, entry: Entry, *, met: bool = False) -> None:
        """`met` says that the bet was already sought in the earlier files, and is not there."""
        ledger, case = self.ledger, Case(entry)
        case.met, case.copy = met, bool(entry.copy)
        kind, reason = self._judge(case)
        if kind and self._merging and ledger.failed_before(kind, case) and case.copy:
            kind = None
        if kind:
            ledger.problems.accuse(kind, case)
        elif case.copy:
            ledger.repeats += 1
            return
        elif reason:
            ledger.problems.skip(entry.file, [entry.line], reason)
            if reason == HIDDEN:
                ledger.hidden += 1
                ledger.hidden_reused += case.reused
        else:
            committed = int(bool(case.pair.commitment))
            self.count_verified(case.book, 1, committed, paid=case.pays is not None)
        # The money of a copy was counted with the first, if every file has money.
        counted = entry.copy or (case.copy and self.copies and self.copies.by_money)
        if case.purse and not counted:
            self._enter(case, case.purse)

    def _judge(self, case: Case) -> tuple[str | None, str]:
        """The first check that the bet fails, or else any reason why it is unchecked."""
        entry = case.entry
        try:
            self._read(case)
            if case.pair.server is None:
                return None, HIDDEN
            kind = self._fault(case)
            excuse = excuse_for(kind, case) if kind else ""
        except TwoWays as error:
            raise InputError(f"{entry.file}, line {entry.line}: {error}") from error
        except InputError as error:
            if self.copies and not case.met:
                case.copy |= self.copies.meet_unread(entry, float(case.stake), float(case.payout))
            # The cells of a short row may have moved, so they are not quoted.
            return None, str(error) if entry.doubt in ("", UNENDED, ZEROS) else entry.doubt
        return None if excuse else kind, excuse

    def _read(self, case: Case) -> None:
        """Fill in what the row says, and whether its bet or its nonce was met before."""
        entry = case.entry
        if entry.damage:
            raise InputError(entry.damage)
        if self._has_money:
            try:
                case.stake, case.payout = self.amount(entry.stake), self.amount(entry.payout)
                case.purse = self.purse(currency_of(entry.currency, entry.stake))
            except TwoWays:
                raise
            except InputError as error:
                case.unread = str(error)
        book = self.book(entry.game, entry.settings, entry.rules)
        if entry.unread or isinstance(book, str):
            raise InputError(entry.unread or book)
        if book.sized and entry.outcome.strip():
            settings = book.with_size(entry.settings, len(claim_words(entry.outcome)))
            if isinstance(book := self.book(entry.game, settings, entry.rules), str):
                raise InputError(book)
        case.book, case.known_game = book, book.game
        if isinstance(wager := self.wager(book, entry.bet), str):
            case.unread = case.unread or wager
        else:
            case.wager = wager
        pair = case.pair = self.pair(book, entry.server_seed, entry.commitment, entry.client_seed)
        if not book.chained:
            case.nonce = whole_number(entry.nonce)
        if self.copies and not case.met:
            money = float(case.stake), float(case.payout)
            outcome, row = (
                None if pair.key else self._said(case),
                (entry.file, entry.line, entry.id),
            )
            case.copy |= self.copies.meet(book, pair, case.nonce, *money, case.wager, outcome, row)
            case.met = True
        if book.chained or case.copy:
            return
        # A row that is damaged or cut off may be whole in another file.
        case.partial = self._merging and bool(case.unread or entry.doubt not in ("", ZEROS))
        if case.partial:
            self.ledger.nonces.fill_gap(pair, case.nonce)
        else:
            case.reused = self.ledger.nonces.add(pair, case.nonce)

    def _said(self, case: Case) -> object:
        """The outcome, in one form however a number is written."""
        written = case.entry.outcome
        try:
            claim = self.claim(case.book, written) if case.book.numeric else None
        except InputError:
            return written
        return written if claim is None else claim

    def _fault(self, case: Case) -> str | None:
        """The first check that the bet fails. Raises `InputError` if it cannot be checked."""
        entry, book, pair = case.entry, case.book, case.pair
        if not pair.kept:
            return "commitment"
        if not self._outcome_agrees(case):
            return "outcome"
        if case.wager and case.purse:
            bet = case.wager.bet
            pays = bet.pays(case.result)
            top, bottom = pays.as_integer_ratio()
            if not case.purse.paid_right(case.stake, case.payout, top, bottom, bet.rounding):
                return "payout"
            case.pays = pays
            if entry.multiplier and _wrong_multiplier(case, top / bottom):
                case.wrong_multiplier = True
                return "payout"
        if case.partial and not case.unread and (case.pays is not None or not self._has_money):
            case.reused = self.ledger.nonces.add(pair, case.nonce)  # It proved to be whole.
        if case.reused:
            return "nonce-reused"
        if case.unread:
            raise InputError(case.unread)
        if not entry.outcome.strip():
            if self._has_outcome:
                raise InputError("The outcome is empty. Fill it in.")
            if case.pays is None:
                raise InputError(
                    f"With no outcome, and no payout of {book.game.name} that we can work out, "
                    "there is nothing to compare. Name the outcome's column with --map."
                )
        return None

    def _outcome_agrees(self, case: Case) -> bool:
        entry, book, rounds = case.entry, case.book, self.ledger.rounds
        if book.numeric:
            claim = case.claim = self.claim(book, entry.outcome)
            if claim is not None or not entry.outcome.strip():
                case.result = rounds.result(book.game, case.pair, case.nonce)
                return claim is None or claim == case.result
        game = book.game
        case.actions = (game.actions and entry.actions.replace(",", " ").split()) or None
        opening = partial(contrary_opening, rounds, game, case.pair, case.nonce, entry.outcome)
        try:
            case.played = played = rounds.play(game, case.pair, case.nonce, case.actions)
        except InputError:  # The actions do not suit the hand, which may be another hand.
            case.played = opening()
            if case.played is None:
                raise
            return False
        case.result = played.result or 0
        right = not entry.outcome.strip() or agrees(game, played, entry.outcome)
        if not case.actions and set(played.actions) - {DECLINE} and not opening():
            case.doubt = "The row does not say how the hand was played. Fill in its actions."
        return right

    def _enter(self, case: Case, purse: Purse) -> None:
        """Add the bet's money to the totals, and to the series behind the e-values."""
        staked, wager, series = case.stake, case.wager, self.ledger.series
        if case.entry.actions:
            share = self._stakes(case)
            staked = staked * share.numerator / share.denominator
        purse.bets += 1
        purse.staked += staked
        purse.paid += case.payout
        money = float(case.stake), float(case.payout)
        series.stakes.append(money[0])
        series.profits.append(money[1] - float(staked))
        series.purses.append(purse.index)
        if wager and wager.odds >= 0:
            series.odds.append(wager.odds)
            known = case.pays is not None
            back = case.pays if known else returned(case.stake, case.payout, wager, purse, *money)
            series.returns.append(float(back or 0))
        else:
            series.odds.append(-1)
            series.returns.append(0.0)

    def _stakes(self, case: Case) -> Fraction:
        if case.wager and case.pays is not None:
            return case.wager.bet.staked(case.result)
        actions = case.entry.actions.lower().replace(",", " ").split()
        return 1 + case.known_game.cost_of(actions) if case.known_game else Fraction(1)

    def _read_pair(self, book: Rulebook, server: str, commitment: str, client: str) -> Pair:
        revealed = self.ledger.revealed
        return read_pair(book.game.scheme, server, commitment, client, revealed, self.source)

    def _read_wager(self, book: Rulebook, cell: str) -> Wager | str | None:
        named = book.game.bets and not book.game.bet_menu.only() and "bet" in self.source.columns
        wager = self.ledger.wager(book, plain_number(self.numerals, cell) if named else None)
        if isinstance(wager, Wager) and (reason := book.unknown_pays or wager.bet.incomplete):
            return reason if self._has_money else None  # What the file omits is never guessed.
        return wager


def _wrong_multiplier(case: Case, pays: float) -> bool:
    """A site may also work it out from the payout that it rounded."""
    paid = float(case.payout / case.stake) if case.stake else 0.0
    return not any(shows_multiplier(case.entry.multiplier, it) for it in (pays, paid))
