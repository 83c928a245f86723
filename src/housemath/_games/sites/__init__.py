"""For each site: its scheme, its pay tables and the reader of its history files."""

from pathlib import Path

from housemath._engine.pay_tables import PayTable


def pay_table(name: str) -> PayTable:
    """A site's pay table, by a name like "stake/wheel"."""
    return PayTable(Path(__file__).parent / f"{name}.toml")
