import pytest

from housemath import equity
from housemath._core.cards import card_name


def first_cards(count):
    return "".join(map(card_name, range(count)))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("equity 2h2s AhKh --board 2hJc5h", "2h is used twice, in hand 1 (2h2s) and on the board"),
        ("equity AhAs AhKd", "Ah is used twice, in hand 1 (AhAs) and in hand 2 (AhKd)"),
        ("equity AA KK --board 2c2c3d", "2c is used twice, on the board."),
        ("equity AhAs KK --dead As", "among the dead cards"),
        ("equity AA KK --board 2c", "has 1 card"),
        ("equity AA KK --board 2c3c", "has 2 cards"),
        ("equity AA KK --board 2c3c4c5c6c7c", "has 6 cards"),
        ("equity AA KK --board 2c3cXx", "'Xx'"),
        ("equity AhAs AA --dead Ad", "'AA' has no hand left"),
        ("equity AhAs QQ,Z9", "'Z9'"),
        ("equity AhAs", "at least two"),
        ("equity" + " random" * 10, "the limit is 9"),
        (f"equity AA KK --dead {first_cards(44)}", "Give at most 43"),
        ("equity AA KK --simulate 0", "from 1 to"),
        ("equity AA KK --simulate 11B", "the limit is"),
        ("equity AA KK --seed -1", "The seed"),
        ("outs AK --board 2c3c4c", "'AK' is a range"),
        ("outs AhKh --board 2c3c4c --against QQ", "'QQ' is a range"),
        ("outs AhKh --board 2c3c4c5c6c", "The board is complete"),
        ("outs AhKh --board=", "There is no board"),
        ("outs AhKh --board 2c3c4c --pot 10", "go together"),
        ("outs AhKh --board 2c3c4c --pot 10 --call -5", "must be above 0"),
    ],
)
def test_refusals(refused, command, words):
    assert words in refused(*command.split())


def test_the_last_cards_of_the_deck_are_dealt(cli):
    result = cli("equity", "AA", "KK", "--dead", first_cards(43), "--json").json
    assert [player["win"]["exact"] for player in result["players"]] == ["1", "0"]


def test_json_and_csv(cli):
    tokens = "equity", "7s7d", "AhKh", "--board", "7h 2h 9c"
    first = cli(*tokens, "--json").json["players"][0]
    assert (first["win"]["exact"], first["made"]) == ("373/495", "three of a kind, sevens")
    assert cli(*tokens, "--csv").out.splitlines()[1].startswith("1,7s7d,0.7535")
    assert cli("outs", "7s7d", "--board", "7h2h9c", "--csv").out.startswith(
        "card,makes\n7c,four of a kind\n"
    )


def test_the_grid_puts_suited_hands_above_the_diagonal():
    (grid,) = equity("AKs,72o", "QsQd").chart()["vconcat"][0]["hconcat"]
    places = {cell["label"][0]: (cell["row"], cell["column"]) for cell in grid["data"]["values"]}
    assert places == {"AKs": ("A", "K"), "72o": ("2", "7")}


@pytest.mark.parametrize(("hand", "shown"), [("QQ+", ">KK<"), ("QsQd", "Whole pots")])
def test_plot(cli, tmp_path, hand, shown):
    assert cli("equity", hand, "AhKh", "--plot", tmp_path / "chart.svg").status == 0
    assert shown in (tmp_path / "chart.svg").read_text()


def test_a_sample_takes_a_random_seed_that_repeats_it():
    first, other = (equity("AK", "QQ", simulate=999) for _ in range(2))
    assert first.seed != other.seed
    assert f"seed {first.seed}" in " ".join(str(first).split())
    assert equity("AK", "QQ", simulate=999, seed=first.seed).players == first.players
