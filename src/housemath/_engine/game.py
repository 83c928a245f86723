"""A game, and the contract of its rule."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from keyword import iskeyword
from numbers import Integral
from types import FunctionType
from typing import Any, NamedTuple, TypeAlias

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._core.names import NameText, english_name, name_list
from housemath._engine.analyser import Analyser
from housemath._engine.bets import NOTHING, Bet, BetMenu, bet_text
from housemath._engine.draws import Draws, Shown, Stream
from housemath._engine.evidence import Bases, Basis
from housemath._engine.laws import Law
from housemath._engine.options import Option, integer_option, setting_text
from housemath._engine.outcomes import NumberOutcome, Outcome, Spelling
from housemath._engine.pay_tables import PayTable
from housemath._engine.players import (
    ChartPlayer,
    OutOfActions,
    Player,
    RecordingPlayer,
    ReplayPlayer,
)
from housemath._engine.rejection import without_rejection_loops
from housemath._engine.scheme import HOUSE, Scheme, Seeds
from housemath._engine.stated_law import check_law, read_law
from housemath._engine.typed_pays import TYPED_OPTIONS, with_multiplier, with_table
from housemath._engine.user_code import Pays, checked_pays, running_user_code, user_code_error
from housemath._engine.walk import BRANCHES, walk

Rule: TypeAlias = Callable[[Draws, Any, Player], int]
_UNPRICED = msg(
    "What it pays is not established, but its rounds can be checked. To price it, type what the "
    "screen shows: [--multiplier 1.98] for a bet that wins or loses, or [--set pays=0,0,2.8,50] "
    "for a table."
)
_BAD_BETS = msg('bets must map each name to its pays, like {{"six": {{6: 5}}}}.')


class PlayedRound(NamedTuple):
    """A played round. An open one has no `result` yet, and lists the actions `allowed`."""

    result: int | None
    shown: Shown
    actions: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game:
    """A rule, with its bets and settings.

    `rule(draws, settings, player)` returns a whole number, the round's result. It is plain Python
    that Numba can also compile. `bets` gives each bet's payout per unit staked, stake included: a
    mapping from results, or a function of the result. `options` gives each setting's default.

    >>> coin = Game(name="coin", rule=lambda draws, *_: draws.below(2), bets={"heads": {1: 1.98}})
    >>> coin.bet("heads").pays(1)
    Fraction(99, 50)

    `scheme` says how another site turns seeds into bytes. `law` gives the chance of each result of
    a rule that is too large to walk: a range, a mapping to weights, or a function of the settings
    that returns either. Those fields and `about` are for your own games. The others serve the
    built-in ones.
    """

    name: str
    rule: Rule
    bets: Mapping[str, Pays] | Callable[[Any], BetMenu] | None = None
    options: Mapping[str, Option | int] = field(default_factory=dict)
    about: str = ""

    changed: Mapping[str, Any] = field(default_factory=dict)  # The settings that were given.
    scheme: Scheme = HOUSE
    evidence: str = msg("Your own rule.")
    draw_basis: Basis | None = Basis.USER  # None if the site does not publish its draw.
    pays_basis: Basis = Basis.USER
    formula: str = ""  # How the draws become the result, in words, for --explain.
    unpriced: str = _UNPRICED  # The reason to give if the game has no bets.
    version: int = 1  # Increase it whenever the rule or a payout changes.
    outcome: Outcome = field(default=NumberOutcome())
    spelling: Spelling | None = None
    # In place of `outcome.read`, where the result depends on the actions too.
    result_in: Callable[["Game", str, Sequence[str] | None], int | None] | None = None
    pay_table: PayTable | None = None  # For naming the pays' source.
    # Builds the rule's settings from the options, as a named tuple of numbers and flat arrays.
    prepare: Callable[..., Any] | None = None
    # The other fields that depend on the settings, such as the scheme of an era, from the options.
    fields_for: Callable[..., Mapping[str, Any]] | None = None
    # A game with neither a law nor an analyser is priced by walking every branch of its rule.
    law: Callable[[Any], Any] | Mapping[int, Any] | range | None = None
    # Bets that change how a round is played, each with the settings that it implies.
    bet_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Says which results win, so that a game without pays can take a typed multiplier.
    winning_bets: Callable[[Any], BetMenu] | None = None
    analyser: Callable[["Game"], Analyser] | None = None
    actions: tuple[str, ...] = ()
    # What an action such as a double adds to the stake, as a multiple of the first stake.
    action_costs: Mapping[str, Fraction] = field(default_factory=dict)
    # After one of these, the order in which the site draws is not established.
    unverifiable_actions: tuple[str, ...] = ()
    chart: Callable[["Game"], Sequence[int]] | None = None  # The strategy; see `ChartPlayer`.
    family: str = ""  # Shared by the versions of one game at different sites, such as "limbo".
    named_by_user: bool = False  # Then the name is never translated.
    # Loads this game afresh. Lambdas do not pickle, so this and `changed` are pickled instead.
    reload: Callable[[], "Game"] | None = None
    # The rule that the laws were written for. It differs from `rule` once that is replaced.
    original_rule: Rule | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "original_rule", self.original_rule or self.rule)
        if not isinstance(self.rule, FunctionType):
            raise InputError(
                msg("A game's rule must be a function, rule(draws, settings, player).")
            )
        if not (callable(self.bets) or _has_text_keys(self.bets or {})):
            raise InputError(_BAD_BETS)
        if not _has_text_keys(self.options) or not all(
            key.isidentifier()
            and key[0] != "_"
            and not iskeyword(key)
            and isinstance(item, Option | int)
            for key, item in self.options.items()
        ):
            raise InputError(
                msg('options must map plain names to whole numbers, like {{"dice": 3}}.')
            )

    def __repr__(self) -> str:
        return f"Game(name={self.name!r}, changed={self.changed!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = {each.name: getattr(self, each.name) for each in fields(self)}
        reload = self.reload if self.rule is self.original_rule else None
        return _unpickled, (reload or partial(Game, **arguments), self.changed)

    @property
    def on_site(self) -> bool:
        """Whether it is another site's game, and not the house's or a user's own."""
        return self.scheme.name != HOUSE.name

    @property
    def unverifiable(self) -> str:
        """Why its rounds cannot be recomputed from their seeds, or "" if they can."""
        if self.draw_basis:
            return ""
        return msg(
            "{site} publishes what {game} pays, but not how its rounds are drawn from the seeds. "
            "So it can be priced and simulated, but no round of it can be recomputed.",
            site=self.scheme.name,
            game=self.name,
        )

    def unverifiable_after(self, actions: Iterable[str]) -> str:
        """Why a round with these actions cannot be recomputed, or "" if it can."""
        if doubtful := [action for action in actions if action in self.unverifiable_actions]:
            return msg(
                "The order in which {site} draws after the action {action} is not established, "
                "so this round cannot be recomputed.",
                site=self.scheme.name,
                action=NameText(doubtful[0]),
            )
        return ""

    @property
    def user_defined(self) -> bool:
        """Whether a user wrote the rule, so that its faults are bad input and it is not trusted."""
        return not str(self.rule.__module__).startswith("housemath.")

    @property
    def title(self) -> str:
        """The name, with any settings that were changed."""
        changes = ", ".join(f"{key}={setting_text(value)}" for key, value in self.changed.items())
        name = self.name if self.user_defined or self.named_by_user else NameText(self.name)
        return joined([name, f"({changes})"]) if changes else name

    def bet_title(self, bet: Bet) -> str:
        return (
            self.title
            if self.bet_menu.only()
            else msg("{title}, bet {bet}", title=self.title, bet=NameText(bet.text))
        )

    @cached_property
    def option_specs(self) -> dict[str, Option]:
        return {
            key: item if isinstance(item, Option) else integer_option(item, -(10**9), 10**9, "")
            for key, item in self.options.items()
        }

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """Every setting's value: the one given, or else its default, if it has one."""
        return {k: it for k, it in self._rule_settings.items() if it is not None} | self.typed_pays

    @cached_property
    def _rule_settings(self) -> dict[str, Any]:
        return {key: self.changed.get(key, item.default) for key, item in self.option_specs.items()}

    @property
    def typed_pays(self) -> dict[str, str]:
        """The multiplier or the table that the user gave in place of the game's own pays."""
        return {key: text for key, text in self.changed.items() if key not in self.option_specs}

    @property
    def priced(self) -> bool:
        return bool(self.bets or self.typed_pays)

    @property
    def bases(self) -> Bases:
        pays = Basis.USER if self.typed_pays else self.pays_basis
        return Bases(self.draw_basis, pays if self.priced else None)

    @cached_property
    def stated_law(self) -> Law:
        """The game's `law`, at its settings. A user's own is first tested against the rule."""
        if not self.user_defined:
            assert callable(self.law)
            return read_law(self.law(self.settings))
        with running_user_code(self.rule.__code__.co_filename):
            stated = self.law(self.settings) if callable(self.law) else self.law
        law, server = read_law(stated), "0" * 64
        check_law(law, self.name, lambda n: self.play(self.stream(Seeds(server, "law", n))).result)
        return law

    def walked_law(self, most: Limit = BRANCHES) -> Law:
        """The law from playing every branch of the rule. Raises `Uncountable`."""
        rule = without_rejection_loops(self.rule) if self.user_defined else self.rule
        game = self if rule is self.rule else replace(self, rule=rule)
        return walk(lambda draws: game.play(draws).result, most=most)

    @cached_property
    def settings(self) -> Any:
        """The settings in the form that the rule takes."""
        if self.prepare:
            return self.prepare(**self._rule_settings)
        return namedtuple("Settings", self._rule_settings)(**self._rule_settings)

    @cached_property
    def bet_menu(self) -> BetMenu:
        law = cache(lambda: self.stated_law if self.law else self.walked_law())
        if table := self.typed_pays.get("pays"):
            return with_table(self._own_menu() if self.bets else None, table, law)
        if multiplier := self.typed_pays.get("multiplier"):
            unpaid = self.winning_bets and not self.bets and self.winning_bets(self.settings)
            return with_multiplier(unpaid or self._own_menu(), multiplier, law)
        return self._own_menu()

    def _own_menu(self) -> BetMenu:
        if not self.bets:
            raise InputError(
                msg(
                    "{name} has no bets to price or simulate. {unpriced}",
                    name=self.name,
                    unpriced=self.unpriced,
                )
            )
        if not callable(self.bets):
            source = self.name, self.rule.__code__.co_filename
            pays = {text: checked_pays(each, *source) for text, each in self.bets.items()}
            return BetMenu(Bet(text=text, pays=each) for text, each in pays.items())
        if not self.user_defined:
            return self.bets(self.settings)
        with suppress(Exception):  # A user's function here is most likely meant as one bet's pays.
            if isinstance(menu := self.bets(self.settings), BetMenu):
                return menu
        raise InputError(_BAD_BETS)

    def set(self, settings: Mapping[str, Any] | None) -> "Game":
        """This game with some settings changed."""
        if not isinstance(settings, Mapping | None):
            raise InputError(
                msg(
                    'The settings {settings} must be a dict, like {{"decks": 6}}.',
                    settings=quoted(settings),
                )
            )
        changed = dict(self.changed)
        for typed, value in (settings or {}).items():
            key = str(typed).replace("-", "_")
            if key not in TYPED_OPTIONS:
                key = one_of(key, msg("setting of {name}", name=self.name), self.option_specs)
            changed[key] = (TYPED_OPTIONS | self.option_specs)[key].read(value, key)
        if not settings:
            return self
        game = replace(self, changed=changed)
        game._check_typed_pays()
        return replace(game, **self.fields_for(**game._rule_settings)) if self.fields_for else game

    def for_bet(self, text: object) -> "Game":
        """This game as it is played under a bet, such as a slot's bonus buy."""
        name = english_name(bet_text(text), self.bet_settings)
        return self.set(self.bet_settings.get(name))

    def _check_typed_pays(self) -> None:
        if len(self.typed_pays) > 1:
            raise InputError(msg("Give either [--multiplier] or [--set pays=...], not both."))
        if self.typed_pays and self.analyser:
            raise InputError(
                msg(
                    "The pays of {game} are part of its rules, and cannot be typed as a "
                    "multiplier or a list. See its settings: housemath games {game}",
                    game=self.name,
                )
            )

    def bet(self, text: object = None) -> Bet:
        """The bet that `text` names. A game with one bet needs no text."""
        if text is not None:
            return self.bet_menu.read(text)
        if only := self.bet_menu.only():
            return only
        raise InputError(
            msg("Name a bet for {name}: {about}.", name=self.name, about=self.bet_menu.about)
        )

    def unstated_settings(self) -> tuple[str, ...]:
        """The settings of a site's game that were not given, so their defaults are only guesses."""
        return tuple(
            name
            for name, option in self.option_specs.items()
            if self.on_site and option.default and name not in self.changed
            if not (option.variant or option.is_strategy)
        )

    def cost_of(self, actions: Iterable[str]) -> Fraction:
        """What these actions add to the first stake, as a multiple of it."""
        return sum((self.action_costs.get(action, NOTHING) for action in actions), NOTHING)

    def stream(self, seeds: Seeds) -> Stream:
        return Stream(self.scheme, self.scheme.signer(seeds.server), seeds.client, seeds.nonce)

    def play(
        self,
        draws: Draws,
        actions: Sequence[str] | None = None,
        *,
        live: bool = False,
        rule: Rule | None = None,
    ) -> PlayedRound:
        """Play a round by the recorded actions, or without any by the game's chart.

        A `live` round stops, open, where the actions run out. `rule` stands in for the game's own.
        """
        if actions is None:
            return self._run_rule(rule or self.rule, draws, self._chart_player)
        player = ReplayPlayer(actions, self.actions, live=live)
        played = self._run_rule(rule or self.rule, draws, player)
        if played.allowed and not live:
            raise InputError(
                msg(
                    "Too few actions: after {count}, the hand is still open. Add one of: "
                    "{allowed}.",
                    count=len(actions),
                    allowed=name_list(played.allowed),
                )
            )
        if player.unused:
            raise InputError(
                msg(
                    "Too many actions: the hand ends after {count}. Leave out the rest: {unused}.",
                    count=len(actions) - len(player.unused),
                    unused=name_list(player.unused),
                )
            )
        return played

    def outcome_of(self, played: PlayedRound) -> Any:
        """The outcome of a round that has ended."""
        assert played.result is not None
        return self.outcome.of(played.result, played.shown, self.settings)

    def recorded_result(self, claimed: str, actions: Sequence[str] | None = None) -> int | None:
        """The result that a written outcome stands for, with no seeds, or None if it is unclear.

        Without actions, the round is taken to be played by the game's chart.
        """
        try:
            if self.result_in:
                return self.result_in(self, claimed, actions)
            if self.spelling and self.spelling.read(claimed):
                claimed = self.spelling.outcome_in(claimed)
            return self.outcome.read(claimed, self.settings)
        except InputError:
            return None

    @cached_property
    def _chart_player(self) -> ChartPlayer:
        return ChartPlayer(self.chart(self) if self.chart else ())

    def _run_rule(self, rule: Rule, draws: Draws, player: Player) -> PlayedRound:
        recorder = RecordingPlayer(player, self.actions)
        try:
            result = rule(draws, self.settings, recorder)
        except OutOfActions as stop:
            return PlayedRound(None, draws.shown, tuple(recorder.taken), stop.allowed)
        except (Exception, SystemExit) as error:
            if not self.user_defined or isinstance(error, InputError):
                raise
            raise user_code_error(error, self.rule.__code__.co_filename) from error
        if not isinstance(result, Integral) or not -(2**63) <= int(result) < 2**63:
            where = msg(
                "{name}, line {line}",
                name=self.rule.__code__.co_filename,
                line=self.rule.__code__.co_firstlineno,
            )
            raise InputError(
                msg(
                    "{where}: the rule returned {result}, not a 64-bit integer.",
                    where=where,
                    result=quoted(result),
                )
            )
        return PlayedRound(int(result), draws.shown, tuple(recorder.taken))


def _unpickled(load: Callable[[], Game], settings: Mapping[str, Any]) -> Game:
    return load().set(settings)


def _has_text_keys(mapping: object) -> bool:
    return isinstance(mapping, Mapping) and all(isinstance(key, str) for key in mapping)
