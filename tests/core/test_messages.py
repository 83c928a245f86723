"""Messages as data, and the catalogues that translate them."""

import ast
import json
import pickle
import runpy
from pathlib import Path

import pytest
from english import english_in

import housemath
from housemath._core.formatting import count_text, percent
from housemath._core.language import CATALOGUES, using_language
from housemath._core.messages import joined, msg, translate
from housemath._core.spelling import as_option, spelling

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "scripts/catalogues.py"))
# The script has another way to find the templates that these files use.
TEMPLATES_FROM_DATA = {"banner_files.py", "formatting.py", "help.py", "page_text.py", "refusals.py"}


@pytest.mark.parametrize("code", [path.stem for path in CATALOGUES.glob("*.po")])
def test_each_catalogue_is_complete_and_current(code):
    catalog = SCRIPT["updated"](code, SCRIPT["template"]())
    assert list(SCRIPT["faults"](catalog)) == []
    for ending, data in SCRIPT["files"](catalog).items():
        assert (CATALOGUES / f"{code}.{ending}").read_bytes() == data, "run scripts/catalogues.py"


def test_a_missing_or_faulty_translation_is_found():
    catalog = SCRIPT["Catalog"](locale="es")
    catalog.add("Give [--rounds].", "")
    catalog.add("Give [--stake {amount}].", "Indica [--stake].")
    catalog.add("Reworded.", "Antiguo.", flags=["fuzzy"])
    assert len(list(SCRIPT["faults"](catalog))) == 3


def test_every_refusal_in_the_source_is_a_message():
    """So even one that no test raises is in the catalogues."""
    for path in Path(housemath.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
            if name in ("InputError", "Uncountable", "Mismatch", "Limit"):
                plain_text = ast.Constant | ast.JoinedStr | ast.BinOp
                assert not isinstance(node.args[0], plain_text), f"{path}, line {node.lineno}"
            elif name in ("msg", "msg_in", "plural") and path.name not in TEMPLATES_FROM_DATA:
                template = node.args[name == "msg_in"]
                assert isinstance(template, ast.Constant), f"{path}, line {node.lineno}"


def test_a_message_is_english_as_data_and_is_translated_when_shown():
    message = joined([count_text(2000, "round", "rounds"), percent(0.495)], ": ")
    with using_language("es"):
        assert json.dumps(message) == '"2,000 rounds: 49.5%"'
        assert translate(pickle.loads(pickle.dumps(message))) == "2.000 rondas: 49,5%"


def test_each_front_end_spells_a_parameter_but_never_a_users_text():
    message = msg("{text} needs [--set {key}=2] or [--sample=True].", text="[--x] {y}", key="decks")
    assert translate(message) == '[--x] {y} needs settings={"decks": "2"} or sample=True.'
    with spelling(as_option):
        assert translate(message) == "[--x] {y} needs --set decks=2 or --sample."


def test_the_library_takes_a_setting_or_the_environment(monkeypatch):
    price = housemath.price("ruleta", "rojo")
    english = str(price), price.to_dict(), price.to_csv()
    monkeypatch.setenv("HOUSEMATH_LANG", "es_MX.UTF-8")
    assert "Ventaja de la casa" in str(price) and "2,7027%" in str(price)
    assert (price.to_dict(), price.to_csv()) == english[1:]
    with pytest.raises(housemath.InputError, match=r"settings=|ruleta") as caught:
        housemath.price("rulta")
    assert english_in(str(caught.value)) == []
    housemath.set_language("en")
    try:
        assert str(price) == english[0]
    finally:
        housemath.set_language(None)
    with pytest.raises(housemath.InputError, match="en, es"):
        housemath.set_language("fr")


def test_the_search_for_english_finds_it():
    assert english_in("Ventaja de la casa: 2,7% con --set decks=6 y 'the text'") == []
    for text in ("House edge", "La apuesta of la casa", "paga every round"):
        assert english_in(text)
