"""Plays the nonces that a history lacks. A site could cheat by skipping those that would win."""

from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._questions.audit.checked import Checked, PlacedBet
from housemath._questions.audit.findings import Skipped
from housemath._questions.audit.luck import chance_of_at_least
from housemath._questions.audit.replayer import Replayer
from housemath._questions.audit.seeds import SeedPair

PLAYED = Limit(
    msg("missing nonces that an audit plays, and seed pairs that it keeps for that"), 100_000
)
ALARM_BELOW = 1 / 1000


class Neighbours:
    """For each revealed seed pair, the bet at the end of each run of consecutive nonces."""

    def __init__(self) -> None:
        self._ends: dict[int, tuple[SeedPair, array[int], list[PlacedBet]]] = {}

    def add(self, checked: Checked) -> None:
        has_nonces = checked.setups.where(lambda it: it and not it.chained)
        rows = np.flatnonzero(checked.revealed & has_nonces & checked.bets.where(bool))
        rows = rows[np.lexsort([checked.nonces[rows], checked.pairs.codes[rows]])]
        codes, nonces = checked.pairs.codes[rows], checked.nonces[rows]
        is_end = (np.diff(codes, append=-1) != 0) | (np.diff(nonces, append=-1) != 1)
        for row in rows[is_end].tolist():
            pair = checked.pairs.at(row)
            if pair.key in self._ends or len(self._ends) < PLAYED.most:
                _, ends, bets = self._ends.setdefault(pair.key, (pair, array("q"), []))
                ends.append(checked.nonces[row])
                bets.append(checked.bets.at(row))

    def play(self, gaps: Iterable[tuple[int, range]], replayer: Replayer) -> Skipped:
        """`gaps` has each pair's key with a run of missing nonces, and a pair's come together."""
        chances: Counter[float] = Counter()
        rounds = wins = 0
        last_key = None
        for key, gap in gaps:
            if key not in self._ends or rounds == PLAYED.most:
                continue
            pair, ends, bets = self._ends[key]
            if key != last_key:
                last_key, order = key, np.argsort(ends)
                in_order = np.asarray(ends)[order]
            placed = bets[order[max(int(np.searchsorted(in_order, gap.start)) - 1, 0)]]
            game, odds = placed.setup.game, placed.odds
            for nonce in gap[: PLAYED.most - rounds] if odds else ():
                with suppress(InputError):
                    result = game.play(replayer.stream(game, pair, nonce)).result or 0
                    wins += placed.bet.net(result) > 0
                    rounds += 1
                    chances[odds.win_chance if odds else 0] += 1
        if not rounds:
            return Skipped()
        each, counts = np.array(list(chances)), np.array(list(chances.values()))
        chance = chance_of_at_least(wins, each, counts)
        return Skipped(rounds, wins, float(each @ counts), chance, chance < ALARM_BELOW)
