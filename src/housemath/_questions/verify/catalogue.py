"""The list of games."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from housemath._core.messages import msg
from housemath._core.names import NameText, name_list
from housemath._core.parameters import NameOrFile
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table
from housemath._engine.evidence import Bases
from housemath._engine.game import Game
from housemath._engine.options import setting_text
from housemath._engine.scheme import ChainScheme
from housemath._games import registry


@dataclass(frozen=True)
class SettingEntry:
    name: str
    default: Any
    allowed: str
    choices: tuple[str, ...]
    about: str


@dataclass(frozen=True)
class GameEntry:
    name: str
    about: str
    bets: str | None
    usual_bet: str | None
    settings: tuple[SettingEntry, ...]
    actions: tuple[str, ...]
    evidence: str
    pays_source: str | None
    version: int
    chained: bool  # A round is a game hash, with no client seed or nonce.
    basis: Bases


@dataclass(frozen=True)
class Games(Result):
    games: tuple[GameEntry, ...]

    def _view(self) -> Iterator[Block]:
        if len(self.games) == 1:
            yield from _details(self.games[0])
            return
        rows = [
            (NameText(e.name), e.basis._draw_text, e.basis._pays_text, e.about) for e in self.games
        ]
        header = msg("Game"), msg("Source of the draw"), msg("Source of the pays")
        yield Table((*header, msg("What it is")), rows, "llll")
        yield msg("A game can be verified if its draw is known, and priced if its pays are.")
        yield msg("For a game's bets, settings and evidence: housemath games NAME")

    def _rows(self) -> Rows:
        yield "name", "about", "bets", "settings", "evidence", "draw_basis", "pays_basis"
        for e in self.games:
            settings = " ".join(s.name for s in e.settings)
            yield e.name, e.about, e.bets, settings, e.evidence, e.basis.draw, e.basis.pays


def games(game: NameOrFile[registry.GameLike] | None = None, /) -> Games:
    """List the games, with their bets, settings and evidence.

    Example: `housemath games blackjack`

    Args:
        game: One game to show in full, or a site such as `stake` to list its games.
    """
    if game is None:
        return Games(tuple(map(_entry, registry.registry().values())))
    listed = registry.sites().get(str(game).lower()) or [registry.game(game)]
    return Games(tuple(map(_entry, listed)))


def _entry(game: Game) -> GameEntry:
    return GameEntry(
        name=game.name,
        about=game.about,
        bets=game.bet_menu.about if game.bets else None,
        usual_bet=game.bet_menu.usual if game.bets else None,
        settings=tuple(
            SettingEntry(key, option.default, option.allowed, option.choices, option.about)
            for key, option in game.option_specs.items()
        ),
        actions=game.actions,
        evidence=game.evidence,
        pays_source=game.pay_table.source if game.pay_table else None,
        version=game.version,
        chained=isinstance(game.scheme, ChainScheme),
        basis=game.bases,
    )


def _details(entry: GameEntry) -> Iterator[Block]:
    yield Heading(NameText(entry.name))
    if entry.about:
        yield entry.about
    yield (
        msg("Bets: {bets}", bets=entry.bets)
        if entry.bets
        else msg("It has no bets to price: outcomes only.")
    )
    if entry.chained:
        yield msg("Check its rounds with: housemath chain {game} HASH", game=entry.name)
    if entry.actions:
        yield msg("Actions: {actions}", actions=name_list(entry.actions))
    if entry.settings:
        rows = [
            (
                s.name,
                NameText("" if s.default is None else setting_text(s.default)),
                s.allowed,
                s.about,
            )
            for s in entry.settings
        ]
        yield Table((msg("Setting"), msg("Default"), msg("Allowed"), msg("Meaning")), rows, "llll")
    yield from entry.basis._view()
    yield msg("Evidence: {evidence}", evidence=entry.evidence)
    if entry.pays_source:
        yield msg("Pay table: {pays_source}", pays_source=entry.pays_source)
