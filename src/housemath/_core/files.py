"""Reading and writing users' files."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_IMODE

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import msg

# The system's own words for the errors that users meet, so that they have translations.
_OS_REASONS = {
    errno.ENOENT: msg("No such file or directory"),
    errno.EACCES: msg("Permission denied"),
    errno.EPERM: msg("Operation not permitted"),
    errno.EISDIR: msg("Is a directory"),
    errno.ENOTDIR: msg("Not a directory"),
    errno.EEXIST: msg("File exists"),
    errno.ENOSPC: msg("No space left on device"),
    errno.EROFS: msg("Read-only file system"),
    errno.EFBIG: msg("File too large"),
    errno.ENAMETOOLONG: msg("File name too long"),
    errno.EADDRINUSE: msg("Address already in use"),
}


def os_reason(error: OSError) -> str:
    return _OS_REASONS.get(error.errno or 0) or error.strerror or str(error)


def read_bytes(path: Path, limit: Limit) -> bytes:
    """A whole file. `limit` counts bytes, and holds for pipes and devices too."""
    try:
        limit.check(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limit.most + 1)
    except OSError as error:
        raise InputError(
            msg(
                "Cannot read {path}: {reason}. Check the path.",
                path=path,
                reason=os_reason(error),
            )
        ) from error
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
        raise InputError(msg("{name} is not a text file. Save it as UTF-8.", name=name)) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to. It takes the place of `path` only if the writing succeeds."""
    target = path.resolve()
    temporary = target.parent / f".{os.urandom(6).hex()}{path.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise InputError(
                msg("Cannot write {path}: it is not an ordinary file. Name a file.", path=path)
            )
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                temporary.chmod(S_IMODE(target.stat().st_mode))
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            msg(
                "Cannot write {path}: {reason}. Nothing was changed; check the folder.",
                path=path,
                reason=os_reason(error),
            )
        ) from error
