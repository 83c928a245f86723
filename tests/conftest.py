import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from housemath._apps.cli import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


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
