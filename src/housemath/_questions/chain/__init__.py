"""A crash game's hashes, walked back in time."""
