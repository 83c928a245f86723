import csv
import datetime
import io
import os
import subprocess
import sys
import tracemalloc
import zipfile
from unittest import mock

import openpyxl
import pytest
from hypothesis import given, strategies as st

from housemath import InputError
from housemath._core.limits import Limit
from housemath._core.spreadsheet import write_csv
from housemath._io.tables import read_grid, read_table, text

NAMES = {"nonce": ["nonce", "número de ronda"], "seed": ["seed", "semilla"]}


def cells(table):
    return [row.cells for row in table]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_as_people_save_it(encoding, separator, end):
    lines = [
        "Mis apuestas, de más; a menos",
        "",
        "NUMERO_DE_RONDA@ Semilla",
        "@",
        "1@ 007 ",
        "2@año",
    ]
    table = read_table(end.join(lines).replace("@", separator).encode(encoding), NAMES)
    assert (table.separator, table.columns) == (separator, {"nonce": 0, "seed": 1})
    assert [(row.line, row.cells) for row in table] == [(5, ["1", " 007 "]), (6, ["2", "año"])]


def test_excel_declares_its_separator():
    assert [(row.line, row.cells) for row in read_grid(b"sep=;\r\na,b,c;d\r\n")] == [
        (2, ["a,b,c", "d"])
    ]


def test_a_lone_column_keeps_its_commas():
    assert cells(read_table(b'seed\n0,25\n"1,5"\n', NAMES)) == [["0,25"], ["1,5"]]


def test_an_accent_far_down_the_file():
    data = b"nonce,seed\n" + (b"1," + b"a" * 999 + b"\n") * 3000 + "2,más\n".encode("cp1252")
    assert cells(read_table(data, NAMES))[-1] == ["2", "más"]


def test_damage_costs_one_row():
    data = b'nonce,seed\n1,"open\n2,b\n3,c,d\n4,"two\nlines"\n5\nnonce,seed\n6,f,,\n7,\0\n'
    rows = list(read_table(data, NAMES))
    assert [row.line for row in rows] == [2, 3, 4, 5, 7, 9, 10]
    assert [row.line for row in rows if row.problem] == [2, 4, 10]
    assert rows[3].cells == ["4", "two\nlines"]
    assert (rows[4].cells, rows[4].short) == (["5", ""], True)


@given(st.lists(st.lists(st.text("ab ,;\t\"'=-\n"), min_size=2, max_size=2), max_size=6))
def test_what_we_write_reads_back(rows):
    write_csv([["nonce", "seed"], *rows], file := io.StringIO())
    kept = [row for row in rows if "".join(row).strip()]
    assert cells(read_table(file.getvalue().encode(), NAMES)) == kept


@given(st.lists(st.lists(st.text('ab ,;"\r\n', min_size=1), min_size=2, max_size=2), max_size=6))
def test_agrees_with_the_csv_module(rows):
    csv.writer(file := io.StringIO(), delimiter=";").writerows([["nonce", "seed"], *rows])
    kept = [row for row in rows if "".join(row).strip()]
    assert cells(read_table(file.getvalue().encode(), NAMES)) == kept


@given(
    st.lists(st.sampled_from(["1,a\n", "2,b\r\n", '"3","c"\n', *"\n\r,\"'= \0", "nonce,seed\n"])),
    st.integers(1, 30),
)
def test_batches_hold_the_same_rows(pieces, chunk_size):
    table = read_table("".join(["Title\nnonce,seed\n", *pieces]).encode(), NAMES)
    with mock.patch.object(text, "CHUNK_SIZE", chunk_size):
        batches = list(table.batches())
    from_batches = [
        (line, [col[i] for col in batch.columns[:2]], batch.problems[i] if batch.problems else "")
        for batch in batches
        for i, line in enumerate(batch.lines)
    ]
    assert from_batches == [(row.line, row.cells[:2], row.problem) for row in table]


def test_a_block_may_end_anywhere_among_mixed_line_ends(monkeypatch):
    ends = ["\r\n"] * 9 + ["\n"] * 9 + ["\r"] * 9 + ["\r\n", "\n", "\r"] * 3
    data = "nonce,seed\r\n" + "".join(f"{at},a{end}" for at, end in enumerate(ends, 2))
    table = read_table(data.encode(), NAMES)
    for chunk_size in range(1, 60):
        monkeypatch.setattr(text, "CHUNK_SIZE", chunk_size)
        rows = [row for b in table.batches() for row in zip(b.lines, *b.columns, strict=True)]
        assert rows == [(line, str(line), "a") for line in range(2, len(ends) + 2)]


def test_the_earlier_alias_wins_and_duplicate_columns_are_refused():
    assert read_table(b"semilla,seed\n", NAMES).columns == {"seed": 1}
    with pytest.raises(InputError, match="2 columns named 'seed'"):
        read_table(b"Seed,SEED\n", NAMES)


@pytest.mark.parametrize("first", ["seed", "id"])
def test_a_missing_column_lists_those_found(first):
    with pytest.raises(InputError, match=f"no column 'nonce'. Its columns are: '{first}', 'Turn'"):
        read_table(f"Title\n{first};Turn\n1,5;2,5\n".encode(), NAMES, required=["nonce"])


def test_a_grid_keeps_rows_of_unequal_length():
    assert cells(read_grid(b"A;B;C\nK;;Q\nJ\n")) == [["A", "B", "C"], ["K", "", "Q"], ["J"]]


def test_a_workbook_tells_the_kind_of_each_cell():
    rows = [[], ["Bets"], ["Nonce", "Seed"], [1, "007"], [], [0.1 + 0.2, datetime.time(1, 4)]]
    data = workbook(Notes=[["hello"]], Bets=[*rows, [datetime.date(2020, 2, 5), 1.23e63]])
    table = read_table(data, NAMES)
    assert (table.sheet, table.separator) == ("Bets", None)
    assert [(row.line, *row.cells, *row.kinds) for row in table] == [
        (4, "1", "007", "number", "text"),
        (6, "0.3", "01:04:00", "number", "time"),
        (7, "2020-02-05", "1.23e+63", "date", "number"),
    ]
    assert cells(read_grid(data)) == [["hello"]]
    assert cells(read_grid(data, sheet="bets"))[0] == ["Bets", ""]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b",,\n,,\n", "is empty"),
        (bytes(range(256)), "not a text file"),
        (b"PK\x03\x04 cut short", "as a workbook"),
        (b"a" * 200_000, "the limit is 100,000"),
        ("bets.csv", "Path"),
    ],
    ids=range(6),
)
def test_a_file_that_is_not_a_table_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        read_table(data, NAMES)


def test_paths(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="Cannot read"):
            read_grid(path)
    (path := tmp_path / "a.csv").write_text("a,b\n")
    assert cells(read_grid(path, most=Limit("bytes", 4))) == [["a", "b"]]
    with pytest.raises(InputError, match="Too many bytes"):
        read_grid(path, most=Limit("bytes", 3))


def test_rows_stream(tmp_path):
    (path := tmp_path / "long.csv").write_text("nonce,seed\n" + f"1,{'a' * 2000}\n" * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in read_table(path, NAMES))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < path.stat().st_size / 3


def test_plain_text_imports_nothing_heavy():
    code = (
        "import sys; from housemath._io.tables import read_grid; list(read_grid(b'a,b'));"
        "sys.exit(bool({'chardet', 'python_calamine'} & set(sys.modules)))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0


def test_a_workbook_with_a_damaged_directory():
    data = bytearray(workbook(Bets=[["nonce"], [1]]))
    data[data.rindex(b"PK\x01\x02") + 6] = 168  # The zip version that it claims to need.
    with pytest.raises(InputError, match="as a workbook"):
        read_table(bytes(data), NAMES)


def test_a_workbook_whose_parts_lie_before_its_start():
    data = bytearray(workbook(Bets=[["nonce"], [1]]))
    data[data.rindex(b"PK\x05\x06") + 18] = 99  # Where its directory claims to be.
    with pytest.raises(InputError, match="as a workbook"):
        read_table(bytes(data), NAMES)


@pytest.mark.parametrize("declared", [b"A1:U1000000", b"A1"])
def test_a_stray_cell_far_from_the_table_is_refused_unread(declared):
    data, file = workbook(Bets=[["nonce"], [1]]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"A1:A2", declared)
            new.writestr(name, part.replace(b'r="A2"', b'r="U1000000"'))
    with pytest.raises(InputError, match=r"^Too many cells in a sheet.*21,000,000"):
        read_table(file.getvalue(), NAMES)


def test_at_most_50_rows_may_stand_above_the_header():
    assert cells(read_table(b"note\n" * 50 + b"seed\n7\n", NAMES)) == [["7"]]
    with pytest.raises(InputError, match=r"no column.*At most 50 rows"):
        read_table(b"note\n" * 51 + b"seed\n7\n", NAMES)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_whole_blocks_of_empty_lines_keep_the_lines_numbers(monkeypatch, end):
    monkeypatch.setattr(text, "CHUNK_SIZE", 5)
    gap = end * 40_000
    table = read_table(f'{gap}nonce,seed{gap}1,a{gap}2,"b{end * 30}c"{gap}'.encode(), NAMES)
    rows = [(80_001, "a"), (120_001, f"b{end * 30}c")]
    assert [(row.line, row.cells[1]) for row in table] == rows
    assert [row for b in table.batches() for row in zip(b.lines, b.columns[1], strict=True)] == rows
