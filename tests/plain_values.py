"""What every result must do as a value."""

import pickle

import pandas as pd


def check_plain_value(ask):
    """`ask` returns the same answer on each call."""
    result = ask()
    copy = pickle.loads(pickle.dumps(result))
    assert result == copy == ask()
    assert hash(result) == hash(copy)
    assert (str(copy), copy.to_dict(), copy.to_csv()) == (
        str(result),
        result.to_dict(),
        result.to_csv(),
    )
    assert copy._chart() == result._chart()
    assert len(repr(result)) < 400
    records = result.to_records()
    assert records and len(list(result)) == len(records)
    for cell in (cell for record in records for cell in record.values()):
        assert cell is None or type(cell) in (str, int, float, bool), cell
    assert (
        pd.DataFrame(result).shape == pd.DataFrame(records).shape == (len(records), len(records[0]))
    )
