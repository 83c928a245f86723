"""Playing cards. A card is 0 to 51: its rank is `card // 4` and its suit `card % 4`."""

import re

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARD_TEXT = Limit(msg("characters in a list of cards"), 2000)

_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\N{VARIATION SELECTOR-16}")


def card_name(card: int) -> str:
    """
    >>> card_name(34)
    'Th'
    """
    return RANKS[card // 4] + SUITS[card % 4]


def plain_cards(text: str) -> str:
    """Lower-case text with `10` as `t` and suit symbols as letters."""
    return text.translate(_SYMBOLS).lower().replace("10", "t")


def read_cards(text: str) -> list[int]:
    """Cards, run together or with commas or spaces between them.

    >>> [card_name(card) for card in read_cards("10h, a♠Kd")]
    ['Th', 'As', 'Kd']
    """
    CARD_TEXT.check(len(text))
    cards = []
    for token in re.findall(r"[^\s,]{1,2}", plain_cards(text)):
        rank, suit = RANKS.lower().find(token[0]), SUITS.find(token[1:] or "?")
        if rank < 0 or suit < 0:
            raise InputError(
                msg(
                    "{card} in {text} is not a card. Write a rank ({ranks}) and a suit "
                    "({suits}), like Th.",
                    card=quoted(token.capitalize()),
                    text=quoted(text),
                    ranks=RANKS,
                    suits=SUITS,
                )
            )
        cards.append(rank * 4 + suit)
    return cards
