"""The tables where a game's rule settles the bet. A live hand is a replay of its actions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from housemath._apps.house import table_states
from housemath._apps.house.chips import CHIP, chips, units_of
from housemath._apps.house.ledger import Stored
from housemath._apps.house.refusals import Refusal
from housemath._apps.house.wagers import bet_at, game_of
from housemath._core.cards import read_cards
from housemath._engine.game import PlayedRound
from housemath._engine.players import DECLINE
from housemath._games.baccarat.rules import points
from housemath._games.blackjack.game import table_of
from housemath._games.blackjack.hands import ACE, best_total, value
from housemath._games.roulette import NUMBERS, RED, Combined, pocket_name


@dataclass(frozen=True)
class Standing:
    """Where a round stands after its `actions`. An open one has no payout, and no outcome."""

    actions: tuple[str, ...]
    staked: int
    scene: dict[str, Any]  # The field of the reply that this table fills.
    payout: int | None = None
    outcome: Any = None
    allowed: dict[str, int] = field(default_factory=dict)  # Each with the stake that it adds.


class Table:
    """One round at a table without decisions."""

    def __init__(self, stored: Stored) -> None:
        self.stored, self.stake = stored, stored.terms.stake
        self.game = game_of(stored.terms)

    def standing(self, actions: Sequence[str]) -> Standing:
        played = self._play(actions)
        if played.result is None:
            allowed = {action: self._cost(action) for action in played.allowed}
            staked = self.stake + sum(map(self._cost, actions))
            return Standing(played.actions, staked, self._scene(played), allowed=allowed)
        bet, stake = bet_at(self.game, self.stored.terms.bet), Fraction(self.stake, CHIP)
        return Standing(
            played.actions,
            units_of(stake * bet.staked(played.result)),
            self._scene(played),
            units_of(bet.payout(played.result, stake)),
            self.game.outcome_of(played),
        )

    def answer(self, now: Standing, action: str) -> tuple[str, ...]:
        """The round's actions, with the player's answer added."""
        if action not in now.allowed:
            raise Refusal("action_not_allowed", value=action, allowed=", ".join(now.allowed))
        return (*now.actions, action)

    def _play(self, actions: Sequence[str]) -> PlayedRound:
        return self.game.play(self.game.stream(self.stored.seeds), actions, live=True)

    def _cost(self, action: str) -> int:
        return int(self.stake * self.game.cost_of([action]))

    def _scene(self, played: PlayedRound) -> dict[str, Any]:
        return {}


class RouletteTable(Table):
    def _scene(self, played: PlayedRound) -> dict[str, Any]:
        pocket, bet = played.result or 0, bet_at(self.game, self.stored.terms.bet)
        parts = bet.parts if isinstance(bet, Combined) else [(bet, Fraction(self.stake, CHIP))]
        placed = tuple(
            table_states.Placed(
                part.text, chips(units_of(put)), chips(units_of(part.payout(pocket, put)))
            )
            for part, put in parts
        )
        colour = "red" if pocket in RED else "black" if pocket in NUMBERS else "green"
        return {"roulette": table_states.Roulette(pocket_name(pocket), colour, placed)}


class BaccaratTable(Table):
    def _scene(self, played: PlayedRound) -> dict[str, Any]:
        coup = self.game.outcome_of(played)
        player, banker = (
            table_states.BaccaratHand(
                tuple(cards), sum(points(c // 4) for c in _numbers(cards)) % 10
            )
            for cards in (coup["player"], coup["banker"])
        )
        return {"baccarat": table_states.Baccarat(player, banker, coup["winner"])}


class SlotTable(Table):
    def _scene(self, played: PlayedRound) -> dict[str, Any]:
        spins, total = [], Fraction(0)
        for spin in self.game.outcome_of(played)["spins"]:
            total += Fraction(spin["pay"])
            reels, wins = tuple(map(tuple, spin["reels"])), tuple(map(self._win, spin["wins"]))
            paid = self._times(spin["pay"]), self._times(total)
            spins.append(table_states.Spin(reels, wins, spin["free_spins"], *paid))
        return {"slot": table_states.Slot(tuple(spins))}

    def _win(self, win: dict[str, Any]) -> table_states.Win:
        return table_states.Win(
            kind=win["kind"],
            symbol=win["symbol"],
            count=win["count"],
            cells=tuple(map(tuple, win["cells"])),
            line=win.get("line"),
            ways=win.get("ways"),
            payout=self._times(win["pay"]),
        )

    def _times(self, multiple: str | Fraction) -> str:
        return chips(units_of(Fraction(multiple) * Fraction(self.stake, CHIP)))


class BlackjackTable(Table):
    def answer(self, now: Standing, action: str) -> tuple[str, ...]:
        # Playing on turns insurance down. Only these two are always possible after that: the
        # refusal of another would give away that the dealer has no blackjack.
        if DECLINE in now.allowed and action in ("hit", "stand"):
            now = self.standing((*now.actions, DECLINE))
            if not now.allowed:
                return now.actions
        return super().answer(now, action)

    def _scene(self, played: PlayedRound) -> dict[str, Any]:
        hands, dealer, current = table_of(played.shown)
        is_open, doubled = played.result is None, self._doubled(played.actions)
        scene = table_states.Blackjack(
            hands=tuple(
                _hand(cards, self.stake * (1 + (index in doubled)), split=len(hands) > 1)
                for index, cards in enumerate(hands)
            ),
            dealer=_hand([dealer[0], None] if is_open else dealer),
            current=current if is_open else None,
            insurance=chips(self._cost("insure")) if "insure" in played.actions else None,
            costs={act: chips(self._cost(act)) for act in played.allowed if self._cost(act)},
        )
        return {"blackjack": scene}

    def _doubled(self, actions: Sequence[str]) -> set[int]:
        """The hands that were in play at each double."""
        before = (actions[:step] for step, action in enumerate(actions) if action == "double")
        return {table_of(self._play(taken).shown)[2] for taken in before}


def _numbers(cards: Sequence[str | None]) -> list[int]:
    return read_cards("".join(filter(None, cards)))


def _hand(
    cards: Sequence[str | None], stake: int = 0, split: bool = False
) -> table_states.BlackjackHand:
    values = [value(card) for card in _numbers(cards)]
    total = best_total(sum(values), ACE in values)
    return table_states.BlackjackHand(
        cards=tuple(cards),
        total=total,
        soft=total != sum(values),
        bust=total > 21,
        blackjack=total == 21 and len(cards) == 2 and not split,
        stake=chips(stake) if stake else None,
    )
