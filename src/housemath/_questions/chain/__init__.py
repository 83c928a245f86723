"""A crash game's hashes, walked back in time."""

from housemath._questions.chain.rounds import Chain, chain

__all__ = ["Chain", "chain"]
