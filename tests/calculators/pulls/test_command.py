"""Banner files, outputs and refusals."""

import shlex
from contextlib import nullcontext

import openpyxl
import pytest

from housemath import InputError, pulls
from housemath._calculators.pulls.banner_files import built_in_banners
from housemath._core.progress import DISPLAY

# Files like this one are promised to read the same for good.
EVERY_KEY = """
name = "Año nuevo"
source = "our design notes"
date = 2026-03-01
estimates = "the ramp"
note = "A test."
pulls = 4
rates = ["5%x3", 0.1]
rerolls = 1
reroll_rate = "1/20"
reroll-on = 0.2
explode = true
ramp = "10%"
ramp_from = 3
hard_pity = 8
boost_if = "40%:20%"
featured = 0.5
guarantee = true
pity = 2
guaranteed = true
copies = 2
spark = 30
cost = 1.6
"""
THE_SAME = """--rates 5%x3,10% --rerolls 1 --reroll-rate 5% --reroll-on 20% --explode --ramp 10%
--ramp-from 3 --hard-pity 8 --boost-if 40%:20% --featured 50% --guarantee --pity 2 --guaranteed
--copies 2 --spark 30 --cost 1.6"""


@pytest.fixture
def saved(tmp_path):
    def save(text, **how):
        (tmp_path / "my.toml").write_text(text, **{"encoding": "utf-8"} | how)
        return tmp_path / "my.toml"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_says_what_the_options_say(cli, saved, encoding):
    path = saved(EVERY_KEY, encoding=encoding, newline="\r\n")
    from_file, typed = (cli("pulls", *given, "--json").json for given in ([path], THE_SAME.split()))
    assert from_file["banner"]["name"] == "Año nuevo"
    assert from_file | {"banner": None, "seconds": 0} == typed | {"seconds": 0}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("box = 30\ntargets = 2\nobserved = [4, 9]", "--box 30 --targets 2 --observed 4/9"),
        (
            'tiers = "a=1%,b=9%"\nsimulate = "1k"\nseed = 7',
            "--tiers a=1%,b=9% --simulate 1k --seed 7",
        ),
        (
            'Solve = "rate"\nwant = 0.5\nsweep = [0.1, "20%"]',
            "--solve rate --want 50% --sweep 10%,20%",
        ),
        ("rate = 0.1\nboost_if = [0.4, 0.2]\nspark = 0", "--rate 10% --boost-if 40%:20%"),
    ],
)
def test_the_other_keys_and_forms_of_a_file(cli, saved, text, options):
    inputs = [saved(text)], options.split()
    from_file, typed = (cli("pulls", *given, "--json").json for given in inputs)
    assert from_file | {"banner": None, "seconds": 0} == typed | {"seconds": 0}


def test_a_banners_pity_and_spark_can_be_turned_off():
    assert pulls("blue-archive", spark=0).mean_pulls == pulls(rate="0.7%").mean_pulls
    assert "certain" not in pulls("genshin", hard_pity=0).reading


@pytest.mark.parametrize(
    "options",
    [
        {"solve": "rate", "pulls": "1M", "explode": True, "event": ">=1B"},
        {"solve": "pulls", "tiers": "a=0.6%,b=1%", "event": "a>=5000"},
        {"solve": "pulls", "box": 100_000, "targets": 1, "explode": True},
    ],
)
def test_too_large_a_search_is_refused_before_its_first_trial(monkeypatch, options):
    monkeypatch.delattr("housemath._calculators.pulls.solve.goal_chance")
    monkeypatch.delattr("housemath._calculators.pulls.solve.pulls_needed")
    with pytest.raises(InputError, match="limit"):
        pulls(want="99%", **options)


def test_a_search_in_a_large_box_stops_early():
    assert pulls(box=100_000, targets=50_000, event=">=1", solve="pulls", want="70%").pulls == 2


@pytest.mark.parametrize(
    ("box", "targets", "copies", "how"),
    [(100_000, 50_000, 1, "computed"), (20_000, 10_000, 5, "computed"), (2_000, 1_000, 1, "exact")],
)
def test_a_large_boxs_mean_wait_follows_the_formula(box, targets, copies, how):
    mean = pulls(box=box, targets=targets, copies=copies).mean_pulls
    assert mean.value == pytest.approx(copies * (box + 1) / (targets + 1), rel=1e-15)
    assert mean.how == how


def test_options_take_the_place_of_a_banners_own(cli, saved):
    path = saved("box = 20\ntargets = 2\npulls = 3")
    assert pulls(path, rate="50%").reading == "3 pulls at 50% each."
    assert "After any other hit" not in cli("pulls", "genshin", "--guarantee=false").out


def test_tiers_as_a_table(saved):
    result = pulls(saved('event = "a>=1"\n[tiers]\na = 0.1\nb = "30%"'))
    assert result.chance == pulls(rate="10%").at_least_one


def test_only_a_path_loads_a_file(saved):
    with pytest.raises(InputError, match="Unknown banner"):
        pulls(str(saved("rate = 0.1")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rate = 0.1\nhard_pitty = 9", "Did you mean hard_pity"),
        ('rate = 0.1\nxlsx = "a.xlsx"', "Unknown key 'xlsx'"),
        ("rate = 0.1\nhard-pity = 9\nhard_pity = 8", "twice"),
        ('rate = 0.1\nexplode = "no"', "true or false"),
        ("rate = 5", "write 5%"),
        ("rate = nan", "not a number"),
        ("rate = 5%", "line 1"),
        ("rates = []", "list of rates"),
        ("name = 3", "must be text"),
        ('[tiers]\nssr = "3%"\nramp = "1%"', "ramp comes after [tiers]"),
        ("rate = 0.1\nguarantee = true", "without --featured"),
        ('rate = 0.1\ncost = "free"', "not a number"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(refused, saved, text, cause):
    message = refused("pulls", saved(text))
    assert cause in message
    assert "my.toml" in message


@pytest.mark.parametrize("name", built_in_banners())
def test_built_in_banners_show_their_source(cli, name):
    notes = pulls(name).banner
    assert f"{notes.source}, {notes.date}" in " ".join(cli("pulls", name).out.split())
    assert notes.source
    assert name in cli("pulls", "--help").out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "--rate genshin"),
        ("gensin", "genshin?"),
        ("--rate 2", "2%"),
        ("--rate 5% --rates 5%x10", "--rate --rates"),
        ("--rate 5% --box 10 --targets 1", "--rate --box"),
        ("--rate 5% --guarantee", "--guarantee --featured"),
        ("--rate 5% --pity 3", "--pity --hard-pity"),
        ("--rate 5% --reroll-on 5%", "--reroll-on --rerolls"),
        ("--rate 5% --rerolls 1 --reroll-on 96%", "--reroll-on 95%"),
        ("--rate 70% --boost-if 40%:20%", "--boost-if 30%"),
        ("--rate 5% --hard-pity 10 --pity 10", "--pity 9"),
        ("--rate 5% --featured 0", "--featured"),
        ("--rate 100% --explode", "never"),
        ("--rates 5%x7 --pulls 10", "--rates --pulls"),
        ("--rates 0,5%x7", "two ways"),
        ("--box 10", "--targets"),
        ("--box 10 --targets 11", "--targets --box"),
        ("--box 10 --targets 1 --pulls 11", "--pulls --box"),
        ("--box 10 --targets 1 --copies 2", "--copies --targets"),
        ("--box 10 --targets 1 --ramp 1%", "--box --ramp"),
        ("--tiers a=60%,b=50%", "110%"),
        ("--tiers a=6%,A=5%", "twice"),
        ("--tiers a=6% --spark 3", "--tiers --spark"),
        ("--tiers crit=6% --event crti>=1", "crit?"),
        ("--rate 5% --event 3", "hits>=2"),
        ("--solve rate", "--want"),
        ("--solve rate --want 50% --rate 5%", "--solve --rate"),
        ("--solve rate --want 50% --hard-pity 5", "0% 100%"),
        ("--solve rate --want 50% --copies 11", "No rate"),
        ("--solve rate --want 50% --event =2", ">="),
        ("--solve pulls --want 100% --rate 5%", "No number"),
        ("--solve pulls --want 50% --rate 0", "No number"),
        ("--rate 5% --observed 6/5", "'6' 5"),
        ("--sweep 5%..1%", "rise"),
        ("--sweep 0..1:1e-9", "limit"),
        ("--rate 5% --xlsx a.csv", ".xlsx"),
        ("--rate 50% --pulls 1B", "limit"),
        ("--rate 5% --ramp 1e-9", "limit"),
        ("--rate 1e-16", "--rate 1e-15"),
        ("--rate 95.1% --explode", "limit --explode"),
        ("--rates 5%x999999999", "limit"),
        ("--rate 5% --simulate 1B --pulls 100", "limit"),
        ("genshin --pulls 1M", "limit"),
        ("--rate 0.1% --boost-if 40%:20% --solve pulls --want 90%", "limit --boost-if"),
    ],
)
def test_refusals(refused, options, words):
    message = refused("pulls", *shlex.split(options))
    assert [word for word in words.split() if word not in message] == []


def test_csv_keeps_a_tiers_name_as_text(cli):
    lines = cli("pulls", "--tiers", "@a=50%", "--pulls", 1, "--csv").out.splitlines()
    assert lines == ["hits,exactly,at_least,'@a", "0,0.5,1.0,0.5", "1,0.5,0.5,0.5"]


@pytest.mark.parametrize(("options", "title"), [("--rate", "Hits in"), ("--sweep", "Chance of")])
def test_charts(cli, tmp_path, options, title):
    assert cli("pulls", options, "5%", "--plot", tmp_path / "a.svg").status == 0
    assert title in (tmp_path / "a.svg").read_text()


def test_a_plain_workbook_has_formulas_that_carry_their_values(tmp_path):
    path = tmp_path / "a.xlsx"
    result = pulls(rate="10%", cost=2, xlsx=path)
    formulas, values = (openpyxl.load_workbook(path, data_only=only) for only in (False, True))
    assert {formulas["Summary"][f"B{row}"].data_type for row in (8, 10, 14, 17)} == {"f"}
    assert "BINOMDIST" in formulas["Hits"]["B3"].value
    assert values["Summary"]["B8"].value == result.at_least_one.value
    assert values["Summary"]["C17"].value == 88


def test_any_other_workbook_has_values_and_text(tmp_path):
    result = pulls(tiers="+SUM(A1)=10%", hard_pity=20, xlsx=tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert book["Summary"]["B14"].value == pytest.approx(result.mean_pulls.value)


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"box": 600, "targets": 5, "copies": 5}, "Counting the pulls needed"),
        ({"tiers": "a=30%,b=30%", "pulls": 600, "event": "a>=180"}, "Counting the event"),
    ],
)
def test_long_work_shows_progress(options, label):
    shown = []

    def display(name, total):
        shown.append(name)
        return nullcontext(lambda amount: None)

    token = DISPLAY.set(display)
    try:
        pulls(**options)
    finally:
        DISPLAY.reset(token)
    assert label in shown
