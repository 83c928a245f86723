"""An audit is shown in the chosen language, but reads and finds the same in every one."""

import json
import pickle
import shlex
from contextlib import contextmanager

import pytest
from english import english_in
from questions.audit.histories import as_csv, audited, counts, history, seed

import housemath
from housemath._core.language import using_language
from housemath._core.messages import msg, translate
from housemath._core.progress import DISPLAY, progress
from housemath._questions.audit import pipeline

pytestmark = pytest.mark.filterwarnings("error::housemath._core.errors.InputWarning")

LIMBO = [("betkyo/limbo", "2.00", {})]


def with_ambiguous_numbers(count):
    """Stakes of 1.000, and a wrong outcome of 1.909, a wrong payout and an unreadable bet."""
    rows = [row | {"stake": "1.000"} for row in history(count, LIMBO, stakes=["1"])]
    rows[0]["outcome"], rows[1]["payout"], rows[2]["bet"] = "1.909", "1.909", "soon"
    return rows


@pytest.mark.parametrize("count", [10, 100])
@pytest.mark.parametrize("mark", [".", ","])
def test_a_file_gives_the_same_json_csv_and_status_in_every_language(count, mark, tmp_path, cli):
    file = tmp_path / "bets.csv"
    file.write_text(as_csv(with_ambiguous_numbers(count), ";").replace(".", mark))
    answers = []
    for language in ([], ["--lang", "en"], ["--lang", "es"]):
        ran = cli("audit", file, "--json", *language)
        table = cli("audit", file, "--csv", *language).out
        answers.append((ran.status, ran.json | {"seconds": 0}, table))
    assert answers[0] == answers[1] == answers[2]
    status, found, _ = answers[0]
    assert (status, found["verified"], found["unchecked"]) == (1, count - 3, 1)
    assert found["totals"][0]["staked"] == f"{count}.00"


def test_a_suggested_command_means_the_same_in_every_language(cli):
    rows = with_ambiguous_numbers(10)
    with using_language("es"):
        outcome, payout = audited(rows, decimals=3).problems
        commands = [translate(outcome.command), translate(payout.price_command)]
    assert "--claimed=1.909 " in outcome.command + " " and "--stake 1.000 " in payout.price_command
    assert "--claimed=1.9090" in commands[0] and "--stake 1.0000" in commands[1]
    for command, status in zip(commands, (1, 0), strict=True):
        english, spanish = (
            cli(*shlex.split(command)[1:], "--json", "--lang", code) for code in ("en", "es")
        )
        assert english.status == spanish.status == status
        assert english.json | {"seconds": 0} == spanish.json | {"seconds": 0}


def test_the_report_and_its_charts_are_translated():
    rows = with_ambiguous_numbers(10)
    result = pickle.loads(pickle.dumps(audited([*rows, rows[5] | {"server_seed": ""}])))
    with using_language("es"):
        page = result.to_html()
        paragraphs = [*result.verdict, *(problem.detail for problem in result.problems)]
        assert not english_in(" ".join(map(translate, paragraphs)))
    for text in (
        'lang="es"',
        "Auditoría de un historial",
        "Saldo en EUR",
        "Ganancia",
        "dice 1,909",
    ):
        assert text in page
    assert 'lang="en"' in result.to_html()


def test_an_archives_reasons_are_translated():
    bet = {"gameName": "crash", "amount": 1, "payout": 0, "serverSeedHash": seed(0)}
    result = audited(json.dumps([{"data": bet}, {}]))
    assert counts(result) == (0, 0, 2)
    with using_language("es"):
        for group in result.not_checked:
            assert english_in(group.reason) and not english_in(translate(group.reason))


def test_a_refusal_from_within_a_file_is_translated():
    with using_language("es"), pytest.raises(housemath.InputError, match="línea 2: '1,909' se"):
        audited(
            [history(1, LIMBO)[0] | {"stake": "1,909", "payout": "0", "bet": "2", "outcome": "1"}]
        )


def test_progress_is_translated_while_files_are_read(monkeypatch):
    labels = []

    @contextmanager
    def display(label, total):
        labels.append(translate(label))
        yield lambda _: None

    def check_with_progress(*arguments):
        with progress(msg("Listing rounds")):
            check_source(*arguments)

    check_source = pipeline._check_source
    monkeypatch.setattr(pipeline, "_check_source", check_with_progress)
    token = DISPLAY.set(display)
    with using_language("es"):
        audited(history(1, LIMBO))
    DISPLAY.reset(token)
    assert labels == ["Comprobando las apuestas", "Enumerando las rondas"]
