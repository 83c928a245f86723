"""The readers of the sites' own archives. Only an audit imports them."""

from housemath._engine.archives import ArchiveReader
from housemath._games.sites.duel import archive as duel_archive
from housemath._games.sites.stake import archive as stake_archive

READERS: tuple[ArchiveReader, ...] = (stake_archive, duel_archive)
