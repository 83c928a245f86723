"""Downloads from the user's npm registry, by the settings that npm itself would read."""

import gzip
import os
import re
import ssl
import zlib
from base64 import b64decode, b64encode
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener, getproxies

_TIMEOUT = 60  # Seconds that the registry may stay silent.
_SETTING = re.compile(r"""\s*([^#;=]+?)(\[\])?\s*=\s*(?:"(.*)"|'(.*)'|([^#;]*))""")
_VARIABLE = re.compile(r"\$\{([^${}?]+)(\?)?\}")


def download_gzip(path: str, size: int) -> bytes:
    """The first `size` unpacked bytes of a gzip file, at `path` under the registry's address."""
    settings = _settings()
    registry = urlsplit(settings.get("registry", "https://registry.npmjs.org"))
    login, _, host = registry.netloc.rpartition("@")
    address = f"//{host}{registry.path.rstrip('/')}/{path}"
    request = Request(f"{registry.scheme}:{address}")
    if authorization := _authorization(settings, address, unquote(login).encode()):
        # A redirect may lead to another host, which must not see the credentials.
        request.add_unredirected_header("Authorization", authorization)
    proxies = ProxyHandler(_proxies(settings, registry.hostname or ""))
    opener = build_opener(proxies, HTTPSHandler(context=_tls(settings)))
    try:
        with opener.open(request, timeout=_TIMEOUT) as response:
            return gzip.GzipFile(fileobj=response).read(size)
    except (URLError, HTTPException, EOFError, zlib.error) as error:
        raise OSError(error.reason if type(error) is URLError else error) from error


def _settings() -> dict[str, str]:
    """The environment overrides the project's .npmrc, and that overrides the user's."""
    environment = {
        name[len("npm_config_") :].lower().replace("_", "-"): value
        for name, value in sorted(os.environ.items())  # Lower case comes last, and so wins.
        if name.lower().startswith("npm_config_") and value
    }
    here, markers = Path.cwd(), ("package.json", "node_modules")
    roots = (root for root in (here, *here.parents) for name in markers if (root / name).exists())
    user = Path(os.path.expanduser(environment.get("userconfig", "~/.npmrc")))  # noqa: PTH111
    settings = _read_npmrc(user) | _read_npmrc(next(roots, here) / ".npmrc") | environment
    return {key: value for key, value in settings.items() if value not in ("", "null")}


def _read_npmrc(path: Path) -> dict[str, str]:
    """The values of a list, written `key[] = value`, are joined by newlines."""

    def expand(variable: re.Match[str]) -> str:
        return os.environ.get(variable[1], "" if variable[2] else variable[0]).strip()

    settings: dict[str, str] = {}
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else []
    for match in filter(None, map(_SETTING.match, lines)):
        key, is_list, *spellings = (_VARIABLE.sub(expand, part) for part in match.groups(""))
        value = "".join(spellings).strip()
        settings[key] = f"{settings[key]}\n{value}" if is_list and key in settings else value
    return settings


def _authorization(settings: dict[str, str], address: str, login: bytes) -> str:
    """Credentials are set for a prefix of the address, as in //host/path/:_authToken."""
    while address != "/":
        address = address.rpartition("/")[0]
        token, basic, user, password = (
            settings.get(f"{address}/:{key}") or settings.get(f"{address}:{key}")
            for key in ("_authToken", "_auth", "username", "_password")
        )
        if token or basic:
            return f"Bearer {token}" if token else f"Basic {basic}"
        if user and password:
            login = user.encode() + b":" + b64decode(password)
            break
    return f"Basic {b64encode(login).decode()}" if login else ""


def _proxies(settings: dict[str, str], host: str) -> dict[str, str]:
    exempt = re.findall(r"[\w-][\w.-]*", settings.get("noproxy", ""))
    proxy = settings.get("https-proxy") or settings.get("proxy")
    if proxy == "false" or any(f".{host}".endswith(f".{domain}") for domain in exempt):
        return {}
    return {"http": proxy, "https": proxy} if proxy else getproxies()


def _tls(settings: dict[str, str]) -> ssl.SSLContext:
    cafile = Path(settings["cafile"]).expanduser() if "cafile" in settings else None
    certificates = settings.get("ca", "").replace("\\n", "\n") or None
    context = ssl.create_default_context(cafile=cafile, cadata=certificates)
    extra = Path(os.environ.get("NODE_EXTRA_CA_CERTS", ""))
    if extra.is_file() and not (cafile or certificates):
        context.load_verify_locations(extra)
    if settings.get("strict-ssl") == "false":
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
