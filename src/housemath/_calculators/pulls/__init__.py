"""Batches of pulls, with rerolls, pity, guarantees, boxes and tiers."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from housemath._calculators.pulls.answer import Pulls
from housemath._calculators.pulls.files import load
from housemath._calculators.pulls.question import answer, read_question
from housemath._calculators.pulls.sheet import write_workbook
from housemath._core.errors import InputError
from housemath._core.numbers import Number
from housemath._io.workbook import check_workbook_file

__all__ = ["Pulls", "pulls"]


def pulls(
    banner: str | Path | None = None,
    /,
    *,
    pulls: Number | None = None,
    rate: Number | None = None,
    rates: str | Iterable[Number] | None = None,
    tiers: str | Mapping[str, Number] | None = None,
    box: Number | None = None,
    targets: Number | None = None,
    rerolls: Number | None = None,
    reroll_rate: Number | None = None,
    reroll_on: Number | None = None,
    explode: bool | None = None,
    ramp: Number | None = None,
    ramp_from: Number | None = None,
    hard_pity: Number | None = None,
    boost_if: str | Sequence[Number] | None = None,
    featured: Number | None = None,
    guarantee: bool | None = None,
    spark: Number | None = None,
    pity: Number | None = None,
    guaranteed: bool | None = None,
    copies: Number | None = None,
    event: str | None = None,
    cost: Number | None = None,
    solve: str | None = None,
    want: Number | None = None,
    observed: str | Sequence[Number] | None = None,
    simulate: Number | None = None,
    seed: Number | None = None,
    sweep: str | Iterable[Number] | None = None,
    xlsx: str | Path | None = None,
) -> Pulls:
    """The chance of each number of hits in a batch, and the pulls that some copies take.

    `banner` is a built-in name or the `Path` of a TOML file. The keywords are the options of
    `housemath pulls`, and take the place of the banner's own. A batch is 10 pulls by default.

    >>> pulls(rate="10%").at_least_one.exact
    Fraction(6513215599, 10000000000)
    >>> pulls("genshin", copies=7).median_pulls
    654
    """
    options = {key: value for key, value in locals().items() if value is not None}
    options.pop("banner", None)
    if options.pop("xlsx", None) is not None:
        check_workbook_file(xlsx := Path(str(xlsx)))
    origin, options = (None, options) if banner is None else load(banner, options)
    try:
        question = read_question(options)
    except InputError as error:
        if not isinstance(banner, Path):
            raise
        raise InputError(f"{error} The keys of {banner} count as options too.") from error
    found = answer(question, origin)
    if xlsx is not None:
        write_workbook(found, question.cost, Path(xlsx))
    return found
