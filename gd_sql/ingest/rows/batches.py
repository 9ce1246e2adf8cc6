"""Batches of rows on their way from a reader to the warehouse."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # Workers are forked before PyArrow is imported, since it starts threads.
    import pyarrow as pa

Tables = dict[str, "pa.RecordBatch"]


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
    def of(cls, built: Sequence[Tables], path: Path | None) -> "Batch":
        import pyarrow as pa

        extents = {}
        with pa.OSFile(str(path), "wb") if path else pa.BufferOutputStream() as sink:
            for table in built[0]:
                # DuckDB scans one long record batch faster than several short ones.
                rows, start = pa.concat_batches([each[table] for each in built]), sink.tell()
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

    def tables(self, names: Iterable[str]) -> Tables:
        import pyarrow as pa

        data = self.data
        with pa.memory_map(str(data)) if isinstance(data, Path) else pa.BufferReader(data) as file:
            whole = file.read_buffer()
        streams = {name: whole.slice(*self.extents[name][:2]) for name in names}
        return {name: pa.ipc.open_stream(each).read_next_batch() for name, each in streams.items()}


def rows_of(batches: Iterable[Batch], names: Sequence[str]) -> dict[str, "pa.Table"]:
    import pyarrow as pa

    found = [batch.tables(names) for batch in batches]
    return {name: pa.Table.from_batches([each[name] for each in found]) for name in names}
