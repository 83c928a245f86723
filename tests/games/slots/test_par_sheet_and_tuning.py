"""The PAR sheet, and tuning."""

import math
import random
import re
import tomllib
from fractions import Fraction
from itertools import groupby, permutations

import openpyxl
import pytest
import tomlkit
from games.slots.reference_slot import spin_chances
from plain_values import check_plain_value

import housemath

CELLS = """# Keep this note.
rows = 2
reels = 3
lines = [[0, 0, 0], [1, 1, 1], [0, 1, 0]]
wild = "W"

[weights]
W = [0, 1, 1]  # And this one.
"=1+1" = 3
"{=A1}" = 5
C = [9, 8, 8]

[pays]
"=1+1" = { 3 = 30 }
"{=A1}" = { 2 = 1, 3 = 8 }
C = { 3 = 3 }
"""
STRIPS = """rows = 2
ways = true
strips = "reels.csv"
[pays]
A = { 3 = 6 }
B = { 3 = 2 }
C = { 3 = 0.5 }
[scatter]
symbol = "S"
free_spins = { 3 = 5 }
"""


@pytest.fixture
def cells(tmp_path):
    (path := tmp_path / "cells.toml").write_text(CELLS)
    return path


@pytest.fixture
def strips(tmp_path):
    columns = zip("CBACSCBCABCC", "BCCABCSCBCAC", "CACBCSCBACBC", strict=True)
    (tmp_path / "reels.csv").write_text("\n".join(map(",".join, columns)))
    (path := tmp_path / "strips.toml").write_text(STRIPS)
    return path


def assert_same_order(tuned):
    for first, second in permutations(tuned.symbols, 2):
        reels = zip(first.before, second.before, first.after, second.after, strict=True)
        assert all(c < d for a, b, c, d in reels if a < b)
        assert sum(first.before) >= sum(second.before) or sum(first.after) < sum(second.after)
        assert list(map(bool, first.before)) == list(map(bool, first.after))


def test_the_par_sheet_adds_up_and_keeps_names_as_text(cells, tmp_path):
    price = housemath.price(cells, xlsx=tmp_path / "par.xlsx")
    book = openpyxl.load_workbook(tmp_path / "par.xlsx")
    named = [it for sheet in book for row in sheet for it in row if it.value in ("=1+1", "{=A1}")]
    assert len(named) > 2 and {cell.data_type for cell in named} == {"s"}
    book = openpyxl.load_workbook(tmp_path / "par.xlsx", data_only=True)
    *pays, total = book["Pays"].iter_rows(min_row=5, values_only=True)
    cycle, credits = (17 * 17 * 17) ** 2, 3
    assert sum(row[3] * row[5] for row in pays) / cycle / credits == pytest.approx(price.rtp.value)
    assert (total[5], *total[-2:]) == pytest.approx((cycle, price.rtp.value, 1))
    assert pays[0][:4] == ("=1+1", 3, "line", 30) and pays[0][6] == pytest.approx(3 * 4 * 4 / 17**3)
    nothing, *_, total = book["Distribution"].iter_rows(min_row=5, values_only=True)
    assert (nothing[1], total[1], total[3]) == pytest.approx((1 - price.hit_rate, 1, price.rtp))
    ranges = list(book["Range"].iter_rows(min_row=5, values_only=True))
    assert [row[0] for row in ranges] == [10**power for power in range(3, 8)]
    assert ranges[1][4] == pytest.approx(price.rtp.value + 0.0196 * price.sd.value, rel=1e-5)


def recalculated(book, sheet, cell):
    """A cell's value, from the few kinds of formula that a PAR sheet has."""
    value = book[sheet][cell].value
    if book[sheet][cell].data_type != "f":
        return value or 0

    def read(match):
        name, first, last = match[1] or sheet, match[2].replace("$", ""), match[3]
        cells = [it for (it,) in book[name][f"{first}:{last or first}"]]
        values = [recalculated(book, name, it.coordinate) for it in cells]
        return repr(values if last else values[0])

    functions = {
        "SUM": sum,
        "MAX": max,
        "SQRT": math.sqrt,
        "IF": lambda test, then, otherwise: then if test else otherwise,
        "EXACT": lambda cells, text: [it == text for it in cells],
        "SUMPRODUCT": sum,
    }
    formula = re.sub(r"(?:'([^']+)'!)?(\$?[A-Z]\$?\d+)(?::([A-Z]\d+))?", read, value[1:])
    return eval(formula.replace("--", ""), functions)


@pytest.mark.parametrize("bet", ["spin", "buy"])
def test_the_par_sheets_formulas_give_what_it_shows_and_follow_a_changed_pay(bet, tmp_path):
    price = housemath.price("slots/landslide", bet, xlsx=(path := tmp_path / "par.xlsx"))
    book, shown = (openpyxl.load_workbook(path, data_only=it) for it in (False, True))
    formulas = [
        (sheet.title, it.coordinate)
        for sheet in book
        for row in sheet
        for it in row
        if it.data_type == "f"
    ]
    assert {sheet for sheet, _ in formulas} >= {"Summary", "Symbols", "Free pays", "Range"}
    for sheet, cell in formulas:
        assert recalculated(book, sheet, cell) == pytest.approx(shown[sheet][cell].value, rel=1e-8)
    book["Free pays"]["D5"] = 2 * book["Free pays"]["D5"].value
    first_free = next(row for row in price.pays if row.free)
    assert recalculated(book, "Summary", "B9") == pytest.approx(price.rtp + first_free.rtp)


def test_the_par_sheet_of_strips_has_the_feature_and_never_overwrites_its_input(
    strips, tmp_path, refused
):
    housemath.price(strips, xlsx=(par := tmp_path / "par.xlsx"))
    book = openpyxl.load_workbook(par, data_only=True)
    summary = {row[0]: row[1] for row in book["Summary"].iter_rows(values_only=True)}
    assert summary["   once in so many spins"] == 6**3
    for name in set(book.sheetnames) - {"Strips"}:
        del book[name]
    book.save(par)
    before = housemath.price(strips).rtp
    strips.write_text(STRIPS.replace("reels.csv", "par.xlsx"))
    assert housemath.price(strips).rtp == before
    assert "never overwritten" in refused("price", strips, "--xlsx", par)


@pytest.mark.parametrize("hit_rate", [None, "0.4"])
def test_tuned_weights_meet_the_goal_on_every_grid(cells, tmp_path, hit_rate):
    tuned = housemath.tune(cells, rtp="96%", hit_rate=hit_rate, out=(out := tmp_path / "new.toml"))
    table = tomllib.loads(out.read_text())
    table["weights"] = {
        s: w if isinstance(w, list) else [w] * 3 for s, w in table["weights"].items()
    }
    law = spin_chances(table)
    assert sum(spin[0] * chance for spin, chance in law.items()) == tuned.rtp.exact
    assert abs(tuned.rtp.exact - Fraction(96, 100)) <= Fraction(1, 10_000)
    assert abs(1 - law[0, 0, 0] - Fraction(hit_rate or tuned.hit_rate.exact)) <= Fraction(1, 1000)
    assert table["pays"] == tomllib.loads(CELLS)["pays"]
    assert "# Keep this note." in out.read_text() and "# And this one." in out.read_text()
    assert_same_order(tuned)
    assert cells.read_text() == CELLS


def test_a_tuning_is_a_plain_value(cells, tmp_path):
    check_plain_value(lambda: housemath.tune(cells, rtp="96%", out=tmp_path / "new.toml"))


def test_strips_from_a_csv_file_are_written_back_as_one(strips, tmp_path, cli):
    (out := tmp_path / "elsewhere" / "new.toml").parent.mkdir()
    tuned = housemath.tune(strips, rtp="0.9", out=out)
    assert cli("price", out, "--json").json["rtp"]["value"] == pytest.approx(0.9, abs=1e-4)
    assert tomllib.loads(out.read_text())["strips"] == "new-strips.csv"
    assert tuned.strips == str(out.with_name("new-strips.csv"))
    assert_same_order(tuned)


def test_other_files_of_strips_are_still_found_and_never_written_over(strips, tmp_path, refused):
    (tmp_path / "new-strips.csv").write_text("A,B,C\nC,A,B\n")
    strips.write_text(STRIPS + '[free]\nstrips = "new-strips.csv"')
    assert "never overwritten" in refused(
        "tune", strips, "--rtp", "90%", "--out", tmp_path / "new.toml"
    )
    (out := tmp_path / "elsewhere" / "new.toml").parent.mkdir()
    assert housemath.tune(strips, rtp="90%", out=out).rtp == housemath.price(out).rtp


def stacks_of(strip):
    runs = [(symbol, len(list(run))) for symbol, run in groupby(strip)]
    return [run for run in runs if run[1] > 1]


def test_a_small_move_keeps_the_strips_short_and_keeps_stacks_scatters_and_locks(tmp_path):
    def strip(seed):
        blocks = ["WWW", "AA", *"AA" + "B" * 6 + "C" * 9 + "D" * 12 + "E" * 15]
        return list("S" + "".join(random.Random(seed).sample(blocks, len(blocks))))

    table = {"rows": 3, "lines": [[0] * 5, [1] * 5], "strips": list(map(strip, range(5)))}
    table["pays"] = {
        s: {"3": n, "4": 3 * n, "5": 9 * n} for s, n in zip("ABCDE", (20, 9, 5, 2, 1), strict=True)
    }
    table |= {"wilds": {"W": {}}, "scatters": {"S": {"free_spins": {"3": 10}}}}
    (path := tmp_path / "slot.toml").write_text(tomlkit.dumps(table))
    goal, out = housemath.price(path).rtp.value + 0.0018, tmp_path / "new.toml"
    tuned = housemath.tune(path, rtp=goal, out=out, lock_reel=1, lock_symbol="B", lock_length="2,3")
    assert housemath.price(out).rtp.value == pytest.approx(goal, abs=1e-4) and not tuned.warnings
    new = tomllib.loads(out.read_text())["strips"]
    assert new[0] == table["strips"][0] and list(map(len, new[:3])) == [50] * 3
    for before, after in zip(table["strips"], new, strict=True):
        assert len(after) < 60 and (after.count("B"), after.count("S")) == (6, 1)
        longer = iter(stacks_of(after))  # Each old stack is still there, in the same order.
        assert all(any(s == t and n <= m for t, m in longer) for s, n in stacks_of(before))


def test_a_lock_that_names_nothing_is_refused(cells, tmp_path, refused):
    start = "tune", cells, "--rtp", "96%", "--out", tmp_path / "new.toml"
    assert "Unknown symbol 'Q'" in refused(*start, "--lock-symbol", "Q")
    assert "--lock-reel" in refused(*start, "--lock-reel", 4)
    assert "locks leave less room" in refused(*start, "--lock-reel", "1,2,3")


def test_cascades_under_a_cap_are_tuned_by_the_order_of_the_stops(tmp_path):
    housemath.tune("slots/landslide", rtp="96.5%", out=(out := tmp_path / "new.toml"), seconds=300)
    assert housemath.price(out).rtp.value == pytest.approx(0.965, abs=1e-4)


def test_a_file_pasted_from_a_web_page_is_tuned(cells, tmp_path):
    cells.write_text(CELLS.replace(" = ", "\xa0=\xa0"), "utf-8")
    tuned = housemath.tune(cells, rtp="96%", out=tmp_path / "new.toml")
    assert tuned.rtp.value == pytest.approx(0.96, abs=1e-4)


def test_tuning_allows_for_the_cap(cells, tmp_path):
    cells.write_text("cap = 6\n" + CELLS)
    housemath.tune(cells, rtp="85%", out=(out := tmp_path / "new.toml"))
    price = housemath.price(out)
    assert price.rtp.value == pytest.approx(0.85, abs=1e-4) and price.parts.cap.value < -0.01


def test_a_return_out_of_reach_is_refused_with_the_nearest_reachable_one(cells, tmp_path, refused):
    (out := tmp_path / "new.toml").write_text("mine")
    message = refused("tune", cells, "--rtp", "5%", "--out", out)
    assert out.read_text() == "mine"
    nearest = " ".join(message.split()).partition("nearest found is ")[2].partition("%")[0]
    tuned = housemath.tune(cells, rtp=f"{nearest}%", out=out)
    assert tuned.rtp.value == pytest.approx(float(nearest) / 100, abs=1e-4)


def test_tune_never_overwrites_its_input(cells, tmp_path, refused):
    (link := tmp_path / "link.toml").symlink_to(cells)
    for out in (cells, link):
        assert "never overwritten" in refused("tune", cells, "--rtp", "96%", "--out", out)
    assert cells.read_text() == CELLS
    assert "not a slot" in refused("tune", "dice", "--rtp", "96%", "--out", tmp_path / "new.toml")
