"""A banner in words, so that the user can check that it is the one they meant."""

from collections.abc import Iterator
from itertools import groupby

from housemath._calculators.pulls.banner import Banner
from housemath._core.formatting import count_text, percent


def describe(banner: Banner, *, rate: str = "") -> str:
    """`rate` is text to show in place of the banner's one rate."""
    return " ".join((_rate_sentence(banner, rate), *_rule_sentences(banner)))


def _rate_sentence(banner: Banner, rate: str) -> str:
    pulls = count_text(banner.pulls, "pull")
    if banner.box:
        targets = count_text(banner.targets, "target")
        return f"{pulls} from a box of {banner.box:,} with {targets}; nothing is put back."
    if banner.tiers:
        tiers = ", ".join(f"{name} {percent(chance)}" for name, chance in banner.tiers)
        return (
            f"{pulls}, each landing in one tier at most: {tiers}. "
            "A hit is any tier, and hits always fall into the tiers in those proportions."
        )
    if len(banner.rates) == 1:
        return f"{pulls} at {rate or percent(banner.rates[0]) + ' each'}."
    runs = (f"{len(list(run))} at {percent(chance)}" for chance, run in groupby(banner.rates))
    again = ", and round again" if banner.pulls > len(banner.rates) else ""
    return f"{pulls}: {', then '.join(runs)}{again}."


def _rule_sentences(banner: Banner) -> Iterator[str]:
    if banner.rerolls:
        rate = "the same rate" if banner.reroll_rate is None else percent(banner.reroll_rate)
        how = "drawn from the box" if banner.box else f"at {rate}"
        yield f"A miss gets up to {count_text(banner.rerolls, 'more try', 'more tries')}, {how}."
        if banner.reroll_on is not None:
            yield f"Only {percent(banner.reroll_on)} of all results earn one."
    if banner.explode:
        rerolls = ", with rerolls of its own" if banner.rerolls else ""
        yield f"Each hit grants another try{rerolls}, which does not count as a pull."
    if banner.boost_if:
        share, step = map(percent, banner.boost_if)
        yield (
            f"The last pull gains {step} if every earlier one was a low miss, "
            f"which has chance {share} each time."
        )

    if banner.ramp:
        yield (
            f"From pull {banner.ramp_from} since the last hit, "
            f"each pull adds {percent(banner.ramp)} to the rate."
        )
    if banner.hard_pity:
        yield f"Pull {banner.hard_pity} since the last hit is certain."
    if banner.pity:
        yield f"You are {count_text(banner.pity, 'pull')} past your last hit."

    if banner.featured < 1:
        yield f"Only featured hits count, and {percent(banner.featured)} of hits are featured."
        if banner.guarantee:
            yield "After any other hit, the next is featured."
        if banner.guaranteed:
            yield "Your next hit is featured."
    if banner.spark:
        yield (
            f"A spark grants a copy every {count_text(banner.spark, 'pull')} from now, "
            "which counts as a hit here but leaves pity alone."
        )
