"""Playing many real rounds, compiled, beside the counted answer."""

from housemath._questions.simulate.simulation import simulate

__all__ = ["simulate"]
