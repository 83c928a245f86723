import csv
import datetime
import pickle
from pathlib import Path

import openpyxl
import pytest

from housemath import InputError, odds
from housemath._calculators.odds import column
from housemath._core.limits import Limit
from tests.plain_values import check_plain_value

SURVEY = (
    "Encuesta\nNota;Respuesta\n=1+1;más o menos 1 de cada 4\naño;01:04:00\n\nc;0,2\nd;\ne;1;2\n"
)


@pytest.fixture
def survey(tmp_path):
    (path := tmp_path / "survey.csv").write_text(SURVEY, encoding="cp1252")
    return path


def test_each_row_is_read_or_named(cli, survey):
    run = cli("odds", "--file", survey, "--column", "respuesta", "--json")
    assert run.status == 3
    assert run.json == odds(file=survey, column="respuesta").to_dict()
    assert [(row["line"], row["probability"]) for row in run.json["rows"]] == [
        (3, 0.25),
        (4, None),
        (6, 0.2),
        (7, None),
        (8, None),
    ]
    text = cli("odds", "--file", survey, "--column", "respuesta").out
    for named in ("Line 4: '01:04:00' looks like a time", "Line 7: The cell", "Line 8: It has 3"):
        assert named in text


@pytest.mark.parametrize(("ending", "separator"), [("csv", ","), ("tsv", "\t")])
def test_the_other_columns_are_kept_as_text(survey, ending, separator):
    odds(file=survey, column="respuesta", out=(out := survey.with_name(f"out.{ending}")))
    rows = list(csv.reader(out.read_text("utf-8").splitlines(), delimiter=separator))
    assert rows[0][:3] == ["Nota", "Respuesta", "probability"]
    assert rows[1][:5] == ["'=1+1", "más o menos 1 de cada 4", "0.25", "1 to 3", "4.0"]
    assert rows[2][:3] == ["año", "01:04:00", ""]
    assert rows[-1][-1] == "2"


def test_a_workbook_gets_no_formula(survey):
    odds(file=survey, column="respuesta", out=(out := survey.with_name("out.xlsx")))
    sheet = openpyxl.load_workbook(out).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["C2"].value) == ("=1+1", "s", 0.25)


def test_what_a_workbook_did_to_the_odds(tmp_path):
    book = openpyxl.Workbook()
    for cell in ("Odds", 30, datetime.time(1, 4), datetime.date(2026, 2, 5), 0.2, "0.5"):
        book.active.append([cell])
    book.save(path := tmp_path / "a.xlsx")
    result = odds(file=path, as_="percent", out=tmp_path / "b.xlsx")
    assert [row.probability for row in result.rows] == [0.3, None, None, None, 0.005]
    assert "a time or a date" in result.rows[2].problem
    assert "20% as 0.2" in result.rows[3].problem
    assert openpyxl.load_workbook(result.out).active["A2"].value == 30


def test_a_long_table(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "probability\n" + "".join(f"1 in {n}\n" for n in range(1, 10_002))
    )
    run = cli("odds", "--file", path, "--json")
    assert run.status == 0
    assert [row["probability"] for row in run.json["rows"]] == [1 / n for n in range(1, 10_002)]
    result = odds(file=path)
    assert [row.odds for row in (result.rows[-1], *result.rows[4999:5001])] == [
        "1:10000",
        "1:4999",
        "1:5000",
    ]
    assert result.to_csv().startswith("probability,probability_2,")


def test_refusals_lose_nothing(refused, survey):
    before = survey.read_bytes()
    command = "odds", "--file", survey, "--column"
    assert "'Nota', 'Respuesta'" in refused(*command, "answer")
    assert "another name" in refused(*command, "respuesta", "--out", survey)
    assert ".xlsx" in refused(*command, "respuesta", "--out", survey.with_name("a.pdf"))
    assert "Cannot write" in refused(
        *command, "respuesta", "--out", survey.with_name("no") / "a.csv"
    )
    assert (list(survey.parent.iterdir()), survey.read_bytes()) == ([survey], before)
    with pytest.raises(InputError, match="Path"):
        odds(file=str(survey), column="respuesta")


def test_a_header_alone_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("odds\n")
    with pytest.raises(InputError, match="no rows"):
        odds(file=path)


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("other")])
def test_a_large_file_that_changed_is_not_mixed_with_old_answers(survey, change, monkeypatch):
    monkeypatch.setattr(column, "_COPIED_BYTES", 0)
    result = odds(file=survey, column="respuesta")
    before = str(result), result.to_records()
    change(survey)
    with pytest.raises(InputError, match=r"has changed|Cannot read"):
        result.to_csv()
    copy = pickle.loads(pickle.dumps(result))
    assert (str(copy), copy.to_records()) == before
    with pytest.raises(InputError):
        copy.to_csv()


@pytest.fixture
def workbook(survey):
    odds(file=survey, column="respuesta", out=(path := survey.with_name("survey.xlsx")))
    return path


@pytest.mark.parametrize("copied_bytes", [0, 10**6])
@pytest.mark.parametrize("kind", ["survey", "workbook"])
def test_a_table_is_a_plain_value(request, monkeypatch, kind, copied_bytes):
    monkeypatch.setattr(column, "_COPIED_BYTES", copied_bytes)
    path = request.getfixturevalue(kind)
    check_plain_value(lambda: odds(file=path, column="respuesta"))


@pytest.mark.parametrize("kind", ["survey", "workbook"])
def test_a_result_outlives_a_small_file(request, kind):
    path = request.getfixturevalue(kind)
    result = odds(file=path, column="respuesta")
    before = str(result), result.to_csv()
    path.unlink()
    copy = pickle.loads(pickle.dumps(result))
    assert (str(copy), copy.to_csv()) == before == (str(result), result.to_csv())


def test_tables_differ_if_one_row_does(tmp_path):
    (path := tmp_path / "a.csv").write_text("odds\n1:2\n1:3\n")
    first = odds(file=path)
    path.write_text("odds\n1:2\n1:4\n")
    assert first != odds(file=path)
    assert [row["probability"] for row in first] == [1 / 3, 1 / 4]


def test_a_long_cell_has_a_short_repr(tmp_path):
    (path := tmp_path / "a.csv").write_text("odds\n" + "word " * 1000)
    assert len(repr(odds(file=path).rows[0])) < 400


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("", "utf-8"), ("\n", "utf-16")])
def test_lines_are_counted_before_any_is_converted(tmp_path, monkeypatch, newline, end, encoding):
    monkeypatch.setattr(column, "LINES", Limit("lines", 3))
    (path := tmp_path / "a.csv").write_text(f"odds\n1:2\n1:3{end}", encoding, newline=newline)
    assert odds(file=path).read == 2
    monkeypatch.delattr(column, "_converted_batches")
    path.write_text(f"odds\n1:2\n1:3\n1:4{end}", encoding, newline=newline)
    with pytest.raises(InputError, match="Too many lines: 4"):
        odds(file=path)


def test_every_sheet_with_the_column_is_converted(tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "A": [["name", "odds"], ["x", "25%"]],
        "B": [["odds", "note"], ["oops", "y"]],
        "C": [["z"]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "odds.xlsx")
    table = odds(file=path)
    assert [(row.sheet, row.text) for row in table.rows] == [("A", "25%"), ("B", "oops")]
    assert (table._status(), table.other_sheets) == (3, ("C",)) and "B, Line 2" in str(table)
    first, second = table.to_csv().splitlines()[1:]
    assert first.startswith("x,25%,,") and second.startswith(",oops,y,") and second.endswith(",B")
    assert odds(file=path, sheet="A")._status() == 0
