from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from housemath._core.parameters import Count, NameOrFile, Param, Settings, declaration


def spin(
    game: NameOrFile[str | Path],
    bet: str | None = None,
    /,
    *more: str,
    rounds: Annotated[Count | None, Param(example=0)] = None,
    as_: str = "plain",
    explain: bool = False,
    columns: Mapping[str, str] | None = None,
    log: str | Path | None = None,
    settings: Settings = None,
):
    """Spin a wheel.

    Example: `housemath spin roulette`

    Args:
        game: The game: any at all.
        rounds: How many, in a sentence
            of two lines: this is the second.

    Returns:
        bet: This is no help.
    """
    return game, bet, more, rounds


PARAMS = {param.key: param for param in declaration(spin).params}


def test_the_docstring_gives_the_description_and_the_help():
    assert declaration(spin).description == "Spin a wheel.\n\nExample: `housemath spin roulette`"
    assert {key: param.help for key, param in PARAMS.items() if param.help} == {
        "game": "The game: any at all.",
        "rounds": "How many, in a sentence of two lines: this is the second.",
    }


def test_a_kind_follows_from_the_type_or_a_marker():
    assert {key: param.kind for key, param in PARAMS.items() if param.kind != "text"} == {
        "game": "name",
        "rounds": "count",
        "explain": "switch",
        "columns": "mapping",
        "log": "file",
        "settings": "settings",
    }


def test_a_parameter_that_takes_a_path_is_local_unless_it_is_marked_as_a_name():
    assert [key for key, param in PARAMS.items() if param.local] == ["log"]


def test_defaults_and_examples():
    assert [key for key, param in PARAMS.items() if param.required] == ["game"]
    assert (PARAMS["as"].default, PARAMS["rounds"].example) == ("plain", 0)


def test_values_by_name_reach_their_positions():
    call = declaration(spin).call
    assert call({"rounds": 3, "more": ["a", "b"], "game": "g"}) == ("g", None, ("a", "b"), 3)
    assert call({"game": "g", "bet": "red", "more": "one"}) == ("g", "red", ("one",), None)
