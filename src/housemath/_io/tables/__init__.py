"""The one reader of tables: CSV, TSV and workbooks, as people save them.

`read_table` finds the header by its column names; `read_grid` takes the rows as they stand. Both
take a `Path` or a file's bytes, and give a `TableFile` whose rows are read as they are asked for.

>>> table = read_table(b"My bets\\nRONDA;Seed\\n\\n7; 007\\n", {"nonce": ["nonce", "ronda"]})
>>> [(row.line, row.cells[table.columns["nonce"]], row.cells[1]) for row in table]
[(4, '7', ' 007')]
"""

from housemath._io.tables.rows import CellKind, TableBatch, TableRow
from housemath._io.tables.table import (
    TableFile,
    normalise_name,
    read_grid,
    read_sheets,
    read_table,
    split_unit,
)

__all__ = [
    "CellKind",
    "TableBatch",
    "TableFile",
    "TableRow",
    "normalise_name",
    "read_grid",
    "read_sheets",
    "read_table",
    "split_unit",
]
