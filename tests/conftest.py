import json
from typing import NamedTuple

import pytest
from english import english_in
from hypothesis import HealthCheck, settings

from housemath import InputError
from housemath._apps.cli import run
from housemath._core.language import using_language
from housemath._core.messages import translate

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_data_folder(tmp_path_factory):
    """So no test leaves the draft of a ledger among the user's own files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def every_refusal_has_its_spanish(monkeypatch):
    """Each refusal that any test causes is also put into Spanish, and searched for English."""
    messages, make_error = set(), InputError.__init__

    def make_and_record(error, message="", *more):
        messages.add(message)
        make_error(error, message, *more)

    monkeypatch.setattr(InputError, "__init__", make_and_record)
    yield
    monkeypatch.undo()
    with using_language("es"):
        in_spanish = [translate(message) for message in messages]
    assert [text for text in in_spanish if english_in(text)] == []


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command in this process: cli("price", "dice", "--json").json"""

    def call(*tokens):
        status = run([str(token) for token in tokens])
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture
def refused(cli):
    """Run a command that must be refused, and return its message."""

    def call(*tokens):
        ran = cli(*tokens)
        assert (ran.status, ran.out) == (2, "")
        return ran.err

    return call
