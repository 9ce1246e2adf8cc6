"""Opening the warehouse file safely."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gd_sql._version import __version__
from gd_sql.errors import QueryError, WarehouseError
from gd_sql.store.drafts import draft_folder, removed_afterwards
from gd_sql.store.install import Installed, definitions_hash, install
from gd_sql.store.quoting import literal, require_text

if TYPE_CHECKING:  # An ingest starts to read before DuckDB is imported.
    from duckdb import DuckDBPyConnection

CATALOG = "warehouse"
_FOR_READING = "read_only"
# Small row groups let a run compress on all cores, and one conversation be read without others.
ROW_GROUP_ROWS = 8192
# The older storage format opens in lagging shells and BI drivers.
_FOR_WRITING = f"storage_version 'v1.4.0', row_group_size {ROW_GROUP_ROWS}"
_SIGNS_OF_A_HOLDER = ("Could not set lock", "another process", "already attached", "already open")


def exists(path: Path) -> bool:
    """An empty file, as mktemp makes, holds nothing to harm."""
    if path.name == ":memory:":
        raise WarehouseError(
            "A warehouse is a file, so it cannot be :memory:. "
            "To score conversations with no file, use gd_sql.score()."
        )
    try:
        require_text(str(path.absolute()))
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise WarehouseError(f"Cannot open {path}: {error.strerror}.") from None
    if not stat.S_ISREG(found.st_mode):
        raise _not_ours(path)
    return found.st_size > 0


class WarehouseFile:
    """Attaches the file as it is needed, to one DuckDB that starts on first use."""

    def __init__(self, path: Path, closing: ExitStack) -> None:
        self.path = path
        self._closing = closing
        self._attached_for: str | None = None

    @cached_property
    def _connection(self) -> "DuckDBPyConnection":
        return self._closing.enter_context(_engine(self.path))

    def start(self) -> "DuckDBPyConnection":
        """DuckDB takes a moment to start, which a caller may have to spare before the first use."""
        return self._connection

    def for_reading(self) -> "DuckDBPyConnection":
        """A connection that cannot change the warehouse, once that is up to date."""
        if not exists(self.path):
            raise WarehouseError(
                f"There is no warehouse at {self.path}. "
                "Run `gd-sql ingest PATH`, or name one with --db."
            )
        if not _installed(self._attach(_FOR_READING), self.path).is_current:
            with transaction(self._attach(_FOR_WRITING)):
                install(self._connection, _installed(self._connection, self.path))
        return self._attach(_FOR_READING)

    def for_writing(self, *, may_create: bool = False) -> "DuckDBPyConnection":
        if self._attached_for != _FOR_WRITING and not (may_create and create(self.path)):
            self.for_reading()  # Opening for writing may checkpoint a file, so it must be ours.
        return self._attach(_FOR_WRITING)

    def _attach(self, options: str) -> "DuckDBPyConnection":
        if self._attached_for != options:
            _attach(self._connection, self.path, options)
            self._attached_for = options
        return self._connection


@contextmanager
def opened(path: Path) -> Iterator[WarehouseFile]:
    with ExitStack() as closing:
        yield WarehouseFile(path, closing)


@contextmanager
def reading(path: Path) -> Iterator["DuckDBPyConnection"]:
    with opened(path) as file:
        yield file.for_reading()


@contextmanager
def changing(path: Path) -> Iterator["DuckDBPyConnection"]:
    with opened(path) as file, transaction(connection := file.for_writing()):
        yield connection


@contextmanager
def in_memory() -> Iterator["DuckDBPyConnection"]:
    """An empty warehouse with every view, which is no file and ends with the block."""
    with _engine("The warehouse in memory") as connection:
        connection.execute(f"attach ':memory:' as {CATALOG}; use {CATALOG}")
        if template_path().exists():
            connection.execute(
                f"attach {literal(template_path())} as template (read_only);"
                f"copy from database template to {CATALOG}; detach template"
            )
        else:
            install(connection)
        yield connection


@contextmanager
def transaction(connection: "DuckDBPyConnection") -> Iterator[None]:
    """All or nothing. On an error the connection is closed unfinished, which rolls it back."""
    connection.execute("begin")
    yield
    # With so low a threshold the rows go straight to the file, and not first to a log as well.
    connection.execute("set checkpoint_threshold = '1KB'; commit; reset checkpoint_threshold")


def template_path() -> Path:
    """The empty warehouse made when the package was built. Once sql/ is edited, there is none."""
    return Path(__file__).parent / f"empty-{definitions_hash()}.duckdb"


def create(path: Path) -> bool:
    """Make an empty warehouse unless there is a file, and say whether it did.

    It gets its name only when whole, so a kill leaves no half.
    """
    if exists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_folder(path.parent, f".{path.name}-") as folder:
            draft = folder / "draft.duckdb"
            if template_path().exists():
                shutil.copyfile(template_path(), draft)
            else:
                with _engine(draft) as connection:
                    _attach(connection, draft, _FOR_WRITING)
                    with transaction(connection):
                        install(connection)
                    connection.execute("checkpoint")
            if exists(path):
                return False
            # A log left by a deleted warehouse would be replayed into this one.
            Path(f"{path}.wal").unlink(missing_ok=True)
            draft.replace(path)
            return True
    except OSError as error:
        raise WarehouseError(f"Cannot create {path}: {error.strerror}.") from None


@contextmanager
def _engine(path: Path | str) -> Iterator["DuckDBPyConnection"]:
    """A DuckDB with nothing attached yet, whose failures to write name the warehouse."""
    import duckdb

    spill = Path(tempfile.gettempdir(), f"gd-sql-{os.urandom(8).hex()}")
    config = {
        "temp_directory": str(spill),
        "autoinstall_known_extensions": "false",
        # Otherwise a thread may finish a whole scan before it notices Ctrl-C.
        "scheduler_process_partial": "true",
    }
    with removed_afterwards(spill), duckdb.connect(config=dict(config)) as connection:
        connection.execute(
            "set enable_progress_bar = false; set python_enable_replacements = false"
        )
        try:
            yield connection
        except (
            duckdb.IOException,
            duckdb.FatalException,
            duckdb.TransactionException,
            duckdb.OutOfMemoryException,
        ) as error:
            cause = str(error).splitlines()[0]
            raise WarehouseError(f"{path}: {cause} Every run in it is still whole.") from None
        except RuntimeError as error:
            # DuckDB reports Ctrl-C as an error, which a caller's `except Exception` would swallow.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise
        except duckdb.InvalidInputException as error:
            if "cannot encode str as UTF-8" in str(error):
                raise QueryError("A name or label holds bytes that are not UTF-8 text.") from None
            raise


def _attach(connection: "DuckDBPyConnection", path: Path, options: str) -> None:
    import duckdb

    try:
        connection.execute(
            f"use memory; detach database if exists {CATALOG};"
            f"attach {literal(path.absolute())} as {CATALOG} (type duckdb, {options});"
            f"use {CATALOG}"
        )
    except duckdb.Error as error:
        raise _cannot_open(path, str(error)) from None


def _cannot_open(path: Path, message: str) -> WarehouseError:
    if any(sign in message for sign in _SIGNS_OF_A_HOLDER):
        return WarehouseError(
            f"Another program holds {path}. Close the DuckDB shell, notebook, BI tool or other "
            "gd-sql that has it open, then try again. A file has one writer or many readers."
        )
    if "not a valid DuckDB" in message:
        return _not_ours(path)
    return WarehouseError(f"Cannot open {path}: {message.splitlines()[0]}")


def _not_ours(path: Path) -> WarehouseError:
    return WarehouseError(
        f"{path} is not a gd-sql warehouse, and was left as it is. Name another file with --db."
    )


def _installed(connection: "DuckDBPyConnection", path: Path) -> Installed:
    import duckdb

    try:
        rows = connection.execute(
            f"select {', '.join(Installed._fields)} from {CATALOG}.main.warehouse_info"
        ).fetchall()
    except (duckdb.CatalogException, duckdb.BinderException):
        rows = []
    if len(rows) != 1:
        raise _not_ours(path)
    installed = Installed(*rows[0])
    if installed.is_newer:
        raise WarehouseError(
            f"{path} was written by a newer gd-sql ({installed.gd_sql_version}, format "
            f"{installed.format_version}) than this one ({__version__}). Upgrade gd-sql to open it."
        )
    return installed
