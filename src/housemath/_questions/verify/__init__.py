"""Recomputing rounds from their seeds. Standard library only, so it also runs in a browser."""

from housemath._questions.verify.catalogue import Games, games
from housemath._questions.verify.replays import Replay, replay
from housemath._questions.verify.rounds import Verification, verify

__all__ = ["Games", "Replay", "Verification", "games", "replay", "verify"]
