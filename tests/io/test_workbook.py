import openpyxl
import pytest

from housemath import InputError
from housemath._io.workbook import workbook

TEXTS = ["=1+1", "{=1+1}", "007", "mailto:someone", "<r><t>x</t></r>"]


@pytest.mark.parametrize("streaming", [False, True])
def test_text_stays_text(tmp_path, streaming):
    with workbook(tmp_path / "a.xlsx", streaming=streaming) as book:
        book.add_worksheet().write_row(0, 0, TEXTS)
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[1]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(t, "s", None) for t in TEXTS]


def test_a_failure_keeps_the_old_file(tmp_path):
    path = tmp_path / "a.xlsx"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), workbook(path) as book:
        book.add_worksheet().write(0, 0, 1 / 0)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.xlsx"), workbook(tmp_path / "a.csv"):
        pass
