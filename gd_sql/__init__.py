"""Goal drift in tau2-bench agent runs, measured with SQL views on DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING

from gd_sql._version import __version__
from gd_sql.errors import GdSqlError, InputError, QueryError, WarehouseError

if TYPE_CHECKING:
    from gd_sql.ingest.outcomes import IngestedRun, IngestReport
    from gd_sql.store.session import Options
    from gd_sql.warehouse import Warehouse, score

# These load on first use, so that the command line can start its work before DuckDB is imported.
_HOMES = {
    "IngestReport": "ingest.outcomes",
    "IngestedRun": "ingest.outcomes",
    "Options": "store.session",
    "Warehouse": "warehouse",
    "score": "warehouse",
}

__all__ = [
    "GdSqlError",
    "IngestReport",
    "IngestedRun",
    "InputError",
    "Options",
    "QueryError",
    "Warehouse",
    "WarehouseError",
    "__version__",
    "score",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
