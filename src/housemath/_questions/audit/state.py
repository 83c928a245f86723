"""The counts and records that an audit gathers over all its files."""

import time
from collections import Counter
from typing import Any

from housemath._engine.archives import Apart
from housemath._questions.audit.findings import Locations
from housemath._questions.audit.money import Currencies
from housemath._questions.audit.nonces import NonceSet
from housemath._questions.audit.odds import AdvertisedOdds
from housemath._questions.audit.problems import ProblemLog
from housemath._questions.audit.repeats import CompactMap, FileOverlap
from housemath._questions.audit.replayer import Replayer
from housemath._questions.audit.seeds import RevealedSeeds
from housemath._questions.audit.series import BetSeries
from housemath._questions.audit.setups import GameSetups
from housemath._questions.audit.skipped import Neighbours

_MOST_NOTES = 20


class AuditState:
    def __init__(
        self, setups: GameSetups, seeds: Any, decimals: int | None, mark: str | None, identify: bool
    ) -> None:
        self.started, self.setups, self.revealed = time.perf_counter(), setups, RevealedSeeds(seeds)
        self.decimal_mark, self.currencies = mark, Currencies(decimals)
        self.overlap: FileOverlap | None = None  # Set if there are several sources.
        self.replayer, self.problems = Replayer(), ProblemLog(identify=identify)
        self.odds, self.neighbours = AdvertisedOdds(), Neighbours()
        self.series = BetSeries(self.odds, self.replayer)
        # A flawed row's nonce fills a gap, but its intact copy in another file is no reuse.
        self.nonces, self.flawed_nonces = NonceSet(), NonceSet()
        self.rows = self.verified = self.repeats = self.paid_right = 0
        self.unconfirmed_payouts = 0  # They are in a file, and were found neither right nor wrong.
        self.hidden_reused = 0  # Nonces that repeat under a seed that is not revealed.
        self.without_commitment = self.without_outcome = 0  # These two count verified bets.
        self.chained: Counter[str] = Counter()  # Verified rounds of hash chains, by game family.
        self.payouts_not_checked: Counter[str] = Counter()  # Verified bets, by game.
        self.apart: Counter[Apart] = Counter()
        self.open_bets: dict[str, tuple[str, int]] = {}  # The file and the line, by id.
        self.without_money = Locations()  # Bets whose amounts cannot be read.
        self.without_payout = 0  # Those of them whose stake can, which biases the rest.
        self.shared_ids = Locations()  # Different bets under one id.
        self.other_ids = Locations()  # The same bet under another id.
        self.inconsistent = Locations()  # Payouts that are not the stake times the multiplier.
        self.failures = CompactMap()  # The hashes of each round and check that has failed.
        self.readings: dict[str, None] = {}  # Notes on how the files were read.

    def note(self, *readings: str) -> None:
        if len(self.readings) < _MOST_NOTES:
            self.readings |= dict.fromkeys(readings[:_MOST_NOTES])
