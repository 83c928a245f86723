"""Recomputing rounds from their seeds. Standard library only, so it also runs in a browser."""

from housemath._questions.verify.catalogue import games
from housemath._questions.verify.replays import replay
from housemath._questions.verify.rounds import verify

__all__ = ["games", "replay", "verify"]
