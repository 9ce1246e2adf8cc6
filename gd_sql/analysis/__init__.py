"""The tables that commands, the API and the report show, by name."""

from collections.abc import Callable
from importlib import import_module

from gd_sql.analysis.shown_gold import marked
from gd_sql.errors import QueryError
from gd_sql.store.session import Session
from gd_sql.store.table import Table

# Each table is the function of its name in that module. Modules load on first use, since some need
# NumPy.
_MODULES = {
    "overview.inventory": "runs tools tool_types equivalences rejections",
    "overview.headline": "headline run_headlines",
    "overview.summary": (
        "unscored reconciliation distribution omissions omissions_by_cause pass_k"
    ),
    "comparison.leaderboard": "leaderboard",
    "diagnosis.causes": "causes causes_by_domain leading_causes missed_harm",
    "diagnosis.hot_spots": "hotspots tool_hotspots arguments",
    "diagnosis.leads": "specimens suspect_tasks disagreements",
    "inference.validity": "validity validity_side_by_side auc early_warning",
    "inference.sensitivity": "sensitivity",
    "inference.sequence": "trend sequence_steps",
    "inference.dynamics": "dynamics recovery error_by_turn",
    "inference.curves": "gd_histogram roc_curves sequence_curves tool_totals",
    "overview.audit": "audit_counts audit_findings",
}
TABLES = {name: module for module, names in _MODULES.items() for name in names.split()}


def build_table(session: Session, name: str) -> Table:
    if name not in TABLES:
        raise QueryError(f"No table is named {name}. Choose from: {', '.join(TABLES)}.")
    build: Callable[[Session], Table] = getattr(import_module(f"{__name__}.{TABLES[name]}"), name)
    return marked(session, build(session))
