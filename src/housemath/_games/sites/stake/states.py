"""The state of each game in Stake's archive, as the audit's settings, bet, outcome and actions.

A reader raises one of `UNREADABLE` if the state has another layout than it expects.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from housemath._core.cards import card_name, read_cards
from housemath._games.diamonds import GEMS
from housemath._games.sites.stake import as_card

Cells: TypeAlias = tuple[str, str, str, str]  # Settings, bet, outcome and actions.

UNREADABLE = (AttributeError, KeyError, TypeError, ValueError, ArithmeticError)
_CARDS = {index: card_name(as_card(index)) for index in range(52)}
_GEMS = dict(enumerate(GEMS))
_SQUARES = {square: str(square) for square in range(25)}
_KENO_NUMBERS = {number: str(number + 1) for number in range(40)}  # The screen shows one more.
_ACTIONS = {
    **{action: action for action in ("hit", "stand", "double", "split")},
    "insurance": "insure",
    "noInsurance": "decline",
    **dict.fromkeys(["deal", "bust", "full", "blackjack"], ""),  # These are no decisions.
}
# The names of the places are those of third parties' clients of the site.
_ROULETTE_PLACES = {
    **{f"number{number}": f"straight:{number}" for number in range(37)},
    **{f"row{number}": f"column:{number}" for number in (1, 2, 3)},
    "colorRed": "red",
    "colorBlack": "black",
    "parityOdd": "odd",
    "parityEven": "even",
    "range0118": "low",
    "range1936": "high",
    "range0112": "dozen:1",
    "range1324": "dozen:2",
    "range2536": "dozen:3",
}


def _number(value: Any) -> str:
    """A JSON number as text. The zero keeps 1.018 from being taken for a thousand."""
    text = repr(value + 0.0)
    return text + "0" if text[-4:-3] == "." else text


def _card(card: Any) -> str:
    """A card's index, or its rank and suit as the live API writes them."""
    if isinstance(card, dict):
        (number,) = read_cards(card["rank"] + card["suit"])
        return card_name(number)
    return _CARDS[card]


def _cards(cards: Iterable[Any]) -> str:
    return " ".join(map(_card, cards))


def _combined(amounts: Iterable[tuple[str, Any]]) -> str:
    return "+".join(f"{place}={Decimal(_number(amount)):f}" for place, amount in amounts if amount)


def _dice(state: Any) -> Cells:
    return "", f"{state['condition']}:{state['target']:.2f}", f"{state['result']:.2f}", ""


def _limbo(state: Any) -> Cells:
    return "", _number(state["multiplierTarget"]), _number(state["result"]), ""


def _keno(state: Any) -> Cells:
    marked = ",".join(map(_KENO_NUMBERS.__getitem__, state["selectedNumbers"]))
    drawn = " ".join(map(_KENO_NUMBERS.__getitem__, state["drawnNumbers"]))
    return f"risk={state['risk']}", f"numbers:{marked}", drawn, ""


def _mines(state: Any) -> Cells:
    picks = ",".join([_SQUARES[pick["field"]] for pick in state["rounds"]])
    mines = " ".join(map(_SQUARES.__getitem__, state["_mines"]))
    return f"mines={state['minesCount']}", f"tiles:{picks}", mines, ""


def _plinko(state: Any) -> Cells:
    return f"rows={state['rows']} risk={state['risk']}", "", "".join(state["path"]), ""


def _hilo(state: Any) -> Cells:
    calls = ",".join([_card(state["startCard"])[0], *(it["guess"] for it in state["rounds"])])
    return "", f"calls:{calls}", _cards(it["card"] for it in state["rounds"]), ""


def _blackjack(state: Any) -> Cells:
    hands, (dealer,) = state["player"], state["dealer"]
    actions = []
    for hand in hands:
        own = [_ACTIONS[action] for action in hand["actions"] if _ACTIONS[action]]
        # A double and a total of 21 end the hand, whether or not the site adds a stand.
        ended = "double" in own or hand.get("value") == 21
        actions += [action for action in own if not (ended and action == "stand")]
    # The hole card is not shown after a bust. Against a blackjack, later cards change nothing.
    shown = dealer["cards"] if len(dealer["cards"]) > 1 else [*dealer["cards"], state["_hole"]]
    is_natural = len(hands) == 1 and len(hands[0]["cards"]) == 2 and hands[0].get("value") == 21
    players = " | ".join(_cards(hand["cards"]) for hand in hands)
    outcome = f"hands {players}; dealer {_cards(shown[:2] if is_natural else shown)}"
    return "", "", outcome, " ".join(actions)


def _video_poker(state: Any) -> Cells:
    dealt, kept = state["initialHand"], state["playerHand"]
    actions = " ".join("hold" if card in kept else "discard" for card in dealt)
    return "", "", _cards([*dealt, *state["_remaining"]]), actions


def _dragon_tower(state: Any) -> Cells:
    eggs = " | ".join(" ".join(map(str, row)) for row in state["_rounds"])
    picks = ",".join(map(str, state["tilesSelected"]))
    return f"difficulty={state['difficulty']}", f"columns:{picks}", eggs, ""


def _wheel(state: Any) -> Cells:
    return f"segments={state['segments']} risk={state['risk']}", "", f"{state['result']:d}", ""


def _diamonds(state: Any) -> Cells:
    return "", "", " ".join(_GEMS.get(gem, gem) for gem in state["hand"]), ""


def _baccarat(state: Any) -> Cells:
    bet = _combined((side, state.get(side)) for side in ("player", "banker", "tie"))
    outcome = f"player {_cards(state['playerCards'])}; banker {_cards(state['bankerCards'])}"
    return "", bet, outcome, ""


def _roulette(state: Any) -> Cells:
    lists = (state.get(key) or () for key in ("numbers", "colors", "parities", "ranges", "rows"))
    chips = ((_ROULETTE_PLACES[it["value"]], it["amount"]) for chips in lists for it in chips)
    return "", _combined(chips), f"{state['result']:d}", ""


class State(NamedTuple):
    game: str
    read: Callable[[Any], Cells]
    seen: bool = True  # In a real archive. The other layouts are those of the site's live API.


STATES = {
    "stateDice": State("stake/dice", _dice),
    "stateLimbo": State("stake/limbo", _limbo),
    "stateKeno": State("stake/keno", _keno),
    "stateMines": State("stake/mines", _mines),
    "statePlinko": State("stake/plinko", _plinko),
    "stateHilo": State("stake/hilo", _hilo),
    "stateBlackjack": State("stake/blackjack", _blackjack),
    "stateVideoPoker": State("stake/video-poker", _video_poker),
    "stateDragonTower": State("stake/dragon-tower", _dragon_tower, seen=False),
    "stateWheel": State("stake/wheel", _wheel, seen=False),
    "stateDiamonds": State("stake/diamonds", _diamonds, seen=False),
    "stateBaccarat": State("stake/baccarat", _baccarat, seen=False),
    "stateRoulette": State("stake/roulette", _roulette, seen=False),
}
