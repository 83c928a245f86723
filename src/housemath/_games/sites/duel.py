"""Duel's scheme. The key and the commitment both use the server seed's bytes."""

from housemath._engine.scheme import Scheme

SCHEME = Scheme(name="Duel", hex_key=True)
EVIDENCE = "Played rounds, published by third parties."
