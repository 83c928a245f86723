"""Charts of a report's figures. They take the JSON form, so stored reports are drawn alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from housemath._apps.reports.experiments import subject_text
from housemath._core.chart import BLUE, ORANGE, Chart, category, chart, quantity
from housemath._core.messages import joined, msg
from housemath._core.names import NameText

# For each section that has a chart: the prefix of the quantities shown, and the axis's title.
CHARTED_SECTIONS = {
    "returns": ("rtp", msg("Return")),
    "slots": ("rtp", msg("Return")),
    "mistakes": ("difference", msg("Change in the return")),
    "streaks": ("run_of_", msg("Chance")),
    "sessions": ("ahead", msg("Chance of a profit")),
    "poker": ("equity", msg("Equity")),
    "baccarat": ("chance", msg("Chance of a win")),
}


def section_chart(section: str, title: str, entries: Sequence[Mapping[str, Any]]) -> Chart:
    """Each row has the index of its `entry`, so that a page can translate its name."""
    prefix, axis = CHARTED_SECTIONS[section]
    rows = [
        {
            "entry": index,
            "name": _row_name(entry, prefix),
            "counted": entry["counted"] and entry["counted"]["value"],
            **{key: entry["figure"][key] for key in ("value", "low", "high")},
        }
        for index, entry in enumerate(entries)
        if entry["section"] == section and entry["quantity"].startswith(prefix)
    ]
    x = quantity("value", axis, share=True, zero=False)
    interval = {"x": x | {"field": "low"}, "x2": {"field": "high"}}
    tick = {"type": "tick", "color": ORANGE, "thickness": 2, "size": 16, "opacity": 1}
    return chart(
        title,
        rows,
        msg("A dot is measured, with its 95% interval. An upright stroke is counted."),
        height={"step": 22},
        encoding={"y": category("name")},
        layer=[
            {"mark": {"type": "rule", "color": BLUE, "strokeWidth": 2}, "encoding": interval},
            {"mark": tick, "encoding": {"x": x | {"field": "counted"}}},
            {
                "mark": {"type": "circle", "color": BLUE, "size": 50, "opacity": 1},
                "encoding": {"x": x},
            },
        ],
    )


def _row_name(entry: Mapping[str, Any], prefix: str) -> str:
    game, subject = NameText(entry["game"]), subject_text(entry["game"], entry["subject"])
    return joined([game, " ", subject, " ", entry["quantity"].removeprefix(prefix)], "")
