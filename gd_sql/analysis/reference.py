"""The schema as documentation, read from the comments in a warehouse."""

from gd_sql.errors import QueryError
from gd_sql.store.definitions import definitions
from gd_sql.store.install import HERE
from gd_sql.store.lineage import dependencies
from gd_sql.store.runs import suggestion
from gd_sql.store.session import Session
from gd_sql.store.table import Table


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
    return Table(("relation", "layer", "grain"), ("VARCHAR",) * 3, rows, "Tables and views")


def columns(session: Session, relation: str, *, read_by: bool = True) -> Table:
    comments = _comments(session)
    if relation not in comments:
        raise QueryError(f"No table or view is named {relation}.{suggestion(relation, comments)}")
    lineage = {}
    if relation in definitions():
        lineage["Reads"] = sorted(_reads(relation))
    if relation in definitions() and read_by:
        lineage["Read by"] = [n for n in comments if n in definitions() and relation in _reads(n)]
    return session.table(
        'select column_name as "column", data_type as type, comment as meaning '
        f"from duckdb_columns() where {HERE} and table_name = ? order by column_index",
        [relation],
    ).titled(
        f"{relation}: {comments[relation] or 'One of your own.'}",
        notes=[
            f"{label}: {', '.join(sorted(names))}." for label, names in lineage.items() if names
        ],
    )


def _reads(name: str) -> set[str]:
    """The relations that a definition reads, directly or inside a macro."""
    found = set()
    for needed in dependencies(definitions()[name], definitions()):
        found |= _reads(needed) if definitions()[needed].kind == "macro" else {needed}
    return found
