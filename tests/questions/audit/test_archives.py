"""Stake's archive in each generation and game, and Duel's bets, from fixtures made here."""

import hashlib
import hmac
import json
import math
from fractions import Fraction
from random import Random

import pytest
from questions.audit.histories import as_csv, audited, counts, seed
from questions.audit.reference_pays import PLAYS, blackjack_total

import housemath
from housemath._engine.scheme import Seeds
from housemath._io import jsonfile

SERVER, CLIENT = seed(7), "my seed, with a comma"
COMMITMENT = hashlib.sha256(SERVER.encode()).hexdigest()
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "dhsc"]


def numbered(cards):
    return [DECK.index(card) for card in cards]


def limbo(outcome, actions, nonce):
    digest = hmac.digest(SERVER.encode(), f"{CLIENT}:{nonce}:0".encode(), "sha256")
    result = 2**24 / (int.from_bytes(digest[:3]) + 1) * 0.99
    return {"result": max(result, 1), "multiplierTarget": 1.37}


def hilo(cards, actions, nonce):
    guesses = zip(numbered(cards), ["higherEqual", "skip", "lowerEqual"], strict=True)
    return {"startCard": DECK.index("3h"), "rounds": [{"card": c, "guess": g} for c, g in guesses]}


def blackjack(deal, actions, nonce):
    (hand,), dealer = deal["hands"], numbered(deal["dealer"])
    total = blackjack_total(hand)
    ending = ["bust"] if total > 21 else ["full"] * (total == 21)
    taken = ["deal", *("noInsurance" if it == "decline" else it for it in actions), *ending]
    return {
        "_hole": dealer[1],
        "dealer": [{"cards": dealer[:1] if total > 21 else dealer}],
        "player": [{"cards": numbered(hand), "value": total, "actions": taken}],
    }


def video_poker(cards, actions, nonce):
    dealt, spare = numbered(cards[:5]), numbered(cards[5:])
    left = iter(spare)
    hand = [c if action == "hold" else next(left) for c, action in zip(dealt, actions, strict=True)]
    return {"initialHand": dealt, "_remaining": spare, "playerHand": hand}


def baccarat(coup, actions, nonce):
    cards = {f"{side}Cards": numbered(coup[side]) for side in ("player", "banker")}
    return cards | {"player": 0, "banker": 0.35, "tie": 0}


# By the archive's name for each game: ours, and its state for the bet in `PLAYS`.
STATES = {
    "dice": (
        "dice",
        lambda roll, *_: {"result": float(roll) + 4e-15, "target": 61, "condition": "below"},
    ),
    "limbo": ("limbo", limbo),
    "keno": (
        "keno",
        lambda drawn, *_: {
            "risk": "low",
            "drawnNumbers": [n - 1 for n in drawn],
            "selectedNumbers": [39, 3, 8, 16],
        },
    ),
    "mines": (
        "mines",
        lambda mines, *_: {
            "minesCount": 3,
            "_mines": mines,
            "rounds": [{"field": 7}, {"field": 0}],
        },
    ),
    "plinko": ("plinko", None),
    "hilo": ("hilo", hilo),
    "blackjack": ("blackjack", blackjack),
    "videoPoker": ("video-poker", video_poker),
    "dragonTower": (
        "dragon-tower",
        lambda rows, *_: {"difficulty": "easy", "_rounds": rows, "tilesSelected": [0, 1]},
    ),
    "wheel": ("wheel", lambda segment, *_: {"result": segment, "segments": 20, "risk": "low"}),
    "diamonds": ("diamonds", lambda gems, *_: {"hand": gems}),
    "baccarat": ("baccarat", baccarat),
    "roulette": (
        "roulette",
        lambda pocket, *_: {
            "result": pocket,
            "numbers": [],
            "colors": [{"value": "colorRed", "amount": 0.35}],
        },
    ),
}


def stake_bets(name, count=30):
    ours, state_of = STATES[name]
    play, bets = PLAYS[f"stake/{ours}"], []
    game = housemath.game(f"stake/{ours}", play.settings)
    for nonce in range(1, count + 1):
        played = game.play(game.stream(Seeds(SERVER, CLIENT, nonce)))
        if "split" in played.actions:
            continue
        outcome = game.outcome_of(played)
        path = {"path": ["LR"[turn] for _, turn in played.shown] if not state_of else ()}
        state = state_of(outcome, played.actions, nonce) if state_of else play.settings | path
        pays, amount = float(play.pays(outcome, played.actions)), 0.35 * (nonce % 7 > 0)
        bets.append(
            {
                "id": f"{name}-{nonce}",
                "iid": f"house:{nonce}",
                "ip": "192.0.2.7",
                "type": "casino",
                "game": name,
                "createdAt": 1767225600000 + 1000 * nonce,
                "nonce": nonce,
                "clientSeed": CLIENT,
                "serverSeedHash": COMMITMENT,
                "amount": amount,
                "payout": amount * pays,
                "payoutMultiplier": float(f"{pays:.7g}"),
                "currency": "cad",
                "active": False,
                f"state{name[0].upper()}{name[1:]}": state,
            }
        )
    return bets


def named_in(key, bet):
    return {key if name == "game" else name: value for name, value in bet.items()}


GENERATIONS = {
    "bare, with game": lambda bet: bet,
    "bare, with gameName": lambda bet: named_in("gameName", bet),
    "under data": lambda bet: {"id": bet["id"], "data": named_in("gameName", bet)},
    "with gameType": lambda bet: {"data": named_in("gameType", bet | {"game": "Some Name"})},
}


@pytest.mark.parametrize("name", STATES)
def test_every_game_is_verified_in_every_generation(name):
    bets = stake_bets(name)
    for wrap in GENERATIONS.values():
        text = json.dumps([*map(wrap, bets)])
        assert counts(audited(text, seeds=[SERVER])) == (len(bets), 0, 0)
        hidden = audited(text)
        assert (counts(hidden), hidden.paid_right) == ((0, 0, len(bets)), len(bets))


@pytest.mark.parametrize("name", STATES)
@pytest.mark.parametrize("seeds", [[], [SERVER]], ids=["hidden", "revealed"])
def test_a_payout_that_is_cut_is_found_with_or_without_seeds(name, seeds):
    bets = stake_bets(name)
    robbed = max(bets, key=lambda bet: bet["payout"])
    robbed["payout"] *= 0.9
    (problem,) = audited(json.dumps(bets), seeds=seeds).problems
    assert (problem.kind, problem.nonce) == ("payout", robbed["nonce"])
    assert bool(problem.command) == bool(seeds)


def test_a_layout_that_was_never_seen_accuses_only_once_most_bets_fit_it():
    bets = stake_bets("wheel")
    bets[0]["stateWheel"]["result"] = (bets[0]["stateWheel"]["result"] + 1) % 20
    assert counts(audited(json.dumps(bets), seeds=[SERVER])) == (29, 1, 0)
    for bet in bets[1:]:
        bet["stateWheel"]["result"] = int(bet["payoutMultiplier"])
    assert audited(json.dumps(bets), seeds=[SERVER]).mismatched == 0


def test_the_noise_of_a_long_shot_is_no_wrong_payout():
    state = {"stateDice": {"result": 99.95, "target": 99.9, "condition": "above"}}
    money = {
        "amount": 0.00094775,
        "payout": 0.00094775 * (99 / (100 - 99.9)),
        "payoutMultiplier": 990,
    }
    assert audited(json.dumps([stake_bets("dice", 1)[0] | state | money])).paid_right == 1


def test_other_studios_and_open_rounds_are_kept_apart():
    bets = stake_bets("dice", 4)
    others = [
        {"iid": "house:9", "type": kind, "amount": 5, "payout": 0}
        for kind in ("softswiss", "evolution")
    ]
    result = audited(json.dumps([*others, *bets]), seeds=[SERVER])
    assert (result.bets, result.other_studio_bets, result.all_clear) == (4, 2, True)
    assert result.totals[0].staked == Fraction("1.40")
    today = json.dumps([*bets[:3], bets[3] | {"active": True, "payout": 0, "stateDice": None}])
    assert "still open" in audited(today, seeds=[SERVER]).not_checked[0].reason
    assert counts(audited(today, json.dumps(bets[3:]), seeds=[SERVER])) == (4, 0, 0)


@pytest.mark.parametrize(
    ("ending", "multiplier", "is_right"),
    [
        ("autocashout", 3, True),
        ("busted", 0, True),
        ("stopped", 1.73205, True),
        ("autocashout", 2, False),
        ("stopped", 4, False),
    ],
)
def test_a_crash_bet_is_paid_by_how_it_ended(ending, multiplier, is_right):
    bet = {"type": "crash", "gameName": "crash", "cashoutAt": 3, "result": ending, "amount": 20}
    result = audited(
        json.dumps([{"data": bet | {"payout": 20 * multiplier, "payoutMultiplier": multiplier}}])
    )
    assert (result.paid_right, result.mismatched, result.verified) == (is_right, not is_right, 0)


@pytest.mark.parametrize(
    "lay_out",
    [
        json.dumps,
        lambda it: json.dumps({"bets": it}, indent=1),
        lambda it: "\n".join(map(json.dumps, it)),
    ],
)
def test_a_damaged_item_costs_only_itself_in_any_chunk(lay_out, monkeypatch):
    monkeypatch.setattr(jsonfile, "CHUNK", 5000)
    bets = [bet | {"note": [{"id": 1}, {"id": '},{"id"'}]} for bet in stake_bets("dice", 250)]
    bets[120] = bets[120] | {"amount": ["what"]}
    result = audited(lay_out(bets), seeds=[SERVER])
    assert (counts(result), result.not_checked[0].lines) == ((249, 0, 1), (121,))


def test_a_player_who_always_goes_for_five_tiles_raises_no_alarm():
    """A lost round lists the picks only up to the mine, so it looks safer than it was."""
    rng, bets = Random(0), []
    for bet in stake_bets("mines", 1) * 3000:
        mines = rng.sample(range(25), 3)
        picks = range(min(*mines, 4) + 1)
        pays = 0.99 * math.comb(25, 5) / math.comb(22, 5) * (min(mines) > 4)
        state = {"minesCount": 3, "_mines": mines, "rounds": [{"field": it} for it in picks]}
        money = {
            "payout": 0.35 * pays,
            "payoutMultiplier": pays,
            "id": len(bets),
            "nonce": len(bets),
        }
        bets.append(bet | money | {"stateMines": state})
    evidence = audited(json.dumps(bets)).evidence
    assert (evidence.bets, evidence.alarm) == (3000, False) and 0.01 < evidence.luck < 0.99
    lost_early = [bet for bet in bets if bet["payout"] == 0][:1500]
    assert audited(json.dumps(bets[1::2] + lost_early)).evidence.alarm


def duel_bets(count):
    bets, key = [], bytes.fromhex(SERVER)
    for nonce in range(count):
        roll = int.from_bytes(hmac.digest(key, f"{CLIENT}:{nonce}".encode(), "sha256")[:4]) % 10001
        multiplier = Fraction(999, 1000) * 10001 / (10000 - (target := 50 + 31 * nonce))
        bets.append(
            {
                "id": 500 + nonce,
                "result": roll,
                "bet_type": "over",
                "target": target,
                "amount_currency": "0.010000000000000000",
                "multiplier": f"{float(multiplier)}",
                "amount_won": f"{float(multiplier / 100):.18f}" if roll > target else "0",
                "server_seed_hashed": hashlib.sha256(key).hexdigest(),
                "nonce": nonce,
                "client_seed": CLIENT,
                "effective_edge": 0.1,
            }
        )
    return bets


def test_duels_bets_are_read_as_json_and_as_a_table():
    bets = duel_bets(300)
    assert any(bet["result"] <= 100 for bet in bets)  # Only its column shows that 57 is 0.57.
    revealed = [{"seed": {"serverSeedHashed": "", "serverSeed": it}} for it in (None, SERVER)]
    nested = [{"at": "2026-04-11T13:21:50.465Z", "response": bet} for bet in bets]
    assert audited(json.dumps({"meta": {}, "seeds": revealed, "bets": nested})).verified == 300
    assert audited(json.dumps(bets), seeds=[SERVER]).verified == 300
    for game in ("duel/dice", "dice"):
        assert audited(as_csv(bets), game=game, seeds=[SERVER]).verified == 300
    bets[0]["amount_won"] = "0.01"
    assert audited(json.dumps(bets)).kinds["payout"] == 1


def test_the_report_opens_with_a_message_and_names_bets_only_if_asked():
    bets = stake_bets("dice", 3)
    bets[0]["payout"] = 0.01
    plain, named = (audited(json.dumps(bets), identify=asked).to_html() for asked in (False, True))
    assert (
        plain.index("To the site&#x27;s support")
        < plain.index("Please explain")
        < plain.index("<table")
    )
    assert "house:1" not in plain and "2026-01-01" not in plain
    assert "bet house:1, 2026-01-01T00:00:01+00:00" in named and "192.0.2" not in named
