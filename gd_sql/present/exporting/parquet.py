"""Relations as Parquet files of plain types, which any BI tool reads."""

import glob
import shutil
from copy import copy
from pathlib import Path

from gd_sql.present.exporting.contents import key_of
from gd_sql.store.definitions import definitions
from gd_sql.store.quoting import identifier, literal
from gd_sql.store.session import Session

_PLAIN_TYPES = {"BIGINT", "BOOLEAN", "DOUBLE", "INTEGER", "TIMESTAMP", "VARCHAR"}


class Writer:
    """Writes relations to a folder, and notes each one's rows and its columns' types."""

    def __init__(self, session: Session, folder: Path, *, partition_by_run: bool) -> None:
        self._session, self._folder, self._partition_by_run = session, folder, partition_by_run
        self.row_counts: dict[str, int] = {}
        self.types: dict[str, dict[str, str]] = {}

    def through(self, session: Session) -> "Writer":
        """A writer for another thread's session. It shares this one's `row_counts` and `types`."""
        twin = copy(self)
        twin._session = session
        return twin

    def write(self, name: str) -> None:
        self._finish(name, self._query(name))

    def write_in_batches(self, names: list[str]) -> None:
        """For views whose rows depend on one simulation each, so that memory stays bounded."""
        if not self._session.is_large:
            for name in names:
                self.write(name)
            return
        queries = {name: self._query(name) for name in names}
        (aside := self._folder / ".batches").mkdir()
        pieces: dict[str, list[str]] = {name: [] for name in names}
        for batch in self._session.batches():
            for name, query in queries.items():
                self._copy(query, piece := aside / f"{name}-{batch}.parquet")
                pieces[name].append(literal(_as_pattern(piece)))
        for name in names:
            files = ", ".join(pieces[name])
            self._finish(name, f"from read_parquet([{files}], hive_partitioning = false)")
        shutil.rmtree(aside)

    def _query(self, name: str) -> str:
        described = self._session.rows(f"describe {name}")
        columns = [plain for row in described if (plain := _plain_column(row[0], row[1]))]
        self.types[name] = {column: sql_type for column, sql_type, _ in columns}
        is_view = name in definitions() and definitions()[name].kind == "view"
        selected = ", ".join(f"{value} as {identifier(column)}" for column, _, value in columns)
        # A view's rows come in no fixed order. The key's number sorts faster than its text.
        order = ", ".join(map(identifier, key_of(name))).replace("simulation_uid", "simulation_key")
        return f"select {selected} from {name}" + (f" order by {order or 'all'}" if is_view else "")

    def _finish(self, name: str, query: str) -> None:
        if not self._partition_by_run or "run_id" not in self.types[name]:
            self.row_counts[name] = self._copy(query, self._folder / f"{name}.parquet")
            return
        folder = self._folder / name
        rows = self._copy(query, folder, ", partition_by run_id, write_partition_columns true")
        self.row_counts[name] = rows
        # Engines disagree on a column that is in both a file and its folder's name, so flatten.
        for partition in list(folder.glob("run_id=*")):
            for number, file in enumerate(sorted(partition.iterdir())):
                file.rename(folder / f"{partition.name.removeprefix('run_id=')}-{number}.parquet")
        if not rows:
            folder.mkdir(exist_ok=True)
            self._copy(query, folder / "empty.parquet")

    def _copy(self, query: str, target: Path, options: str = "") -> int:
        [(rows,)] = self._session.rows(
            f"copy ({query}) to {literal(target.absolute())} (format parquet{options})"
        )
        return int(rows)


def _as_pattern(path: Path) -> str:
    """DuckDB reads a path as a glob."""
    return glob.escape(str(path.absolute()))


def _plain_column(name: str, sql_type: str) -> tuple[str, str, str] | None:
    """Its name, type and value in the file, or None if it is left out."""
    column = identifier(name)
    if name == "first_key":
        return None
    if name == "simulation_key":  # The number is local to one warehouse. This text is not.
        return "simulation_uid", "VARCHAR", "run_id || '/' || simulation_id"
    if name.endswith("_hash"):  # BI tools would round so large an integer.
        return name, "VARCHAR", f"hex({column})"
    if sql_type in _PLAIN_TYPES:
        return name, sql_type, column
    return name, "VARCHAR", f"{column if sql_type == 'JSON' else f'to_json({column})'}::varchar"
