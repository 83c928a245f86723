"""Reading and writing users' files."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from housemath._core.errors import InputError
from housemath._core.limits import Limit


def read_bytes(path: Path, limit: Limit) -> bytes:
    """A whole file. `limit` counts bytes, and holds for pipes and devices too."""
    try:
        limit.check(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limit.most + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    limit.check(len(data))
    return data


def encoding_of(data: bytes) -> str:
    """Which of the encodings that editors and spreadsheets save in."""
    import chardet

    kinds = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    found = chardet.detect(data, include_encodings=kinds, max_bytes=max(len(data), 1))
    return found["encoding"] or "utf-8"


def decode(data: bytes, name: str) -> str:
    """Text as editors and spreadsheets save it. `name` is for the message."""
    try:
        return data.decode(encoding_of(data))
    except UnicodeError as error:
        raise InputError(f"{name} is not a text file. Save it as UTF-8.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to. It takes the place of `path` only if the writing succeeds."""
    target = path.resolve()
    temporary = target.parent / f".{secrets.token_hex(6)}{path.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file. Name a file.")
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Nothing was changed; check the folder."
        ) from error
