"""The reports `quick`, `engine` and `guides`."""

import hashlib
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from housemath._apps.house.bet_terms import slot_tables
from housemath._apps.reports.experiments import Experiment, ReportEntry, ReportRun
from housemath._apps.reports.fingerprint import game_fingerprint, poker_fingerprint
from housemath._calculators.poker.equity_calculator import equity
from housemath._core.figure import Figure
from housemath._core.intervals import measured_share
from housemath._games import registry
from housemath._games.blackjack.strategies import MISTAKES
from housemath._questions.price.prices import price
from housemath._questions.sessions.streaks import streak
from housemath._questions.simulate.views import Simulation

BACCARAT_BETS = ("banker", "player", "tie")
POKER_HANDS = ("AA", "KK", "QQ", "JJ", "TT", "AKs", "AKo", "AQs", "KQs", "JTs", "76s", "22", "72o")
STREAK_SPINS = 100  # The length of each window of spins that is searched for a streak.
SLOT_SPINS, SLOT_BANKROLL = 200, 100


def quick(run: ReportRun) -> Iterator[ReportEntry]:
    slot_bets = [(name, "spin") for name in slot_tables()]
    for game, bet in [*slot_bets, ("dice", "under:50.00"), ("roulette", "red")]:
        yield _return_entry(*run.simulate_bet("returns", game, bet, 200_000))
    yield from _card_games(run, "returns", 100_000, "simple")


def engine(run: ReportRun) -> Iterator[ReportEntry]:
    for name in slot_tables():
        result, experiment = run.simulate_bet("slots", name, "spin", 2_000_000)
        counted = price(name)
        assert counted.kind == "slot"
        for quantity in ("rtp", "hit_rate", "sd"):
            yield experiment.entry(quantity, getattr(result, quantity), getattr(counted, quantity))
        most = Figure.of(Fraction(counted.max_win)) if counted.max_win else None
        yield experiment.entry("max_win", Figure.of(Fraction(result.max_win)), most)
    yield from _card_games(run, "tables", 1_000_000, "basic")


def guides(run: ReportRun) -> Iterator[ReportEntry]:
    for name in MISTAKES:
        result, experiment = run.simulate_bet("mistakes", "blackjack", "hand", 300_000, versus=name)
        assert result.difference
        yield experiment.entry("difference", result.difference, result.exact_difference)
    yield from _streaks(run)
    yield from _slot_sessions(run)
    yield from _poker_hands(run)


def _card_games(run: ReportRun, section: str, rounds: int, strategy: str) -> Iterator[ReportEntry]:
    for bet in BACCARAT_BETS:
        yield _return_entry(*run.simulate_bet(section, "baccarat", bet, rounds))
    yield _return_entry(*run.simulate_bet(section, "blackjack", "hand", rounds, strategy))


def _return_entry(result: Simulation, experiment: Experiment) -> ReportEntry:
    return experiment.entry("rtp", result.rtp, result.exact.rtp if result.exact else None)


def _streaks(run: ReportRun) -> Iterator[ReportEntry]:
    """How many windows hold a run of one colour. They do not overlap, so they are independent."""
    game, windows = registry.game("roulette"), run.scaled(1_200_000 // STREAK_SPINS)
    rounds = windows * STREAK_SPINS
    for colour in ("red", "black"):
        winning = {pocket for pocket in range(37) if game.bet(colour).pays(pocket)}
        won = map(winning.__contains__, run.roulette_spins(rounds))
        # A window has a byte for each spin, 0 for a loss, so splitting at zeros leaves the runs.
        runs = (bytes(islice(won, STREAK_SPINS)).split(b"\0") for _ in range(windows))
        longest = [max(map(len, window)) for window in runs]
        fingerprint = game_fingerprint(game, colour)
        experiment = Experiment(run, "streaks", game.name, colour, rounds, fingerprint)
        for length in range(4, 11):
            counted = streak(game, colour, length=length, rounds=STREAK_SPINS, of="wins").within
            measured = measured_share(sum(most >= length for most in longest), windows)
            yield experiment.entry(f"run_of_{length}", measured, counted)
        yield experiment.entry("longest_run", Figure.of(max(longest)))


def _slot_sessions(run: ReportRun) -> Iterator[ReportEntry]:
    terms = {"bankroll": SLOT_BANKROLL, "rounds": SLOT_SPINS}
    for name in slot_tables():
        result, experiment = run.simulate_sessions("sessions", name, None, terms)
        yield experiment.entry("ahead", result.ahead)
        yield experiment.entry("lasted", result.ends.time)
        yield experiment.entry("mean_loss", result.mean_loss)


def _poker_hands(run: ReportRun) -> Iterator[ReportEntry]:
    deals, fingerprint = run.scaled(300_000), poker_fingerprint()
    seed = int.from_bytes(hashlib.sha256(f"{run.server}:{run.client}".encode()).digest()[:4])
    for hand in POKER_HANDS:
        sampled, counted = (equity(hand, "random", simulate=n, seed=seed) for n in (deals, None))
        command = ["equity", hand, "random", f"--simulate={deals}", f"--seed={seed}"]
        experiment = Experiment(run, "poker", "poker", hand, deals, fingerprint, command)
        yield experiment.entry("equity", sampled.players[0].equity, counted.players[0].equity)
