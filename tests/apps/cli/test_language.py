import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from english import english_in

from housemath._apps.cli import app
from housemath._apps.cli.house import SUBCOMMANDS
from housemath._core.errors import InputWarning
from housemath._core.language import chosen_language
from housemath._core.messages import msg
from housemath._core.terminal import to_text
from housemath._core.view import Verbatim

ALL_COMMANDS = ["", *app.COMMANDS, *(f"house {name}" for name in SUBCOMMANDS)]


@pytest.mark.parametrize("command", ALL_COMMANDS)
def test_all_help_is_translated(command, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    english = cli(*command.split(), "--help").out
    spanish = cli(*command.split(), "--help", "--lang", "es").out
    assert spanish.startswith("Uso: housemath") and "--lang" in english and "--lang" in spanish
    sentences = {it.strip() for line in english.splitlines() for it in line.split("  ")}
    prose = [it for it in sentences if it.endswith(".") and not it.startswith("Usage")]
    assert prose and [it for it in prose if it in spanish] == []
    assert not any(word in spanish for word in ("[default", "[required", "Parameters", "OPTIONS"))


@pytest.mark.parametrize(
    "line",
    [
        "--lang es price roulette red",
        "price --lang=es roulette red",
        "price roulette red --lang ES",
    ],
)
def test_the_option_stands_anywhere_and_lasts_for_one_run(line, cli):
    assert "Ventaja de la casa" in cli(*line.split()).out
    assert "House edge" in cli("price", "roulette", "red").out


def test_after_two_hyphens_it_is_a_value(cli):
    assert cli("verify", "--json", "--", "dice", "s", "--lang", 1).json["client_seed"] == "--lang"


def test_the_option_overrides_the_variable(cli, monkeypatch):
    monkeypatch.setenv("HOUSEMATH_LANG", "es")
    assert "Ventaja de la casa" in cli("price", "roulette", "red").out
    assert "House edge" in cli("price", "roulette", "red", "--lang", "en").out


def test_an_unknown_language_is_refused(refused, monkeypatch):
    assert "Choose from: en, es" in refused("odds", "1:4", "--lang", "xx")
    assert "--lang needs" in refused("odds", "1:4", "--lang", "--json")
    monkeypatch.setenv("HOUSEMATH_LANG", "xx")
    assert "HOUSEMATH_LANG: Unknown language 'xx'" in refused("odds", "1:4")


def test_worker_threads_have_the_language(cli, monkeypatch):
    with ThreadPoolExecutor() as pool:
        monkeypatch.setattr(app, "dispatch", lambda _: print(pool.submit(chosen_language).result()))
        assert (cli("--lang", "es").out, cli().out) == ("es\n", "None\n")


@pytest.mark.parametrize(
    ("line", "english", "spanish"),
    [
        ("verify dice", "SERVER is required", "Falta SERVIDOR"),
        ("outs AhKh", "--board is required", "Falta --board"),
        ("games a b", "'b' is one too many", "Sobra el argumento 'b'"),
        ("odds --as", "--as needs a value", "--as necesita un valor"),
        ("odds --favour 1", "--favour needs 2 values", "--favour necesita 2 valores"),
        ("odds 2 --as a --as b", "--as is given more than once", "--as aparece más de una vez"),
        ("odds 2 --json=x", "--json takes no value", "--json no admite ningún valor"),
        ("completion csh", "bash, zsh, fish", "bash, zsh, fish"),
        ("prise", "Did you mean price?", "precio?"),
        ("house bat", "Did you mean bet?", "apostar"),
    ],
)
def test_the_parser_refuses_in_each_language(line, english, spanish, refused):
    assert english in refused(*line.split())
    translated = refused(*line.split(), "--lang", "es")
    assert spanish in translated and not english_in(translated)


def test_commands_have_spanish_names(cli, tmp_path):
    assert cli("cuotas", "1:4") == cli("odds", "1:4")
    assert cli("sesion", "--help") == cli("sesión", "--help") == cli("session", "--help")
    ledger = ["--db", tmp_path / "house.db"]
    assert cli("casa", "estado", *ledger) == cli("house", "status", *ledger)


def test_a_warning_is_one_plain_line(cli, monkeypatch):
    def warn_twice(_):
        for _ in range(2):
            warnings.warn(InputWarning(msg("stopped.")), stacklevel=1)
        return 0

    monkeypatch.setattr(app, "dispatch", warn_twice)
    assert cli() == (0, "", "housemath: stopped.\n")
    assert cli("--lang", "es").err == "housemath: detenido.\n"


def test_english_loads_no_catalogue():
    program = "import sys; from housemath._apps.cli import run; run(['odds', '1:4']); "
    program += "sys.exit('gettext' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def printed(encoding, *tokens):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.check_output([sys.executable, "-m", "housemath", *tokens], env=environment)


@pytest.mark.parametrize(("encoding", "word"), [("ascii", "Desviacion"), ("latin-1", "Desviación")])
def test_a_plain_terminal_gets_ascii_lines_and_bars(encoding, word):
    text = printed(encoding, "dice", "2d6", "--lang", "es").decode(encoding)
    assert "-----" in text and "#####" in text and "\\" not in text
    assert word.lower() in text.lower()


def test_a_seed_never_passes_for_another():
    assert to_text([Verbatim("señor ≥ 2")], encoding="ascii") == "se\\xf1or >= 2"


def test_csv_is_always_utf8():
    assert "señor".encode() in printed("ascii", "verify", "dice", "s", "señor", "1", "--csv")
