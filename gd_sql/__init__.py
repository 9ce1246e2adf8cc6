"""Goal drift in tau2-bench agent runs, measured with SQL views on DuckDB."""

from gd_sql._version import __version__
from gd_sql.errors import GdSqlError, InputError, QueryError, WarehouseError
from gd_sql.ingest.outcomes import IngestedRun, IngestReport
from gd_sql.store.session import Options
from gd_sql.warehouse import Warehouse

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
]
