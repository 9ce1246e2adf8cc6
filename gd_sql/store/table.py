"""A small result table. It is plain Python, so that quick commands need not load Arrow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

if TYPE_CHECKING:
    import pyarrow as pa

Row = tuple[Any, ...]
Record = dict[str, Any]

_LABELS = ("group_name", "domain", "rule", "score")
_SQL_TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE", bool: "BOOLEAN"}


@dataclass(frozen=True)
class Table:
    """`shown` is the columns that fit a screen or a page. CSV and JSON get them all.

    `answer` is what the table shows, in a sentence or two. `headings` names columns for people,
    where the usual heading of a column would not do, and `spans` gives the heading over several.
    `brief` stands in for the table on a screen, unless the user asks for all of it. `starred` holds
    the places of the rows whose agent was shown the gold.
    """

    columns: tuple[str, ...]
    types: tuple[str, ...]
    rows: list[Row]
    title: str = ""
    shown: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    answer: str = ""
    headings: dict[str, str] = field(default_factory=dict)
    spans: dict[str, str] = field(default_factory=dict)
    brief: "Table | None" = None
    starred: frozenset[int] = frozenset()

    @classmethod
    def of(cls, labels: Sequence[tuple[str, str]], result: type, rows: Iterable[Row]) -> "Table":
        """A table of label columns followed by the fields of a NamedTuple."""
        columns = [*labels] + [
            (name, _SQL_TYPES[(get_args(hint) or [hint])[0]])
            for name, hint in get_type_hints(result).items()
        ]
        return cls(tuple(c[0] for c in columns), tuple(c[1] for c in columns), list(rows))

    def titled(self, title: str, shown: str = "", notes: Iterable[str] = ()) -> "Table":
        return replace(self, title=title, shown=tuple(shown.split()), notes=[n for n in notes if n])

    def answering(self, answer: str) -> "Table":
        return replace(self, answer=answer)

    def headed(self, **headings: str) -> "Table":
        return replace(self, headings=self.headings | headings)

    def spanning(self, heading: str, columns: str) -> "Table":
        """One heading over several adjacent columns."""
        return replace(self, spans=self.spans | dict.fromkeys(columns.split(), heading))

    def briefly(self, brief: "Table") -> "Table":
        return replace(self, brief=brief)

    def with_columns(self, types: dict[str, str], values: Callable[[Row], Row]) -> "Table":
        rows = [row + values(row) for row in self.rows]
        return Table((*self.columns, *types), (*self.types, *types.values()), rows)

    def records(self) -> list[Record]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def for_reading(self, plain: Callable[[str, str], str] = lambda _, code: code) -> "Table":
        """The shown columns, less an empty `note`. A label that never varies moves to the title,
        in the words that `plain` gives for its column and value.
        """
        if not self.title:
            return self
        values = {name: [row[i] for row in self.rows] for i, name in enumerate(self.columns)}
        labels = _LABELS if "group_name" in values else ()
        lone = [name for name in labels if len(set(values.get(name, ()))) == 1]
        lone = [name for name in lone if name != "group_name" or not self.starred]
        said = ", ".join(plain(name, values[name][0]) for name in lone if values[name][0])
        kept = [
            name
            for name in self.shown or self.columns
            if name not in lone and (name != "note" or any(values[name]))
        ]
        return replace(self.only(kept), title=f"{self.title}: {said}" if said else self.title)

    @property
    def is_only_answer(self) -> bool:
        """With no rows, the answer and the notes are all that there is to read."""
        return bool(self.answer) and not self.rows

    def first(self, rows: int | None) -> "Table":
        return replace(self, rows=self.rows[:rows])

    def only(self, columns: list[str]) -> "Table":
        places = [self.columns.index(name) for name in columns]
        rows = [tuple(row[i] for i in places) for row in self.rows]
        types = tuple(self.types[i] for i in places)
        return replace(self, columns=tuple(columns), types=types, rows=rows, shown=())

    def to_arrow(self) -> "pa.Table":
        """The notes go in the schema's metadata."""
        import pyarrow as pa

        known = {"VARCHAR": "string", "BIGINT": "int64", "DOUBLE": "double", "BOOLEAN": "bool"}
        arrays = [
            pa.array([row[index] for row in self.rows], known.get(sql_type))
            for index, sql_type in enumerate(self.types)
        ]
        return pa.table(arrays, list(self.columns), metadata={"notes": "\n".join(self.notes)})


def with_notes_once(tables: Iterable[Table]) -> list[Table]:
    """Tables that are read together need not repeat a note."""
    said: set[str] = set()
    unrepeated = []
    for table in tables:
        unrepeated.append(replace(table, notes=[note for note in table.notes if note not in said]))
        said.update(table.notes)
    return unrepeated


def table_of(records: Iterable[Record], columns: dict[str, str]) -> Table:
    """`columns` maps names, several at a time with spaces between, to their type."""
    types = {name: sql_type for names, sql_type in columns.items() for name in names.split()}
    rows = [tuple(record.get(name) for name in types) for record in records]
    return Table(tuple(types), tuple(types.values()), rows)
