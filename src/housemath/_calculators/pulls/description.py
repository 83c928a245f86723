"""A banner in words, so that the user can check that it is the one they meant."""

from collections.abc import Iterator
from itertools import groupby

from housemath._calculators.pulls.banner import Banner
from housemath._core.formatting import count_text, percent
from housemath._core.messages import msg


def describe(banner: Banner, *, rate: str = "") -> str:
    """`rate` is text to show in place of the banner's one rate."""
    return " ".join((_rate_sentence(banner, rate), *_rule_sentences(banner)))


def _rate_sentence(banner: Banner, rate: str) -> str:
    pulls = count_text(banner.pulls, "pull", "pulls")
    if banner.box:
        targets = count_text(banner.targets, "target", "targets")
        return msg(
            "{pulls} from a box of {box:,} with {targets}; nothing is put back.",
            pulls=pulls,
            box=banner.box,
            targets=targets,
        )
    if banner.tiers:
        tiers = ", ".join(f"{name} {percent(chance)}" for name, chance in banner.tiers)
        return msg(
            "{pulls}, each landing in one tier at most: {tiers}. A hit is any tier, and "
            "hits always fall into the tiers in those proportions.",
            pulls=pulls,
            tiers=tiers,
        )
    if len(banner.rates) == 1:
        return msg(
            "{pulls} at {rate}.", pulls=pulls, rate=rate or percent(banner.rates[0]) + " each"
        )
    runs = (
        msg("{count} at {chance}", count=len(list(run)), chance=percent(chance))
        for chance, run in groupby(banner.rates)
    )
    again = msg(", and round again") if banner.pulls > len(banner.rates) else ""
    return f"{pulls}: {', then '.join(runs)}{again}."


def _rule_sentences(banner: Banner) -> Iterator[str]:
    if banner.rerolls:
        rate = msg("the same rate") if banner.reroll_rate is None else percent(banner.reroll_rate)
        how = msg("drawn from the box") if banner.box else f"at {rate}"
        yield msg(
            "A miss gets up to {more_trys}, {how}.",
            more_trys=count_text(banner.rerolls, "more try", "more tries"),
            how=how,
        )
        if banner.reroll_on is not None:
            yield msg(
                "Only {reroll_on} of all results earn one.", reroll_on=percent(banner.reroll_on)
            )
    if banner.explode:
        rerolls = msg(", with rerolls of its own") if banner.rerolls else ""
        yield msg(
            "Each hit grants another try{rerolls}, which does not count as a pull.", rerolls=rerolls
        )
    if banner.boost_if:
        share, step = map(percent, banner.boost_if)
        yield (
            msg(
                "The last pull gains {step} if every earlier one was a low miss, which has "
                "chance {share} each time.",
                step=step,
                share=share,
            )
        )

    if banner.ramp:
        yield (
            msg(
                "From pull {ramp_from} since the last hit, each pull adds {ramp} to the rate.",
                ramp_from=banner.ramp_from,
                ramp=percent(banner.ramp),
            )
        )
    if banner.hard_pity:
        yield msg("Pull {hard_pity} since the last hit is certain.", hard_pity=banner.hard_pity)
    if banner.pity:
        yield msg(
            "You are {pulls} past your last hit.", pulls=count_text(banner.pity, "pull", "pulls")
        )

    if banner.featured < 1:
        yield msg(
            "Only featured hits count, and {featured} of hits are featured.",
            featured=percent(banner.featured),
        )
        if banner.guarantee:
            yield msg("After any other hit, the next is featured.")
        if banner.guaranteed:
            yield msg("Your next hit is featured.")
    if banner.spark:
        yield (
            msg(
                "A spark grants a copy every {pulls} from now, which counts as a hit here "
                "but leaves pity alone.",
                pulls=count_text(banner.spark, "pull", "pulls"),
            )
        )
