"""The page away from the checkout: as static files, from a wheel, and without Pyodide."""

import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from housemath._apps.web.assets import STATIC

ROOT = Path(__file__).parents[3]


class OldHost(SimpleHTTPRequestHandler):
    """Like many hosts, it knows neither .mjs nor .wasm."""

    extensions_map = dict.fromkeys([".mjs", ".wasm"], "application/octet-stream")


@contextmanager
def hosting(folder):
    handler = partial(OldHost, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/"
        host.shutdown()


def test_the_site_works_under_any_path_of_a_plain_host(cli, visiting, pyodide, tmp_path):
    written = cli("site", tmp_path / "some" / "path", "--json").json
    assert written["files"] == sum(path.is_file() for path in tmp_path.rglob("*"))
    answers = {
        "verify?game=betkyo/limbo&client=betkyo&nonce=1&server=" + "0" * 63 + "1": "1.86",
        "price": "exact: 1/37",
        "price?game=baccarat&bet=banker": "1.0579%",
        "price?game=dice&bet=under:50": "exact: 99/100",
        "pulls": "40.1263%",  # 1 - 0.95^10
        "odds": "+400",
        "margin": "5.6022%",
        "outs": "exact: 37/66",
    }
    with hosting(tmp_path) as host, visiting(f"{host}some/path/") as page:
        for link, figure in answers.items():
            page.go(link)
            assert figure in page.inner_text(".answer"), link
            if link == "pulls":
                expect(page.locator(".chart svg")).to_be_visible()
        expect(page.get_by_role("link", name="Tables")).to_have_count(0)


def test_site_writes_over_itself_and_over_nothing_else(cli, refused, pyodide, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "already holds other files, such as index.html" in refused("site", tmp_path)
    assert "Cannot write" in refused("site", tmp_path / "index.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    for _ in range(2):
        assert cli("site", tmp_path / "public", "--pyodide", pyodide).status == 0


@pytest.mark.parametrize("command", ["site", "serve"])
def test_an_altered_pyodide_is_refused(refused, pyodide, tmp_path, command):
    altered = shutil.copytree(pyodide, tmp_path / "pyodide")
    (altered / "pyodide.mjs").write_text("alert(1)")
    rest = [tmp_path / "out"] if command == "site" else ["--port", 0, "--db", tmp_path / "house.db"]
    assert "not the pinned file: pyodide.mjs." in refused(command, *rest, "--pyodide", altered)
    assert not (tmp_path / "out").exists()


def test_an_installed_wheel_serves_the_tables_without_pyodide(serving, visiting, tmp_path):
    installed, empty = tmp_path / "installed", tmp_path / "empty"
    run = partial(subprocess.run, check=True, capture_output=True)
    run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    run([*pip, "--target", installed, *tmp_path.glob("*.whl")])
    static = installed / "housemath" / "_apps" / "web" / "static"
    assert {path.relative_to(static) for path in static.rglob("*")} == {
        path.relative_to(STATIC) for path in STATIC.rglob("*")
    }
    empty.mkdir()
    with (
        hosting(empty) as registry,  # An npm registry that has no packages.
        serving(
            source=installed, XDG_CACHE_HOME=str(empty), NPM_CONFIG_REGISTRY=registry
        ) as server,
        visiting(server.url) as page,
    ):
        page.go("dice")
        page.click(".slip .primary")
        page.wait_for_selector("[data-state=settled]")
        page.go("verify")
        expect(page.get_by_role("alert")).to_contain_text("needs Pyodide, which is missing")
        expect(page.get_by_role("alert")).to_contain_text("--pyodide")
