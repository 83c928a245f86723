"""Players, which make the decisions that a rule asks for, such as hit or stand.

An action is an index into the game's `actions`. A rule calls `player.choose(situation, allowed)`,
where `allowed` has bit 1 << action set for each action that the rules permit.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from housemath._core.errors import InputError, one_of
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.names import NameText, name_list

ACTIONS = Limit(msg("actions in a round"), 500)
DECLINE = "decline"  # Turning down an offer, such as insurance. A record may leave it out.


class Player(Protocol):
    def choose(self, situation: int, allowed: int) -> int: ...


def ranking(actions: Iterable[int]) -> int:
    """A chart's entry: the actions from best to worst, each packed as action + 1 in four bits."""
    return sum((action + 1) << 4 * place for place, action in enumerate(actions))


class ChartPlayer(NamedTuple):
    """Plays by a strategy chart: a `ranking` for each situation. Numba compiles `choose`."""

    chart: Sequence[int]

    def choose(self, situation: int, allowed: int) -> int:
        ranked = self.chart[situation]
        while ranked:
            action = (ranked & 15) - 1
            if allowed >> action & 1:
                return action
            ranked >>= 4
        raise ValueError("the chart names no action that is allowed here")


class OutOfActions(Exception):
    """The recorded actions ran out, and these are allowed."""

    def __init__(self, allowed: tuple[str, ...]) -> None:
        self.allowed = allowed


class ReplayPlayer:
    """Plays recorded actions. A record may omit `DECLINE`, but a `live` player is asked."""

    def __init__(self, actions: Sequence[str], names: Sequence[str], *, live: bool) -> None:
        ACTIONS.check(len(actions))
        self._names, self._live = names, live
        self.unused = [one_of(action, msg("action"), names) for action in actions]
        self._count = len(self.unused)

    def choose(self, situation: int, allowed: int) -> int:
        names = tuple(name for index, name in enumerate(self._names) if allowed >> index & 1)
        if self.unused and self.unused[0] in names:
            return self._names.index(self.unused.pop(0))
        if DECLINE in names and not (self._live and not self.unused):
            return self._names.index(DECLINE)
        if not self.unused:
            raise OutOfActions(names)
        raise InputError(
            msg(
                "Action {count}, {action}, is not allowed at that point of the hand. Allowed "
                "there: {names}.",
                count=self._count - len(self.unused) + 1,
                action=NameText(self.unused[0]),
                names=name_list(names),
            )
        )


class RecordingPlayer:
    """Wraps another player, and records the actions that it takes."""

    def __init__(self, player: Player, names: Sequence[str]) -> None:
        self._player, self._names = player, names
        self.taken: list[str] = []

    def choose(self, situation: int, allowed: int) -> int:
        action = self._player.choose(situation, allowed)
        self.taken.append(self._names[action])
        return action
