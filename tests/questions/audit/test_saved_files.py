"""Files as people really save them: what is repaired, what is excused, and what is never passed."""

import subprocess
import sys
from decimal import Decimal
from random import Random

import pytest
from questions.audit.damage import DAMAGES, sheet_of, workbook
from questions.audit.histories import as_csv, audited, counts, history, seed

import housemath

LIMBO = [("betkyo/limbo", "1.50", {})]
DICE = [("stake/dice", "under:49.50", {})]
ROWS = history(30, LIMBO, client="me")
WON = next(at for at, row in enumerate(ROWS) if at > 12 and Decimal(row["payout"]))
ROBBED = [row | {"payout": "0.00"} if at == WON else row for at, row in enumerate(ROWS)]


def damaged(rows, name):
    (damage,) = (group[name] for group in DAMAGES.values() if name in group)
    return damage(rows, Random(0))


def changed(rows, **cells):
    return [row | cells for row in rows]


@pytest.mark.parametrize(
    "name",
    [
        *DAMAGES["rows"],
        *("losses are empty", "losses are dashes", "rupees", "zloty", "floats", "capitals"),
        *("spaces", "a formula", "an apostrophe", "ids beside a target", "a unit in the header"),
        "no site",
    ],
)
def test_a_damage_that_loses_nothing_changes_no_finding(name):
    for rows in (ROWS, ROBBED):
        rows = changed(rows, currency="")
        clean, result = audited(rows), audited(as_csv(damaged(rows, name), ";"))
        assert (counts(result), result.paid_right) == (counts(clean), clean.paid_right)
        assert [(it.staked, it.paid) for it in result.totals] == [
            (it.staked, it.paid) for it in clean.totals
        ]


@pytest.mark.parametrize(
    "name", ["a note", "a word", "stars", "shortened", "cut", "its hash", "a number"]
)
def test_a_cell_that_is_no_seed_is_a_hidden_seed(name):
    result = audited(damaged(ROWS, name))
    assert (counts(result), result.paid_right) == ((0, 0, 30), 30)
    assert audited(damaged(ROWS, name), seeds=[ROWS[0]["server_seed"]]).all_clear
    assert audited(damaged(ROBBED, name)).kinds["payout"] == 1
    assert audited(as_csv(damaged(ROWS, name), without=["commitment"])).mismatched == 0


def test_a_well_formed_seed_that_fails_its_hash_is_a_mismatch():
    assert audited(changed(ROWS, server_seed=seed(-1))).kinds["commitment"] == 30
    swapped = changed(ROWS, server_seed=ROWS[0]["commitment"], commitment=ROWS[0]["server_seed"])
    assert audited(swapped).all_clear


@pytest.mark.parametrize(
    ("chosen", "saved", "verified"),
    [
        ("12345", "12345.0", 29),
        ("niño", "niÃ±o", 29),
        ("00123", "'00123", 29),
        ("00123", "123", 0),
        ("true", "TRUE", 0),
    ],
)
def test_a_repaired_client_seed_still_shows_a_robbed_bet(chosen, saved, verified):
    rows = changed(history(30, LIMBO, client=chosen), client_seed=saved)
    next(row for row in rows if Decimal(row["payout"]))["payout"] = "0"
    result = audited(rows)
    assert (result.verified, result.kinds["payout"], result.mismatched) == (verified, 1, 1)
    assert repr(chosen) in str(result)


def test_rounded_coins_and_outcomes_still_show_a_robbed_bet():
    rows = history(30, LIMBO, currency="BTC", stakes=["0.00031692"], decimals=8)
    for name in ("coins with six decimals", "one decimal"):
        assert audited(damaged(rows, name)).mismatched == 0
        robbed = [row | {"payout": "0.00000000"} for row in rows[:15]] + rows[15:]
        wins = sum(bool(Decimal(row["payout"])) for row in rows[:15])
        assert audited(damaged(robbed, name)).kinds["payout"] == wins


def test_a_column_of_serial_numbers_is_not_taken_for_the_bet():
    rows = [row | {"bet": 1001 + at} for at, row in enumerate(ROWS)]
    result = audited(rows)
    assert (result.mismatched, result.unconfirmed_payouts, result._status()) == (0, 30, 3)


def test_bet_is_the_stake_beside_a_target_when_no_other_column_is():
    text = as_csv(ROBBED).replace("bet,stake", "Target,Bet", 1)
    assert counts(audited(text)) == (29, 1, 0)


def test_keno_is_read_from_zero():
    def from_zero(cell):
        return " ".join(str(int(number) - 1) for number in cell.split())

    rows = history(20, [("stake/keno", "numbers:1,9,17", {"risk": "low"})])
    rows = [row | {"bet": "numbers:0,8,16", "outcome": from_zero(row["outcome"])} for row in rows]
    assert audited(rows).all_clear and "from 0 to 39" in audited(rows[:1]).notes[0]
    assert audited(changed(rows, server_seed="")).paid_right == 20


def test_a_crash_bet_may_be_cashed_out_early_but_not_after_the_crash():
    def status(payout):
        return audited(
            f"bet,stake,outcome,payout\n3.00,10.00,1.60,{payout}\n", game="stake/crash"
        )._status()

    assert (status("14.00"), status("17.00")) == (3, 1)


@pytest.mark.parametrize("hidden", [(), (1,)])
def test_every_sheet_is_read(hidden):
    sums = [["Game", "Staked", "Paid"], ["betkyo/limbo", 78, 9]]
    result = audited(workbook(sheet_of(ROBBED[:10]), sheet_of(ROBBED[10:]), sums, hidden=hidden))
    assert (counts(result), result.totals) == ((29, 1, 0), audited(ROBBED).totals)
    assert "[Sheet2]" in str(result) and "Sheet3" in result.notes[0]


def test_a_sheet_without_its_header_is_no_all_clear_and_one_of_seeds_reveals_them():
    result = audited(workbook(sheet_of(ROBBED[:10]), sheet_of(ROBBED[10:])[1:]))
    assert result._status() == 3 and "Sheet2" in result.not_read[0]
    seeds = [["My seeds"], [ROWS[0]["server_seed"]]]
    assert audited(workbook(sheet_of(changed(ROWS, server_seed="")), seeds)).all_clear


def test_payouts_under_an_unknown_name_are_no_all_clear():
    text = as_csv(damaged(ROBBED, "unknown names"))
    assert audited(text)._status() == 3 and "'Gewinn'" in audited(text).verdict[0]
    assert audited(text, map={"stake": "Einsatz", "payout": "Gewinn"})._status() == 1
    assert audited(text, map={"payout": ""})._status() == 0


def test_a_payout_in_another_currency_than_its_stake_is_not_compared():
    text = as_csv(changed(ROBBED, currency="BTC")).replace(",payout,", ",Payout (USD),", 1)
    assert counts(audited(text)) == (0, 0, 30)


def test_decimals_that_could_hide_a_loss_are_refused_and_never_suggested():
    rows = changed(history(20, LIMBO, currency="BTC", stakes=["0.0001"]), payout="0")
    result = audited(rows)
    assert result.mismatched and "--decimals 2" not in str(result)
    with pytest.raises(housemath.InputError, match="decimals"):
        audited(rows, decimals=2)


def test_a_setting_that_was_guessed_is_no_all_clear_though_it_fits():
    rows = history(5, [("stake/plinko", "ball", {"rows": 16, "risk": "medium"})])
    for settings in ("", "risk=medium", "rows=16"):
        result = audited(changed(rows, settings=settings))
        assert (counts(result), result.paid_right) == ((0, 0, 5), 0)


def test_totals_and_odds_are_withheld_if_some_payouts_cannot_be_read():
    rows = [row | {"payout": "lost"} if not Decimal(row["payout"]) else row for row in ROWS]
    result = audited(rows)
    assert (result.totals, result.evidence.bets, result.mismatched) == ((), 0, 0)
    assert "No totals or odds" in result.verdict[-1]


def test_a_game_whose_lost_bets_cannot_be_read_is_left_out_of_the_odds():
    rows = [row | {"bet": ""} if not Decimal(row["payout"]) else row for row in ROWS]
    assert audited(rows).evidence.bets == 0


@pytest.mark.parametrize(
    ("line", "is_a_bet"),
    [
        ("Total,,,,435,,78.00,296.25,9.00,,,,", False),
        ("Sweet Slot,,,,,,5.00,,0.00,EUR,,,", False),
        (",,,,-,,-,-,-,,,,", False),
        ("Exported on 1 May 2026", False),
        ("betkyo/limbo,,,,,,5.00,,0.00,EUR,,,", True),
        (",,,,30,1.50,5.00,2.00,0.00,EUR,,,", True),
        ("Limbo 2,,,,30,1.50,5.00,2.00,0.00,EUR,,,", True),
    ],
)
def test_only_a_row_with_nothing_of_a_round_is_left_out(line, is_a_bet):
    result = audited(f"{as_csv(ROWS)}{line}\n")
    assert counts(result) == (30, 0, is_a_bet)
    assert is_a_bet or result.totals == audited(ROWS).totals


def test_a_total_is_known_by_its_sums_in_a_table_of_money_alone():
    text = "stake,payout\n1,0.2\n1,0.2\n2,4\n4,4.4\n"
    result = audited(text, game="stake/plinko", settings={"rows": 16, "risk": "high"})
    assert (result.bets, result.mismatched, result.totals[0].staked) == (3, 0, 4)


def test_a_file_without_seeds_or_outcomes_shows_a_payout_that_cannot_be():
    text = as_csv(
        history(20, DICE, stakes=["1.00"]), without=["server_seed", "commitment", "outcome"]
    )
    assert (audited(text).evidence.bets, audited(text).paid_right) == (20, 0)
    assert "never can" in audited(text.replace(",2.00,", ",1.80,", 1)).problems[0].detail


def test_the_site_is_found_by_trying_or_asked_for():
    text = as_csv(changed(history(20, DICE), game="Dice"), without=["rules"])
    assert audited(text).all_clear and "fit stake/dice" in audited(text).notes[0]
    result = audited(text.replace(",007,", ",other,"))
    assert result.mismatched == 0 and "Name the site" in result.not_checked[0].reason
    rows = [{"Casino": "Stake.com"} | row for row in changed(history(20, DICE), game="Dice")]
    assert audited(rows).all_clear


def test_skipped_nonces_raise_the_alarm_only_if_they_would_have_won():
    rows = history(200, DICE)
    won = [at for at, row in enumerate(rows[:-1]) if at and Decimal(row["payout"])][:12]
    result = audited([row for at, row in enumerate(rows) if at not in won])
    assert (result.skipped.rounds, result.skipped.wins, result._status()) == (12, 12, 3)
    assert result.skipped.chance == pytest.approx(0.495**12)
    result = audited(rows[:50] + rows[150:])
    assert result.skipped.wins == sum(bool(Decimal(row["payout"])) for row in rows[50:150])
    assert (result.skipped.rounds, result._status()) == (100, 0)


def test_a_mismatch_keeps_its_status_when_the_reader_stops_early(tmp_path):
    (path := tmp_path / "bets.csv").write_text(as_csv(changed(history(900, LIMBO), payout="0.00")))
    for form in ([], ["--csv"]):
        command = [sys.executable, "-m", "housemath", "audit", path, *form]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            assert (process.wait(), process.stderr.read()) == (1, b"")
