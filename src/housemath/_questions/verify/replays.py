"""The outcomes of a range of nonces, computed as they are asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, starmap
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.parameters import NameOrFile, Positional, Settings
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table
from housemath._engine.draws import Stream
from housemath._engine.game import Game
from housemath._engine.options import settings_of
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import ChartPlayer
from housemath._engine.scheme import ChainScheme, read_nonce, read_seed
from housemath._games import registry
from housemath._questions.verify.rounds import needs_chain

JSON_ROUNDS = Limit(
    msg("replayed rounds in one JSON object"), 1_000_000, msg("CSV streams any number.")
)
_SHOWN = 20


class ReplayedRound(NamedTuple):
    nonce: int
    outcome: Any


@dataclass(frozen=True)
class Replay(Result):
    """Iterate over it for each (nonce, outcome)."""

    game: str
    server_seed: str
    client_seed: str
    first: int
    last: int
    settings: dict[str, Any]
    _game: Game

    def __iter__(self) -> Iterator[ReplayedRound]:
        return starmap(ReplayedRound, self._outcomes())

    def _outcomes(self) -> Iterator[tuple[int, Any]]:
        game, client = self._game, self.client_seed
        scheme, sign = game.scheme, game.scheme.signer(self.server_seed)
        nonces = range(self.first, self.last + 1)
        if game.user_defined or game.actions or not isinstance(game.outcome, NumberOutcome):
            for nonce in nonces:
                yield nonce, game.outcome_of(game.play(Stream(scheme, sign, client, nonce)))
            return
        # Fast path for a numeric outcome. Formatting costs as much as playing, so it is cached.
        rule, value, player = game.rule, lru_cache(2**15)(game.outcome.value), ChartPlayer(())
        for nonce in nonces:
            yield nonce, value(rule(Stream(scheme, sign, client, nonce), game.settings, player))

    def to_dict(self) -> dict[str, Any]:
        JSON_ROUNDS.check(self.last - self.first + 1)
        rounds = [{"nonce": nonce, "outcome": outcome} for nonce, outcome in self._outcomes()]
        return super().to_dict() | {"rounds": rounds}

    def _rows(self) -> Rows:
        text, columns = self._game.outcome.text, self._game.outcome.columns
        yield "nonce", "outcome", *columns(next(self._outcomes())[1])
        for nonce, it in self._outcomes():
            yield (nonce, it) if isinstance(it, str) else (nonce, text(it), *columns(it).values())

    def _records(self) -> Iterator[dict[str, Any]]:
        """As many columns as iterating gives."""
        return ({key: row[key] for key in ReplayedRound._fields} for row in super()._records())

    def _view(self) -> Iterator[Block]:
        text = self._game.outcome.text
        rows = [(str(nonce), text(it)) for nonce, it in islice(self._outcomes(), _SHOWN)]
        yield Table((msg("Nonce"), msg("Outcome")), rows, "rl")
        if (more := self.last - self.first + 1 - _SHOWN) > 0:
            yield msg("And {more:,} more.", more=more)


def replay(
    game: NameOrFile[registry.GameLike],
    /,
    *,
    server: Positional[str],
    client: Positional[str],
    nonces: Positional[str | range],
    settings: Settings = None,
) -> Replay:
    """The outcomes of a range of nonces. The command prints them as CSV.

    Example: `housemath replay betkyo/limbo my-server-seed my-client-seed 0..9`

    Args:
        game: A name from `housemath games`, a slot file (.toml) or your own (.py).
        server: The revealed server seed, exactly as shown.
        client: Your client seed.
        nonces: FIRST..LAST, both included.
        settings: Change a rule of the game.

    In Python, `nonces` may also be a `range`.

    >>> list(replay("betkyo/limbo", server="0" * 63 + "1", client="betkyo", nonces="1..1"))
    [ReplayedRound(nonce=1, outcome='1.86')]
    """
    rules = registry.game(game, settings)
    if rules.unverifiable:
        raise InputError(rules.unverifiable)
    if isinstance(rules.scheme, ChainScheme):
        raise needs_chain(rules)
    if isinstance(nonces, range) and nonces.step == 1:
        nonces = f"{nonces.start}..{nonces.stop - 1}"
    start, dots, end = str(nonces).partition("..")
    dashed = re.search(r"\d\s*(?:[-–:]|to)\s*\d", start) or end.startswith(".")
    if dashed or (first := read_nonce(start)) > (last := read_nonce(end if dots else start)):
        raise InputError(
            msg(
                "The nonces {nonces} are no range. Write FIRST..LAST, like 0..99.",
                nonces=quoted(nonces),
            )
        )
    seeds = read_seed(server, msg("server")), read_seed(client, msg("client"))
    # Without the bets, since a user's pays are often lambdas, which do not pickle.
    result = Replay(
        rules.name, *seeds, first, last, settings_of(rules.chosen), replace(rules, bets=None)
    )
    next(iter(result))  # A fault in the key or the rule shows now, before any row is printed.
    return result
