"""How much memory DuckDB may take while it loads."""

from collections import defaultdict
from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from gd_sql.ingest.rows.batches import Batch, Extent
from gd_sql.ingest.workers import default_workers

_MAX_THREADS = 4
_BYTES_PER_THREAD = 128 * 2**20
_ROW_GROUP_ROWS = 32768
# A row group is held as it is joined, appended, analysed and compressed.
_COPIES_OF_A_ROW_GROUP = 4


def bound_memory(connection: DuckDBPyConnection, batches: Iterable[Batch]) -> None:
    """Unbounded, DuckDB keeps every page that it writes. Only very wide rows need more room."""
    threads = min(default_workers(), _MAX_THREADS)
    by_table = defaultdict(list)
    for batch in batches:
        for table, extent in batch.extents.items():
            by_table[table].append(extent)
    heaviest = sum(map(_heaviest_row_group, by_table.values()))
    limit = max(threads, 2) * (_BYTES_PER_THREAD + _COPIES_OF_A_ROW_GROUP * heaviest)
    connection.execute(f"set threads = {threads}; set memory_limit = '{limit} bytes'")


def _heaviest_row_group(extents: list[Extent]) -> int:
    """The bytes in a row group that is made of the widest rows."""
    size, room = 0, _ROW_GROUP_ROWS
    for extent in sorted(extents, key=lambda each: -each.size / max(each.rows, 1)):
        rows = min(extent.rows, room)
        size += extent.size * rows // max(extent.rows, 1)
        room -= rows
    return size
