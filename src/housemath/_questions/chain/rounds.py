"""`chain`: the rounds before a game hash, and the proof that they reach the published end.

Each round's hash is the SHA-256 of the next round's. So a hash that leads to the chain's end, which
was published first, was fixed by then.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any

from housemath._core.errors import InputError, Mismatch
from housemath._core.formatting import count_text
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, joined, joined_with_and, msg, msg_in
from housemath._core.numbers import read_count
from housemath._core.parameters import Count, Param, Settings
from housemath._core.progress import progress
from housemath._core.result import Result, json_pieces
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table, Verbatim
from housemath._engine.game import Game
from housemath._engine.options import settings_of
from housemath._engine.scheme import ChainScheme, Seeds, read_hash
from housemath._games import registry
from housemath._questions.verify.explain import Step
from housemath._questions.verify.near_misses import NearMiss
from housemath._questions.verify.rounds import Verification, verify

COUNT = Limit(
    msg("rounds listed from a chain"),
    1_000_000,
    msg("[--to-end=True] walks further without a list."),
)
LINKS = Limit(msg("links walked in a chain"), 100_000_000)
_SHOWN = 100


@dataclass(frozen=True, slots=True)
class Link:
    """One round. Its `number` is known once the end is reached, if the site numbers its games."""

    hash: str
    outcome: str | None
    number: int | None


@dataclass(frozen=True)
class Chain(Result):
    """`reaches_end` and `outcome_matches` are None where that was not asked or not settled."""

    game: str
    settings: dict[str, Any]
    salt: str
    rounds: tuple[Link, ...]
    end: str | None
    reaches_end: bool | None
    links_to_end: int | None
    outcome_matches: bool | None
    near_misses: tuple[NearMiss, ...]
    steps: tuple[Step, ...]
    seconds: float
    _title: str
    _max_links: int  # The most links that were tried, or 0 if no walk was asked for.
    _claimed: Any
    _variants: tuple[str, ...]  # The settings that choose among the site's chains.

    def _status(self) -> int:
        if False in (self.reaches_end, self.outcome_matches):
            return 1
        unsettled = self._claimed is not None and self.outcome_matches is None
        return 3 if unsettled or (self._max_links and not self.reaches_end) else 0

    def _json(self) -> Iterator[str]:
        rounds = ({"hash": r.hash, "outcome": r.outcome, "number": r.number} for r in self.rounds)
        return json_pieces(replace(self, rounds=()).to_dict(), "rounds", rounds)

    def _rows(self) -> Rows:
        yield "hash", "outcome", "number"
        yield from ((link.hash, link.outcome, link.number) for link in self.rounds)

    def _view(self) -> Iterator[Block]:
        yield Heading(msg("{title}, going back in time", title=self._title))
        shown = self.rounds[:_SHOWN]
        rows = [(_crash_text(link), link.hash) for link in shown]
        if shown[0].number is None:
            yield Table((msg("Crash"), msg("Game hash")), rows, "rl")
        else:
            numbered = [(str(link.number), *row) for link, row in zip(shown, rows, strict=True)]
            yield Table(
                (msg_in("numbered round", "Game"), msg("Crash"), msg("Game hash")), numbered, "rrl"
            )
        if more := len(self.rounds) - len(shown):
            yield msg("And {count:,} more: [--csv] prints them all.", count=more)
        if self.steps:
            steps = (joined([f"{n:>2}.", step.text]) for n, step in enumerate(self.steps, 1))
            yield Verbatim(joined(steps, "\n"))
        if self.rounds[-1].outcome is None:
            yield msg(
                "A crash is unknown where the site drew that game in a way that is not covered."
            )
        if self.outcome_matches:
            yield msg("The claimed outcome matches.")
        yield from self._mismatches()
        yield from map(str, self.near_misses)
        yield from self._verdict()

    def _mismatches(self) -> Iterator[str]:
        if self.outcome_matches is False:
            yield msg(
                "Mismatch. The hash gives {outcome}, not {claimed}.",
                outcome=_crash_text(self.rounds[0]),
                claimed=self._claimed,
            )
        if self.reaches_end is False:
            yield msg(
                "Mismatch. This hash does not lead to {end} within {links}, which is the whole "
                "chain.",
                end=self.end,
                links=_links_text(self._max_links),
            )

    def _verdict(self) -> Iterator[str]:
        if self.links_to_end is not None:
            yield msg(
                "After {links}, this hash leads to {end}. So these rounds were all fixed when "
                "that hash was published. That does not prove that the odds are good.",
                links=_links_text(self.links_to_end),
                end=self.end,
            )
        elif self._max_links:
            if self.reaches_end is None:
                yield msg(
                    "This hash does not lead to {end} within {links}, the most that are walked.",
                    end=self.end,
                    links=_links_text(self._max_links),
                )
            variants = (msg("the {name} ([--set {name}=...])", name=it) for it in self._variants)
            yield msg(
                "Check the hash, {choices}. If the site has begun a new chain, give its end "
                "with [--end].",
                choices=joined_with_and([msg("the game"), *variants]),
            )
        elif self.end:
            yield msg(
                "Any hash gives such a list. To prove that these rounds were fixed, add "
                "[--to-end=True]."
            )
        else:
            yield msg(
                "Any hash gives such a list. To prove that these rounds were fixed, add [--end] "
                "with a hash that was published before them."
            )


def _crash_text(link: Link) -> str:
    return NumberText(link.outcome) if link.outcome else msg_in("outcome", "unknown")


def _links_text(links: int) -> str:
    return count_text(links, "link", "links")


def chain(
    game: Annotated[registry.GameLike, Param(kind="text")],
    game_hash: str,
    /,
    *,
    count: Count = 10,
    to_end: bool = False,
    end: str | None = None,
    claimed: Any = None,
    explain: bool = False,
    settings: Settings = None,
) -> Chain:
    """Recompute a crash game's rounds from a hash, going back in time.

    Example: `housemath chain bustabit/crash 94aa062026624e59a0ace092568d5f46e21b9bf1d5173609db8645dd62bdfc44`

    Args:
        game: A crash game from `housemath games`.
        game_hash: The hash that the site shows for a round.
        count: How many rounds to list, the given one first.
        to_end: Walk on to the chain's published end, which proves that the rounds were fixed.
        end: Walk to this hash instead, such as that of an earlier game that you noted.
        claimed: The crash that the site showed for the given round.
        explain: Show each step from the hash to the crash.
        settings: Change a rule of the game.

    Raises:
        Mismatch: The hash is not in the chain, or does not give the claimed crash.

    >>> game_hash = "94aa062026624e59a0ace092568d5f46e21b9bf1d5173609db8645dd62bdfc44"
    >>> [link.outcome for link in chain("bustabit/crash", game_hash, count=3).rounds]
    ['10.91', '4.26', '1.83']
    """  # noqa: E501
    rules = registry.game(game, settings)
    scheme = _scheme_of(rules)
    start = read_hash(game_hash, msg("game hash"))
    listed = read_count(count, msg("[--count]"), least=1, most=COUNT)
    target = scheme.end if end is None else read_hash(end, msg("end"))
    if start == target:
        raise InputError(msg("That hash is the end of the chain, not a round. Give a game's hash."))
    published = target == scheme.end
    first = _first_round(rules, start, claimed, explain)
    most = ((published and scheme.length) or LINKS.most) if to_end or end is not None else 0
    links, seconds = _walk(rules, start, target, most) if most else (None, 0.0)

    began = time.perf_counter()
    base = scheme.numbered_from if published else None
    number = None if links is None or base is None else base + links
    rounds = tuple(_rounds(rules, start, target, number, listed))
    covered = rounds[0].outcome is not None
    result = Chain(
        game=rules.name,
        settings=settings_of(rules.chosen),
        salt=scheme.salt,
        rounds=rounds,
        end=target,
        reaches_end=bool(links) if links or (most and published) else None,
        links_to_end=links,
        outcome_matches=first.outcome_matches if covered else None,
        near_misses=first.near_misses if covered else (),
        steps=first.steps if covered else (),
        seconds=seconds + time.perf_counter() - began,
        _title=rules.title,
        _max_links=most,
        _claimed=claimed,
        _variants=tuple(name for name, option in rules.option_specs.items() if option.variant),
    )
    if result._status() == 1:
        raise Mismatch(joined(result._mismatches()), result)
    return result


def _scheme_of(game: Game) -> ChainScheme:
    if isinstance(game.scheme, ChainScheme):
        return game.scheme
    names = [g.name for g in registry.registry().values() if isinstance(g.scheme, ChainScheme)]
    raise InputError(
        msg(
            "{game} has no chain of hashes: check its rounds with verify. These games have "
            "one: {names}.",
            game=game.name,
            names=", ".join(names),
        )
    )


def _first_round(game: Game, start: str, claimed: Any, explain: bool) -> Verification:
    try:
        return verify(game, server=start, claimed=claimed, explain=explain)
    except Mismatch as mismatch:
        return mismatch.result  # type: ignore[no-any-return]


def _walk(game: Game, start: str, end: str | None, most: int) -> tuple[int | None, float]:
    """The links to the end, and the seconds that they took."""
    if end is None:
        raise InputError(
            msg(
                "No end is known for the chain of {game}. Give one with [--end HASH]: the "
                "one that the site published, or the hash of an earlier game that you noted.",
                game=game.name,
            )
        )
    from housemath._questions.chain.links import links_between

    links_between("0" * 64, "1" * 64, game.scheme.hex_key, 1)  # Compile before the clock starts.
    began = time.perf_counter()
    return links_between(start, end, game.scheme.hex_key, most), time.perf_counter() - began


def _rounds(
    game: Game, start: str, end: str | None, number: int | None, count: int
) -> Iterator[Link]:
    """The rounds from `start` back in time. `number` is the first one's, if that is known."""
    scheme, game_hash = _scheme_of(game), start
    # The outcome depends on the result alone, and the same few results come again and again.
    outcome_of = lru_cache(2**15)(lambda result: game.outcome.of(result, [], game.settings))
    with progress(msg("Listing rounds"), count) as advance:
        for listed in range(1, count + 1):
            if game_hash == end:
                return
            result = game.play(game.stream(Seeds(game_hash, "", 0))).result
            covered = number is None or number >= scheme.covered_from
            yield Link(game_hash, outcome_of(result) if covered else None, number)
            game_hash, number = scheme.commitment(game_hash), None if number is None else number - 1
            if listed % 1000 == 0:
                advance(1000)
