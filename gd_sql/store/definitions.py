"""The files of sql/, each with the documentation in its leading comment."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries sql/ inside the package. A checkout has it beside the package.
SQL_DIR = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"
INSTALL_ORDER = SQL_DIR / "install_order.txt"
LAYERS = ("tables", "macros", "matching", "drift", "causes", "analysis", "audit")

_HEADER = re.compile(r"(?:--.*\n)+")
_COLUMN = re.compile(r"^(\w+): (.*(?:\n  .*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Definition:
    """One table, view or macro."""

    name: str
    layer: str
    sql: str

    @property
    def kind(self) -> str:
        return {"tables": "table", "macros": "macro"}.get(self.layer, "view")

    @property
    def description(self) -> str:
        return " ".join(self._header()[0].split())

    @property
    def column_comments(self) -> dict[str, str]:
        """The columns that this file explains. Others keep the meaning they were given first."""
        return {name: " ".join(text.split()) for name, text in _COLUMN.findall(self._header()[2])}

    @property
    def is_public(self) -> bool:
        return self.kind != "macro" and not self.description.startswith("Internal.")

    def _header(self) -> tuple[str, str, str]:
        found = _HEADER.match(self.sql)
        return re.sub(r"(?m)^-- ?", "", found[0] if found else "").partition("\n\n")


def read_sql(relative_path: str) -> str:
    return (SQL_DIR / relative_path).read_text(encoding="utf-8")


def read_definition(relative_path: str) -> Definition:
    layer, file_name = relative_path.split("/")
    return Definition(file_name.removesuffix(".sql"), layer, read_sql(relative_path))


@cache
def definitions() -> dict[str, Definition]:
    """Every definition by name, each after those that it depends on."""
    lines = INSTALL_ORDER.read_text(encoding="utf-8").splitlines()
    found = (read_definition(line) for line in lines if not line.startswith("#"))
    return {definition.name: definition for definition in found}
