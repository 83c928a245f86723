"""Simulation: many real rounds through the compiled rule, compared with the counted answer."""

from housemath._questions.simulate.simulation import simulate
from housemath._questions.simulate.views import Simulation

__all__ = ["Simulation", "simulate"]
