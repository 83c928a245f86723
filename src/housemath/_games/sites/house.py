"""The house's own games."""

from housemath._engine.scheme import HOUSE
from housemath._games.sites import Site

EVIDENCE = "Our own scheme: this code is its definition."
HOUSE_SITE = Site("", HOUSE, EVIDENCE)
