import hmac
from itertools import count

import pytest

import housemath

SEEDS = {"server": "0" * 63 + "1", "client": "me"}


def shuffled(nonce):
    """The house's scheme, restated: a whole deck by Fisher-Yates on the HMAC stream."""
    key = SEEDS["server"].encode()
    blocks = (hmac.digest(key, f"me:{nonce}:{block}".encode(), "sha256") for block in count())
    words = (
        int.from_bytes(block[start : start + 4]) for block in blocks for start in range(0, 32, 4)
    )
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    for top in range(52):
        left = 52 - top
        other = top + next(word for word in words if word < 2**32 - 2**32 % left) % left
        deck[top], deck[other] = deck[other], deck[top]
    return deck


@pytest.mark.parametrize("seats", range(2, 11))
def test_the_deal_follows_the_scheme(seats):
    deck = shuffled(seats)
    rest = deck[2 * seats :]
    result = housemath.verify("poker", **SEEDS, nonce=seats, settings={"seats": seats})
    assert result.outcome == {
        "holes": [[deck[seat], deck[seats + seat]] for seat in range(seats)],
        "board": [*rest[1:4], rest[5], rest[7]],
    }


def test_hands_in_other_seats_are_a_mismatch():
    outcome = housemath.verify("poker", **SEEDS, nonce=0).outcome
    with pytest.raises(housemath.Mismatch):
        housemath.verify(
            "poker", **SEEDS, nonce=0, claimed=outcome | {"holes": outcome["holes"][::-1]}
        )


@pytest.mark.parametrize("seats", [1, 11])
def test_seats_past_the_limits_are_refused(refused, seats):
    assert "from 2 to 10" in refused("verify", "poker", "a", "b", 0, "--set", f"seats={seats}")
