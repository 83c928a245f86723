"""What import-linter does not hold of the package's structure."""

import grimp


def test_no_two_modules_import_each_other():
    graph = grimp.build_graph("housemath", cache_dir=None)
    imports = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)}
    assert {(a, b) for a, b in imports if a < b and (b, a) in imports} == set()
