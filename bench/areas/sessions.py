from bench.harness import CLIENT, SERVER, budget, memory, rate
from housemath import session, streak


def measure():
    martingale = {"plan": "martingale", "bankroll": 1000, "rounds": 1000}
    yield budget(
        "A martingale on red with a bankroll of 1,000 over 1,000 rounds, counted",
        lambda: session("roulette", "red", **martingale),
        within=250_000,
    )
    yield budget(
        "The same on Banker, whose balances move by 0.05",
        lambda: session("baccarat", "banker", **martingale),
        within=250_000,
    )
    yield budget(
        "The same on dice under 50, whose balances move by 0.02",
        lambda: session("dice", "under:50", **martingale),
        within=250_000,
    )
    yield budget(
        "The same on a dozen, whose balances can grow a hundredfold",
        lambda: session("roulette", "dozen:1", **martingale),
        repeats=2,
    )
    flat = {"bankroll": 1000, "rounds": 200, "simulate": 10_000, "workers": 1}
    yield rate(
        "10,000 sessions of 200 blackjack hands",
        lambda: session("blackjack", **flat, server=SERVER, client=CLIENT),
        2_000_000,
    )
    yield budget(
        "Ten losses in a row within 1,000 rounds, and the mean longest run",
        lambda: streak("betkyo/limbo", 2, length=10, rounds=1000),
    )
    red = ["session", "roulette", "red", "--bankroll", 1000, "--rounds", 1000, "--plan"]
    yield memory("Counting that martingale on red", [*red, "martingale"], under=1000)
    yield memory("Labouchere, counted until it must be simulated", [*red, "labouchere"], under=1000)
