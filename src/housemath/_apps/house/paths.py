"""Where a ledger's file is kept."""

import hashlib
import os
from pathlib import Path


def ledger_path(db: Path | str | None) -> Path:
    return (_data_folder() / "house.db" if db is None else Path(db)).absolute()


def draft_path(ledger: Path) -> Path:
    """Where the seeds of a ledger that does not exist yet are kept, once their hashes are shown.

    A commitment must be seen before the first bet, but only a change may create a ledger. The
    draft is a ledger without rounds, and the first change starts from a copy of it.
    """
    name = hashlib.sha256(os.fsencode(ledger.resolve())).hexdigest()[:32]
    return _data_folder() / "drafts" / f"{name}.db"


def _data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("housemath", appauthor=False)
