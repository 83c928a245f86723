"""The calculators' routes and processes."""

import asyncio
import base64
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from housemath._apps.house.refusals import Refusal
from housemath._apps.web import calculator_api, calculator_pool
from housemath._apps.web.questions import QUESTIONS
from housemath._questions.audit.run import SAMPLE

ODDS = {"text": "1:4"}
SPANISH = {"X-Housemath-Language": "es"}
LONG = {"hands": ["random", "random"], "simulate": "5B"}


def client_of(server):
    opened = httpx.Client(base_url=f"{server.url}api/", trust_env=False, timeout=120)
    opened.headers["X-Housemath-Token"] = opened.get("session").json()["token"]
    return opened


@pytest.fixture(scope="module")
def client(serving):
    with serving(HOUSEMATH_LANG="es") as server:  # Which must have no effect on the API.
        yield client_of(server)


def test_a_reply_is_the_commands_json(client, cli):
    reply = client.post("calculate/odds", json={"text": "1:4", "as": "against"}).json()
    assert reply == {"result": cli("odds", "1:4", "--as", "against", "--json").json, "chart": None}


def test_a_language_adds_translations_and_leaves_the_result_alone(client):
    question = {"expression": "2d6", "chart": True}
    plain = client.post("calculate/dice", json=question).json()
    spanish = client.post("calculate/dice", json=question, headers=SPANISH).json()
    assert spanish["result"] | {"seconds": 0} == plain["result"] | {"seconds": 0}
    assert "2 dados" in spanish["translated"]["reading"]
    assert "Probabilidad" in json.dumps(spanish["chart"])
    assert "translated" not in plain and "Probabilidad" not in json.dumps(plain)


def test_a_refusal_names_a_parameter_by_its_label_and_leaves_typed_text_alone(client):
    def refused(name, question, language):
        headers = {"X-Housemath-Language": language}
        return client.post(f"calculate/{name}", json=question, headers=headers).json()

    english, spanish = (refused("strategy", {"hand": "T,6"}, code) for code in ("en", "es"))
    assert "--up" in english["message"] and spanish["message"] == english["message"]
    assert "“Dealer’s card”" in english["translated"]
    assert "«Carta del crupier»" in spanish["translated"]
    assert "'--rounds'" in refused("price", {"game": "--rounds"}, "es")["translated"]
    assert "Unknown language 'xx'" in refused("odds", ODDS, "xx")["message"]


def test_a_long_list_is_left_out_only_on_request(client):
    def listed(**more):
        reply = client.post("calculate/dice", json={"expression": "d500", **more})
        return reply.json()["result"]["distribution"]

    assert (len(listed()), len(listed(longest=500)), listed(longest=499)) == (500, 500, None)


@pytest.mark.parametrize("name", sorted(QUESTIONS.keys() - {"audit", "chance", "session"}))
def test_the_openapi_files_examples_are_answered(client, name):
    fields = QUESTIONS[name].model_fields.values()
    example = {field.alias: field.examples[0] for field in fields if field.examples}
    assert client.post(f"calculate/{name}", json=example).json()["result"]


def test_a_rounds_verifier_can_be_sent_back(client):
    client.post("house/bet", json={"game": "baccarat", "bet": "tie", "stake": "1"})
    client.post("house/rotate")
    asked = client.get("house/history").json()["rows"][-1]["verifier"]
    assert client.post("calculate/verify", json=asked).json()["result"]["outcome_matches"] is True
    other = asked | {"nonce": asked["nonce"] + 1}
    assert client.post("calculate/verify", json=other).json()["result"]["outcome_matches"] is False


@pytest.mark.parametrize(
    ("name", "question", "words"),
    [
        ("price", {"game": "slots/comet", "xlsx": "x.xlsx"}, "xlsx"),
        ("odds", {"text": "1:4", "out": "x.csv"}, "out"),
        ("session", {"game": "dice", "bankroll": "5", "workers": 9}, "workers"),
        ("session", {"game": "dice", "bankroll": "5", "plan": "mine.py"}, "Unknown plan"),
        ("price", {"game": "roulette", "stake": 0.1}, "stake"),
        ("audit", {"sample": True, "game": __file__}, "Unknown"),
        ("price", {"game": __file__}, "Unknown game"),
        ("pulls", {"banner": __file__}, "Unknown banner"),
        ("strategy", {"settings": {"strategy": __file__}}, "Unknown strategy"),
        ("verify", {"game": "dice", "server": "s", "explain": "false"}, "boolean"),
        ("pulls", {"rate": "5%", "pulls": True}, "pulls"),
        ("pulls", {"rate": "5%", "pulls": "20.000"}, "two ways"),
        ("odds", {"text": "\ud800"}, ""),
        ("audit", {"files": {"bets.csv": "?"}}, "base 64"),
    ],
)
def test_bad_questions_are_refused(client, name, question, words):
    headers = {"Content-Type": "application/json"}
    reply = client.post(f"calculate/{name}", content=json.dumps(question), headers=headers)
    assert reply.status_code == 400
    assert words in reply.json()["message"]


def test_a_wrong_route_or_method_is_told_so(client):
    assert client.post("calculate/serve", json={}).status_code == 404
    reply = client.get("house/bet")
    assert (reply.status_code, reply.headers["allow"]) == (405, "POST")


def test_only_an_audit_may_be_large(client):
    padded = SAMPLE.read_bytes() + b"\n" * 40_000
    question = {"files": {"bets.csv": base64.b64encode(padded).decode()}}
    assert "32768 bytes" in client.post("calculate/odds", json=question).json()["message"]
    assert client.post("calculate/audit", json=question).json()["result"]["verified"] == 120


def test_an_audits_files_are_limited_to_the_byte(monkeypatch):
    monkeypatch.setattr(calculator_api, "UPLOAD", replace(calculator_api.UPLOAD, most=10))
    five, six = (base64.b64encode(bytes(size)).decode() for size in (5, 6))
    assert five in calculator_api._as_line(QUESTIONS["audit"](files={"a": five}, seeds=five))
    with pytest.raises(Refusal, match="10 bytes"):
        calculator_api._as_line(QUESTIONS["audit"](files={"a": five}, seeds=six))


def test_bets_and_short_questions_are_answered_during_long_work(client):
    with ThreadPoolExecutor() as threads:
        long = threads.submit(client.post, "calculate/equity", json=LONG, timeout=3)
        while not long.done():
            bet = client.post("house/bet", json={"game": "dice", "bet": "over:50", "stake": "0.01"})
            assert client.post("calculate/odds", json=ODDS).is_success
    assert bet.json()["nonce"] > 0
    assert isinstance(long.exception(), httpx.ReadTimeout)


@pytest.mark.parametrize(("gone", "code"), [(False, "too_long"), (True, "stopped")])
def test_work_ends_at_the_limit_or_when_nobody_waits(monkeypatch, gone, code):
    monkeypatch.setattr(
        calculator_pool, "SECONDS", replace(calculator_pool.SECONDS, most=60 if gone else 1)
    )
    monkeypatch.setattr(calculator_pool, "AT_ONCE", replace(calculator_pool.AT_ONCE, most=1))
    pool = calculator_pool.CalculatorPool()

    async def abandoned():
        return gone

    async def ask_twice():
        first = asyncio.create_task(pool.ask("equity", json.dumps(LONG), abandoned))
        await asyncio.sleep(0)
        (process,) = pool._busy
        second = pool.ask("odds", json.dumps(ODDS), abandoned)
        refusals = await asyncio.gather(first, second, return_exceptions=True)
        return [refusal.code for refusal in refusals], process.poll() is not None

    assert asyncio.run(ask_twice()) == ([code, "busy"], True)


def test_long_work_ends_with_the_server(serving):
    with serving(stderr=subprocess.PIPE) as server:
        client = client_of(server)
        client.post("calculate/odds", json=ODDS)
        with ThreadPoolExecutor() as threads:
            threads.submit(client.post, "calculate/equity", json=LONG)
            client.post("calculate/odds", json=ODDS)
            client.post("calculate/odds", json=ODDS)
            server.kill()
        # The calculators share this pipe, so it closes only when they have all ended.
        assert server.communicate(timeout=30) == ("", "")


@pytest.mark.parametrize(
    "sent",
    [f"equity {json.dumps(LONG)}\n", f"odds {json.dumps(ODDS)}\n", 'odds {"te'],
    ids=["long work", "an answer that nobody reads", "half a question"],
)
def test_a_calculator_ends_quietly_if_the_server_died_while_it_started(sent):
    server = (
        "import os, sys; from housemath._apps.web import calculator_pool; "
        "os.write(calculator_pool._start().stdin.fileno(), sys.argv[1].encode()); os._exit(0)"
    )
    ended = subprocess.run([sys.executable, "-c", server, sent], capture_output=True, timeout=30)
    assert (ended.returncode, ended.stderr) == (0, b"")
