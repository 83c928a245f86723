"""A game and a bet, made ready for compiled play."""

import re
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from housemath._core.errors import InputError, one_of
from housemath._engine.bets import Bet, TallyKey
from housemath._engine.compiled.game import CompiledGame, Results, RuleError, count_results
from housemath._engine.compiled.sources import GENERATORS
from housemath._engine.game import Game
from housemath._engine.sampling import chart_of
from housemath._engine.scheme import Seeds, new_server_seed, read_seed

# How often each result came; with two tables, each pair of results.
Tally: TypeAlias = Counter[tuple[int, ...]]

COMPARED = 2000  # A user's rule must agree with the interpreter on this many rounds.


def read_stream(server: str | None, client: str | None, rng: str) -> tuple[str, str, str]:
    """The seeds and the generator. A seed that is not given is made at random."""
    return (
        new_server_seed() if server is None else read_seed(server, "server"),
        secrets.token_hex(4) if client is None else read_seed(client, "client"),
        one_of(rng, "generator", GENERATORS),
    )


def compile_game(game: Game, server: str, client: str, rng: str) -> CompiledGame:
    """A dealer whose code is compiled, and tried against the interpreter if it is a user's."""
    dealer = CompiledGame.of(game, chart_of(game), server=server, client=client, rng=rng)
    with compiled_faults(game):
        if game.user_defined:
            _compare(game, replace(dealer, rng="hmac"))
        dealer.warm()
    return dealer


def _compare(game: Game, dealer: CompiledGame) -> None:
    seeds = (Seeds(dealer.server, dealer.client, nonce) for nonce in range(COMPARED))
    expected = [game.play(game.stream(each)).result for each in seeds]
    found = dealer.results(0, COMPARED)
    for nonce, (plain, fast) in enumerate(zip(expected, found.tolist(), strict=True)):
        if plain != fast:
            raise InputError(
                f"On nonce {nonce}, {game.name} gives {plain} in Python but {fast} compiled. "
                "Keep every integer within 64 bits, and let the rule depend on its draws alone."
            )


@contextmanager
def compiled_faults(game: Game) -> Iterator[None]:
    """Turn a fault in a user's compiled rule into a refusal that says where it is."""
    try:
        yield
    except Exception as error:
        if not game.user_defined or isinstance(error, InputError | OSError):
            raise
        code, text = game.rule.__code__, re.sub(r"\x1b\[[\d;]*m", "", str(error))
        name = Path(code.co_filename).name
        if isinstance(error, RuleError):
            # Compiled code has no line numbers, but the interpreter meets the same fault.
            if error.dealer.rng == "hmac":
                seeds = Seeds(error.dealer.server, error.dealer.client, error.nonce)
                game.play(game.stream(seeds))
            raise InputError(f"{name} fails on nonce {error.nonce}: {error.cause}.") from error
        lines = re.findall(rf'{re.escape(name)}"?,? (?:line |\()(\d+)', text)
        causes = re.findall(
            r"^\s*((?:Untyped|Unknown|Cannot|Invalid|Use of|The use).*)", text, re.M
        )
        raise InputError(
            f"{name}, line {lines[0] if lines else code.co_firstlineno}: this cannot be compiled "
            f"({(causes or text.strip().splitlines() or [repr(error)])[0][:160]}). For simulate, "
            "keep to numbers, loops and plain functions, and make tables outside the rule tuples."
        ) from error


@dataclass(frozen=True)
class SimulationJob:
    """The work of a simulation: one or two dealers on the same nonces. It can be pickled."""

    dealers: tuple[CompiledGame, ...]
    keys: tuple[TallyKey | None, ...]

    @classmethod
    def of(cls, dealers: list[CompiledGame], bets: list[Bet]) -> "SimulationJob":
        return cls(tuple(dealers), tuple(bet.key for bet in bets))

    def __call__(self, first: int, count: int) -> Tally:
        tally: Tally = Counter()
        for parts in zip(*(dealer.chunks(first, count) for dealer in self.dealers), strict=True):
            if len(parts) == 2:
                tally.update(_count_pairs(*map(_as_examples, parts, self.keys)))
            else:
                tally.update({(it,): n for it, n in count_results(parts[0], self.keys[0]).items()})
        return tally


def _as_examples(results: Results, key: TallyKey | None) -> Results:
    """Each result replaced by the one that stands for its group."""
    return np.take(key.examples, key.of(results)) if key else results


def _count_pairs(left: Results, right: Results) -> dict[tuple[int, ...], int]:
    if all(side.min() >= 0 and side.max() < 2**31 for side in (left, right)):
        return {divmod(key, 2**31): n for key, n in count_results(left << 31 | right).items()}
    return Counter(zip(left.tolist(), right.tolist(), strict=True))
