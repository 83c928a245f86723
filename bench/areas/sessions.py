from bench.harness import CLIENT, SERVER, budget, memory, rate
from housemath import Plan, luck, session, streak


def triple(last, memory):
    memory[0] = memory[0] + 1 if last.lost else 0
    return last.base * 3 ** (memory[0] % 4)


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
    auto_bet = {"on_loss": "+12%", "bankroll": 1000, "stop_loss": 300, "rounds": 1000, "workers": 1}
    for more, name in (({}, "reset"), ({"on_win": "-5%"}, "lowered 5%")):
        yield budget(
            f"Dice, raised 12% on a loss and {name} on a win, with a stop-loss, over 1,000 rounds",
            lambda more=more: session("dice", "under:50", **auto_bet, **more),
            within=400_000,
        )
    own = {"plan": Plan(name="triple", rule=triple), "bankroll": 10**6, "rounds": 1000}
    yield rate(
        "100,000 sessions of a user's plan on dice, with its compiling",
        lambda: session("dice", "under:50", **own, simulate=100_000, workers=1),
        100_000_000,
        at_least=25,
    )
    plinko = {"rows": 16, "risk": "high"}
    yield budget(
        "`luck` on a million rounds of plinko",
        lambda: luck("stake/plinko", rounds=10**6, net=-25_000, settings=plinko),
        within=100_000,
    )
    percent = ["--on-loss", "+12%", "--on-win=-5%", "--bankroll", 1000, "--stop-loss", 300]
    dice = ["session", "dice", "under:50", *percent, "--rounds", 1000]
    yield memory("The plan of percentages on dice", dice, under=1000)
    million = ["luck", "stake/plinko", "--set", "risk=high", "--rounds", "1M", "--net=-25000"]
    yield memory("`luck` on plinko", million, under=1000)
    red = ["session", "roulette", "red", "--bankroll", 1000, "--rounds", 1000, "--plan"]
    yield memory("Counting that martingale on red", [*red, "martingale"], under=1000)
    yield memory("Labouchere, counted until it must be simulated", [*red, "labouchere"], under=1000)
