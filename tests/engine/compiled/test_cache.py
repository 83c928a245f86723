import inspect
import os
import subprocess
import sys

import numba
import pytest
from numba.core.caching import FunctionCache
from numba.core.cpu import CPUTargetOptions
from numba.core.runtime import rtsys

PROGRAM = """
from housemath._engine.compiled.jit import compiled
from helper import scaled

def entry(x):
    return scaled(x) + 1

dispatcher = compiled(entry)
print(dispatcher(10), "warm" if dispatcher.stats.cache_hits else "cold")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def call(factor, operator="*", **environment):
        helper = f"FACTOR = {factor}\ndef scaled(x):\n    return x {operator} FACTOR\n"
        (tmp_path / "helper.py").write_text(helper)
        command = [sys.executable, "-B", tmp_path / "program.py"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment
        return subprocess.check_output(command, env=environment, text=True).strip()

    return call


@pytest.mark.parametrize(
    ("owner", "name", "parameters"),
    [
        (FunctionCache, "_index_key", ["self", "sig", "codegen"]),
        (FunctionCache, "_load_overload", ["self", "sig", "target_context"]),
        (FunctionCache, "load_overload", ["self", "sig", "target_context"]),
        (FunctionCache, "save_overload", ["self", "sig", "data"]),
        (FunctionCache, "flush", ["self"]),
        (rtsys, "initialize", ["ctx"]),
        (numba.njit(lambda: 0), "_cache", None),
        (CPUTargetOptions, "_nrt", None),
    ],
)
def test_numba_still_has_the_private_names_that_we_use(owner, name, parameters):
    """The cache ignores its own errors, so a lost name would otherwise only slow every start."""
    advice = f"Numba {numba.__version__} has changed {name}. Adapt _engine/compiled/jit.py."
    assert hasattr(owner, name), advice
    if parameters:
        assert list(inspect.signature(getattr(owner, name)).parameters) == parameters, advice


def test_the_cache_is_used_and_notices_a_change_in_another_file(run):
    assert [run(2), run(2), run(3), run(3, "+")] == ["21 cold", "21 warm", "31 cold", "14 cold"]


def test_a_damaged_cache_is_made_again(run, tmp_path):
    run(2)
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert [run(2), run(2)] == ["21 cold", "21 warm"]


def test_it_works_where_no_folder_is_writable(run, tmp_path):
    (blocked := tmp_path / "__pycache__").touch()
    nowhere = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocked / "x"))
    assert [run(2, **nowhere), run(2, **nowhere)] == ["21 cold", "21 cold"]
