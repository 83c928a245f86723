"""One history gives one result, however it was saved; and bad files are named for what they are."""

import io
import json
import re
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given, strategies as st
from questions.audit.histories import MIXED, as_csv, audited, counts, history, seed

import housemath
from housemath._core.limits import Limit
from housemath._engine.scheme import Seeds
from housemath._io import jsonfile
from housemath._questions.audit import archive, replayer, sources
from housemath._questions.audit.run import SAMPLE

ROWS = history(40, client="007ñ")
ROWS[8] |= {"outcome": "777.00"}
CSV = as_csv(ROWS)
NUMBERS = ("nonce", "stake", "payout", "rules")
SPANISH = (
    "Juego;Semilla del servidor;HASH;Semilla del Cliente;Nonce;Apuesta;Importe;Resultado;Pago;"
    "Moneda;Acciones;Configuración;Reglas"
)


def decimal_commas(text):
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text)


def with_numbers(row):
    return row | {key: json.loads(row[key]) for key in NUMBERS}


def workbook(rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for i, cells in enumerate([["My bets"], [], rows[0], *(row.values() for row in rows)]):
            sheet.write_row(i, 0, list(cells))
    return file.getvalue()


def changed_csv(change):
    return as_csv([row | change(row) for row in ROWS])


FORMS = {
    "tabs": as_csv(ROWS, "\t"),
    "decimal commas": decimal_commas(as_csv(ROWS, ";")),
    "Spanish": SPANISH + "\n" + decimal_commas(as_csv(ROWS, ";")).partition("\n")[2],
    "thousands": decimal_commas(as_csv(ROWS, ";")).replace(";1250,00;", ";1.250;"),
    "BOM": CSV.encode("utf-8-sig"),
    "UTF-16": CSV.encode("utf-16"),
    "Windows-1252": CSV.encode("cp1252"),
    "title, gaps and total": "[My bets]\n\n" + CSV.replace("\n", "\n,,,\n") + "Total,,,,78,,9\n",
    "no last newline": CSV.rstrip(),
    "spaces after commas": CSV.replace(",", ", "),
    "other order": as_csv([dict(reversed(row.items())) for row in ROWS]),
    "newest first": as_csv(ROWS[::-1]),
    "1.86x": changed_csv(lambda row: {"outcome": row["outcome"] + "x" * ("limbo" in row["game"])}),
    "euro signs": changed_csv(
        lambda row: {"stake": "€" + row["stake"], "payout": row["payout"] + " €"}
    ),
    "float noise": changed_csv(lambda row: {"stake": repr(float(row["stake"]) * (1 + 2**-52))}),
    "hashes in capitals": changed_csv(lambda row: {"commitment": "0x" + row["commitment"].upper()}),
    "xlsx": workbook([with_numbers(row) for row in ROWS]),
    "JSON": json.dumps([with_numbers(row) for row in ROWS], indent=1).encode("utf-16"),
    "JSON in an object": json.dumps({"bets": ROWS}),
    "JSON Lines": "\n".join(json.dumps(with_numbers(row)) for row in ROWS),
}


def findings(result):
    problems = [(p.nonce, p.kind, p.command) for p in result.problems]
    return counts(result), problems, result.to_dict()["totals"], result.missing_nonces


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_result(form):
    plain, result = audited(CSV), audited(FORMS[form])
    assert counts(plain) == (39, 1, 0)
    assert findings(result) == findings(plain)
    assert result.evidence.peak == pytest.approx(plain.evidence.peak)
    assert result.evidence.large_stakes == pytest.approx(plain.evidence.large_stakes)


def test_a_number_that_is_ambiguous_asks_for_an_option():
    text = "game;commitment;client;nonce;bet;stake;payout\n" + f"limbo;{seed(0)};me;0;2;1,250;0\n"
    with pytest.raises(housemath.InputError, match=r"line 2.*'1,250'.*decimal_mark="):
        audited(text)
    assert audited(text, decimal_mark="comma").totals[0].staked == 1.25
    assert audited(text, decimal_mark="point").totals[0].staked == 1250


def test_a_bet_that_is_ambiguous_names_its_line_in_a_long_file():
    rows = [row | {"stake": "1", "payout": "0"} for row in history(120, MIXED[:1])]
    rows[50]["bet"] = "1,250"
    with pytest.raises(housemath.InputError, match=r"line 52.*'1,250'"):
        audited(as_csv(rows, without=["outcome"]).replace("2.00", "2"))


def test_a_crash_history_needs_its_hashes():
    result = audited(f"commitment,at\n{seed(0)},1.00\n", game="stake/crash", map={"outcome": "at"})
    assert "no game hash" in result.not_checked[0].reason


def test_too_many_lines_are_refused_before_any_is_checked(monkeypatch):
    monkeypatch.setattr(sources, "BETS", Limit("lines", 40))
    assert audited(CSV).bets == 40
    with pytest.raises(housemath.InputError, match="Too many lines: 41"):
        audited(CSV + "\n")


@pytest.mark.parametrize("form", [as_csv, json.dumps, lambda rows: as_csv(rows).rstrip()])
def test_too_many_bets_in_all_the_files_are_refused_before_any_is_checked(form, monkeypatch):
    monkeypatch.setattr(sources, "BETS", Limit("bets", 39))
    assert audited(form(ROWS[:20]), as_csv(ROWS[20:39]) + "\n\n").bets == 39
    with pytest.raises(housemath.InputError, match="Too many bets: 40"):
        audited(form(ROWS[:20]), ROWS[20:])


@pytest.mark.parametrize("key", ["server_seed", "client_seed", "commitment"])
def test_a_seed_that_a_spreadsheet_rounded_is_named(key):
    result = audited([row | {key: "1.23E+63"} for row in ROWS[:8]])
    assert counts(result) == (0, 0, 8)
    assert "spreadsheet" in result.not_checked[0].reason


def test_other_harm_by_a_spreadsheet_accuses_nobody():
    assert counts(audited(workbook([row | {"client_seed": 7} for row in history(8)])))[1] == 0
    rows = [row | {"client_seed": 7} for row in history(8, client="7")]
    assert counts(audited(workbook([rows[0] | {"outcome": 777}, *rows[1:]]))) == (7, 1, 0)
    spins = history(200, [("roulette", "red", {"zeros": 2})])
    result = audited([row | {"outcome": int(row["outcome"])} for row in spins])
    assert result.mismatched == 0 < result.unchecked
    rolls = history(20, [("dice", "over:12.34", {})])
    result = audited([row | {"payout": f"{float(row['payout']):.2f}"} for row in rolls])
    assert result.mismatched == 0 < result.unchecked


def test_a_file_cut_anywhere_accuses_nobody():
    text = as_csv(history(3, MIXED[::2]), without=["currency", "actions", "settings", "rules"])
    for end in range(text.index("\n") + 2, len(text)):
        assert audited(text[:end]).mismatched == 0, text[:end]


@pytest.mark.parametrize(
    "cells",
    [
        {"nonce": "x"},
        {"stake": "lots"},
        {"payout": ""},
        {"payout": "-1"},
        {"outcome": "win"},
        {"outcome": ""},
        {"bet": "purple"},
        {"commitment": "abc"},
        {"client_seed": ""},
        {"settings": "decks"},
        {"game": "chess"},
    ],
    ids=str,
)
def test_a_damaged_row_is_named_and_the_rest_audited(cells):
    rows = history(16)
    result = audited([*rows[:8], rows[8] | cells, *rows[9:]])
    assert (counts(result), result.not_checked[0].lines) == ((15, 0, 1), (10,))


def test_a_name_in_a_file_never_loads_anything(tmp_path):
    game = tmp_path / "game.py"
    game.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    row = history(1, [("blackjack", "hand", {})])[0]
    result = audited([row | {"game": game}, row | {"settings": f"strategy={game}"}])
    assert counts(result) == (0, 0, 2) and not (tmp_path / "ran").exists()


def test_columns_are_mapped(tmp_path, cli, refused):
    (path := tmp_path / "bets.csv").write_text(CSV.replace("nonce", "Ronda"), encoding="utf-8")
    message = refused("audit", path)
    assert "--map" in message and "'Ronda'" in message
    assert cli("audit", path, "--map", "nonce=Ronda", "--json").json["verified"] == 39
    assert "'Nope'" not in message and "payout" in refused("audit", path, "--map", "payout=Nope")
    assert "client_seed" in refused("audit", path, "--map", "nonse=Ronda")


def test_bare_game_names_take_the_site_of_the_option():
    rows = [row | {"game": "Limbo"} for row in history(5, [("stake/limbo", "2", {})])]
    assert audited(rows, game="stake").verified == audited(rows, game="stake/dice").verified == 5
    with pytest.raises(housemath.InputError, match="name the game with game="):
        audited(as_csv(rows, without=["game"]))


@pytest.mark.parametrize("text", ["", "[]", CSV.splitlines()[0], seed(0), '{"a": 1}', "[" * 10**5])
def test_a_file_with_no_bets_is_refused(text):
    with pytest.raises(housemath.InputError):
        audited(text)


def test_json_that_is_cut_off_says_where():
    text = json.dumps(ROWS, indent=1)
    for end in range(600, 900):
        lines = text[:end].rstrip().splitlines()
        with pytest.raises(housemath.InputError, match=f"ends at line {len(lines)}, column"):
            audited(text[:end])
    assert counts(audited(FORMS["JSON Lines"][:-20])) == (38, 1, 1)


def archive_item(nonce, **more):
    game = housemath.game("stake/plinko", {"rows": 8, "risk": "high"})
    played = game.play(game.stream(Seeds(seed(0), "me", nonce)))
    state = {"path": ["LR"[turn] for _, turn in played.shown], "risk": "high", "rows": 8}
    bet = {
        "id": f"bet-{nonce}",
        "ip": "192.0.2.7/32",
        "userId": "account-4711",
        "type": "casino",
        "gameName": "plinko",
        "nonce": nonce,
        "clientSeed": "me",
        "serverSeedHash": game.scheme.commitment(seed(0)),
        "amount": 0.7900396774999999,
        "payout": 0.7900396774999999 * float(game.bet().pays(played.result)),
        "payoutMultiplier": float(game.bet().pays(played.result)),
        "currency": "usdc",
        "createdAt": 1767225600000 + nonce,
        "statePlinko": state,
    }
    return {"id": bet["id"], "data": bet | more}


def test_stakes_daily_archives_merge():
    mines = housemath.verify("stake/mines", server=seed(0), client="me", nonce=20).outcome
    state = {"minesCount": 3, "_mines": sorted(mines), "rounds": [{"field": mines[0]}]}
    others = [
        archive_item(20, gameName="mines", stateMines=state, payout=0, payoutMultiplier=0),
        archive_item(21, gameName="pump", statePlinko=None, statePump={"rounds": []}),
        archive_item(22, type="sportsbook"),
    ]
    days = [[*map(archive_item, range(8, 20)), *others], [*map(archive_item, range(10))]]
    result = audited(*map(json.dumps, days), seeds=[seed(0)])
    assert (counts(result), result.repeats, result.sports_bets) == ((21, 0, 1), 2, 1)
    assert "statePump" in result.not_checked[0].reason
    assert result.evidence == audited(json.dumps(days[1] + days[0])).evidence


def test_two_bets_under_one_id_are_both_checked_and_noted():
    def audit_of(*days):
        return audited(*map(json.dumps, days), seeds=[seed(0)])

    first = [archive_item(0), archive_item(1)]
    result = audit_of(
        first, [archive_item(2, id="bet-1"), archive_item(1), archive_item(2, id="bet-1")]
    )
    assert (counts(result), result.repeats, result.shared_ids) == ((3, 0, 0), 2, 1)
    assert "different bet: 1 (1, line 1)" in result.notes[1]
    assert audit_of(first, [archive_item(1, payout=77)]).kinds["payout"] == 1
    assert audit_of(first, [archive_item(1, amount=0, payout=0)]).kinds["nonce-reused"] == 1
    assert audit_of([archive_item(5, id="bet-0", type="sportsbook")], first).verified == 2
    resaved = audit_of(first, [archive_item(1, amount=0.7900396775)])
    assert (counts(resaved), resaved.repeats, resaved.shared_ids) == ((2, 0, 0), 1, 0)


@pytest.mark.parametrize("size", [3, 120])
def test_archives_that_record_one_bet_differently_have_no_reused_nonce(size):
    def audit_of(*days):
        result = audited(*map(json.dumps, days), seeds=[seed(0)])
        assert result.totals[0].bets == size and not result.kinds["nonce-reused"]
        return counts(result)

    day = [*map(archive_item, range(size))]
    bare, wrong = [archive_item(1, payoutMultiplier=None)], [archive_item(1, payoutMultiplier=77)]
    assert audit_of(day, bare) == audit_of(bare, day) == (size, 0, 0)
    assert audit_of(wrong, day) == (size - 1, 1, 0)
    assert audit_of(day, wrong, bare, [archive_item(1, payoutMultiplier=78)]) == (size, 1, 0)
    assert audit_of([archive_item(1, amount=None)], day) == (size, 0, 1)
    renamed = audited(json.dumps(day), json.dumps([archive_item(1, id="other")]), seeds=[seed(0)])
    assert renamed.kinds["nonce-reused"] == 1


@pytest.mark.parametrize("size", [3, 300])
def test_an_archives_multiplier_and_path_are_checked(size, monkeypatch):
    monkeypatch.setattr(replayer, "MIN_ROUNDS", 0)
    monkeypatch.setattr(replayer, "MIN_ROUNDS_PER_RULE", 0)
    monkeypatch.setattr(archive, "BATCH_SIZE", 200)
    bets = [archive_item(nonce) for nonce in range(size)]
    bets[0]["data"]["statePlinko"]["path"].sort()
    bets[1]["data"] |= {"amount": 0, "payout": 0, "payoutMultiplier": 77}
    bets[2]["data"] |= {"amount": 0, "payout": 0, "payoutMultiplier": 0}
    result = audited(json.dumps(bets[::-1]), seeds=[seed(0)])
    assert counts(result) == (size - 2, 2, 0)
    assert [(p.line, p.kind) for p in result.problems] == [(size - 1, "payout"), (size, "outcome")]
    assert "payoutMultiplier is 77" in result.problems[0].detail


def test_a_payout_that_contradicts_its_own_multiplier_is_noted():
    bets = [
        archive_item(0),
        archive_item(1, gameName="pump", statePlinko=None, payoutMultiplier=77),
    ]
    assert "payoutMultiplier: 1 (0, line 2)" in audited(json.dumps(bets)).notes[0]
    assert "payoutMultiplier: 1 (0, line 2)" in audited(*[json.dumps(bets)] * 2).notes[1]


@pytest.mark.parametrize("form", ["JSON", "JSON in an object", "JSON Lines"])
def test_json_is_read_across_chunks(form, monkeypatch):
    monkeypatch.setattr(jsonfile, "CHUNK", 7)
    assert findings(audited(FORMS[form])) == findings(audited(CSV))


def test_json_that_is_broken_says_where(monkeypatch):
    monkeypatch.setattr(jsonfile, "CHUNK", 100)
    text = json.dumps([ROWS[0] | {"note": "x" * 9000}, *ROWS], indent=1)
    text = text[:20_000] + text[20_000:].replace(",\n", "\n", 1)
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    place = f"line {expected.value.lineno}, column {expected.value.colno}"
    with pytest.raises(housemath.InputError, match=f"not valid JSON at {place}"):
        audited(text)


@pytest.mark.parametrize("lay_out", ["[{0},{0}]".format, "{0}\n{0}\n".format])
def test_an_item_of_json_has_a_limit(lay_out, monkeypatch):
    item = json.dumps(ROWS[0] | {"id": 1})
    monkeypatch.setattr(jsonfile, "ITEM_LENGTH", Limit("characters", len(item)))
    assert audited(lay_out(item)).verified == 1
    with pytest.raises(housemath.InputError, match="Too many characters"):
        audited(lay_out(item.replace("{", "{ ")))


def test_what_chain_prints_is_a_history():
    text = housemath.chain("stake/crash", seed(1), count=150).to_csv()
    assert counts(audited(text, game="stake/crash")) == (150, 0, 0)
    assert counts(audited(text.replace(",1.", ",7777.", 1), game="stake/crash")) == (149, 1, 0)


def test_the_report_stands_alone_and_holds_nothing_private(tmp_path, cli):
    markup = "<script>alert(1)</script>"
    bets = [
        archive_item(0),
        archive_item(1, clientSeed=markup, currency=markup),
        archive_item(2, payout=9),
    ]
    (path := tmp_path / "archive.json").write_text(json.dumps(bets))
    (seeds := tmp_path / "seeds.txt").write_text(seed(0))
    ran = cli("audit", path, "--seeds", seeds, "--html", tmp_path / "out.html", "--json")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert (ran.status, page.count("<svg"), page.count("housemath verify")) == (1, 3, 2)
    assert "<script" not in page and not re.search(r"(src|href)=", page)
    assert not re.search(f"192.0.2|4711|bet-1|{tmp_path.name}", page + ran.out)


def test_a_formula_in_a_file_stays_text():
    rows = history(8)
    text = audited([rows[4] | {"outcome": "=player 2c 2c; banker 2c 2c; winner tie"}]).to_csv()
    assert ",'=player" in text


def test_the_report_never_replaces_a_history(tmp_path, refused):
    (path := tmp_path / "bets.html").write_text(CSV, encoding="utf-8")
    assert "another" in refused("audit", path, "--html", path)
    assert ".html" in refused("audit", path, "--html", tmp_path / "bets.csv")
    with pytest.raises(housemath.InputError, match="Path"):
        housemath.audit(str(path))
    assert housemath.audit({"/tmp/x/up.csv": SAMPLE.read_bytes()}).files == ("up.csv",)


@given(st.integers(0, 15), st.sampled_from(list(ROWS[0])), st.text('0123456789.,eE+-x:= LR٣\0"\n'))
def test_no_cell_gives_a_traceback(index, key, cell):
    rows = [row | {key: cell} if i == index else row for i, row in enumerate(ROWS[:16])]
    with suppress(housemath.InputError):
        assert audited(json.dumps(rows)).verified >= 13
