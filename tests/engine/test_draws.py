"""The house's draws against a plain twin, and the rule's contract on a game that uses all of it."""

import hmac
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import pytest

from housemath import Game, InputError
from housemath._engine.compiled.game import CompiledGame
from housemath._engine.draws import Draws, Stream
from housemath._engine.laws import Uncountable
from housemath._engine.players import ranking
from housemath._engine.scheme import HOUSE, Seeds
from housemath._engine.walk import walk
from housemath._games import limbo


def twin_words(nonce):
    for block in count():
        digest = hmac.digest(b"server", f"client:{nonce}:{block}".encode(), "sha256")
        yield from (int.from_bytes(digest[at : at + 4]) for at in range(0, 32, 4))


def twin_below(words, n):
    return next(word for word in words if word < 2**32 - 2**32 % n) % n


def stream(nonce):
    return Stream(HOUSE, HOUSE.signer("server"), "client", nonce)


class Given(Draws):
    def __init__(self, *words):
        super().__init__()
        self.word = iter(words).__next__


@pytest.mark.parametrize("n", [1, 37, 10_000, 2**31 + 1, 2**32])
def test_below_rejects_as_the_twin_does(n):
    draws, words = stream(5), twin_words(5)
    assert [draws.below(n) for _ in range(200)] == [twin_below(words, n) for _ in range(200)]


def test_below_at_the_edge_of_rejection():
    limit = 2**32 - 2**32 % 37
    assert (Given(limit - 1).below(37), Given(limit, 2**32 - 1, 40).below(37)) == (36, 3)


@pytest.mark.parametrize("decks", [1, 3])
def test_a_whole_shoe_is_fisher_yates(decks):
    shoe, words, draws = list(range(52)) * decks, twin_words(7), stream(7)
    for i in range(len(shoe)):
        j = i + twin_below(words, len(shoe) - i)
        shoe[i], shoe[j] = shoe[j], shoe[i]
    assert [draws.card(decks) for _ in shoe] == shoe


def test_a_weighted_choice_follows_the_running_totals():
    assert [Given(word).weighted((2, 2, 5)) for word in range(5)] == [0, 0, 2, 2, 2]


@pytest.mark.parametrize(
    ("first_bytes", "hundredths"),
    [(0, 100), (0x199999999999999A, 109), (0x8147AE147AE14401, 200), (0xFFFFFFFFFFFFFC00, 10**6)],
)
def test_limbo_keeps_the_sites_order_of_operations(first_bytes, hundredths):
    assert limbo.betkyo_rule(Given(*divmod(first_bytes, 2**32)), (), None) == hundredths


class Ladder(NamedTuple):
    decks: int
    bonus: tuple[int, ...]


def ladder(draws, settings, player):
    """Guess higher until you stop or miss; a bonus of any length is spun for each step."""
    seen, steps = draws.scratch(13), 0
    rank = draws.card(settings.decks) // 4
    while player.choose(rank, 0b11 if steps < 12 else 0b10) == 0:
        seen[rank] += 1
        following = draws.card(settings.decks) // 4
        if following <= rank:
            return -seen[following]
        draws.show("rank", following)
        rank, steps = following, steps + 1
    for _ in range(40 * steps):
        steps += draws.weighted(settings.bonus) + (draws.unit() < 0.1) + draws.below(2**31 + 1) % 2
    return steps


LADDER = Game(
    name="ladder",
    rule=ladder,
    prepare=lambda: Ladder(1, (5, 5, 6)),
    actions=("higher", "stop"),
    chart=lambda _: [ranking([0, 1] if rank < 7 else [1]) for rank in range(13)],
)


def test_the_whole_contract_compiles_to_the_same_rounds():
    dealer = CompiledGame.of(LADDER, LADDER.chart(LADDER), server="server", client="client")
    nonces = range(99_000, 103_000)
    wanted = [LADDER.play(stream(nonce)).result for nonce in nonces]
    assert dealer.results(nonces[0], len(nonces)).tolist() == wanted


def test_a_live_round_is_a_replay_that_stops():
    rounds = ((n, LADDER.play(stream(n))) for n in count())
    nonce, whole = next((n, played) for n, played in rounds if len(played.actions) == 3)
    seeds = Seeds("server", "client", nonce)
    assert LADDER.play(LADDER.stream(seeds), whole.actions) == whole
    part = LADDER.play(LADDER.stream(seeds), whole.actions[:1], live=True)
    assert (part.result, part.allowed, part.shown) == (None, ("higher", "stop"), whole.shown[:1])
    with pytest.raises(InputError, match="Too few"):
        LADDER.play(LADDER.stream(seeds), whole.actions[:1])


def test_walking_counts_cards_without_replacement():
    law = walk(lambda draws: (draws.card(2) == draws.card(2)) + 2 * draws.weighted((1, 1, 4)))
    assert law.chance(5) == Fraction(1, 103) * Fraction(3, 4)


@pytest.mark.parametrize(
    "rule",
    [
        lambda draws: int(draws.unit()),
        lambda draws: sum(draws.below(6) for _ in range(30)),
        lambda draws: next(n for n in count() if draws.below(2)),
    ],
)
def test_what_cannot_be_walked_is_refused(rule):
    with pytest.raises(Uncountable, match="simulate"):
        walk(rule)
