"""The house's dice."""

from fractions import Fraction

import housemath


def test_the_houses_dice_keep_their_edge_on_every_setting():
    price = housemath.price("dice")
    assert price.bets == 2 * 9601
    assert Fraction(1, 100) == price.best.edge.exact < price.worst.edge.exact < Fraction(102, 10000)
    assert housemath.price("dice", "over:49.99").chance.exact == Fraction(1, 2)
