"""Fetching a package from a mock npm registry on loopback."""

import hashlib
import io
import os
import shutil
import ssl
import subprocess
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from housemath import InputError
from housemath._apps.web import npm
from housemath._core.limits import Limit

CODE = b"export default 7"
PACKAGE = npm.Package("demo", "1.2.3", {"demo.js": hashlib.sha256(CODE).hexdigest()}, "N.")
TARBALL = "/demo/-/demo-1.2.3.tgz"


def tarball(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        self.send_response(self.server.status)
        self.send_header("Location", self.server.location)
        self.end_headers()
        self.wfile.write(self.server.body)


@contextmanager
def mock_registry(tls=None):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"{'https' if tls else 'http'}://{server.host}"
        server.requests, server.status, server.location = [], 200, ""
        server.body = tarball({"other.js": b"unused", "demo.js": CODE})
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, cache and project, and none of this machine's own settings."""
    for name in list(os.environ):
        if name.lower().startswith(("npm_config_", "node_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    (tmp_path / "project" / "node_modules").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path


@pytest.fixture
def registry():
    with mock_registry() as server:
        configure(f"registry={server.url}")
        yield server


def configure(*lines):
    """Add lines to the user's .npmrc."""
    with (Path.home() / ".npmrc").open("a") as file:
        print(*lines, sep="\n", file=file)


def fetch_afresh():
    shutil.rmtree(Path.home() / "cache", ignore_errors=True)
    assert (PACKAGE.folder() / "demo.js").read_bytes() == CODE


def test_only_the_pinned_files_are_kept_and_a_damaged_one_is_fetched_again(registry):
    folder = PACKAGE.folder()
    assert [path.name for path in PACKAGE.folder().iterdir()] == ["demo.js"]
    assert registry.requests == [(TARBALL, None)]
    (folder / "demo.js").write_text("damaged")
    assert (PACKAGE.folder() / "demo.js").read_bytes() == CODE


def test_settings_override_each_other_in_npms_order(registry, home, monkeypatch):
    (home / "other").write_text(f"registry='{registry.url}/userconfig'")
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(home / "other"))
    fetch_afresh()
    Path(".npmrc").write_text(f"registry = {registry.url}/project/ ; ours\n# registry=old\n")
    Path("docs").mkdir()
    monkeypatch.chdir("docs")
    fetch_afresh()
    for name, path in (("NPM_CONFIG_REGISTRY", "upper"), ("npm_config_registry", "lower")):
        monkeypatch.setenv(name, f"{registry.url}/{path}")
        fetch_afresh()
    paths = [path.removesuffix(TARBALL) for path, _ in registry.requests]
    assert paths == ["/userconfig", "/project", "/upper", "/lower"]


@pytest.mark.parametrize(
    ("lines", "header"),
    [
        ("//HOST/npm/:_authToken=${TOKEN}${UNSET?}", "Bearer secret"),
        ("//HOST/npm:_authToken=near\n//HOST/:_authToken=far", "Bearer near"),
        ('//HOST/:_auth="bWU6cHc="', "Basic bWU6cHc="),
        ("//HOST/:username=me\n//HOST/:_password=cHc=", "Basic bWU6cHc="),
        ("registry=http://me:pw@HOST/npm", "Basic bWU6cHc="),
        ("//HOST/np:_authToken=a\n//HOST0/:_authToken=b\n_authToken=c", None),
    ],
)
def test_the_registry_gets_its_own_credentials_and_no_others(registry, monkeypatch, lines, header):
    monkeypatch.setenv("TOKEN", "secret\n")
    configure(f"registry={registry.url}/npm", lines.replace("HOST", registry.host))
    fetch_afresh()
    assert registry.requests == [(f"/npm{TARBALL}", header)]


def test_credentials_do_not_follow_a_redirect(registry):
    configure(f"//{registry.host}/:_authToken=secret")
    with mock_registry() as storage:
        registry.status, registry.location = 302, f"{storage.url}/file"
        fetch_afresh()
    assert registry.requests + storage.requests == [(TARBALL, "Bearer secret"), ("/file", None)]


def test_a_proxy_is_used_unless_the_host_is_exempt(registry, monkeypatch):
    with mock_registry() as general, mock_registry() as for_npm:
        monkeypatch.setenv("http_proxy", general.url)
        fetch_afresh()
        configure(f"proxy={for_npm.url}")
        fetch_afresh()
        configure("noproxy[]=127.0.0.1", "noproxy[]=localhost")
        fetch_afresh()
    assert general.requests == for_npm.requests == [(registry.url + TARBALL, None)]
    assert registry.requests == [(TARBALL, None)]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.parametrize("setting", ["cafile", "ca", "strict-ssl", "NODE_EXTRA_CA_CERTS"])
def test_a_private_certificate_is_trusted_only_by_a_setting(home, monkeypatch, setting):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem"
    )
    subprocess.run(command.split(), cwd=home, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(home / "ca.pem", home / "key.pem")
    one_line = (home / "ca.pem").read_text().replace("\n", "\\n")
    values = {"cafile": "~/ca.pem", "ca": f'"{one_line}"', "strict-ssl": "false"}
    with mock_registry(tls) as server:
        configure(f"registry={server.url}")
        with pytest.raises(InputError, match="certificate verify failed"):
            PACKAGE.folder()
        if setting in values:
            configure(f"{setting}={values[setting]}")
        else:
            monkeypatch.setenv(setting, str(home / "ca.pem"))
        fetch_afresh()


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, b"", "404: Not Found"),
        (200, b"", "empty file"),
        (200, b"<html>Sign in</html>", "Not a gzipped file"),
        (200, tarball({"demo.js": CODE})[:60], "ended before"),
        (200, tarball({"demo.js": b"altered"}), "demo.js is missing, or not the pinned file"),
        (200, tarball({"other.js": CODE}), "demo.js is missing, or not the pinned file"),
        (200, tarball({"demo.js": CODE, "big": bytes(10**6)}), "the limit is 20,000"),
    ],
    ids=["absent", "empty", "page", "cut off", "altered", "incomplete", "too large"],
)
def test_a_bad_download_is_refused_unsaved(registry, home, monkeypatch, status, body, cause):
    monkeypatch.setattr(npm, "PACKAGE_BYTES", Limit("bytes", 20_000))
    registry.status, registry.body = status, body
    with pytest.raises(InputError, match=f"^Cannot fetch demo@1.2.3 from npm: .*{cause}.*N.$"):
        PACKAGE.folder()
    assert not (home / "cache").exists()
