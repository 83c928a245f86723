"""The results of the house's methods, with their text views. Amounts are decimal chips."""

from collections.abc import Iterator
from dataclasses import dataclass
from shlex import quote
from typing import Any

from housemath._apps.house import table_states
from housemath._apps.house.bet_terms import parse_settings
from housemath._apps.house.ledger import StoredRound
from housemath._core.figure import Figure
from housemath._core.formatting import count_text
from housemath._core.result import Result
from housemath._core.view import Block, Heading, Table, Verbatim, facts, share_fact
from housemath._games.registry import at_version, registry


@dataclass(frozen=True)
class Verifier:
    """The arguments of `verify` for a round whose seed is revealed. Under other rules than
    today's, `game` names their version, like `dice@1`."""

    game: str
    server: str
    client: str
    nonce: int
    commitment: str
    claimed: str
    actions: str | None
    settings: dict[str, str]


def verifier_of(stored: StoredRound) -> Verifier | None:
    if not (stored.public_seed and stored.result):
        return None
    name, version = stored.terms.game, stored.terms.version
    is_current = name in registry() and registry()[name].version == version
    return Verifier(
        game=name if is_current else f"{name}@{version}",
        server=stored.public_seed,
        client=stored.seeds.client,
        nonce=stored.seeds.nonce,
        commitment=stored.commitment,
        claimed=stored.result.outcome,
        actions=",".join(stored.rule_actions) or None,
        settings=parse_settings(stored.terms.settings),
    )


@dataclass(frozen=True, kw_only=True)
class Round(Result):
    """An `open` round has no outcome or payout; answer it with one of `allowed`, and its `step`.
    `stake` is the first stake, and `staked` the sum of all. `payout` is all that came back, and
    `net` is that minus `staked`. `result` is win, push or loss. `rules` is the version of the
    game's rules. Of the last five fields, only the one for this game is filled."""

    round: int
    game: str
    rules: int
    settings: dict[str, Any]
    bet: str
    stake: str
    commitment: str
    client_seed: str
    nonce: int
    open: bool
    step: int | None
    allowed: tuple[str, ...]
    actions: tuple[str, ...]
    outcome: Any
    outcome_text: str | None
    staked: str
    payout: str | None
    net: str | None
    result: str | None
    balance: str
    verifier: Verifier | None
    baccarat: table_states.Baccarat | None = None
    blackjack: table_states.Blackjack | None = None
    poker: table_states.Poker | None = None
    roulette: table_states.Roulette | None = None
    slot: table_states.Slot | None = None

    def _view(self) -> Iterator[Block]:
        bet = "" if self.blackjack or self.slot or self.poker else f", {self.bet}"
        yield Heading(f"{self.game}{bet}, nonce {self.nonce}")
        if self.baccarat:
            yield from _baccarat_view(self.baccarat)
        if self.blackjack:
            yield _blackjack_view(self.blackjack)
        if self.poker:
            yield from _poker_view(self.poker)
        if self.slot:
            yield Verbatim(at_version(self.game, self.rules).outcome.picture(self.outcome) or "")
        pictured = self.baccarat or self.blackjack or self.poker or self.slot
        colour = self.roulette.colour if self.roulette else ""
        yield facts(
            ("Outcome", self.outcome_text, colour) if self.outcome_text and not pictured else None,
            ("Staked", self.staked),
            ("Paid back", self.payout, f"net {self.net}") if self.payout else None,
            ("Balance", self.balance),
        )
        if self.open:
            choices = ", ".join(map(self._action_text, self.allowed))
            yield f"Your move, at step {self.step}: {choices}."
            yield "Answer with: housemath house act ACTION"
        elif self.verifier and self.poker:
            yield Verbatim(
                f"To check the deal: housemath verify {self.verifier.game} {self.verifier.server} "
                f"{quote(self.client_seed)} 0 --commitment {self.commitment} "
                f"--set seats={len(self.poker.seats)}"
            )

    def _action_text(self, action: str) -> str:
        if self.poker and action == "raise":
            return f"raise:AMOUNT ({self.poker.min_raise} to {self.poker.max_raise} in all)"
        if self.poker and action == "call":
            return f"call ({self.poker.call} more)"
        costs = self.blackjack.costs if self.blackjack else {}
        return f"{action} ({costs[action]} more)" if action in costs else action


def _cards_text(cards: tuple[str | None, ...]) -> str:
    return " ".join(card or "??" for card in cards)


def _baccarat_view(state: table_states.Baccarat) -> Iterator[Block]:
    sides = {"Player": state.player, "Banker": state.banker}
    yield facts(*((name, _cards_text(hand.cards), str(hand.total)) for name, hand in sides.items()))
    yield "A tie." if state.winner == "tie" else f"{state.winner.capitalize()} wins."


def _blackjack_view(state: table_states.Blackjack) -> Table:
    def row(name: str, hand: table_states.BlackjackHand) -> tuple[str, str, str]:
        kind = "bust with " if hand.bust else "soft " if hand.soft else ""
        return (
            name,
            _cards_text(hand.cards),
            "blackjack" if hand.blackjack else f"{kind}{hand.total}",
        )

    names = [
        f"Hand {index + 1}{' (in play)' if index == state.current else ''}"
        for index in range(len(state.hands))
    ]
    player_rows = map(row, names if len(names) > 1 else ["You"], state.hands)
    return facts(row("Dealer", state.dealer), *player_rows)


def _poker_view(state: table_states.Poker) -> Iterator[Block]:
    names = ["You" if seat.you else f"Bot {n}" for n, seat in enumerate(state.seats, 1)]
    for street in dict.fromkeys(move.street for move in state.moves):
        moves = (
            " ".join(filter(None, (names[move.seat], move.action.replace("_", " "), move.amount)))
            for move in state.moves
            if move.street == street
        )
        yield f"{street.capitalize()}: {'; '.join(moves)}."
    rows = [
        (
            f"{name} (button)" if seat.button else name,
            "folded" if seat.folded else _cards_text(seat.cards),
            "" if seat.folded else seat.hand or "",
            seat.stack,
            seat.won or seat.bet,
        )
        for name, seat in zip(names, state.seats, strict=True)
    ]
    last_column = "Won" if state.seats[0].won else "Bet"
    yield Table(("Seat", "Cards", "Hand", "Stack", last_column), rows, "lll")
    yield f"Board: {_cards_text(state.board) or 'no cards'}. Pot: {state.pot}."


@dataclass(frozen=True, kw_only=True)
class Status(Result):
    """`commitment` is the hash of the live server seed, and `nonce` that of the next bet. The
    seed after a rotation, and that of the next poker hand, are committed to already."""

    balance: str
    commitment: str
    next_commitment: str
    poker_commitment: str
    client_seed: str
    nonce: int
    hand: Round | None

    def _view(self) -> Iterator[Block]:
        yield facts(
            ("Balance", f"{self.balance} chips (play money)"),
            ("Client seed", self.client_seed),
            ("Next nonce", str(self.nonce)),
        )
        yield Verbatim(
            f"Hash of the server seed in play: {self.commitment}\n"
            f"Hash of the next server seed:    {self.next_commitment}\n"
            f"Hash of the next poker seed:     {self.poker_commitment}"
        )
        if self.hand:
            yield from self.hand._view()


@dataclass(frozen=True)
class Revealed:
    server_seed: str
    commitment: str
    client_seed: str
    rounds: int


@dataclass(frozen=True, kw_only=True)
class Rotation(Status):
    """The seed that was revealed, and the status under the new one."""

    revealed: Revealed

    def _view(self) -> Iterator[Block]:
        old = self.revealed
        yield Heading(f"Revealed, after {count_text(old.rounds, 'round')}")
        yield Verbatim(
            f"Server seed: {old.server_seed}\nIts hash:    {old.commitment}\n"
            f"Client seed: {old.client_seed}"
        )
        yield "To check them all: housemath house export FILE, then housemath audit FILE"
        yield Heading("From now on")
        yield from super()._view()


@dataclass(frozen=True, kw_only=True)
class Quote(Result):
    """The price of a bet before it is placed. `chance` is that of a profit, and `payout` the
    most that can come back, where they are counted. `expected_loss` is to four decimals."""

    game: str
    bet: str
    stake: str
    chance: Figure | None
    edge: Figure
    multiplier: str | None
    payout: str | None
    expected_loss: str

    def _view(self) -> Iterator[Block]:
        yield Heading(f"{self.game}, {self.bet}, for {self.stake} chips")
        yield facts(
            share_fact("Chance of a profit", self.chance),
            ("Most paid back", self.payout) if self.payout else None,
            share_fact("House edge", self.edge),
            ("Expected loss", self.expected_loss),
        )
