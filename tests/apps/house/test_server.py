import csv
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from housemath._apps.house import costs
from housemath._apps.house.history import History
from housemath._apps.house.refusals import MESSAGES
from housemath._apps.house.replies import Quote, Rotation, Round, Status
from housemath._apps.web import guards
from housemath._apps.web.server import create_app
from housemath._core.messages import msg

DICE = {"game": "dice", "bet": "under:50", "stake": "1"}


@pytest.fixture
def api(house):
    with TestClient(create_app(house), base_url="http://127.0.0.1:8765") as client:
        client.headers[guards.TOKEN_HEADER] = client.get("/api/session").json()["token"]
        yield client


def code_of(reply):
    body = reply.json()
    assert body["message"] == msg(MESSAGES[body["code"]], **body["values"])
    return reply.status_code, body["code"]


def validated(reply, model):
    """The reply's JSON, which must be just what the model in the OpenAPI file describes."""
    assert reply.status_code == 200, reply.text
    assert TypeAdapter(model).validate_json(reply.text, strict=True).to_dict() == reply.json()
    return reply.json()


def test_a_request_is_read_and_refused_in_its_own_language(api):
    def bet(stake, **headers):
        return api.post("/api/house/bet", json=DICE | {"stake": stake}, headers=headers).json()

    refused = bet("1.000,50", **{guards.LANGUAGE_HEADER: "es"})
    assert refused["values"] == {"needed": "1000.50", "balance": "1000.00"}
    assert refused["message"].startswith("That needs 1000.50 chips")
    assert refused["translated"].startswith("Hacen falta 1000,50 fichas")
    assert bet("1000.50") == {key: refused[key] for key in ("code", "values", "message")}


def test_a_visit_to_every_table(api):
    bets = {"dice": "under:50", "limbo": "2", "roulette": "red=1+straight:17=1", "baccarat": "tie"}
    games = [*bets, "blackjack", "poker", "slots/comet", "slots/orchard", "slots/tidepool"]
    for game in games:
        asked = {"game": game, "bet": bets.get(game), "stake": "2"}
        hand = validated(api.post("/api/house/bet", json=asked), Round)
        while hand["open"]:
            assert validated(api.get("/api/house/status"), Status)["hand"] == hand
            answer = {"action": hand["allowed"][0], "step": hand["step"]}
            hand = validated(api.post("/api/house/act", json=answer), Round)
    assert validated(api.post("/api/house/quote", json=DICE), Quote)["expected_loss"] == "0.01"
    rotated = validated(api.post("/api/house/rotate", json={"client": "<script>"}), Rotation)
    assert rotated["client_seed"] == "<script>"
    assert validated(api.post("/api/house/refill"), Status)["nonce"] == 0
    rows = list(csv.DictReader(api.get("/api/house/export").text.splitlines()))
    assert [row["game"] for row in rows] == games
    assert rows[0]["server_seed"] == rotated["revealed"]["server_seed"]


def test_history_comes_in_pages(api):
    for _ in range(5):
        api.post("/api/house/bet", json=DICE)
    pages, query = [], {"limit": 2}
    while query.get("before", True):
        result = validated(api.get("/api/house/history", params=query), History)
        pages.append([row["nonce"] for row in result["rows"]])
        query["before"] = result["older"]
    assert pages == [[3, 4], [1, 2], [0]]
    assert result["totals"]["expected_loss"] == "0.05"


def test_the_openapi_file_names_each_reply_and_refusal(api):
    spec = api.get("/openapi.json").json()
    bet = spec["paths"]["/api/house/bet"]["post"]
    models = {
        status: reply["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        for status, reply in bet["responses"].items()
    }
    assert models == {"200": "Round", "4XX": "Refused", "503": "Refused"}
    assert spec["components"]["schemas"]["Refused"]["properties"]["code"]["enum"] == [*MESSAGES]
    assert bet["security"] and api.get("/docs").status_code == 404


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "example.invalid"}, "foreign_host"),
        ({"Host": "127.0.0.1.example.invalid:8765"}, "foreign_host"),
        ({"Origin": "http://example.invalid"}, "foreign_origin"),
        ({"Origin": "http://127.0.0.1:9999"}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
        ({"Sec-Fetch-Site": "cross-site"}, "foreign_origin"),
    ],
)
def test_a_foreign_host_or_origin_is_refused(api, house, headers, code):
    assert code_of(api.get("/api/session", headers=headers)) == (403, code)
    assert code_of(api.post("/api/house/bet", json=DICE, headers=headers)) == (403, code)
    assert house.status().nonce == 0


def test_its_own_origin_is_served_and_may_not_be_framed(api):
    own = {"Host": "localhost:8765", "Origin": "http://localhost:8765"}
    reply = api.post("/api/house/bet", json=DICE, headers=own)
    assert reply.status_code == 200
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    assert reply.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("route", ["bet", "act", "rotate", "refill"])
def test_every_change_needs_the_token(api, house, route):
    before, path = house.status(), f"/api/house/{route}"
    assert code_of(api.post(path, headers={guards.TOKEN_HEADER: "old"})) == (403, "bad_token")
    del api.headers[guards.TOKEN_HEADER]
    assert code_of(api.post(path)) == (403, "bad_token")
    assert house.status() == before


def test_an_oversized_body_changes_nothing(api, house):
    body = b'{"game": "dice", "bet": "under:50", "stake": "1"}'.ljust(guards.BODY.most)
    kind, before = {"Content-Type": "application/json"}, house.status()
    for route in ("bet", "rotate", "refill"):
        for content in (body + b" ", iter([body, b" "])):  # With a length, and in chunks.
            reply = api.post(f"/api/house/{route}", content=content, headers=kind)
            assert code_of(reply) == (413, "too_large")
    assert house.status() == before
    assert api.post("/api/house/bet", content=body, headers=kind).status_code == 200


def test_too_many_requests_are_refused_but_hold_up_no_bet(api, monkeypatch):
    monkeypatch.setattr(guards, "RATE", guards.Limit("requests", 3))
    replies = [api.get("/api/session") for _ in range(30)]
    assert {code_of(reply) for reply in replies if reply.status_code != 200} == {(429, "too_fast")}
    assert api.post("/api/house/bet", json=DICE).status_code == 200


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        ({"stake": "-1"}, (400, "stake_range")),
        ({"stake": "1000.01"}, (409, "not_enough_chips")),
        ({"stake": 0.1}, (400, "bad_request")),
        ({"settings": {"zeros": 1.0}}, (400, "bad_request")),
        ({"steak": "1"}, (400, "bad_request")),
        ({"game": "my_game.py"}, (400, "bad_game")),
        ({"game": "blackjack", "settings": {"strategy": "chart.csv"}}, (400, "bad_setting")),
    ],
)
def test_bad_bets_get_their_code(api, house, change, answer):
    assert code_of(api.post("/api/house/bet", json=DICE | change)) == answer
    assert house.status().nonce == 0


@pytest.mark.parametrize("body", [b"{", b"[" * 20_000, b"\xff\xfe", b'{"game": "\\ud800"}', b""])
def test_a_body_that_cannot_be_read_is_refused(api, body):
    reply = api.post("/api/house/bet", content=body, headers={"Content-Type": "application/json"})
    assert code_of(reply)[0] == 400


def test_an_action_must_name_its_step(api, deal):
    deal("stand")
    assert code_of(api.post("/api/house/act", json={"action": "stand"})) == (400, "bad_request")


def test_long_work_holds_up_no_bet(api, monkeypatch):
    started, release = threading.Semaphore(0), threading.Event()

    def slow(terms):
        started.release()
        assert release.wait(30)
        return Fraction(0)

    api.post("/api/house/bet", json=DICE)
    monkeypatch.setattr(costs, "expected_loss", slow)
    with ThreadPoolExecutor(50) as pool:
        waiting = [pool.submit(api.get, "/api/house/history")]
        assert started.acquire(timeout=30)
        waiting += [pool.submit(api.post, "/api/house/quote", json=DICE) for _ in range(49)]
        assert all(started.acquire(timeout=30) for _ in range(7))
        assert api.post("/api/house/bet", json=DICE).json()["nonce"] == 1
        release.set()
    assert {work.result().status_code for work in waiting} == {200}
