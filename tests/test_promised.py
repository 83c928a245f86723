"""What programs may rely on stays. After adding to it, run this file to renew promised.txt."""

import dataclasses
import inspect
import re
import typing
from pathlib import Path
from tempfile import TemporaryDirectory

import housemath
from housemath._apps.cli.app import AS_TYPED, build
from housemath._apps.house.refusals import MESSAGES
from housemath._apps.web.server import create_app
from housemath._core.result import Result

PROMISED = Path(__file__).with_name("promised.txt")


def keywords(thing):
    parameters = inspect.signature(thing).parameters if inspect.isfunction(thing) else {}
    return [p.name for p in parameters.values() if p.kind != p.POSITIONAL_ONLY and p.name != "self"]


def functions():
    for name in housemath.__all__:
        yield f"name {name}", keywords(getattr(housemath, name))


def fields(kind):
    return {field.name: field for field in dataclasses.fields(kind) if field.name[0] != "_"}


def methods(kind):
    for name, thing in vars(kind).items():
        if name[0] != "_" and inspect.isfunction(thing):
            yield f"method {kind.__name__}.{name}", keywords(thing)


def commands(app, prefix="command"):
    for name in (name for name in app if not name.startswith("-")):
        if app[name].default_command:
            arguments = app[name].assemble_argument_collection(default_parameter=AS_TYPED)
            yield (
                f"{prefix} {name}",
                [n for arg in arguments for n in arg.names if n.startswith("--")],
            )
        yield from commands(app[name], f"{prefix} {name}")


def record(kind, path):
    """A result's keys, and those of each record inside it, under the path that leads there."""
    yield f"result {path}", [*fields(kind)]
    hints = typing.get_type_hints(kind)
    for name in fields(kind):
        inside = [hints[name]]
        for hint in inside:
            inside += typing.get_args(hint)
            if dataclasses.is_dataclass(hint) and not issubclass(hint, Result | housemath.Figure):
                yield from record(hint, f"{path}.{name}")


def results():
    for kind in (getattr(housemath, name) for name in housemath.__all__):
        if isinstance(kind, type) and issubclass(kind, Result | housemath.House):
            yield from methods(kind)
        if dataclasses.is_dataclass(kind) and kind is not housemath.Game:
            yield from record(kind, kind.__name__)


def routes():
    """Each route of the OpenAPI file, each of its JSON objects, and the refusals' codes."""
    with TemporaryDirectory() as folder, housemath.house(Path(folder, "house.db")) as house:
        spec = create_app(house).openapi()
    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            names = [parameter["name"] for parameter in route.get("parameters", ())]
            objects = sorted(set(re.findall(r"schemas/(\w+)", str(route))))
            yield f"route {method.upper()} {path}", names + objects
    schemas = spec["components"]["schemas"]
    yield from (
        (f"schema {name}", [*schema.get("properties", ())]) for name, schema in schemas.items()
    )
    for code, message in MESSAGES.items():
        yield f"refusal {code}", sorted(set(re.findall(r"\{(\w+)\}", message)))


def public_interface():
    return dict(sorted([*functions(), *commands(build()), *results(), *routes()]))


def test_nothing_promised_has_gone():
    now = public_interface()
    for line in PROMISED.read_text(encoding="utf-8").splitlines():
        what, _, names = line.partition(":")
        assert set(names.split()) <= set(now[what]), what


if __name__ == "__main__":
    lines = (
        f"{what}: {' '.join(names)}".rstrip() + "\n" for what, names in public_interface().items()
    )
    PROMISED.write_text("".join(lines), encoding="utf-8")
