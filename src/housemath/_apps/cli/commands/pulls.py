from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from housemath._apps.cli.arguments import path_or_name
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._calculators.pulls import pulls as count_pulls

_CHANCE, _RULES, _PLAYER, _TOOLS = (
    Parameter(group=Group.create_ordered(title))
    for title in ("The chance of a hit", "More rules", "You", "Designer's tools")
)
Chance = Annotated[str | None, _CHANCE]
Rule = Annotated[str | None, _RULES]
Player = Annotated[str | None, _PLAYER]
Tool = Annotated[str | None, _TOOLS]
# None leaves a banner's own setting alone, and --guarantee=false turns it off.
Switch = Annotated[bool | None, Parameter(n_tokens=0)]


def command(
    banner: str | None = None,
    /,
    *,
    rate: Chance = None,
    rates: Chance = None,
    tiers: Chance = None,
    box: Chance = None,
    targets: Chance = None,
    rerolls: Rule = None,
    reroll_rate: Rule = None,
    reroll_on: Rule = None,
    explode: Annotated[Switch, _RULES] = None,
    ramp: Rule = None,
    ramp_from: Rule = None,
    hard_pity: Rule = None,
    boost_if: Rule = None,
    featured: Rule = None,
    guarantee: Annotated[Switch, _RULES] = None,
    spark: Rule = None,
    pulls: Player = None,
    copies: Player = None,
    event: Player = None,
    pity: Player = None,
    guaranteed: Annotated[Switch, _PLAYER] = None,
    cost: Player = None,
    solve: Tool = None,
    want: Tool = None,
    observed: Tool = None,
    simulate: Tool = None,
    seed: Tool = None,
    sweep: Tool = None,
    xlsx: Annotated[Path | None, _TOOLS] = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """The chance of a hit in a batch of pulls, with rerolls, pity and guarantees.

    Example: `housemath pulls --rate 5% --hard-pity 40 --pulls 10`

    Args:
        banner: A banner file (.toml), or arknights, blue-archive, genshin or star-rail.
        rate: The chance that one pull hits, like 5% or 1/256.
        rates: A rate for each slot of the batch, like 5%x7,10%x3.
        tiers: Degrees of success, like crit=10%,hit=30%.
        box: Draw from a box of this many items, without putting any back.
        targets: How many items in the box are hits.
        rerolls: Up to this many more tries after a miss.
        reroll_rate: The rate of those tries. By default, the pull's own.
        reroll_on: Only this share of all results earns a reroll.
        explode: Each hit grants another try.
        ramp: Soft pity: what each pull without a hit adds to the rate.
        ramp_from: The first pull since a hit that has the higher rate. By default, 2.
        hard_pity: This pull since the last hit is certain. 0 turns a banner's off.
        boost_if: SHARE:STEP. The last pull gains STEP if every earlier one was a low miss, which
            has chance SHARE.
        featured: The share of hits that are featured. Only those count.
        guarantee: After a hit that is not featured, the next one is.
        spark: Every so many pulls also grant a copy. 0 turns a banner's off.
        pulls: The pulls in the batch. By default, 10.
        copies: How many hits you want. By default, 1.
        event: Counts to find the chance of, like ">=3" or "crit>=1,hit>=2".
        pity: Your pulls since your last hit.
        guaranteed: Your next hit is featured.
        cost: The price of one pull.
        solve: Find the `rate`, or the fewest `pulls`, that gives the chance in --want.
        want: The chance to solve for, like 90%.
        observed: Test a playtest's count, like 192/500: batches with a hit, and all batches.
        simulate: Simulate this many batches too.
        seed: Repeat a simulation. Without one, the seed is random, and the answer shows it.
        sweep: A table over rates: 1%..20%, 1%..20%:0.5% or 1%,2%,5%.
        xlsx: Write a workbook. For a plain batch, its formulas recalculate.
    """
    options = {key: value for key, value in locals().items() if key not in ("banner", "out")}
    return out.show(count_pulls(None if banner is None else path_or_name(banner), **options))
