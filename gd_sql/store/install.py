"""Creating the schema, and bringing an older warehouse up to date."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import xxhash

from gd_sql._version import __version__
from gd_sql.errors import WarehouseError
from gd_sql.store.definitions import SQL_DIR, definitions, read_sql
from gd_sql.store.meanings import derive_again, meanings_hash
from gd_sql.store.quoting import identifier, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# To change a table, raise this and add sql/migrations/<new version>.sql.
FORMAT_VERSION = 2
_SEEDED_TABLES = ("tool_catalogue", "built_in_equivalences", "built_in_rejections")

HERE = "database_name = current_database() and schema_name = 'main'"
_OBJECTS = f"""
    select table_name, 'table' from duckdb_tables() where {HERE}
    union all select view_name, 'view' from duckdb_views() where {HERE}
    union select function_name, replace(function_type, 'table_macro', 'macro table')
    from duckdb_functions() where {HERE}
"""


class Installed(NamedTuple):
    format_version: int
    gd_sql_version: str
    definitions_hash: str
    installed_names: list[str]

    @property
    def is_current(self) -> bool:
        return (self.format_version, self.definitions_hash) == (FORMAT_VERSION, definitions_hash())

    @property
    def is_newer(self) -> bool:
        return self.format_version > FORMAT_VERSION or (
            not self.is_current and _release(self.gd_sql_version) > _release(__version__)
        )


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


@cache
def definitions_hash() -> str:
    """Of every SQL file and seed. Its end stands for those that give the calls their meaning."""
    texts = [definition.sql for definition in definitions().values()]
    texts += [read_sql(f"seeds/{table}.csv") for table in _SEEDED_TABLES]
    return xxhash.xxh3_64_hexdigest("".join(texts).encode()) + meanings_hash()


def install(connection: "DuckDBPyConnection", installed: Installed | None = None) -> None:
    """Create everything, or upgrade what is `installed`. The caller holds the transaction."""
    if installed:
        _clear_for_upgrade(connection, installed)
    connection.execute("\n".join(definition.sql for definition in definitions().values()))
    for table in _SEEDED_TABLES:
        lines = (SQL_DIR / "seeds" / f"{table}.csv").read_text(encoding="utf-8").splitlines()
        rows = (", ".join(literal(c) if c else "null" for c in row.split(",")) for row in lines[1:])
        connection.execute(f"delete from {table}; insert into {table} values ({'), ('.join(rows)})")
    if installed and not installed.definitions_hash.endswith(meanings_hash()):
        derive_again(connection)
    _comment(connection)
    connection.execute("delete from warehouse_info")
    connection.execute(
        "insert into warehouse_info values (?, ?, ?, ?)",
        [FORMAT_VERSION, __version__, definitions_hash(), list(definitions())],
    )


def _clear_for_upgrade(connection: "DuckDBPyConnection", installed: Installed) -> None:
    objects = connection.execute(_OBJECTS).fetchall()
    for name, kind in objects:
        if name.lower() in definitions() and name not in installed.installed_names:
            raise WarehouseError(
                f"This gd-sql needs the name of your {kind} {name}. "
                "Rename it in the DuckDB shell, then run the command again."
            )
    for name, kind in objects:
        if name in installed.installed_names and kind != "table":
            connection.execute(f"drop {kind} {identifier(name)}")
    for version in range(installed.format_version + 1, FORMAT_VERSION + 1):
        connection.execute(read_sql(f"migrations/{version}.sql"))
    if installed.format_version == 1:
        from gd_sql.store.rehashing import rehash_format_1

        rehash_format_1(connection)


def _comment(connection: "DuckDBPyConnection") -> None:
    meanings: dict[str, str] = {}
    for definition in definitions().values():
        meanings = definition.column_comments | meanings
    statements = []
    for name, columns in connection.execute(
        f"select table_name, list(column_name) from duckdb_columns() where {HERE} group by 1"
    ).fetchall():
        if name in definitions():
            definition = definitions()[name]
            comments = meanings | definition.column_comments
            statements.append(
                f"comment on {definition.kind} {name} is {literal(definition.description)}"
            )
            statements += [
                f"comment on column {name}.{identifier(column)} is {literal(comments[column])}"
                for column in columns
                if column in comments
            ]
    connection.execute(";".join(statements))
