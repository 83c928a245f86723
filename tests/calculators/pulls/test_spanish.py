"""Events, answers, banner files and workbooks in Spanish."""

import re

import openpyxl
import pytest

from housemath import InputError, pulls
from housemath._calculators.pulls.banner_files import built_in_banners
from housemath._core.language import using_language
from housemath._core.messages import translate
from tests.english import english_in


@pytest.mark.parametrize("language", [None, "es"])
def test_an_event_may_be_in_spanish(language):
    expected = pulls(tiers="a=10%,b=30%", event="a>=1,hits>=3")
    with using_language(language):
        assert pulls(tiers="a=10%,b=30%", event="a >= 1 y aciertos >= 3") == expected


@pytest.mark.parametrize("tier", ["aciertos", "oro y plata", "nivel 1 y 2"])
def test_a_tier_may_be_named_with_the_spanish_words(tier):
    result = pulls(tiers={tier: "10%", "b": "30%"}, event=f"b>=0,{tier}>=1", pulls=1)
    assert result.chance.value == 0.1


def test_the_reading_is_spanish_and_its_json_english():
    with using_language("es"):
        result = pulls(rate="0,5%")
        assert translate(result.reading) == "10 tiradas al 0,5% cada una."
        assert result.to_dict()["reading"] == "10 pulls at 0.5% each."


@pytest.mark.parametrize("name", built_in_banners())
def test_a_built_in_banners_notes_are_translated(name):
    with using_language("es"):
        result = pulls(name)
        assert english_in(str(result)) == []
        assert translate(result.banner.name) != result.to_dict()["banner"]["name"]


def test_a_file_means_the_same_in_every_language(tmp_path):
    path = tmp_path / "my.toml"
    path.write_text('note = "Chance"\nrate = "1.250%"\nsweep = "1.125%;2%"\ncost = 1.125')
    expected = pulls(path, pulls=1000)
    with using_language("es"):
        result = pulls(path, pulls="1.000")
        assert result == expected
        assert translate(result.banner.note) == "Chance"


def test_a_files_fault_is_in_spanish(tmp_path):
    path = tmp_path / "my.toml"
    path.write_text('rate = "5%"\nobserved = "3"')
    with using_language("es"), pytest.raises(InputError, match="No se puede leer"):
        pulls(path)


def test_a_workbooks_formulas_name_its_translated_sheets(tmp_path):
    with using_language("es"):
        pulls(rate="10%", cost=2, sweep="1%;2%", xlsx=tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Resumen", "Aciertos", "Tasas", "Búsqueda"]
    cells = [cell for sheet in book for row in sheet for cell in row]
    formulas = " ".join(cell.value for cell in cells if cell.data_type == "f")
    assert set(re.findall(r"(\w+)'?!", formulas)) == {"Resumen", "Búsqueda"}
    assert english_in("\n".join(cell.value for cell in cells if cell.data_type == "s")) == []
