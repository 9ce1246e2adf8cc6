"""Batches of rows on their way from a reader to the warehouse."""

from collections.abc import Iterable, Mapping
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
    """Every table's rows for some simulations, as Arrow messages in a file or in memory."""

    data: "Path | dict[str, pa.Buffer]"
    extents: dict[str, Extent]

    @classmethod
    def of(cls, tables: Mapping[str, "pa.RecordBatch"]) -> "Batch":
        messages = {table: rows.serialize() for table, rows in tables.items()}
        extents, start = {}, 0
        for table, message in messages.items():
            extents[table] = Extent(start, message.size, tables[table].num_rows)
            start += message.size
        return cls(messages, extents)

    @property
    def size(self) -> int:
        return sum(extent.size for extent in self.extents.values())

    def spool(self, path: Path) -> None:
        if isinstance(self.data, dict):
            with path.open("wb") as file:
                file.writelines(self.data.values())
            self.data = path

    def discard(self) -> None:
        if isinstance(self.data, Path):
            with suppress(OSError):  # Windows keeps a file while it is mapped.
                self.data.unlink()

    def messages(self) -> dict[str, "pa.Buffer"]:
        import pyarrow as pa

        if isinstance(self.data, dict):
            return self.data
        with pa.memory_map(str(self.data)) as file:
            whole = file.read_buffer()
        return {table: whole.slice(each.start, each.size) for table, each in self.extents.items()}


def rows_of(batches: Iterable[Batch], schemas: Mapping[str, "pa.Schema"]) -> dict[str, "pa.Table"]:
    import pyarrow as pa

    found = [batch.messages() for batch in batches]
    return {
        table: pa.Table.from_batches([pa.ipc.read_record_batch(f[table], schema) for f in found])
        for table, schema in schemas.items()
    }
