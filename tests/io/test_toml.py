from decimal import Decimal

import pytest

from housemath import InputError
from housemath._core.limits import Limit
from housemath._io.toml import parse_toml, read_toml

SIZE = Limit("bytes", 200)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_what_editors_save(tmp_path, encoding, newline):
    path = tmp_path / "my.toml"
    path.write_text('name = "Año"\nrate = 0.1\n', encoding=encoding, newline=newline)
    assert read_toml(path, SIZE) == {"name": "Año", "rate": Decimal("0.1")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = 1\nrate = 5%", "line 2"),
        ("a = " + "[" * 10_000, "32 levels"),
        ("a = " + "[" * 32 + "]" * 32, "32 levels"),
        ("a." * 50_000 + "b = 1", "32 levels"),
        ("a = " + "9" * 5000, "too long"),
        ("a = 1e" + "9" * 30, "too long"),
    ],
    ids=lambda text: text[:12],
)
def test_refusals_name_the_file_and_the_cause(text, cause):
    with pytest.raises(InputError, match=rf"my\.toml.*{cause}"):
        parse_toml(text, "my.toml")


def test_any_unicode_space_is_a_space():
    assert parse_toml("a\N{NO-BREAK SPACE}=\N{THIN SPACE}1", "my.toml") == {"a": 1}


def test_nesting_at_the_limit_is_read():
    assert "a" in parse_toml("a = " + "[" * 31 + "]" * 31, "my.toml")


def test_size_is_limited(tmp_path):
    (tmp_path / "my.toml").write_text("#" * 201)
    with pytest.raises(InputError, match="limit is 200"):
        read_toml(tmp_path / "my.toml", SIZE)
