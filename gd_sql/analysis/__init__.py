"""The tables that commands, the API and the report show, by name."""

from collections.abc import Callable
from importlib import import_module

from gd_sql.errors import QueryError
from gd_sql.store.session import Session
from gd_sql.store.table import Table

# Modules load on first use, since some need NumPy and SciPy.
_MODULES = {
    "overview": (
        "runs",
        "run_headlines",
        "headline",
        "unscored",
        "reconciliation",
        "distribution",
        "tools",
        "tool_types",
        "equivalences",
        "omissions",
        "pass_k",
    ),
    "validity": ("validity", "auc", "early_warning", "sensitivity"),
    "diagnosis": ("hotspots", "arguments", "specimens", "suspect_tasks", "disagreements"),
    "sequence": ("trend", "sequence_steps"),
    "audit": ("audit_counts", "audit_findings"),
}
TABLES = {name: module for module, names in _MODULES.items() for name in names}


def build_table(session: Session, name: str) -> Table:
    if name not in TABLES:
        raise QueryError(f"No table is named {name}. Choose from: {', '.join(TABLES)}.")
    build: Callable[[Session], Table] = getattr(import_module(f"{__name__}.{TABLES[name]}"), name)
    return build(session)
