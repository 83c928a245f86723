"""The results of a history's rounds. Those of a long one are played by the compiled rule."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from housemath._engine.draws import Stream
from housemath._engine.game import Game, PlayedRound
from housemath._engine.players import ChartPlayer
from housemath._engine.scheme import Scheme
from housemath._questions.audit.seeds import Pair

# Rounds that are interpreted first: in all, so that a short audit needs no Numba, and of each rule.
WORTH_COMPILING, WORTH_A_RULE = 10_000, 500
_WORTH_A_PAIR = 4  # Rounds of one batch, to repay preparing their seeds for compiled code.
_NO_CHOICES = ChartPlayer(())


class Keyring(NamedTuple):
    """A batch's seed pairs. Those that are prepared for compiled code have an address."""

    pairs: Sequence[Any]
    addresses: Any
    sources: list[Any]  # They own the memory at those addresses.


class Rounds:
    def __init__(self) -> None:
        self.compiling = 0.0  # Seconds.
        self._asked: Counter[object] = Counter()
        self._warm: set[object] = set()
        self._signer: Callable[..., Callable[[str], bytes]] = lru_cache(64)(_signer)

    def play(
        self,
        game: Game,
        pair: Pair,
        nonce: int,
        actions: Sequence[str] | None = None,
        *,
        live: bool = False,
    ) -> PlayedRound:
        return game.play(self._stream(game, pair, nonce), actions, live=live)

    def result(self, game: Game, pair: Pair, nonce: int) -> int:
        """The result of a rule with no decisions."""
        return game.rule(self._stream(game, pair, nonce), game.settings, _NO_CHOICES)

    def crashes(self, game: Game, hashes: Sequence[str]) -> list[int]:
        scheme, rule, settings = game.scheme, game.rule, game.settings
        streams = (Stream(scheme, sign, "", 0) for sign in map(scheme.signer, hashes))
        return [rule(stream, settings, _NO_CHOICES) for stream in streams]

    def keyring(self, schemes: Sequence[Scheme], pairs: Sequence[Any], rounds: Any) -> Keyring:
        """`rounds` counts those that will be asked of each pair."""
        ring = Keyring(pairs, np.zeros(len(pairs), np.int64), [])
        if self._asked.total() + rounds.sum() < WORTH_COMPILING:
            return ring
        for at in np.flatnonzero(rounds >= _WORTH_A_PAIR).tolist():
            with self._compiling("hmac"):
                from housemath._engine.compiled.sources import open_source

                source = open_source(schemes[at], pairs[at].server, pairs[at].client, "hmac")
            ring.sources.append(source)
            ring.addresses[at] = source.memory.ctypes.data
        return ring

    def results(self, game: Game, ring: Keyring, places: Any, nonces: Any) -> Any:
        """The results for an array of nonces, each with its pair's place on the ring."""
        self._asked[game.rule] += len(nonces)
        results, addresses = np.zeros(len(nonces), np.int64), ring.addresses[places]
        fast = (addresses != 0) & (self._asked[game.rule] >= WORTH_A_RULE)
        if fast.any():
            with self._compiling(game.rule):
                from housemath._engine.compiled.replay import play

                results[fast] = play(game, ring.sources[0].fill, addresses[fast], nonces[fast])
        rest = zip(places[~fast].tolist(), nonces[~fast].tolist(), strict=True)
        results[~fast] = [self.result(game, ring.pairs[at], nonce) for at, nonce in rest]
        return results

    @contextmanager
    def _compiling(self, what: object) -> Iterator[None]:
        start = time.perf_counter()
        yield
        if what not in self._warm:
            self._warm.add(what)
            self.compiling += time.perf_counter() - start

    def _stream(self, game: Game, pair: Pair, nonce: int) -> Stream:
        return Stream(game.scheme, self._signer(game, pair.server), pair.client, nonce)


def _signer(game: Game, server: str) -> Callable[[str], bytes]:
    return game.scheme.signer(server)
