"""Opens the ledger's SQLite file, runs its transactions and migrates its format.

The file uses write-ahead logging (WAL) with a full sync on each commit, so a committed bet survives
a crash, and readers never block the writer. Threads share one write connection under a lock; each
read has its own. A fault of SQLite or of the file system becomes a `Refusal` that names the file.
"""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

from housemath._apps.house import schema
from housemath._apps.house.ledger import Ledger
from housemath._apps.house.refusals import Refusal
from housemath._core.errors import Diagnostic, InputError
from housemath._core.files import os_reason, replacing
from housemath._core.messages import Message, msg

LOCK_TIMEOUT = 5.0  # Seconds to wait for another process's transaction.
_MOVED = msg("it was moved or deleted while in use, so open it again")
# SQLite's commonest messages, in its own words, so that they can be translated.
_SQLITE_REASONS = (
    msg("attempt to write a readonly database"),
    msg("database disk image is malformed"),
    msg("disk I/O error"),
    msg("file is not a database"),
    msg("unable to open database file"),
)
_DAMAGE_CODES = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # Our statements are fixed, so a table or column is missing.
    sqlite3.SQLITE_CONSTRAINT,
)


def _default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("housemath", appauthor=False) / "house.db"


class Storage:
    def __init__(self, db: Path | str | None) -> None:
        if sqlite3.sqlite_version_info < (3, 37):  # The first with STRICT tables.
            raise InputError(
                msg(
                    "The ledger needs SQLite 3.37, and this Python has {version}. "
                    "Install a newer Python.",
                    version=sqlite3.sqlite_version,
                )
            )
        self.path = (_default_path() if db is None else Path(db)).absolute()
        self._write_lock = threading.Lock()
        with self._refusing_faults():
            if db is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            # Only its owner may read the file, as it holds the live seeds. An existing file is not
            # opened here: closing it would drop the POSIX locks of this process's connections.
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
            if not self.path.is_file():
                raise Refusal(
                    "ledger_unusable", path=self.path, reason=msg("it is no ordinary file")
                )
            self._stat_at_open = self.path.stat()
            self._db = self._connect()
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        with self._write_lock:
            self._db.close()

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """One transaction, which is on the disk when the block ends, or rolled back on an error."""
        with self._write_lock, self._refusing_faults(), self._db, _detecting_damage(self._db):
            self._db.execute("BEGIN IMMEDIATE")
            # SQLite would go on writing to a deleted file, and those bets would be lost.
            if not (self.path.exists() and os.path.samestat(self._stat_at_open, self.path.stat())):
                raise Refusal("ledger_unusable", path=self.path, reason=_MOVED)
            self._check_format(self._db)
            yield Ledger(self._db)

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """A snapshot, which blocks no bet however long it is read."""
        with self._refusing_faults(), closing(self._connect()) as db, _detecting_damage(db):
            db.execute("BEGIN")
            self._check_format(db)
            yield Ledger(db)

    def owns_path(self, path: Path) -> bool:
        """Whether a path is the ledger, or one of SQLite's files beside it."""
        own = self.path.resolve()
        return str(path.resolve()) in (f"{own}{end}" for end in ("", "-wal", "-shm", "-journal"))

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=LOCK_TIMEOUT,
            isolation_level=None,
            check_same_thread=False,
        )
        db.execute("PRAGMA foreign_keys = ON")
        return db

    def _prepare(self) -> None:
        with self._db:  # A connection commits at the end of the block, or rolls back on an error.
            self._db.execute("BEGIN")
            version = self._check_format(self._db)
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive.
        self._enable_wal()
        if version < len(schema.MIGRATIONS):
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                self._migrate(self._check_format(self._db))  # Another process may have migrated it.

    def _enable_wal(self) -> None:
        # Retry, as SQLite's timeout does not apply when two processes race to create the file.
        deadline = time.monotonic() + LOCK_TIMEOUT
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _check_format(self, db: sqlite3.Connection) -> int:
        """The file's format, or 0 if it is empty. Refuses a newer file, or another program's."""
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if owner != schema.APPLICATION_ID or version < 1:
            if owner or version or db.execute("SELECT 1 FROM sqlite_schema").fetchone():
                raise sqlite3.DatabaseError(msg("it is another program's database"))
        elif version > (known := len(schema.MIGRATIONS)):
            raise Refusal("ledger_newer", path=self.path, found=version, known=known)
        return int(version)

    def _migrate(self, version: int) -> None:
        if 0 < version < len(schema.MIGRATIONS):
            with replacing(Path(f"{self.path}.format-{version}.bak")) as backup:
                backup.chmod(0o600)
                with closing(self._connect()) as source, closing(sqlite3.connect(backup)) as copy:
                    source.backup(copy)
        # One by one, because executescript would commit first.
        for statement in chain(*schema.MIGRATIONS[version:]):
            self._db.execute(statement)
        self._db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
        if version == 0:
            Ledger(self._db).open_account()

    def _disk_full(self) -> bool:
        """SQLite reports a full disk as an I/O error when it is the WAL index that cannot grow."""
        return self.path.exists() and shutil.disk_usage(self.path).free < 2**16

    @contextmanager
    def _refusing_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:  # Misuse, such as a closed house, is not the file's fault.
            raise
        except sqlite3.DatabaseError as error:
            code = _primary_code(error)
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise Refusal("ledger_locked", path=self.path) from error
            if code == sqlite3.SQLITE_FULL or (code == sqlite3.SQLITE_IOERR and self._disk_full()):
                raise Refusal("disk_full", path=self.path) from error
            fault = "ledger_damaged" if code in _DAMAGE_CODES else "ledger_unusable"
            raise Refusal(fault, path=self.path, reason=_reason(error)) from error
        except UnicodeDecodeError as error:  # SQLite's error message held the damaged bytes.
            raise Refusal("ledger_damaged", path=self.path, reason=msg("garbled text")) from error
        except OSError as error:
            raise Refusal("ledger_unusable", path=self.path, reason=os_reason(error)) from error


def _reason(error: sqlite3.Error) -> str:
    """An error's text, as a message if we raised it or know it."""
    text: str = error.args[0] if error.args else ""
    if isinstance(text, Message):
        return text
    return next((known for known in _SQLITE_REASONS if known == text), Diagnostic(text))


def _primary_code(error: sqlite3.Error) -> int:
    # An error that we raised has no code, and means damage. The high bits only add detail.
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


@contextmanager
def _detecting_damage(db: sqlite3.Connection) -> Iterator[None]:
    """Damaged rows can raise these errors. If SQLite finds the file sound, they are our bug."""
    try:
        yield
    except (TypeError, AttributeError, AssertionError, OverflowError) as error:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok" or db.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.DatabaseError(msg("its rows do not fit together")) from error
        raise
