"""The ledger's file: opening it, its transactions, its migrations and its faults."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from housemath._apps.house import schema
from housemath._apps.house.ledger import Ledger
from housemath._apps.house.refusals import Refusal
from housemath._core.errors import InputError
from housemath._core.files import replacing

PATIENCE = 5.0  # Seconds to wait for another process's transaction.
_MOVED = "it was moved or deleted while in use, so open it again"
_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # Our statements are fixed, so a table or column is missing.
    sqlite3.SQLITE_CONSTRAINT,
)


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("housemath", appauthor=False) / "house.db"


class Storage:
    """One connection for changes, which threads take in turn. Long reads get their own."""

    def __init__(self, path: Path | None) -> None:
        self.path = (path or default_path()).absolute()
        self._turn = threading.Lock()
        if sqlite3.sqlite_version_info < (3, 37):  # The first with STRICT tables.
            raise InputError(
                f"The ledger needs SQLite 3.37, and this Python has {sqlite3.sqlite_version}. "
                "Install a newer Python."
            )
        with self._faults():
            if path is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the live seeds, so it is its owner's alone. A file that exists is not opened
            # here: closing it would drop the locks of this process's other connections.
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
            if not self.path.is_file():
                raise Refusal("ledger_unusable", path=self.path, reason="it is no ordinary file")
            self._opened = self.path.stat()
            self._db = self._connect()
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        with self._turn:
            self._db.close()

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """One transaction, which is on the disk when the block has ended."""
        with self._turn, self._faults(), _transaction(self._db, "BEGIN IMMEDIATE"):
            # SQLite would write on to a deleted file, and those bets would go with it.
            if not (self.path.exists() and os.path.samestat(self._opened, self.path.stat())):
                raise Refusal("ledger_unusable", path=self.path, reason=_MOVED)
            self._format(self._db)
            with _suspecting(self._db):
                yield Ledger(self._db)

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """A snapshot, which holds up no bet however long it is read."""
        with self._faults(), closing(self._connect()) as db, _transaction(db, "BEGIN"):
            self._format(db)
            with _suspecting(db):
                yield Ledger(db)

    def holds(self, path: Path) -> bool:
        """Whether a path is the ledger, or one of SQLite's files beside it."""
        own = self.path.resolve()
        return str(path.resolve()) in (f"{own}{end}" for end in ("", "-wal", "-shm", "-journal"))

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=PATIENCE,
            isolation_level=None,
            check_same_thread=False,
        )
        db.execute("PRAGMA foreign_keys = ON")
        return db

    def _prepare(self) -> None:
        with _transaction(self._db, "BEGIN"):
            found = self._format(self._db)
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive.
        self._log_ahead()
        if found < len(schema.STEPS):
            with _transaction(self._db, "BEGIN IMMEDIATE"):
                self._migrate(self._format(self._db))  # Another process may have been first.

    def _log_ahead(self) -> None:
        # SQLite does not wait for the lock that this takes when two processes create a file.
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
            else:
                return

    def _format(self, db: sqlite3.Connection) -> int:
        """The file's format, which is 0 while it is empty."""
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if owner != schema.APPLICATION_ID or found < 1:
            if owner or found or db.execute("SELECT 1 FROM sqlite_schema").fetchone():
                raise sqlite3.DatabaseError("it is another program's database")
        elif found > len(schema.STEPS):
            raise Refusal("ledger_newer", path=self.path, found=found, known=len(schema.STEPS))
        return int(found)

    def _migrate(self, found: int) -> None:
        if 0 < found < len(schema.STEPS):
            self._back_up(self.path.with_name(f"{self.path.name}.format-{found}.bak"))
        # One by one, because executescript would commit first.
        for statement in (statement for step in schema.STEPS[found:] for statement in step):
            self._db.execute(statement)
        self._db.execute(f"PRAGMA user_version = {len(schema.STEPS)}")
        if not found:
            Ledger(self._db).open_account()

    def _back_up(self, backup: Path) -> None:
        with replacing(backup) as draft:
            draft.chmod(0o600)
            with closing(self._connect()) as source, closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)

    def _no_room(self) -> bool:
        """SQLite calls a full disk an I/O error when it is the log's index that cannot grow."""
        return self.path.exists() and shutil.disk_usage(self.path).free < 2**16

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            code = _primary_code(error)
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise Refusal("ledger_locked", path=self.path) from error
            if code == sqlite3.SQLITE_FULL or (code == sqlite3.SQLITE_IOERR and self._no_room()):
                raise Refusal("disk_full", path=self.path) from error
            fault = "ledger_damaged" if code in _DAMAGE else "ledger_unusable"
            raise Refusal(fault, path=self.path, reason=error) from error
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damage.
            raise Refusal("ledger_damaged", path=self.path, reason="garbled text") from error
        except OSError as error:
            raise Refusal("ledger_unusable", path=self.path, reason=error.strerror) from error


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


@contextmanager
def _suspecting(db: sqlite3.Connection) -> Iterator[None]:
    """A damaged page can yield rows that make no sense. In a sound file, the fault is ours."""
    try:
        yield
    except (TypeError, AttributeError, AssertionError, OverflowError) as error:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok" or db.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.DatabaseError("its rows do not fit together") from error
        raise


@contextmanager
def _transaction(db: sqlite3.Connection, begin: str) -> Iterator[None]:
    try:
        db.execute(begin)
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
