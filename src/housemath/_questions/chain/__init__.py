"""A crash game's hashes, walked back in time."""

from housemath._questions.chain.rounds import chain

__all__ = ["chain"]
