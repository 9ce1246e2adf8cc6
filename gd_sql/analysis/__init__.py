"""The tables that commands, the API and the report show, by name."""

from collections.abc import Callable
from importlib import import_module

from gd_sql.analysis.shown_gold import marked
from gd_sql.errors import QueryError
from gd_sql.store.session import Session
from gd_sql.store.table import Table

# Modules load on first use, since some need NumPy and SciPy.
_MODULES = {
    "inventory": "runs tools tool_types equivalences rejections",
    "headline": "headline run_headlines",
    "overview": "unscored reconciliation distribution omissions omissions_by_cause pass_k",
    "leaderboard": "leaderboard",
    "causes": "causes causes_by_domain leading_causes missed_harm",
    "hot_spots": "hotspots tool_hotspots arguments",
    "diagnosis": "specimens suspect_tasks disagreements",
    "validity": "validity validity_side_by_side auc early_warning",
    "sensitivity": "sensitivity",
    "sequence": "trend sequence_steps",
    "dynamics": "dynamics recovery error_by_turn",
    "curves": "gd_histogram roc_curves sequence_curves tool_totals",
    "audit": "audit_counts audit_findings",
}
TABLES = {name: module for module, names in _MODULES.items() for name in names.split()}


def build_table(session: Session, name: str) -> Table:
    if name not in TABLES:
        raise QueryError(f"No table is named {name}. Choose from: {', '.join(TABLES)}.")
    build: Callable[[Session], Table] = getattr(import_module(f"{__name__}.{TABLES[name]}"), name)
    return marked(session, build(session))
