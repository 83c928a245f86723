"""`spin`: one round of a slot whose reels stop where they are told to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from housemath._core.errors import InputError, quoted
from housemath._core.formatting import decimal_text, multiplier_text
from housemath._core.limits import Limit
from housemath._core.messages import msg, parameter
from housemath._core.numbers import read_count
from housemath._core.parameters import Count, NameOrFile, Param, Settings
from housemath._core.result import Result
from housemath._core.view import Block, Heading, Verbatim, facts
from housemath._engine.draws import Stream
from housemath._engine.game import Game
from housemath._engine.options import settings_of
from housemath._engine.scheme import Seeds, read_seeds
from housemath._games import registry
from housemath._games.slots.outcome import machine_of

FORCED = Limit(msg("characters in all of [--stops]"), 100_000)


@dataclass(frozen=True, kw_only=True)
class ForcedSpin(Result):
    """The `outcome` is as in `verify`. Its first `forced` spins had their stops given."""

    game: str
    settings: dict[str, Any]
    forced: int
    outcome: Any
    multiplier: str
    _title: str
    _picture: str

    def _view(self) -> Iterator[Block]:
        yield Heading(msg("{game}, with forced stops", game=self._title))
        paid = msg("{multiplier} of the stake", multiplier=multiplier_text(self.multiplier))
        yield facts((msg("Paid back"), paid))
        yield Verbatim(self._picture)
        yield msg("This is a test of the machine. No seeds gave these stops.")


def spin(
    slot: NameOrFile[registry.GameLike],
    bet: str | None = None,
    /,
    *,
    stops: Annotated[str | Iterable[int | str | Sequence[int]], Param(repeatable=True)],
    server: str = "server",
    client: str = "client",
    nonce: Count = 0,
    settings: Settings = None,
) -> ForcedSpin:
    """Play one round of a slot on strips, with the stops that you choose.

    Example: `housemath spin slots/tidepool --stops 3,7,1,0,12`

    Args:
        slot: A slot file (.toml), or a built-in slot.
        bet: `spin`, or `buy` for a round of bought free spins.
        stops: The stop in the top row of each reel, from 0. Repeat it for each further spin.
        server: The server seed for all else that is drawn, such as later free spins.
        client: The client seed for that.
        nonce: The nonce for that.
        settings: Change a rule of the game.

    >>> spin("slots/tidepool", stops="3,7,1,0,12").outcome["spins"][0]["stops"]
    [3, 7, 1, 0, 12]
    """
    game = registry.game(slot, settings).for_bet(bet)
    reels, chosen = len(machine_of(game).reels), game.bet(bet)
    given = _read(stops, reels)
    draws = _ForcedStream(game, read_seeds(server, client, nonce), given)
    played = game.play(draws)
    if draws.spins < len(given):
        raise InputError(
            msg(
                "[--stops] is for {given} spins, and this round ends after {spins}.",
                given=len(given),
                spins=draws.spins,
            )
        )
    outcome = game.outcome_of(played)
    return ForcedSpin(
        game=game.name,
        settings=settings_of(game.chosen),
        forced=len(given),
        outcome=outcome,
        multiplier=decimal_text(chosen.pays(played.result or 0), 2),
        _title=game.title,
        _picture=game.outcome.picture(outcome) or "",
    )


def _read(stops: object, reels: int) -> list[list[int]]:
    """The stops of each spin in turn, however they are separated or nested."""
    text = (
        stops
        if isinstance(stops, str)
        else str(list(stops) if isinstance(stops, Iterable) else stops)
    )
    FORCED.check(len(text))
    typed = re.findall(r"[^\s,;()\[\]']+", text)
    if not typed or len(typed) % reels:
        raise InputError(
            msg(
                "[--stops] {stops} must give one stop for each of the {reels} reels.",
                stops=quoted(stops),
                reels=reels,
            )
        )
    numbers = [read_count(stop, parameter("stops"), most=10**9) for stop in typed]
    return [numbers[first : first + reels] for first in range(0, len(numbers), reels)]


class _ForcedStream(Stream):
    """The rule shows "reel" just before it draws a stop, which tells that draw from any other."""

    def __init__(self, game: Game, seeds: Seeds, stops: list[list[int]]) -> None:
        super().__init__(game.scheme, game.scheme.signer(seeds.server), seeds.client, seeds.nonce)
        self._stops, self.spins = stops, 0

    def show(self, tag: str, value: float) -> None:
        super().show(tag, value)
        self.spins += tag == "spin"

    def _forced_reel(self) -> int | None:
        tag, reel = self.shown[-1]
        return reel if tag == "reel" and self.spins <= len(self._stops) else None

    def weighted(self, totals: Sequence[int]) -> int:
        if self._forced_reel() is not None:
            raise InputError(msg("Weighted cells have no stops to force. That needs strips."))
        return super().weighted(totals)

    def below(self, n: int) -> int:
        drawn = super().below(n)  # Even if it is not used, so that later draws stay as they were.
        if (reel := self._forced_reel()) is None:
            return drawn
        if (stop := self._stops[self.spins - 1][reel]) >= n:
            raise InputError(
                msg(
                    "Reel {reel} has no stop {stop}: its stops run from 0 to {last}.",
                    reel=reel + 1,
                    stop=stop,
                    last=n - 1,
                )
            )
        return stop
