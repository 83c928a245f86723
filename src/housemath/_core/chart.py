"""Charts as Vega-Lite documents.

They are plain dictionaries, so one definition serves a file, a notebook and the page, where
nothing but the standard library is at hand.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from housemath._core.errors import InputError
from housemath._core.extras import require
from housemath._core.files import replacing
from housemath._core.formatting import percent
from housemath._core.language import ENGLISH, chosen_language
from housemath._core.messages import msg, number_marks, translate_all

Chart: TypeAlias = dict[str, Any]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PINK, SKY = PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
)
GREY = "#777777"
_STYLE = {
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 15, "subtitleFontSize": 12, "offset": 12},
    "axis": {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal"},
    "legend": {"orient": "bottom", "labelLimit": 320},
    "mark": {"color": BLUE},
    "range": {"category": list(PALETTE)},
}


def chart(title: str, rows: Iterable[Mapping[str, Any]], subtitle: str = "", **spec: Any) -> Chart:
    """A chart in the house style. `spec` is Vega-Lite: `mark` and `encoding`, or `layer`."""
    size = {} if {"vconcat", "hconcat"} & spec.keys() else {"width": 620, "height": 340}
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": {"text": title, "subtitle": subtitle},
        "data": {"values": list(rows)},
        "config": _STYLE,
        "padding": 16,
        **size,
        **spec,
    }


def quantity(field: str, title: str, *, share: bool = False, **scale: Any) -> dict[str, Any]:
    """A numeric axis. A `share` is shown in percent; `scale` is Vega-Lite's."""
    axis = {"format": ".4~%"} if share else {}
    return {"field": field, "type": "quantitative", "title": title, "axis": axis, "scale": scale}


def category(field: str, title: str | None = None, **more: Any) -> dict[str, Any]:
    """An axis or a legend of names, in the order of the rows."""
    return {"field": field, "type": "nominal", "title": title, "sort": None, **more}


def translated_chart(spec: Chart) -> Chart:
    """A chart with its words, and the numbers on its axes, in the chosen language."""
    translated: Chart = translate_all(spec)
    if (language := chosen_language() or ENGLISH) != ENGLISH:
        decimal, thousands = number_marks(language)
        number = {"decimal": decimal, "thousands": thousands, "grouping": [3], "currency": ["", ""]}
        translated.setdefault("config", {})["locale"] = {"number": number}
    return translated


def check_chart_file(path: Path) -> None:
    """Refuse a chart that could not be drawn, before any long work is done for it."""
    if path.suffix.lower() not in (".svg", ".png", ".html"):
        raise InputError(msg("Cannot draw {path}: end the name in .svg, .png or .html.", path=path))
    require("vl_convert", "plot")


def to_svg(spec: Chart) -> str:
    return str(require("vl_convert", "plot").vegalite_to_svg(spec, allowed_base_urls=[]))


def save_chart(spec: Chart, path: Path) -> None:
    """Write SVG, PNG or self-contained HTML, by the file's ending."""
    check_chart_file(path)
    convert = require("vl_convert", "plot")
    match path.suffix.lower():
        case ".svg":
            data = to_svg(spec).encode()
        case ".png":
            data = convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])
        case _:
            # Drawn here, not by a script in the page, so that a user's text cannot become markup.
            head = '<!doctype html><meta charset="utf-8"><title>housemath</title>'
            data = (head + to_svg(spec)).encode()
    with replacing(path) as draft:
        draft.write_bytes(data)


def share_bars(title: str, axis: str, bars: Mapping[str, float]) -> Chart:
    """A labelled bar for each share."""
    rows = [{"name": name, "share": x, "label": percent(x, 2)} for name, x in bars.items()]
    label = {
        "mark": {"type": "text", "align": "left", "dx": 4, "color": GREY},
        "encoding": {"text": {"field": "label"}},
    }
    encoding = {"x": quantity("share", axis, share=True), "y": category("name")}
    return chart(
        title, rows, height={"step": 22}, encoding=encoding, layer=[{"mark": "bar"}, label]
    )
