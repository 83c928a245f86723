from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.arguments import path_or_name
from housemath._apps.cli.output import WORDS, Output
from housemath._games.slots.tuning import tune


def command(
    slot: str,
    /,
    *,
    rtp: str,
    hit_rate: str | None = None,
    target: Annotated[Path, Parameter(name="--out")],
    out: Output = WORDS,
) -> int:
    """Find a slot's weights or symbol counts for a wanted return and hit rate.

    Example: `housemath tune slots/orchard --rtp 94% --out tighter.toml`

    Args:
        slot: A slot file (.toml), or a built-in slot. Its pays and order of rarity are kept.
        rtp: The return to player, which is met within 0.01 points.
        hit_rate: The share of rounds that pay anything, which is met within 0.1 points.
        target: The new slot file. It is never the input.
    """
    return out.show(tune(path_or_name(slot), rtp=rtp, hit_rate=hit_rate, out=target))
