"""The CSV files in which users give tool types and equivalences."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from gd_sql.errors import InputError, not_one_of
from gd_sql.store.spreadsheets import from_spreadsheet
from gd_sql.store.tool_types import TOOL_TYPES

_DELIMITERS = ",;\t|"
EQUIVALENCE_KINDS = ("any_order", "paired", "only_fields", "default", "ignored")

Equivalence = tuple[str, str, str, str | None]


def read_tool_types(path: Path) -> dict[str, str | None]:
    """Each tool's type, or None where the cell is blank."""
    types: dict[str, str | None] = {}
    for line, (tool, stated) in _rows(path, ("tool", "tool_type")):
        tool_type = stated.lower() or None
        if tool_type and (problem := not_one_of(tool_type, TOOL_TYPES)):
            raise InputError(path, f"line {line}: the type of {tool}, {problem}")
        if tool_type and not tool:
            raise InputError(path, f"line {line}: a type is given, but no tool")
        if tool_type and (types.get(tool) or tool_type) != tool_type:
            raise InputError(path, f"line {line}: {tool} is both {types[tool]} and {tool_type}")
        if tool:
            types[tool] = tool_type or types.get(tool)
    return types


def read_equivalences(path: Path) -> list[Equivalence]:
    found: dict[tuple[str, str, str], str | None] = {}
    for line, (tool, argument, kind, names) in _rows(path, ("tool", "argument", "kind", "names")):
        kind, listed = kind.lower(), names.replace(",", " ").split()
        if problem := not_one_of(kind, EQUIVALENCE_KINDS):
            raise InputError(path, f"line {line}: the kind, {problem}")
        if not tool or not argument:
            raise InputError(path, f"line {line}: both tool and argument are needed")
        is_right, needed = {
            "any_order": (not listed, "no names"),
            "paired": (len(listed) == 1 and listed != [argument], "one other argument in names"),
            "only_fields": (bool(listed), "the fields to keep in names"),
            "default": (bool(names), "the default value in names"),
            "ignored": (not listed, "no names"),
        }[kind]
        if not is_right:
            raise InputError(path, f"line {line}: {kind} takes {needed}")
        joined = _default(names) if kind == "default" else " ".join(listed) or None
        if found.setdefault((tool, argument, kind), joined) != joined:
            raise InputError(path, f"line {line}: {tool}.{argument} already has another {kind}")
    return [(*key, names) for key, names in found.items()]


def _default(cell: str) -> str:
    """Spreadsheets write true and false in capitals."""
    return cell.lower() if cell.lower() in ("true", "false") else cell


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The line number and wanted cells of each row under the header, which may follow a title."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(path, error.strerror or "cannot be read") from None
    except UnicodeDecodeError:
        raise InputError(path, 'the text is not UTF-8. Save it as "CSV UTF-8"') from None
    # Spreadsheets use their locale's delimiter. The right one is that which reveals the header.
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(content), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(path, f"line {reader.line_num}: {error}") from None
        for start, (_, row) in enumerate(rows, 1):
            header = [cell.lower().replace(" ", "_") for cell in row]
            if set(columns) <= set(header):
                for line, cells in rows[start:]:
                    padded = cells + [""] * len(header)
                    wanted = [from_spreadsheet(padded[header.index(name)]) for name in columns]
                    if any(wanted) and cells != row:
                        yield line, wanted
                return
    raise InputError(path, f"no header row has the columns {', '.join(columns)}")
