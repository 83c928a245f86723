"""The slot file: what it accepts, what it refuses, and that a stored round stays the same."""

import csv
import hashlib
import hmac
import subprocess
import sys
from fractions import Fraction

import openpyxl
import pytest

import housemath
from housemath._games.slots.outcome import machine_of

SLOT = """name = "Small"
rows = 2
reels = 3
lines = [[0, 0, 0], [1, 0, 1]]
wild = "W"

[weights]
A = 5
W = [0, 1, 1]
S = 1

[pays]
A = { 2 = 0.5, 3 = 4 }

[scatter]
symbol = "S"
free_spins = { 2 = 2 }
"""
STRIPS = [["Café", "7", "Gap", "7"], ["Gap", "Café", "7"], ["Gap", "7", "Café", "Gap", "7"]]
ON_STRIPS = 'rows = 2\nways = true\nstrips = {}\n[pays]\n"Café" = {{ 3 = 9 }}\n7 = {{ 2 = 1 }}\n'
ROWS = [[strip[i] if i < len(strip) else "" for strip in STRIPS] for i in range(5)]
HEADER = ["Reel 1", "Reel 2", "Reel 3"]
SEEDS = {"server": "server", "client": "client"}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "slot.toml").write_bytes(text.encode(encoding))
        return path

    return save


def strips_of(path):
    machine = machine_of(housemath.game(path))
    return [[machine.symbols[stop] for stop in reel.stops] for reel in machine.reels]


def words(nonce):
    for block in range(100):
        digest = hmac.digest(b"server", f"client:{nonce}:{block}".encode(), "sha256")
        yield from (int.from_bytes(digest[at : at + 4]) for at in range(0, 32, 4))


def test_cells_are_drawn_reel_by_reel_in_the_files_order(saved):
    path = saved(SLOT + "[free.weights]\nS = 1\nW = 2\nA = 9\n")
    paid, free, longest = ["AAAAAS", "AAAAAWS", "AAAAAWS"], ["SWW" + "A" * 9] * 3, 0
    for nonce in range(12):
        spins, stream = housemath.verify(path, **SEEDS, nonce=nonce).outcome["spins"], words(nonce)
        for number, spin in enumerate(spins):
            urns = free if number else paid
            assert spin["reels"] == [[u[next(stream) % len(u)] for _ in range(2)] for u in urns]
        longest = max(longest, len(spins))
    assert longest > 1


def test_a_strips_draw_is_its_top_row(saved):
    path = saved(ON_STRIPS.format(STRIPS))
    for nonce in range(8):
        stops = zip(STRIPS, words(nonce), strict=False)
        expected = [[s[word % len(s)], s[(word + 1) % len(s)]] for s, word in stops]
        assert housemath.verify(path, **SEEDS, nonce=nonce).outcome["spins"][0]["reels"] == expected


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("orchard", "e7406ddcdc83"),
        ("tidepool", "cd92fc700660"),
        ("comet", "1e66052ba98f"),
        ("landslide", "b8fc16d1fa82"),
    ],
)
def test_a_built_in_machine_never_changes(name, digest):
    """A snapshot of our own output. It proves no figure, but stored rounds depend on it."""
    played = [
        [(it["reels"], it["pay"], [win["symbol"] for win in it["wins"]]) for it in outcome["spins"]]
        for _, outcome in housemath.replay(f"slots/{name}", **SEEDS, nonces="0..499")
    ]
    rtp = housemath.price(f"slots/{name}").rtp
    assert hashlib.sha256(f"{played}{rtp:.12f}".encode()).hexdigest()[:12] == digest


def test_a_win_names_its_line_and_its_cells(saved):
    path = saved("rows = 2\nlines = [[0, 0], [1, 0]]\nstrips = [['A'], ['A']]\npays.A = { 2 = 3 }")
    wins = housemath.verify(path, **SEEDS, nonce=0).outcome["spins"][0]["wins"]
    win = {"kind": "line", "line": 2, "symbol": "A", "count": 2, "pay": "1.50"}
    assert wins[1] == win | {"cells": [[0, 1], [1, 0]]}


def test_a_claim_is_read_as_symbols_or_refused(saved):
    path = saved(SLOT)
    spins = housemath.verify(path, **SEEDS, nonce=0).outcome["spins"]
    reels = [{"reels": spin["reels"]} for spin in spins]
    assert housemath.verify(path, **SEEDS, nonce=0, claimed={"spins": reels}).outcome_matches
    with pytest.raises(housemath.Mismatch):
        inflated = [spin | {"pay": "999.00"} for spin in spins]
        housemath.verify(path, **SEEDS, nonce=0, claimed={"spins": inflated})
    with pytest.raises(housemath.InputError, match="cannot be read"):
        housemath.verify(path, **SEEDS, nonce=0, claimed="4.00")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_reads_the_same(saved, encoding):
    assert strips_of(saved(ON_STRIPS.format(STRIPS).replace("\n", "\r\n"), encoding)) == STRIPS


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [HEADER, *ROWS],
        [["My reels"], [], HEADER, *ROWS, ["", "", ""]],
        [["Stop", 1, 2, 3], *([stop, *row] for stop, row in enumerate(ROWS, 1))],
        [["", *(f" {cell}\xa0" for cell in row), ""] for row in ROWS],
    ],
    ids=["bare", "header", "title", "numbered", "padded"],
)
@pytest.mark.parametrize("form", [",utf-8", ";cp1252", "\tutf-16", ",utf-8-sig", "xlsx"])
def test_strips_read_the_same_however_they_were_saved(saved, tmp_path, rows, form):
    table = tmp_path / ("reels.xlsx" if form == "xlsx" else "reels.csv")
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([7 if cell == "7" else cell for cell in row])
        book.save(table)
    else:
        with table.open("w", encoding=form[1:], newline="") as file:
            csv.writer(file, delimiter=form[0]).writerows(rows)
    assert strips_of(saved(ON_STRIPS.format(f'"{table.name}"'))) == STRIPS


def test_accents_read_the_same_however_they_were_typed(saved, tmp_path):
    (tmp_path / "reels.csv").write_text("Cafe\u0301,7,7\n\uff17,7,7\n", "utf-8")
    assert strips_of(saved(ON_STRIPS.format('"reels.csv"')))[0] == ["Café", "7"]


def test_a_first_row_of_blanks_is_no_header(saved, tmp_path):
    (tmp_path / "reels.csv").write_text("Gap,Gap,Gap\nCafé,7,Gap\n7,Café,7\n", "utf-8")
    assert strips_of(saved(ON_STRIPS.format('"reels.csv"')))[0] == ["Gap", "Café", "7"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Café,7,7\n7,,7\n7,7,7\n", "line 2: column 2"),
        ("Café,7,7\n7,7,7\n2,2,2\n", "line 3"),
        ("Café,7,7\n7,Cafe,7\n7,7,7\n", "Did you mean Café"),
        ("Café,7,7,new\n7,7,7,checked\n", "column 4 has no symbol"),
        ("4,7,7,7\n5,7,7,7\n7,7,7,7\n8,7,7,7\n", "column 1 looks like stop numbers"),
        ("a,b\nc,d\n", "no symbol of [pays]"),
    ],
)
def test_a_doubtful_table_of_strips_is_refused(saved, tmp_path, refused, text, named):
    (tmp_path / "reels.csv").write_text(text, "utf-8")
    assert named in refused("price", saved(ON_STRIPS.format('"reels.csv"')))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("rows = 2", "row = 2", "Did you mean rows"),
        ("rows = 2", "", "rows is missing"),
        ("rows = 2", "rows = 2.5", "rows must be a whole number"),
        ("rows = 2", "rows = true", "rows must be a number"),
        ("rows = 2", "rows = 11", "Too many rows"),
        ("rows = 2", "rows = 2\nways = true", "exactly one"),
        ("rows = 2", "rows = 2\ncap = 0", "cap must be above 0"),
        ("rows = 2", "rows = 2\ncap = nan", "cap"),
        ("rows = 2", "rows = 2\nstrips = [['A']]", "exactly one"),
        ("reels = 3", "", "reels is missing"),
        ("[1, 0, 1]", "[1, 2, 1]", "Line 2 of lines is off the window"),
        ("[1, 0, 1]", "[1, 0]", "Line 2 of lines has 2 rows"),
        ("[0, 1, 1]", "[0, 1]", "weights.W has 2 weights"),
        ("A = 5", "A = -5", "weights.A must be 0 or more"),
        ('wild = "W"', 'wild = "X"', "wild names a symbol on no reel"),
        ("A = {", "Bell = {", "Unknown symbol 'Bell'"),
        ("3 = 4", "4 = 4", "pays.A has the count '4'"),
        ("3 = 4", "3 = 0", "pays.A pays 0 for a longer run"),
        ("3 = 4", "3 = 1e18", "smallest units"),
        ("3 = 4", "3 = 1e-30", "smallest units"),
        ("{ 2 = 2 }", "{ 1 = 9 }", "free spins never end"),
        ("{ 2 = 2 }", "{ 2 = 1.5 }", "free_spins.2 must be a whole number"),
        ("{ 2 = 2 }", "{ 2 = 2 }\nmultiplyer = 2", "Did you mean multiplier"),
        ("{ 2 = 2 }", "{ 2 = 2 }\ncap = 50", "above the first heading"),
        ("{ 2 = 2 }", "{ 2 = 2 }\n[free]\nreels = 3", "key in [free]"),
        ("{ 2 = 2 }", "{ 2 = 2 }\n[free]\nstrips = 'gone.csv'", "free.strips: Cannot read"),
    ],
)
def test_a_fault_is_refused_by_its_key(saved, refused, old, new, named):
    assert named in refused("price", saved(SLOT.replace(old, new)))


def test_a_round_too_large_for_64_bits_is_refused_not_wrapped(saved, refused):
    path = saved(
        "rows = 1\nways = true\nstrips = [['S']]\nfree.strips = [['A']]\npays.A = { 1 = 1e17 }\n"
        "scatter = { symbol = 'S', free_spins = { 1 = 200 } }"
    )
    assert housemath.price(path).rtp.exact == Fraction(2 * 10**19)
    assert "won more than the limit" in refused("verify", path, "s", "c", 0)
    assert "won more than the limit" in refused("simulate", path, "--rounds", 10)


def test_a_built_in_slot_verifies_with_the_standard_library_alone():
    probe = (
        "import sys, housemath; housemath.verify('slots/comet', server='s', client='c', nonce=0);"
        "heavy = {'chardet', 'numpy', 'numba', 'tomlkit'};"
        "print(sorted(heavy & set(sys.modules)))"
    )
    root = housemath.__path__[0].removesuffix("housemath")
    assert subprocess.check_output([sys.executable, "-c", probe], text=True, cwd=root) == "[]\n"
