import json
import shlex
from fractions import Fraction

import pytest

import housemath
from housemath._apps.reports import checks
from housemath._apps.reports.fingerprint import game_fingerprint
from housemath._apps.reports.reports import REPORTS
from housemath._apps.reports.stored import PUBLISHED
from housemath._core.language import using_language
from housemath._games import baccarat, roulette
from housemath._games.registry import registry
from housemath._questions.sessions import rules as session_rules


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    housemath.report("quick", rounds=2000, out=(folder := tmp_path_factory.mktemp("figures")))
    return folder


@pytest.fixture
def fresh_bets():
    """Games cache their bets, so a test that changes a pay must clear that cache."""

    def forget():
        for game in registry().values():
            vars(game).pop("bet_menu", None)

    forget()
    yield
    forget()


@pytest.mark.parametrize("name", ["engine", "guides"])  # .ci/run checks the other two.
def test_the_published_figures_still_hold(name):
    assert housemath.report(name, check=True).changes == ()


@pytest.mark.parametrize("name", REPORTS)
def test_each_published_figure_is_traceable_and_near_its_count(name):
    for entry in json.loads((PUBLISHED / f"{name}.json").read_text())["entries"]:
        assert all(entry[key] for key in ("date", "server_seed", "fingerprint"))
        # Only the journal has figures for which no round is played.
        assert entry["rounds"] or (name == "journal" and entry["figure"]["how"] != "measured")
        if entry["figure"]["how"] == "measured" and entry["counted"]:
            assert abs(entry["figure"]["value"] - entry["counted"]["value"]) < 2 * entry["margin"]


def test_a_figures_command_gives_it_again(stored, cli):
    for entry in json.loads((stored / "quick.json").read_text())["entries"][-3:]:
        assert cli(*shlex.split(entry["command"])[1:], "--json").json["rtp"] == entry["figure"]
    assert "| roulette | red | return |" in (stored / "quick.md").read_text(encoding="utf-8")


def test_a_changed_pay_fails_the_check_and_names_the_game(stored, cli, monkeypatch, fresh_bets):
    before = (stored / "quick.json").read_bytes()
    monkeypatch.setattr(baccarat, "BANKER_PAYS", Fraction(96, 100))
    ran = cli("report", "quick", "--check", "--out", stored, "--json")
    assert ran.status == 1
    changes = [(each["kind"], each["game"], each["subject"]) for each in ran.json["changes"]]
    assert changes == [("rule", "baccarat", "banker")]
    assert (stored / "quick.json").read_bytes() == before


@pytest.mark.parametrize("key", ["value", "low", "high"])
def test_a_moved_figure_fails_the_check(key, stored, tmp_path):
    saved = json.loads((stored / "quick.json").read_text())
    saved["entries"][3]["figure"][key] += 1e-6
    del saved["entries"][4]
    (tmp_path / "quick.json").write_text(json.dumps(saved), encoding="utf-16")
    with pytest.raises(housemath.Mismatch, match=r"dice \(under:50.00\): rtp moved.*roulette.*new"):
        housemath.report("quick", check=True, out=tmp_path)


def test_a_report_with_the_fingerprints_of_the_first_release_still_passes(stored, tmp_path):
    saved = json.loads((stored / "quick.json").read_text())
    for entry in saved["entries"]:
        entry["fingerprint"] = "0123456789abcdef"
    (tmp_path / "quick.json").write_text(json.dumps(saved))
    assert housemath.report("quick", check=True, out=tmp_path).changes == ()


def test_the_fingerprint_follows_behaviour_and_settings_but_not_names():
    def first(draws, settings, player):
        return draws.below(6)

    def renamed(source, rules, _):
        return source.below(6)

    def changed(draws, settings, player):
        return draws.below(7)

    games = (
        housemath.Game(name="die", rule=rule, bets={"one": {0: 6}})
        for rule in (first, renamed, changed)
    )
    hashes = [game_fingerprint(game, "one") for game in games]
    assert hashes[0] == hashes[1] != hashes[2]
    tables = (housemath.game("blackjack", {"max_hands": most}) for most in (4, 5))
    assert len({game_fingerprint(game, None) for game in tables}) == 2


def no_limits(rules, state):
    return min(state[session_rules.STAKE], state[session_rules.BALANCE])


def test_the_checks_can_fail(monkeypatch, fresh_bets):
    monkeypatch.setitem(roulette.PAYS, 2, 16)
    monkeypatch.setattr(checks, "hand_strength", lambda cards: 0)
    monkeypatch.setattr(session_rules, "next_stake", no_limits)
    with pytest.raises(housemath.Mismatch) as caught:
        housemath.report("checks", rounds=3000)
    failed = {entry.section for entry in caught.value.result.entries if not entry.holds}
    assert failed == {"roulette", "showdown", "plans"}


@pytest.mark.parametrize("text", ["", "[]", '{"entries": [{}]}', "[" * 100_000], ids=len)
def test_a_damaged_report_is_refused(text, tmp_path, refused):
    (tmp_path / "quick.json").write_text(text)
    assert "Write it again" in refused("report", "quick", "--check", "--out", tmp_path)


def test_bad_requests_are_refused(refused, tmp_path):
    assert "engine" in refused("report", "motor")
    assert "limit" in refused("report", "quick", "--rounds", "21M")
    assert "stored" in refused("report", "quick", "--check", "--rounds", "5000")
    assert "quick.json" in refused("report", "quick", "--check", "--out", tmp_path)


def test_a_stored_report_is_the_same_in_spanish(stored, tmp_path):
    with using_language("es"):
        result = housemath.report("quick", rounds=2000, out=tmp_path)
        assert "El retorno de cada juego" in str(result)
    date = json.loads((stored / "quick.json").read_bytes())["date"]  # Midnight may have passed.
    for name in ("quick.json", "quick.md"):
        written = (tmp_path / name).read_text("utf-8").replace(result.date, date)
        assert written == (stored / name).read_text("utf-8")
