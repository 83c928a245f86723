"""The PAR sheet, and tuning."""

import tomllib
from fractions import Fraction
from itertools import permutations

import openpyxl
import pytest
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
    every = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {"=1+1", "{=A1}"} <= {cell.value for cell in every}
    assert {cell.data_type for cell in every} == {"s", "n"}
    *pays, total = book["Pays"].iter_rows(min_row=5, values_only=True)
    cycle = (17 * 17 * 17) ** 2
    assert sum(row[3] * row[5] for row in pays) / cycle == pytest.approx(price.rtp.value)
    assert total[-2:] == pytest.approx((price.rtp.value, 1))
    assert pays[0][:2] == ("=1+1", 3) and pays[0][6] == pytest.approx(3 * 4 * 4 / 17**3)
    ranges = list(book["Range"].iter_rows(min_row=5, values_only=True))
    assert [row[0] for row in ranges] == [10**power for power in range(3, 8)]
    assert ranges[1][4] == pytest.approx(price.rtp.value + 0.0196 * price.sd.value, rel=1e-5)


def test_the_par_sheet_of_strips_has_the_feature_and_never_overwrites_its_input(
    strips, tmp_path, refused
):
    housemath.price(strips, xlsx=(par := tmp_path / "par.xlsx"))
    book = openpyxl.load_workbook(par)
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


def test_tuned_strips_need_no_other_file(strips, tmp_path, cli):
    (out := tmp_path / "elsewhere" / "new.toml").parent.mkdir()
    tuned = housemath.tune(strips, rtp="0.9", out=out)
    assert cli("price", out, "--json").json["rtp"]["value"] == pytest.approx(0.9, abs=1e-4)
    assert_same_order(tuned)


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
