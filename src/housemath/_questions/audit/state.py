"""The counts and records that an audit gathers over all its files."""

import time
from collections import Counter
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from housemath._core.errors import InputError
from housemath._questions.audit.evidence import AdvertisedOdds, BetSeries
from housemath._questions.audit.findings import Locations
from housemath._questions.audit.money import CURRENCIES, CurrencyTotals
from housemath._questions.audit.problems import ProblemLog
from housemath._questions.audit.repeats import CompactMap, FileOverlap
from housemath._questions.audit.replayer import Replayer
from housemath._questions.audit.seeds import NonceSet, RevealedSeeds
from housemath._questions.audit.setups import GameSetup, GameSetups, ParsedBet

CACHED_CELLS = 2**15


class AuditState:
    def __init__(self, setups: GameSetups, seeds: Any, decimals: int | None, mark: str | None):
        self.started, self.setups, self.revealed = time.perf_counter(), setups, RevealedSeeds(seeds)
        self._decimals, self.decimal_mark = decimals, mark
        self.overlap: FileOverlap | None = None  # Set if there are several sources.
        self.replayer, self.problems = Replayer(), ProblemLog()
        self.odds, self.series = AdvertisedOdds(), BetSeries()
        self.currencies: dict[str, CurrencyTotals] = {}
        # A damaged row's nonce fills a gap, but its intact copy in another file is no reuse.
        self.nonces, self.damaged_nonces = NonceSet(), NonceSet()
        self.rows = self.verified = self.repeats = 0
        self.hidden_reused = 0  # Nonces that repeat under a seed that is not revealed.
        self.without_commitment = self.without_outcome = 0  # These two count verified bets.
        self.chained: Counter[str] = Counter()  # Verified rounds of hash chains, by game family.
        self.payouts_not_checked: Counter[str] = Counter()  # Verified bets, by game.
        self.unpriced_games: set[str] = set()  # Games with a bet whose chances are not known.
        self.shared_ids = Locations()  # Different bets under one id.
        self.other_ids = Locations()  # The same bet under another id.
        self.failures = CompactMap()  # The hashes of each round and check that has failed.
        self.parse_bet = lru_cache(CACHED_CELLS)(self._parse_bet)

    def currency(self, cell: str) -> CurrencyTotals:
        name = " ".join(normalize("NFKC", cell).split())[:40]
        if name.lower() not in self.currencies:
            CURRENCIES.check((index := len(self.currencies)) + 1)
            self.currencies[name.lower()] = CurrencyTotals(index, name, self._decimals)
        return self.currencies[name.lower()]

    def _parse_bet(self, setup: GameSetup, text: str | None) -> ParsedBet | str | None:
        """The bet, or why it cannot be read, or None if there is no payout to check."""
        game = setup.game
        bet = game.bet_menu.only() if game.bets else None
        if text is not None:
            try:
                bet = game.bet(text if text.strip() else None)
            except InputError as error:
                return error.message
        if bet and (law := setup.law(bet)):
            return ParsedBet(bet, *self.odds.add(bet, law))
        self.unpriced_games.add(game.name)
        return ParsedBet(bet, -1, ()) if bet else None
