"""The schema as documentation, read from the comments in a warehouse."""

from collections import defaultdict

from gd_sql.analysis.words.phrases import first_sentence
from gd_sql.errors import QueryError
from gd_sql.store.definitions import definitions
from gd_sql.store.install import HERE
from gd_sql.store.lineage import dependencies
from gd_sql.store.runs import suggestion
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_MAIN = (
    "simulation_scores",
    "pooled_scores",
    "failure_causes",
    "score_summary",
    "write_verdicts",
    "gold_verdicts",
    "leaf_diffs",
    "value_origins",
    "gd_steps",
    "gd_sequence",
    "hotspots",
    "runs",
    "tasks",
    "simulations",
    "messages",
    "tool_calls",
    "gold_actions",
)


def _comments(session: Session) -> dict[str, str | None]:
    return dict(
        session.rows(
            f"select table_name, comment from duckdb_tables() where {HERE} "
            f"union all select view_name, comment from duckdb_views() where {HERE}"
        )
    )


def relations(session: Session) -> Table:
    """gd-sql's public relations by layer, then the user's own."""
    comments = _comments(session)
    rows = [(name, d.layer, comments[name]) for name, d in definitions().items() if d.is_public]
    rows += [(name, "yours", text) for name, text in comments.items() if name not in definitions()]
    table = Table(("relation", "layer", "grain"), ("VARCHAR",) * 3, rows, "Tables and views")
    answer = (
        f"There are {len(rows)} tables and views to query. Start from simulation_scores, which has "
        "one row per conversation. `gd-sql schema NAME` explains the columns of one."
    )
    return table.answering(answer).briefly(_main_relations(table))


def _main_relations(table: Table) -> Table:
    grains = {name: first_sentence(grain or "") for name, _, grain in table.rows}
    others = defaultdict(list)
    for name, layer, _ in table.rows:
        if name not in _MAIN:
            others[layer].append(name)
    return Table(
        ("relation", "grain"),
        ("VARCHAR",) * 2,
        [(name, grains[name]) for name in _MAIN if name in grains],
        "The main tables and views",
        notes=[f"Also, in {layer}: {', '.join(sorted(names))}." for layer, names in others.items()],
    )


def columns(session: Session, relation: str, *, read_by: bool = True) -> Table:
    comments = _comments(session)
    if relation not in comments:
        raise QueryError(f"No table or view is named {relation}.{suggestion(relation, comments)}")
    lineage = {}
    if relation in definitions():
        lineage["Reads"] = sorted(_reads(relation))
    if relation in definitions() and read_by:
        lineage["Read by"] = [n for n in comments if n in definitions() and relation in _reads(n)]
    grain = f"{relation}: {comments[relation] or 'One of your own.'}"
    table = session.table(
        'select column_name as "column", data_type as type, comment as meaning '
        f"from duckdb_columns() where {HERE} and table_name = ? order by column_index",
        [relation],
    ).titled(
        grain,
        notes=[
            f"{label}: {', '.join(sorted(names))}." for label, names in lineage.items() if names
        ],
    )
    return table.briefly(table.titled("Columns", notes=table.notes).answering(grain))


def _reads(name: str) -> set[str]:
    """The relations that a definition reads, directly or inside a macro."""
    found = set()
    for needed in dependencies(definitions()[name], definitions()):
        found |= _reads(needed) if definitions()[needed].kind == "macro" else {needed}
    return found
