import json
from functools import partial
from io import BytesIO
from unittest import mock

import pytest
from hypothesis import given, strategies as st

from housemath import InputError
from housemath._io import jsonfile
from housemath._io.jsonfile import Numeral, read_items

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


def items(text, encoding="utf-8"):
    return list(read_items(partial(BytesIO, text.encode(encoding)), "bets.json"))


@given(st.lists(VALUES, max_size=4), st.integers(1, 20))
def test_agrees_with_the_json_module_at_any_chunk_size(values, chunk):
    text = json.dumps(["padding" * 580, *values, "padding" * 600], indent=1)
    expected = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    with mock.patch.object(jsonfile, "CHUNK", chunk):
        assert items(text) == list(enumerate(expected, 1))


@pytest.mark.parametrize("number", ["0.00000001", "12345e3", "1.10", "-0", "9" * 5000], ids=len)
def test_a_number_keeps_its_text(number):
    [(_, bet)] = items(f'[{{"seed": {number}}}]')
    assert (bet["seed"], type(bet["seed"])) == (number, Numeral)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_reads_what_editors_save(encoding):
    assert items('{"bets": [{"seed": "año"}]}', encoding) == [(1, {"seed": "año"})]


def test_a_damaged_line_costs_one_item():
    assert items('{"a": 1}\n{"a":\n\n{"a": 3}') == [(1, {"a": "1"}), (2, None), (4, {"a": "3"})]


def test_a_file_that_is_cut_off_says_where():
    with pytest.raises(InputError, match=r"bets\.json is cut off: it ends at line 3, column 5,"):
        items('[\n{"a": 1},\n{"a":')
