"""Warnings about a slot file that is valid, but may not say what its author means."""

from collections.abc import Iterator, Sequence

from housemath._core.messages import msg
from housemath._games.slots.machine import Mode
from housemath._games.slots.reading.levels import ShortForm
from housemath._games.slots.reading.values import Table

_PLAIN_KEYS = ("coins", "multiplier", "limit")


def doubts_about(table: Table, mode: Mode) -> Iterator[str]:
    """`table` has the keys from which the mode was read."""
    # Counts anywhere and clusters pay by ranges, so leaving a count out is usual for them.
    for entry in mode.entries if mode.evaluation in ("line", "ways") else ():
        counts = range(len(mode.reels) + 1)
        yield from _carried(f"pays.{entry.name}", table["pays"][entry.name], entry.pays, counts)
    for scatter in (each for each in mode.scatters if any(each.pays)):
        given = table["scatters"][scatter.name]
        key = "scatter" if isinstance(given, ShortForm) else f"scatters.{scatter.name}"
        counts_seen = sorted(mode.scatter_weights(scatter))
        yield from _carried(f"{key}.pays", given["pays"], scatter.pays, counts_seen, most=5)
    for key in _PLAIN_KEYS:
        if key in table.get("weights", {}) and not _has_role(table, key):
            yield msg(
                "{key} stands among the weights, so it is read as a blank symbol. If it is the "
                "key of that name, move it above the heading.",
                key=key,
            )


def _has_role(table: Table, name: str) -> bool:
    return any(name in table.get(key, {}) for key in ("pays", "wilds", "scatters", "multipliers"))


def _carried(
    key: str, given: Table, pays: Sequence[object], counts: Sequence[int], most: int = 10
) -> Iterator[str]:
    """A count that can come and is not listed. A table that reaches `most` is taken as complete."""
    for count in counts:
        if pays[count] and str(count) not in given:
            below = max(listed for listed in map(int, given) if listed < count)
            if below < most:
                yield msg(
                    "{key} has no entry for {count}, so that pays the same as {below}. If you "
                    "mean that, list it to silence this warning.",
                    key=key,
                    count=count,
                    below=below,
                )
            return
