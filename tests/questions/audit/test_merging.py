"""Files that overlap count each bet once, and no copy hides a fault."""

import json
from itertools import permutations

import pytest
from questions.audit.histories import MIXED, as_csv, audited, counts, history

ROWS = history(16, MIXED[:1], client="7")
BARE = ["currency", "actions", "settings", "rules"]  # Without these, the payout ends the row.


@pytest.mark.parametrize(
    "cells", [{"game": "stake/pump"}, {"nonce": ""}, {"outcome": ""}, {"outcome": "win"}], ids=str
)
def test_an_unchecked_bet_in_two_files_is_counted_once(cells):
    rows = [*ROWS[:8], ROWS[8] | cells, *ROWS[9:]]
    result = audited([row | {"server_seed": ""} for row in rows[:12]], rows[4:], rows)
    assert (counts(result), result.repeats) == ((15, 0, 1), 24)
    assert result.totals == audited(rows).totals


def test_unread_rows_that_nothing_identifies_are_all_counted():
    row = ROWS[0] | {"game": "chess", "server_seed": "", "commitment": ""}
    assert audited([row], [row]).bets == 2
    assert audited([row | {"id": 1}], [row | {"id": 2}], [row | {"id": 1}]).bets == 2


def test_a_copy_with_other_settings_is_checked():
    rows = history(8, [MIXED[5]])
    other = [row | {"settings": "rows=12 risk=low"} for row in rows]
    assert audited(rows, other).mismatched == audited(other).mismatched > 0


def test_a_wrong_copy_is_one_problem_and_no_more_money():
    wrong = [ROWS[0] | {"outcome": "777.00"}, *ROWS[1:]]
    for files in permutations([ROWS, wrong, wrong]):
        result = audited(*files)
        assert (result.mismatched, result.totals[0].staked) == (1, audited(ROWS).totals[0].staked)


def test_a_reused_nonce_in_the_overlap_is_one_problem():
    rows = [*ROWS, ROWS[3]]
    result = audited(rows, ROWS, rows)
    assert (counts(result), result.totals) == ((16, 1, 0), audited(rows).totals)
    assert counts(audited(rows, [*rows, ROWS[3]])) == (16, 2, 0)


def test_a_nonce_is_reused_though_the_client_seed_was_saved_as_a_number():
    rows = [row | {"client_seed": 7} for row in [*ROWS, ROWS[12]]]
    assert counts(audited(json.dumps(rows[:8]), json.dumps(rows[8:]))) == (16, 1, 0)


def test_a_last_row_with_no_newline_uses_its_nonce():
    def without_last_newline(rows):
        return as_csv(rows, without=BARE).rstrip()

    again = ROWS[7] | {"stake": "0", "payout": "0"}
    assert counts(audited(without_last_newline(ROWS[:8]), [again])) == (8, 1, 0)
    assert counts(audited(ROWS, without_last_newline([again]))) == (16, 1, 0)
    hidden = [row | {"server_seed": ""} for row in ROWS]
    assert audited(without_last_newline(hidden[:8]), hidden[8:]).missing_nonces == 0


def test_a_file_that_is_cut_off_accuses_nobody_beside_the_whole_one():
    won = next(row for row in ROWS if float(row["payout"]))
    text = as_csv([won], without=BARE)
    for end in range(len(text) - 30, len(text)):
        assert audited(text[:end], text).mismatched == audited(text, text[:end]).mismatched == 0


def test_without_a_hash_another_outcome_is_another_bet():
    first, second = (
        [row | {"server_seed": "", "commitment": ""} for row in history(8, MIXED[:1], **options)]
        for options in ({"stakes": ["1"]}, {"stakes": ["1"], "salt": 2})
    )
    assert audited(first, second).bets == 16


def test_a_copy_under_another_id_is_noted():
    rows = [row | {"id": i} for i, row in enumerate(ROWS)]
    result = audited(rows, [rows[0], rows[1] | {"id": "other"}, rows[2] | {"id": ""}])
    assert (counts(result), result.repeats) == ((16, 0, 0), 3)
    assert "under another id: 1 (1, line 3)" in result.notes[1]
