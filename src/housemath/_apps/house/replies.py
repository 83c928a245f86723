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
from housemath._core.messages import msg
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
        yield Heading(msg("{game}{bet}, nonce {nonce}", game=self.game, bet=bet, nonce=self.nonce))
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
            (msg("Paid back"), self.payout, msg("net {net}", net=self.net))
            if self.payout
            else None,
            ("Balance", self.balance),
        )
        if self.open:
            choices = ", ".join(map(self._action_text, self.allowed))
            yield msg("Your move, at step {step}: {choices}.", step=self.step, choices=choices)
            yield msg("Answer with: housemath house act ACTION")
        elif self.verifier and self.poker:
            yield Verbatim(
                msg(
                    "To check the deal: housemath verify {game} {server} {client_seed} 0 "
                    "--commitment {commitment} --set seats={count}",
                    game=self.verifier.game,
                    server=self.verifier.server,
                    client_seed=quote(self.client_seed),
                    commitment=self.commitment,
                    count=len(self.poker.seats),
                )
            )

    def _action_text(self, action: str) -> str:
        if self.poker and action == "raise":
            return msg(
                "raise:AMOUNT ({min_raise} to {max_raise} in all)",
                min_raise=self.poker.min_raise,
                max_raise=self.poker.max_raise,
            )
        if self.poker and action == "call":
            return msg("call ({call} more)", call=self.poker.call)
        costs = self.blackjack.costs if self.blackjack else {}
        return (
            msg("{action} ({costs} more)", action=action, costs=costs[action])
            if action in costs
            else action
        )


def _cards_text(cards: tuple[str | None, ...]) -> str:
    return " ".join(card or "??" for card in cards)


def _baccarat_view(state: table_states.Baccarat) -> Iterator[Block]:
    sides = {"Player": state.player, "Banker": state.banker}
    yield facts(*((name, _cards_text(hand.cards), str(hand.total)) for name, hand in sides.items()))
    yield (
        "A tie."
        if state.winner == "tie"
        else msg("{capitalize} wins.", capitalize=state.winner.capitalize())
    )


def _blackjack_view(state: table_states.Blackjack) -> Table:
    def row(name: str, hand: table_states.BlackjackHand) -> tuple[str, str, str]:
        kind = msg("bust with ") if hand.bust else "soft " if hand.soft else ""
        return (
            name,
            _cards_text(hand.cards),
            "blackjack" if hand.blackjack else f"{kind}{hand.total}",
        )

    names = [
        msg(
            "Hand {index}{value}",
            index=index + 1,
            value=" (in play)" if index == state.current else "",
        )
        for index in range(len(state.hands))
    ]
    player_rows = map(row, names if len(names) > 1 else ["You"], state.hands)
    return facts(row("Dealer", state.dealer), *player_rows)


def _poker_view(state: table_states.Poker) -> Iterator[Block]:
    names = ["You" if seat.you else msg("Bot {n}", n=n) for n, seat in enumerate(state.seats, 1)]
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
            ("Balance", msg("{balance} chips (play money)", balance=self.balance)),
            (msg("Client seed"), self.client_seed),
            (msg("Next nonce"), str(self.nonce)),
        )
        yield Verbatim(
            msg(
                "Hash of the server seed in play: {commitment}\nHash of the next server "
                "seed:    {next_commitment}\nHash of the next poker seed:     "
                "{poker_commitment}",
                commitment=self.commitment,
                next_commitment=self.next_commitment,
                poker_commitment=self.poker_commitment,
            )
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
        yield Heading(
            msg("Revealed, after {rounds}", rounds=count_text(old.rounds, "round", "rounds"))
        )
        yield Verbatim(
            msg(
                "Server seed: {server_seed}\nIts hash:    {commitment}\nClient seed: {client_seed}",
                server_seed=old.server_seed,
                commitment=old.commitment,
                client_seed=old.client_seed,
            )
        )
        yield msg("To check them all: housemath house export FILE, then housemath audit FILE")
        yield Heading(msg("From now on"))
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
        yield Heading(
            msg("{game}, {bet}, for {stake} chips", game=self.game, bet=self.bet, stake=self.stake)
        )
        yield facts(
            share_fact(msg("Chance of a profit"), self.chance),
            (msg("Most paid back"), self.payout) if self.payout else None,
            share_fact(msg("House edge"), self.edge),
            (msg("Expected loss"), self.expected_loss),
        )
