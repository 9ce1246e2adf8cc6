"""How much memory DuckDB may take while it loads."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from gd_sql.ingest.rows.batches import Batch, Extent
from gd_sql.ingest.workers import default_workers
from gd_sql.store.database import ROW_GROUP_ROWS

_WORTH_BOUNDING_BYTES = 128 * 2**20
_MAX_THREADS = 4
_BYTES_PER_THREAD = 128 * 2**20
# A row group is held as it is joined, appended, analysed and compressed.
_COPIES_OF_A_ROW_GROUP = 4


@contextmanager
def bounded_memory(connection: DuckDBPyConnection, batches: list[Batch]) -> Iterator[None]:
    """Unbounded, DuckDB keeps every page that it writes. The wider the rows, the more it gets."""
    if sum(batch.size for batch in batches) < _WORTH_BOUNDING_BYTES:
        yield
        return
    threads = min(default_workers(), _MAX_THREADS)
    tables = batches[0].extents
    heaviest = sum(_heaviest_row_group([b.extents[table] for b in batches]) for table in tables)
    limit = max(threads, 2) * max(_BYTES_PER_THREAD, _COPIES_OF_A_ROW_GROUP * heaviest)
    connection.execute(f"set threads = {threads}; set memory_limit = '{limit} bytes'")
    yield
    connection.execute("reset threads; reset memory_limit")


def _heaviest_row_group(extents: list[Extent]) -> int:
    """The bytes in a row group that is made of the widest rows."""
    size, room = 0, ROW_GROUP_ROWS
    for extent in sorted(extents, key=lambda each: -each.size / max(each.rows, 1)):
        rows = min(extent.rows, room)
        size += extent.size * rows // max(extent.rows, 1)
        room -= rows
    return size
