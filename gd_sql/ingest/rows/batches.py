"""Batches of rows on their way from a reader to the warehouse."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # Workers are forked before PyArrow is imported, since it starts threads.
    import pyarrow as pa


class Extent(NamedTuple):
    start: int
    size: int
    rows: int


@dataclass(eq=False)
class Batch:
    """Every table's rows for some simulations, as Arrow streams in a file or in memory."""

    data: Path | bytes
    extents: dict[str, Extent]

    @classmethod
    def of(cls, tables: "dict[str, pa.RecordBatch]", path: Path | None) -> "Batch":
        import pyarrow as pa

        extents = {}
        with pa.OSFile(str(path), "wb") if path else pa.BufferOutputStream() as sink:
            for table, rows in tables.items():
                start = sink.tell()
                with pa.ipc.new_stream(sink, rows.schema) as writer:
                    writer.write_batch(rows)
                extents[table] = Extent(start, sink.tell() - start, rows.num_rows)
            return cls(path or sink.getvalue().to_pybytes(), extents)

    @property
    def size(self) -> int:
        return sum(extent.size for extent in self.extents.values())

    def spool(self, path: Path) -> None:
        if isinstance(self.data, bytes):
            path.write_bytes(self.data)
            self.data = path

    def discard(self) -> None:
        if isinstance(self.data, Path):
            with suppress(OSError):  # Windows keeps a file while it is mapped.
                self.data.unlink()

    def rows(self, table: str) -> "pa.RecordBatch":
        import pyarrow as pa

        start, size, _ = self.extents[table]
        data = self.data
        with pa.memory_map(str(data)) if isinstance(data, Path) else pa.BufferReader(data) as file:
            file.seek(start)
            return pa.ipc.open_stream(file.read_buffer(size)).read_next_batch()


def rows_of(batches: Iterable[Batch], table: str) -> "pa.Table":
    import pyarrow as pa

    return pa.Table.from_batches([batch.rows(table) for batch in batches])
