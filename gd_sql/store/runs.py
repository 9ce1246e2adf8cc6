"""Finding, relabelling and removing the runs in a warehouse."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from gd_sql.errors import QueryError

SIMULATION_TABLES = (
    "simulations",
    "messages",
    "tool_calls",
    "gold_actions",
    "action_checks",
    "outcome_checks",
)
RUN_TABLES = ("runs", "run_sources", "run_tools", "tasks", "task_actions")

CHOSEN = "run_id in (select unnest(?::varchar[]))"


class Run(NamedTuple):
    run_id: str
    run_name: str
    experiment: str
    domain: str | None
    first_key: int
    simulations: int
    agent_model: str | None
    was_shown_gold: bool


def all_runs(connection: DuckDBPyConnection) -> list[Run]:
    rows = connection.execute(f"select {', '.join(Run._fields)} from runs order by run_name")
    return [Run(*row) for row in rows.fetchall()]


def matching(runs: list[Run], wanted: Sequence[str], noun: str, *fields: str) -> list[Run]:
    """The runs that have any of the `wanted` values or glob patterns in one of the fields."""
    by_label: dict[str, list[Run]] = {}
    for field in fields:
        labelled: dict[str, list[Run]] = {}
        for run in runs:
            if (label := getattr(run, field)) is not None:
                labelled.setdefault(label, []).append(run)
        by_label = labelled | by_label
    found: dict[Run, None] = {}
    for name in wanted:
        labels = [name] if name in by_label else [n for n in by_label if fnmatchcase(n, name)]
        if not labels:
            hint = suggestion(name, by_label) or " `gd-sql runs` lists them."
            raise QueryError(f"No {noun} is named {name}.{hint}")
        found.update((run, None) for label in labels for run in by_label[label])
    return list(found)


def named(connection: DuckDBPyConnection, names: Sequence[str]) -> list[Run]:
    return matching(all_runs(connection), names, "run", "run_name", "run_id")


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, sorted(set(known)))
    return f" Did you mean {' or '.join(close)}?" if close else ""


def check_label(label: str) -> None:
    if not label.strip():
        raise QueryError("A name cannot be empty.")


def delete_runs(connection: DuckDBPyConnection, run_ids: list[str]) -> None:
    for table in (*SIMULATION_TABLES, *RUN_TABLES) if run_ids else ():
        connection.execute(f"delete from {table} where {CHOSEN}", [run_ids])


def set_experiment(connection: DuckDBPyConnection, run_ids: list[str], label: str) -> None:
    """An empty label makes each run its own experiment again."""
    if connection.execute(
        f"from runs where run_name = ? and not has_experiment and not {CHOSEN}", [label, run_ids]
    ).fetchall():
        raise QueryError(
            f"A run is already named {label}, and would be pooled with these. Choose another name, "
            f'or first label it too: gd-sql rename "{label}" --experiment "{label}"'
        )
    connection.execute(
        f"update runs set experiment = coalesce(?, run_name), has_experiment = ? where {CHOSEN}",
        [label or None, bool(label), run_ids],
    )


def set_domain(connection: DuckDBPyConnection, run_ids: list[str], domain: str) -> None:
    check_label(domain)
    connection.execute(f"update runs set domain = ? where {CHOSEN}", [domain, run_ids])


def set_name(connection: DuckDBPyConnection, run_id: str, name: str) -> None:
    check_label(name)
    others = [run for run in all_runs(connection) if run.run_id != run_id]
    # An unlabelled run is its own experiment, so it must not take another experiment's name.
    if any(name in (run.run_name, run.experiment) for run in others):
        raise QueryError(f"Another run or experiment is already named {name}.")
    connection.execute(
        "update runs set run_name = $name, "
        "experiment = case when has_experiment then experiment else $name end where run_id = $id",
        {"name": name, "id": run_id},
    )
