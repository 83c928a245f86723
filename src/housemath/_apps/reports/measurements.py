"""The reports `quick`, `engine` and `guides`."""

import hashlib
from collections.abc import Iterator
from fractions import Fraction

from housemath._apps.reports.entries import Entry, Run
from housemath._apps.reports.fingerprint import game_fingerprint, poker_fingerprint
from housemath._calculators.poker import equity
from housemath._core.figure import Figure
from housemath._core.intervals import measured_share
from housemath._games import registry
from housemath._games.blackjack.strategies import MISTAKES
from housemath._questions.price import price
from housemath._questions.sessions import session, streak
from housemath._questions.sessions.views import Session

BACCARAT = ("banker", "player", "tie")
HANDS = ("AA", "KK", "QQ", "JJ", "TT", "AKs", "AKo", "AQs", "KQs", "JTs", "76s", "22", "72o")
STREAK_SPINS = 100  # Streaks are looked for in stretches of so many spins.
SLOT_SPINS, SLOT_BANKROLL = 200, 100


def slots() -> list[str]:
    return [name for name in registry.registry() if name.startswith("slots/")]


def quick(run: Run) -> Iterator[Entry]:
    bets = [*((name, "spin") for name in slots()), ("dice", "under:50.00"), ("roulette", "red")]
    for game, bet in bets:
        yield from _returns(run, "returns", game, bet, 200_000)
    for bet in BACCARAT:
        yield from _returns(run, "returns", "baccarat", bet, 100_000)
    yield from _returns(
        run, "returns", "blackjack", "hand", 100_000, settings={"strategy": "simple"}
    )


def engine(run: Run) -> Iterator[Entry]:
    for name in slots():
        found, topic = run.simulated("slots", name, "spin", 2_000_000)
        counted = price(name)
        assert counted.kind == "slot"
        for quantity in ("rtp", "hit_rate", "sd"):
            yield topic.entry(quantity, getattr(found, quantity), getattr(counted, quantity))
        most = Figure.of(Fraction(counted.max_win)) if counted.max_win else None
        yield topic.entry("max_win", Figure.of(Fraction(found.max_win)), most)
    for bet in BACCARAT:
        yield from _returns(run, "tables", "baccarat", bet, 1_000_000)
    yield from _returns(
        run, "tables", "blackjack", "hand", 1_000_000, settings={"strategy": "basic"}
    )


def guides(run: Run) -> Iterator[Entry]:
    for name in MISTAKES:
        found, topic = run.simulated(
            "mistakes", "blackjack", "hand", 300_000, versus={"strategy": name}
        )
        assert found.difference
        yield topic.entry("difference", found.difference, found.exact_difference)
    yield from _streaks(run)
    yield from _slot_sessions(run)
    yield from _poker_hands(run)


def _returns(
    run: Run, section: str, game: str, bet: str, rounds: int, **options: dict[str, str]
) -> Iterator[Entry]:
    found, topic = run.simulated(section, game, bet, rounds, **options)
    yield topic.entry("rtp", found.rtp, found.exact.rtp if found.exact else None)


def _streaks(run: Run) -> Iterator[Entry]:
    """How many stretches hold a run of one colour. They do not overlap, so they are independent."""
    from housemath._questions.simulate.jobs import compile_game

    game, stretches = registry.game("roulette"), run.scaled(1_200_000 // STREAK_SPINS)
    dealer, rounds = compile_game(game, run.server, run.client, "hmac"), stretches * STREAK_SPINS
    for colour in ("red", "black"):
        pockets = [pocket for pocket in range(37) if game.bet(colour).pays(pocket)]
        longest: list[int] = []
        for spins in dealer.chunks(0, rounds):
            won = bytes(map(set(pockets).__contains__, spins.tolist()))
            longest += (
                max(map(len, won[at : at + STREAK_SPINS].split(b"\0")))
                for at in range(0, len(won), STREAK_SPINS)
            )
        topic = run.topic("streaks", game.name, colour, rounds, game_fingerprint(game, colour))
        for length in range(4, 11):
            counted = streak(game, colour, length=length, rounds=STREAK_SPINS, of="wins").within
            seen = measured_share(sum(most >= length for most in longest), stretches)
            yield topic.entry(f"run_of_{length}", seen, counted)
        yield topic.entry("longest_run", Figure.of(max(longest)))


def _slot_sessions(run: Run) -> Iterator[Entry]:
    count = run.scaled(10_000)
    for name in slots():
        found = session(
            name,
            bankroll=SLOT_BANKROLL,
            rounds=SLOT_SPINS,
            simulate=count,
            server=run.server,
            client=run.client,
        )
        assert isinstance(found, Session)
        terms = [f"--bankroll={SLOT_BANKROLL}", f"--rounds={SLOT_SPINS}", f"--simulate={count}"]
        fingerprint = game_fingerprint(registry.game(name), "spin")
        topic = run.topic(
            "sessions",
            name,
            "flat",
            count,
            fingerprint,
            "session",
            name,
            *terms,
            *run.seed_options(),
        )
        yield topic.entry("ahead", found.ahead)
        yield topic.entry("lasted", found.ends.time)
        yield topic.entry("mean_loss", found.mean_loss)


def _poker_hands(run: Run) -> Iterator[Entry]:
    deals, fingerprint = run.scaled(300_000), poker_fingerprint()
    seed = int.from_bytes(hashlib.sha256(f"{run.server}:{run.client}".encode()).digest()[:4])
    for hand in HANDS:
        sampled, counted = (equity(hand, "random", simulate=n, seed=seed) for n in (deals, None))
        command = ["equity", hand, "random", f"--simulate={deals}", f"--seed={seed}"]
        topic = run.topic("poker", "poker", hand, deals, fingerprint, *command)
        yield topic.entry("equity", sampled.players[0].equity, counted.players[0].equity)
