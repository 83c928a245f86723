"""The report `checks`: claims about the house that a fault would break."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from housemath._apps.house.poker import rank
from housemath._apps.reports.entries import Entry, Run, Topic
from housemath._apps.reports.fingerprint import fingerprint, game_fingerprint, poker_fingerprint
from housemath._apps.reports.measurements import BACCARAT
from housemath._calculators.poker.outs_calculator import strengths
from housemath._calculators.poker.spot import read_spot
from housemath._core.figure import Figure
from housemath._core.intervals import measured_share
from housemath._games import registry
from housemath._questions.price import price
from housemath._questions.sessions import plans, session
from housemath._questions.sessions.views import Session
from housemath._questions.verify import replay

BANKROLL, GOAL, TABLE_MAX = 50, 100, 20


def checks(run: Run) -> Iterator[Entry]:
    for check in (_roulette, _baccarat, _poker, _dice, _ruin, _plans):
        yield from check(run)


def _none(topic: Topic, quantity: str, faults: int) -> Entry:
    return topic.entry(quantity, Figure.of(faults), Figure.of(0), faults == 0)


def _roulette(run: Run) -> Iterator[Entry]:
    found, game = price("roulette"), registry.game("roulette")
    assert found.kind == "bets"
    rows = found.rows
    topic = run.topic(
        "roulette", game.name, "all", len(rows), game_fingerprint(game, "red"), "price", game.name
    )
    yield _none(topic, "other_edges", sum(row.edge.exact != Fraction(1, 37) for row in rows))


def _baccarat(run: Run) -> Iterator[Entry]:
    for bet in BACCARAT:
        found, topic = run.simulated("baccarat", "baccarat", bet, 60_000)
        assert found.exact and found.exact.chance
        yield topic.agreeing("chance", measured_share(found.wins, found.rounds), found.exact.chance)


def _poker(run: Run) -> Iterator[Entry]:
    """Deal real hands, and have both rank five seats of each."""
    game, misranked = registry.game("poker"), 0
    deals = replay(game, server=run.server, client=run.client, nonces=range(run.scaled(4000)))
    hands = [(hole, deal["board"]) for _, deal in deals for hole in deal["holes"][:5]]
    for hole, board in hands:
        misranked += strengths(read_spot(["".join(hole)], board, None))[0] != rank(hole + board)
    topic = run.topic("showdown", game.name, "all", len(hands), poker_fingerprint())
    yield _none(topic, "other_ranks", misranked)


def _dice(run: Run) -> Iterator[Entry]:
    game, found = registry.game("dice"), price("dice")
    assert found.kind == "bets"
    topic = run.topic(
        "dice", game.name, "all", found.bets, game_fingerprint(game, "under:50"), "price", game.name
    )
    misspaid = 0
    for row in found.rows:
        bet = game.bet(row.bet)
        assert bet.key
        # The rolls on either side of the target: one wins and one loses.
        paid = {bet.payout(roll, Fraction(1)) for roll in bet.key.examples}
        misspaid += paid != {0, Fraction(row.multiplier or 0)}
    yield _none(topic, "other_pays", misspaid)
    for quantity, edge in (("least_edge", found.best.edge), ("most_edge", found.worst.edge)):
        yield topic.entry(
            quantity, edge, holds=Fraction(1, 100) <= edge.number <= Fraction(102, 10_000)
        )


def _ruin(run: Run) -> Iterator[Entry]:
    count, game = run.scaled(10_000), registry.game("roulette")
    found = session(
        game,
        "red",
        bankroll=BANKROLL,
        goal=GOAL,
        simulate=count,
        server=run.server,
        client=run.client,
    )
    assert isinstance(found, Session) and found.exact
    terms = [f"--bankroll={BANKROLL}", f"--goal={GOAL}", f"--simulate={count}", *run.seed_options()]
    topic = run.topic(
        "ruin",
        game.name,
        "red",
        count,
        game_fingerprint(game, "red"),
        "session",
        game.name,
        "red",
        *terms,
    )
    yield topic.agreeing("broke", found.ends.broke, found.exact.ends.broke)
    yield topic.agreeing("mean_rounds", found.mean_rounds, found.exact.mean_rounds)


def _plans(run: Run) -> Iterator[Entry]:
    """Watch every stake that each plan places on real spins, in sessions that go all in."""
    from housemath._questions.simulate.jobs import compile_game

    game, rounds = registry.game("roulette"), run.scaled(60_000)
    nets = [int(game.bet("red").net(pocket)) for pocket in range(37)]
    dealer = compile_game(game, run.server, run.client, "hmac")
    fixed_nets = [1 if digit in "02468" else -1 for digit in str(3**300)]
    for number, name in enumerate(plans.PLANS):
        line = plans.fibonacci_terms(1, TABLE_MAX) if name == "fibonacci" else [1, 2, 3, 4]
        rules = plans.SessionRules(number, BANKROLL, 1, GOAL, TABLE_MAX, True, 1, line)
        spins = (nets[pocket] for part in dealer.chunks(0, rounds) for pocket in part.tolist())
        faults = sum(not 0 < stake <= min(TABLE_MAX, held) for stake, held in _stakes(rules, spins))
        topic = run.topic("plans", game.name, name, rounds, fingerprint(_stakes(rules, fixed_nets)))
        yield _none(topic, "stakes_over", faults)


def _stakes(rules: plans.SessionRules, nets: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Each stake that a plan places, with the balance before it. An ended session starts again."""
    plan_state: dict[int, int] = {}
    balance = head = tail = 0
    for net in nets:
        if plans.end_at(rules, balance) != plans.PLAYING:
            balance, (head, tail) = BANKROLL, plans.start_plan(rules, plan_state)
        stake = plans.next_stake(rules, plan_state, head, tail, balance)
        yield stake, balance
        head, tail = plans.update_plan(rules, plan_state, head, tail, stake, stake * net)
        balance += stake * net
