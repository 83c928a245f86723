"""What import-linter does not hold of the package's structure."""

import ast
from pathlib import Path

import grimp

import housemath


def test_no_two_modules_import_each_other():
    graph = grimp.build_graph("housemath", cache_dir=None)
    imports = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)}
    assert {(a, b) for a, b in imports if a < b and (b, a) in imports} == set()


def test_type_checkers_see_every_public_name():
    stub = ast.parse(Path(housemath.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    assert {name.asname: node.module for node in imports for name in node.names} == {
        name: f"housemath.{module}" for name, module in housemath._MODULES.items()
    }
