"""Any single change to an honest history is found, and named."""

import random
import re
import shlex
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

import pytest
from questions.audit.histories import MIXED, as_csv, audited, counts, history, seed

import housemath
from housemath._core.limits import Limit
from housemath._engine.scheme import ChainScheme
from housemath._games.registry import registry
from housemath._io.tables import text as text_files
from housemath._questions.audit import problems, replayer

ROWS = history(48)
KENO = ("stake/keno", "numbers:4,9,17", {"risk": "high"})
LIMBO = [("betkyo/limbo", "1.23", {})]


def changed(rows, index, **cells):
    return [row | cells if i == index else row for i, row in enumerate(rows)]


def full_bet(game):
    """The usual bet, or where that cannot settle a round, the example that its refusal gives."""
    usual = game.bet(game.bet_menu.usual)
    return usual.incomplete.split()[-1].removesuffix(".") if usual.incomplete else usual.text


def lines_and_kinds(result):
    return [(problem.line, problem.kind) for problem in result.problems]


@pytest.mark.parametrize(
    "game", [it for it in registry().values() if not it.unverifiable], ids=lambda game: game.name
)
def test_every_games_honest_history_is_verified(game):
    if isinstance(game.scheme, ChainScheme):
        rounds = housemath.chain(game, seed(1), count=30).rounds
        text = "game hash,outcome\n" + "".join(f"{r.hash},{r.outcome}\n" for r in rounds)
        result = audited(text, game=game.name)
    else:
        bet = full_bet(game) if game.bets else ""
        stated = {name: game.chosen[name] for name in game.unstated_settings()}
        rows = history(60, [(game.name, bet, stated)])
        result = audited(
            [it for it in rows if not game.unverifiable_after(it["actions"].split())][:30]
        )
    assert counts(result) == (30, 0, 0)
    has_payouts = game.bets and not isinstance(game.scheme, ChainScheme)
    assert result.payouts_not_checked == (0 if has_payouts else 30)
    in_doubt = not (game.bets or isinstance(game.scheme, ChainScheme))
    assert ("no all-clear" in result.verdict[0]) == in_doubt == (result._status() == 3)


def test_a_round_whose_draw_is_not_established_accuses_nobody():
    unpublished = next(game for game in registry().values() if game.unverifiable)
    result = audited(changed(ROWS, 0, game=unpublished.name))
    assert counts(result) == (47, 0, 1) and "not how its rounds" in result.not_checked[0].reason
    rows = history(5, [("stake/blackjack", "hand", {})])
    result = audited(changed(rows, 0, actions="Split stand stand"))
    assert result.mismatched == 0 and "after the action split" in result.not_checked[0].reason


def test_a_third_partys_table_accuses_nobody():
    rows = history(5, [("stake/wheel", "spin", {"segments": 10, "risk": "low"})])
    result = audited(changed(rows, 0, payout="777.00"))
    assert counts(result) == (4, 0, 1) and "It paid 777.00" in result.not_checked[0].reason


def test_an_unrounded_payout_that_was_saved_with_fewer_digits_accuses_nobody():
    rows = history(20, [MIXED[6]])
    result = audited([row | {"payout": f"{Decimal(row['payout']):.6f}"} for row in rows])
    assert result.mismatched == 0 and "were rounded" in result.not_checked[0].reason


@pytest.mark.parametrize("index", range(8, 24))
def test_a_single_change_is_found(index):
    row, line = ROWS[index], index + 2
    others = (other["outcome"] for other in ROWS if other["game"] == row["game"])
    outcome = next(other for other in others if other != row["outcome"])
    assert lines_and_kinds(audited(changed(ROWS, index, outcome=outcome))) == [(line, "outcome")]
    assert lines_and_kinds(audited(changed(ROWS, index, server_seed=seed(-1)))) == [
        (line, "commitment")
    ]
    assert lines_and_kinds(audited(changed(ROWS, index, commitment="0" * 64))) == [
        (line, "commitment")
    ]
    assert lines_and_kinds(audited(changed(ROWS, index, client_seed="another"))) == [
        (line, "outcome")
    ]
    assert lines_and_kinds(audited([*ROWS, row])) == [(50, "nonce-reused")]
    if row["bet"]:
        payout = Decimal(row["payout"]) + Decimal("0.02")
        assert lines_and_kinds(audited(changed(ROWS, index, payout=payout))) == [(line, "payout")]


@pytest.mark.parametrize(
    "without", ["", "outcome", "server_seed", "currency id", "bet", "stake payout", "settings"]
)
@pytest.mark.parametrize("merged", [False, True])
def test_compiled_and_interpreted_rules_find_the_same(without, merged, monkeypatch):
    rng = random.Random(0)
    rows = history(700, [*MIXED, *LIMBO], stakes=["0.37", "0.005", "1", "9999999.99"])
    rows = [row | {"id": i % 690} for i, row in enumerate(rows)]
    bad_cells = ["0", "1", "0.45", "1,00", "x", "", "0.00000001"]
    for row in rng.sample(rows, 200):
        key = rng.choice(["nonce", "stake", "payout", "outcome", "bet", "server_seed", "currency"])
        nudged = Decimal(row["payout"]) + Decimal(rng.choice(["0.01", "-0.01", "0.001", "1e-8"]))
        row |= rng.choice([{key: rng.choice(bad_cells)}, {"payout": f"{nudged:f}"}])
    parts = [rows[:450], rows[300:] + rows[-20:]] if merged else [rows + rows[:20]]
    texts = [as_csv(part, without=without.split()) for part in parts]
    monkeypatch.setattr(problems, "EXPLAINED", Limit("problems", 0))
    monkeypatch.setattr(text_files, "CHUNK_SIZE", 40_000)
    monkeypatch.setattr(replayer, "MIN_ROUNDS_PER_RULE", 0)
    monkeypatch.setattr(replayer, "MIN_ROUNDS", 0)
    fast = audited(*texts, decimal_mark="point")
    monkeypatch.setattr(replayer, "MIN_ROUNDS", 10**9)
    slow = audited(*texts, decimal_mark="point")
    assert reasons(fast) == reasons(slow)
    same = {"seconds": 0, "not_checked": (), "evidence": None}
    assert replace(fast, **same).to_dict() == replace(slow, **same).to_dict()
    assert fast.evidence._trace == slow.evidence._trace


@pytest.mark.parametrize("play", [MIXED[6], KENO])
def test_only_the_right_squares_pass(play, monkeypatch):
    rows = history(300, [play])
    first = rows[0]["outcome"].split()[0]
    rows[0]["outcome"] += f" {first}"
    rows[1]["outcome"] += " 99"
    rows[2]["outcome"] = rows[3]["outcome"]
    monkeypatch.setattr(replayer, "MIN_ROUNDS", 0)
    result = audited(rows)
    assert counts(result) == (297, 1, 2) and result.problems[0].nonce == 2


def reasons(result):
    return {group.reason: group.bets for group in result.not_checked}


def test_a_row_that_is_repeated_with_its_id_is_one_bet():
    rows = [row | {"id": i} for i, row in enumerate(history(300, LIMBO))]
    result = audited([*rows, rows[0], rows[1] | {"id": "other"}])
    assert (counts(result), result.repeats) == ((300, 1, 0), 1)
    result = audited([*rows[:9], rows[9] | {"id": 0}, rows[0]])
    assert (counts(result), result.repeats, result.shared_ids) == ((10, 0, 0), 1, 1)


def test_an_id_is_recognised_many_batches_later(monkeypatch):
    monkeypatch.setattr(text_files, "CHUNK_SIZE", 3000)
    rows = [row | {"id": i if i % 7 else ""} for i, row in enumerate(history(300, LIMBO))]
    for again in (1, 150, 299):
        result = audited([*rows[:-2], rows[-1], rows[again], rows[-2] | {"id": 2}])
        assert (counts(result), result.repeats, result.shared_ids) == ((300, 0, 0), 1, 1)


@pytest.mark.parametrize("again", [0, 63, 64, 299])
def test_a_nonce_is_recognised_in_any_batch(again, monkeypatch):
    monkeypatch.setattr(text_files, "CHUNK_SIZE", 25_000)
    rows = history(450, LIMBO)
    result = audited([*rows[:300], rows[again], *rows[301:]])
    assert (lines_and_kinds(result), result.missing_nonces) == ([(302, "nonce-reused")], 1)


@pytest.mark.parametrize(
    "stakes",
    [
        ["0.10", "0.20", "0.07"],
        ["9999999.99999999", "0.00000001"],
        ["999999999999.99999999", "10000000.00000001", "0.00000001"],
        ["0.123456789012", "0.000000000001", "1"],
    ],
)
def test_money_is_summed_to_its_last_digit(stakes):
    rows = history(300, LIMBO, stakes=stakes, currency="BTC", decimals=8)
    result = audited(rows)
    assert counts(result) == (300, 0, 0)
    assert result.totals[0].staked == sum(Decimal(row["stake"]) for row in rows)
    assert result.totals[0].paid == sum(Decimal(row["payout"]) for row in rows)


@pytest.mark.parametrize("size", [40, 400])
def test_a_newest_first_history_is_reversed_though_its_seeds_alternate(size):
    rows = history(size, [*LIMBO, ("blackjack", "hand", {}), ("stake/roulette", "red", {})])
    assert audited(rows[::-1]).evidence._trace == audited(rows).evidence._trace


def test_a_hidden_seed_is_never_verified():
    rows = [row | {"server_seed": ""} for row in [*ROWS, ROWS[0]]]
    result = audited(rows)
    assert (counts(result), result._status()) == ((0, 0, 49), 3)
    assert "rotate the seed" in result.verdict[1]
    seeds = [f" {row['server_seed']}" for row in ROWS]
    assert counts(audited([row | {"server_seed": ""} for row in ROWS], seeds=seeds)) == (48, 0, 0)


def test_overlapping_files_merge_and_reveal_each_others_seeds():
    early = [row | {"server_seed": ""} for row in ROWS[:30]]
    result = audited(early, ROWS[20:])
    assert (counts(result), result.repeats) == ((48, 0, 0), 10)
    assert result.totals == audited(ROWS).totals
    assert counts(audited(ROWS, changed(ROWS, 0, outcome="777.00"))) == (48, 1, 0)
    assert counts(audited(as_csv(ROWS[:6], without=["outcome"]), ROWS)) == (48, 0, 0)
    assert audited(ROWS, [ROWS[0] | {"stake": "0", "payout": "0"}]).kinds["nonce-reused"] == 1


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_a_seed_serves_every_other_file_even_from_a_row_that_is_unchecked(order):
    rows = history(241, LIMBO)
    hidden = [row | {"server_seed": ""} for row in rows[1:]]
    files = [[rows[0] | {"game": "stake/pump"}], hidden[:120], hidden[120:]]
    assert counts(audited(*(files[i] for i in order))) == (240, 0, 1)


def test_hidden_bets_under_other_client_seeds_are_no_copies():
    rows = [row | {"server_seed": "", "commitment": ""} for row in history(5, LIMBO)]
    assert audited(rows, rows).repeats == 5
    assert audited(rows, [row | {"client_seed": "other"} for row in rows]).repeats == 0


@pytest.mark.parametrize(
    ("change", "kind"),
    [({"commitment": "ab" * 32}, "commitment"), ({"bet": "9999.00"}, "nonce-reused")],
)
def test_another_files_copy_does_not_hide_a_change(change, kind):
    rows = history(20, [("betkyo/limbo", "2.00", {})])
    lost = next(row for row in rows if row["payout"] == "0.00")
    assert [problem.kind for problem in audited(rows, [lost | change]).problems] == [kind]


@pytest.mark.parametrize("without", [("stake", "payout"), ("bet",)])
def test_a_copy_with_fewer_columns_is_the_same_bet_and_hides_no_payout(without):
    rows = history(16)
    bare = as_csv(rows, without=without)
    assert counts(audited(bare, rows)) == counts(audited(rows, bare)) == (16, 0, 0)
    rows[0]["payout"] = "77.00"
    assert [problem.kind for problem in audited(bare, rows).problems] == ["payout"]


def test_float_noise_in_an_outcome_or_a_target_changes_nothing():
    rows = history(30, [("betkyo/limbo", "1.10", {})])
    for row, noise in zip(rows, [1 + 2e-16, 1 - 2e-16] * 15, strict=True):
        row |= {key: repr(float(row[key]) * noise) for key in ("outcome", "bet")}
    assert counts(audited(rows)) == (30, 0, 0)


def test_an_outcome_that_was_not_cut_to_the_games_decimals_accuses_nobody():
    rows = history(2, [("stake/limbo", "", {})])
    rows[0]["outcome"] += "4567"
    rows[1]["outcome"] = "77.774567"
    assert counts(audited(rows)) == (0, 1, 1)


def test_a_coin_that_is_paid_in_cents_is_named():
    rows = history(20, [("betkyo/limbo", "1.23", {})], currency="USDT", stakes=["0.37"])
    assert "--decimals" in audited(rows).not_checked[0].reason
    assert counts(audited(rows, decimals=2)) == (20, 0, 0)


def test_a_gap_in_the_nonces_is_only_a_note():
    rows = history(200, LIMBO)
    result = audited(random.Random(0).sample(rows[5:60] + rows[140:], 115))
    assert (result.missing_nonces, result._status()) == (80, 0)


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("nonce", lambda row: {"nonce": int(row["nonce"]) + 1}),
        ("nonce", lambda row: {"nonce": int(row["nonce"]) + 1, "commitment": ""}),
        ("scheme", lambda row: {"game": "stake/limbo"}),
    ],
)
def test_a_near_miss_is_named_but_stays_a_mismatch(kind, change):
    result = audited([row | change(row) for row in history(6, LIMBO)])
    assert result.mismatched == 6
    assert all(kind in [miss.kind for miss in p.near_misses] for p in result.problems)
    assert "innocent slip" in result.verdict[0]


def test_the_unit_follows_the_currency():
    def audit_of(payout, currency, **options):
        rows = history(20, LIMBO)
        won = next(row for row in rows if Decimal(row["payout"]))
        cells = {"stake": "0.37", "payout": payout, "currency": currency}
        return audited([won | cells], **options).verified

    assert [audit_of(payout, "EUR") for payout in ("0.44", "0.45", "0.46")] == [0, 1, 0]
    assert [audit_of(payout, "btc") for payout in ("0.45", "0.4551", "0.45509999")] == [0, 1, 0]
    assert (audit_of("0.455", "btc", decimals=3), audit_of("0.45", "EUR", decimals=3)) == (1, 0)


def test_coin_amounts_need_no_currency():
    won = next(row for row in history(20, LIMBO) if Decimal(row["payout"]))
    row = won | {"stake": "0.00031692", "currency": ""}
    assert [audited([row | {"payout": p}]).verified for p in ("0.00038981", "0")] == [1, 0]


def test_totals_are_kept_for_each_currency():
    euros = history(10, [("roulette", "red", {})], stakes=["3.70"])
    coins = history(7, LIMBO, salt=1, currency="BTC", stakes=["100"])
    second, first = audited(euros + coins).totals
    assert (first.currency, first.staked, first.expected_loss) == ("EUR", 37, 1)
    assert first.loss == 37 - sum(Decimal(row["payout"]) for row in euros)
    assert (str(second.staked), str(second.expected_loss)) == ("700.00000000", "7.00000000")


def test_blackjack_counts_its_extra_stakes_and_is_in_the_odds():
    rows = history(60, [("blackjack", "hand", {})], stakes=["1"])
    extra = sum(len(re.findall("double|split", row["actions"])) for row in rows)
    for given in (rows, [row | {"server_seed": ""} for row in rows]):
        result = audited(given)
        assert extra and result.totals[0].staked == 60 + extra
        assert (result.evidence.bets, result.evidence.left_out) == (60, ())
    rows = [row | {"client_seed": "other", "settings": "decks=6"} for row in rows]
    assert audited(rows).mismatched == 60


def test_a_setting_or_version_that_we_lack_accuses_nobody():
    plinko = history(12, [MIXED[5]])
    result = audited(as_csv(plinko, without=["settings"]))
    assert result.mismatched == 0 and "--set rows" in result.not_checked[0].reason
    settings = {"rows": 12, "risk": "high"}
    assert audited(as_csv(plinko, without=["settings"]), settings=settings).verified == 12
    assert audited(as_csv(history(5, [MIXED[6]]), without=["settings"])).verified == 5
    assert counts(audited(changed(ROWS, 0, rules="99", outcome="77.00"))) == (47, 0, 1)


@pytest.mark.parametrize("client", ["--json", "-x", "a b'; echo $HOME", '=1+1"<b>'])
def test_each_problems_command_reproduces_it(client, cli):
    rows = history(16, client=client)
    result = audited([row | {"outcome": rows[i - 8]["outcome"]} for i, row in enumerate(rows)])
    assert result.mismatched >= 14
    for problem in result.problems:
        ran = cli(*shlex.split(problem.command)[1:])
        assert ran.status == 1 and problem.expected in " ".join(ran.out.split())


def test_the_price_command_shows_what_was_owed(cli):
    won = next(row for row in history(20, LIMBO) if Decimal(row["payout"]))
    (problem,) = audited([won | {"stake": "0.37", "payout": "0.08"}]).problems
    assert cli(*shlex.split(problem.price_command)[1:], "--json").json["payout"] == "0.45"
    assert [miss.kind for miss in problem.near_misses] == ["profit"]


def test_the_first_lines_of_unchecked_bets_are_the_ones_kept():
    rows = [row | {"server_seed": ""} for row in history(240)]
    assert audited(rows).not_checked[0].lines == tuple(range(2, 102))


def test_the_limit_on_reasons_is_named_and_spares_hidden_seeds(monkeypatch):
    monkeypatch.setattr(problems, "REASONS", Limit("reasons", 2))
    games = [[row | {"game": game}] for row, game in zip(ROWS, "aabac", strict=False)]
    result = audited(*games, [ROWS[5] | {"server_seed": "", "commitment": ""}])
    *known, other, hidden = (group.reason for group in result.not_checked)
    assert all("do not know the game" in reason for reason in known)
    assert "limit of 2" in other and hidden == problems.HIDDEN


def test_no_full_list_of_problems_is_promised_past_its_limit(monkeypatch):
    monkeypatch.setattr(problems, "LISTED", Limit("problems", 11))
    rows = [row | {"payout": "77"} for row in history(12, LIMBO)]
    assert "And 1 more. --csv and --html list them." in audited(rows[:11])._view()
    assert "And 2 more. --csv and --html list the first 11." in audited(rows)._view()
