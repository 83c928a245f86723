"""Duel's scheme. The key and the commitment both use the server seed's bytes."""

from housemath._core.messages import msg
from housemath._engine.evidence import Basis
from housemath._engine.scheme import Scheme
from housemath._games.sites import Site

SCHEME = Scheme(name="Duel", hex_key=True)
DUEL = Site(
    "duel/", SCHEME, msg("Played rounds, published by third parties."), draw_basis=Basis.REAL_BETS
)
