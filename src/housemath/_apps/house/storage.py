"""Opens the ledger's SQLite file, runs its transactions and migrates its format.

The file uses write-ahead logging (WAL) with a full sync on each commit, so a committed bet survives
a crash, and readers never block the writer. Threads share one write connection under a lock; each
read has its own. A fault of SQLite or of the file system becomes a `Refusal` that names the file.
"""

import os
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

from housemath._apps.house import schema
from housemath._apps.house.ledger import Ledger
from housemath._apps.house.paths import draft_path, ledger_path
from housemath._apps.house.refusals import Refusal
from housemath._core.errors import Diagnostic, InputError
from housemath._core.files import os_reason, replacing
from housemath._core.messages import Message, msg

LOCK_TIMEOUT = 5.0  # Seconds to wait for another process's transaction.
_LEAST_PAGE_SIZE = 512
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


class Storage:
    def __init__(self, db: Path | str | None, *, read_only: bool = False) -> None:
        if sqlite3.sqlite_version_info < (3, 37):  # The first with STRICT tables.
            raise InputError(
                msg(
                    "The ledger needs SQLite 3.37, and this Python has {version}. "
                    "Install a newer Python.",
                    version=sqlite3.sqlite_version,
                )
            )
        self.path, self._read_only = ledger_path(db), read_only
        self._write_lock = threading.Lock()
        with self._refusing_faults():
            if read_only and not self.path.exists():
                raise InputError(
                    msg(
                        "There is no ledger {path}. Check the path, or start one with a bet.",
                        path=self.path,
                    )
                )
            if not self.path.exists():
                self._create(is_default=db is None)
            if not self.path.is_file():
                raise Refusal(
                    "ledger_unusable", path=self.path, reason=msg("it is no ordinary file")
                )
            self._stat_at_open = self.path.stat()
            _check_length(self._stat_at_open.st_size, _LEAST_PAGE_SIZE)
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

    def _create(self, *, is_default: bool) -> None:
        """The file appears whole or not at all, so an empty one can only be damaged."""
        if is_default:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        # Only its owner may read such a file, which suits the live seeds.
        handle, name = tempfile.mkstemp(prefix=".", dir=self.path.parent)
        os.close(handle)
        temporary, draft = Path(name), draft_path(self.path)
        try:
            try:
                shutil.copyfile(draft, temporary)
            except OSError:
                with closing(sqlite3.connect(temporary, isolation_level=None)) as db:
                    with db:
                        db.execute("BEGIN")
                        _apply_migrations(db, 0)
                        Ledger(db).open_account()
                    db.execute("PRAGMA journal_mode = WAL")
            _move_if_absent(temporary, self.path)
        finally:
            temporary.unlink(missing_ok=True)
        with suppress(OSError):
            draft.unlink()

    def _open_mode(self) -> str:
        """Even to read, SQLite makes files beside a ledger that is not called immutable."""
        can_write = all(os.access(path, os.W_OK) for path in (self.path, self.path.parent))
        if can_write or not self._read_only:
            return "mode=rw"
        return "mode=ro" if Path(f"{self.path}-wal").exists() else "immutable=1"

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            f"{self.path.as_uri()}?{self._open_mode()}",
            uri=True,
            timeout=LOCK_TIMEOUT,
            isolation_level=None,
            check_same_thread=False,
        )
        db.execute("PRAGMA foreign_keys = ON")
        db.execute(f"PRAGMA query_only = {self._read_only}")
        return db

    def _prepare(self) -> None:
        with self._db:  # A connection commits at the end of the block, or rolls back on an error.
            self._db.execute("BEGIN")
            version = self._check_format(self._db)
        _check_length(self.path.stat().st_size, *self._db.execute("PRAGMA page_size").fetchone())
        if self._read_only:
            return
        self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive.
        self._enable_wal()
        if version < len(schema.MIGRATIONS):
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                self._migrate(self._check_format(self._db))  # Another process may have migrated it.

    def _enable_wal(self) -> None:
        # Retry, as SQLite's timeout does not apply when two processes race to change the mode.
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
        """The file's format. Refuses a newer file, or another program's."""
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if owner != schema.APPLICATION_ID or version < 1:
            raise sqlite3.DatabaseError(msg("it is another program's database"))
        if version > (known := len(schema.MIGRATIONS)):
            raise Refusal("ledger_newer", path=self.path, found=version, known=known)
        return int(version)

    def _migrate(self, version: int) -> None:
        if version < len(schema.MIGRATIONS):
            with replacing(Path(f"{self.path}.format-{version}.bak")) as backup:
                backup.chmod(0o600)
                with closing(self._connect()) as source, closing(sqlite3.connect(backup)) as copy:
                    source.backup(copy)
        _apply_migrations(self._db, version)

    def _disk_full(self) -> bool:
        """SQLite reports a full disk as an I/O error when it is the WAL index that cannot grow."""
        return self.path.parent.exists() and shutil.disk_usage(self.path.parent).free < 2**16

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


def _apply_migrations(db: sqlite3.Connection, version: int) -> None:
    # One by one, because executescript would commit first.
    for statement in chain(*schema.MIGRATIONS[version:]):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")


def _move_if_absent(source: Path, target: Path) -> None:
    """Another process may make the same ledger at the same moment, and then its file stays."""
    try:
        os.link(source, target)
    except OSError:  # Either that, or the file system has no links.
        if not target.exists():
            source.rename(target.resolve())


def _check_length(size: int, page_size: int) -> None:
    """SQLite would take a missing end of a page for zeros, and an empty file for a new one."""
    if not size or size % page_size:
        raise sqlite3.DatabaseError(msg("it is empty or cut short"))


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
