"""Combinatorial analysis of blackjack: the edge of any rules under any strategy, in doubles.

Read the modules in this order: dealer, action_values, round_value, best_play.
A docstring gives an array's axes in brackets. `hand` is a number from `all_hands`. The axes `value`
and `up` (the dealer's up card) start with the ace at 0. Money is in units of the first stake.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
