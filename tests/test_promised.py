"""What programs may rely on stays. After adding to it, run this file to renew promised.txt."""

import dataclasses
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import housemath
from housemath._cli.app import AS_TYPED, build
from housemath._core.result import Result
from housemath._house.refusals import MESSAGES
from housemath._web.server import create_app

PROMISED = Path(__file__).with_name("promised.txt")


def functions():
    for name in housemath.__all__:
        thing = getattr(housemath, name)
        parameters = inspect.signature(thing).parameters if inspect.isfunction(thing) else {}
        yield f"name {name}", [p.name for p in parameters.values() if p.kind != p.POSITIONAL_ONLY]


def commands(app, lead="command"):
    for name in (name for name in app if not name.startswith("-")):
        if app[name].default_command:
            found = app[name].assemble_argument_collection(default_parameter=AS_TYPED)
            yield f"{lead} {name}", [n for it in found for n in it.names if n.startswith("--")]
        yield from commands(app[name], f"{lead} {name}")


def results(kind=Result):
    for module in pkgutil.walk_packages(housemath.__path__, "housemath.") if kind is Result else ():
        import_module(module.name)
    for each in kind.__subclasses__():
        if dataclasses.is_dataclass(each) and each.__name__[0] != "_":
            keys = [field.name for field in dataclasses.fields(each) if field.name[0] != "_"]
            yield f"result {each.__module__.split('.')[1][1:]} {each.__name__}", keys
        yield from results(each)


def routes():
    """Each route of the OpenAPI file, each of its JSON objects, and the refusals' codes."""
    with TemporaryDirectory() as folder, housemath.house(Path(folder, "house.db")) as house:
        spec = create_app(house).openapi()
    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            names = [it["name"] for it in route.get("parameters", ())]
            objects = sorted(set(re.findall(r"schemas/(\w+)", str(route))))
            yield f"route {method.upper()} {path}", names + objects
    schemas = spec["components"]["schemas"]
    yield from ((f"schema {name}", [*it.get("properties", ())]) for name, it in schemas.items())
    for code, message in MESSAGES.items():
        yield f"refusal {code}", sorted(set(re.findall(r"\{(\w+)\}", message)))


def offered():
    return dict(sorted([*functions(), *commands(build()), *results(), *routes()]))


def test_nothing_promised_has_gone():
    now = offered()
    for line in PROMISED.read_text(encoding="utf-8").splitlines():
        what, _, names = line.partition(":")
        assert set(names.split()) <= set(now[what]), what


if __name__ == "__main__":
    lines = (f"{what}: {' '.join(names)}".rstrip() + "\n" for what, names in offered().items())
    PROMISED.write_text("".join(lines), encoding="utf-8")
