"""Hi-lo: a ladder of calls on whether the next card is higher or lower. The ace is low.

The starting card is part of the bet, since it does not come from the seeds.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from housemath._core.cards import card_name, read_cards
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.names import english_name
from housemath._engine.bets import NOTHING, Bet
from housemath._engine.draws import Draws
from housemath._engine.evidence import Basis
from housemath._engine.ladder import Ladder, LadderPays
from housemath._engine.list_outcomes import ListOutcome
from housemath._engine.options import integer_option
from housemath._engine.outcomes import claim_words
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._engine.running_product import Factors, RunningProduct
from housemath._games.sites.betkyo import BETKYO, JOURNAL_PAYS
from housemath._games.sites.stake import CARD_FORMULA, STAKE, stake_card

CALLS = Limit(msg("calls in a round of hi-lo"), 1000)
RANK_NAMES = "A23456789TJQK"
ACE, MIDDLE, KING = 1, 7, 13
RANK_BITS = 4
HELD = 15  # The cards that fit in a rule's 64-bit result.
COUNTED = 8  # With more calls than this, the different payouts are too many to list.
_RANKS = range(ACE, KING + 1)
_CALLS = ("higher", "lower", "same", "likelier", "skip")
_SITE_WORDS = {"higherequal": "higher", "lowerequal": "lower", "equal": "same"}


def rank_of(card: int) -> int:
    return (card // 4 + 1) % 13 + 1


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result holds the ranks of the first HELD cards, the first lowest."""
    ranks = 0
    for place in range(settings.count):
        rank = rank_of(stake_card(draws, "card"))
        if place < HELD:
            ranks |= rank << RANK_BITS * place
    return ranks


def winning_ranks(call: str, rank: int) -> range:
    """A tie wins `higher` and `lower`, unless the call could then never lose."""
    if call == "likelier":
        call = "higher" if rank <= MIDDLE else "lower"
    if call == "higher":
        return range(max(rank, ACE + 1), KING + 1)
    if call == "lower":
        return range(ACE, min(rank, KING - 1) + 1)
    return range(rank, rank + 1) if call == "same" else _RANKS


@cache
def _factors(call: str) -> Factors:
    """A step's factor is its number of winning ranks. Rank 0 stands for a missing card."""
    wins = [winning_ranks(call, rank) for rank in range(KING + 1)]
    return tuple(tuple(len(won) * (rank in won) for rank in range(KING + 1)) for won in wins)


class HiloOutcome(ListOutcome):
    def read(self, claimed: str, settings: Any) -> int | None:
        """Unlike the rule's result, this holds every card."""
        cards = [card for word in claim_words(claimed) for card in read_cards(word)]
        return sum(rank_of(card) << RANK_BITS * place for place, card in enumerate(cards))


class HiloBets(Ladder):
    """A rung starts on a 7, and always calls the likelier side."""

    def __init__(self, pays: LadderPays, settings: Any) -> None:
        self._pays, self._dealt = pays, min(settings.count, HELD)
        super().__init__(min(COUNTED, self._dealt), "calls:7,higher,skip,lower")

    def rung(self, steps: int) -> Bet:
        return _counted_bet(self._pays, MIDDLE, ("likelier",) * steps)

    def in_english(self, text: str) -> str:
        return english_name(super().in_english(text), _CALLS)

    def with_picks(self, words: Sequence[str]) -> Bet:
        CALLS.check(len(words) - 1)
        start = _read_rank(words[0] if words else "")
        calls = tuple(one_of(_SITE_WORDS.get(w, w), msg("call"), _CALLS) for w in words[1:])
        text = self.picks_text([RANK_NAMES[start - 1], *calls])
        if not (made := len(calls) - calls.count("skip")):
            raise InputError(
                msg("The bet {bet} makes no call. Add higher or lower.", bet=quoted(text))
            )
        steps = partial(
            _step_chances, RunningProduct(tuple(map(_factors, calls)), RANK_BITS, start)
        )
        if made <= COUNTED and len(calls) <= self._dealt:
            return replace(_counted_bet(self._pays, start, calls), text=text, steps=steps)
        why = msg(
            "A hi-lo bet is priced up to {calls} calls and {cards} cards. Make fewer calls.",
            calls=COUNTED,
            cards=self._dealt,
        )
        pays = _settlement(self._pays, start, calls)
        return Bet(text=text, pays=pays, rounding=self._pays.rounding, uncounted=why, steps=steps)


def _step_chances(calls: RunningProduct, result: int) -> list[float]:
    """A skip cannot lose, and is no step."""
    winning = (max(factors) for _, factors in calls.taken(result))
    return [ranks / len(_RANKS) for ranks in winning if ranks < len(_RANKS)]


def _read_rank(word: str) -> int:
    """From a rank such as 7, 10 or K, or from a whole card."""
    try:
        (card,) = read_cards(word if len(word) > 1 and word != "10" else f"{word}s")
    except (InputError, ValueError):
        raise InputError(
            msg(
                "A hi-lo bet begins with its starting card, one of {ranks}, and not {word}.",
                ranks=" ".join(RANK_NAMES),
                word=quoted(word),
            )
        ) from None
    return rank_of(card)


def _multiplier(pays: LadderPays, cards: int, winning_ways: int) -> Fraction:
    return pays.multiplier(cards, Fraction(winning_ways, len(_RANKS) ** cards))


@lru_cache(64)
def _counted_bet(pays: LadderPays, start: int, calls: Sequence[str]) -> Bet:
    product = RunningProduct(tuple(map(_factors, calls)), RANK_BITS, start)
    multiplier = partial(_multiplier, pays, len(calls))
    bet = product.bet("", dict.fromkeys(_RANKS, 1), multiplier, pays.rounding)
    return replace(bet, pays=_settlement(pays, start, calls))


def _settlement(pays: LadderPays, start: int, calls: Sequence[str]) -> Callable[[int], Fraction]:
    """What a result pays. One whose cards end before the round does is refused, and is no loss."""
    steps = tuple(map(_factors, calls))

    def paid(result: int) -> Fraction:
        cards = -(-result.bit_length() // RANK_BITS)
        if not (ways := RunningProduct(steps[:cards], RANK_BITS, start).of(result)):
            return NOTHING
        if cards < len(calls):
            raise InputError(
                msg("The bet has more calls than the {cards} cards that are known.", cards=cards)
            )
        return _multiplier(pays, len(calls), ways)

    return paid


_HILO: dict[str, Any] = {
    "about": msg("Call the next card higher or lower, and cash out before a wrong call."),
    "rule": stake_rule,
    "options": {"count": integer_option(HELD, 1, CALLS.most, msg("How many cards."))},
    "outcome": HiloOutcome(
        card_name, ways=lambda settings: 52**settings.count, sized_by="count", width=HELD
    ),
}
_BETKYO_PAYS = LadderPays(Fraction("0.99"), floors_to=4, rounding=Rounding.UNPUBLISHED)

GAMES = (
    STAKE.game(
        "hilo",
        formula=CARD_FORMULA,
        note=msg("The pays agree with all 535 calls of real bets seen."),
        pays_basis=Basis.REAL_BETS,
        bets=partial(HiloBets, LadderPays(Fraction("0.99"))),
        **_HILO,
    ),
    BETKYO.game_without_draw(
        "hilo", note=JOURNAL_PAYS, bets=partial(HiloBets, _BETKYO_PAYS), **_HILO
    ),
)
