"""Finding, relabelling and removing the runs in a warehouse."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from gd_sql.errors import QueryError
from gd_sql.store.quoting import literal_list, require_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SIMULATION_TABLES = (
    "simulations",
    "messages",
    "tool_calls",
    "gold_actions",
    "action_checks",
    "outcome_checks",
)
RUN_TABLES = ("runs", "run_sources", "run_policies", "run_tools", "tasks", "task_actions")

POOLED = "all runs"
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
    is_solo: bool

    @property
    def mode_suffix(self) -> str:
        """What follows a name, for a run whose scores cannot be pooled with ordinary ones."""
        return " (shown the gold)" if self.was_shown_gold else " (solo)" if self.is_solo else ""

    def group(self, by: str) -> str:
        """Its group_name under that gd_by setting, as included_simulations has it."""
        if by == "model":
            return (self.agent_model or self.experiment) + self.mode_suffix
        if by == "domain" and self.domain is not None:
            return POOLED
        return self.run_name if by == "run" else self.experiment


def all_runs(connection: "DuckDBPyConnection") -> list[Run]:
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
        labels = [name] if name in by_label else _fitting(name, by_label)
        if not labels:
            hint = suggestion(name, by_label) or " `gd-sql runs` lists them."
            raise QueryError(f"No {noun} is named {name}.{hint}")
        found.update((run, None) for label in labels for run in by_label[label])
    return list(found)


def _fitting(pattern: str, labels: Iterable[str]) -> list[str]:
    """Tables shorten a long name with "..." in its middle, and such a name may be pasted back."""
    start, dots, end = pattern.partition("...")
    if not dots:
        return [label for label in labels if fnmatchcase(label, pattern)]
    shortened = re.compile(".*".join(map(re.escape, [start, *end.split("...")])), re.DOTALL)
    found = [label for label in labels if shortened.fullmatch(label)]
    if len(found) > 1:
        raise QueryError(f"{pattern} fits {len(found)} names, such as {found[0]} and {found[1]}.")
    return found


def named(connection: "DuckDBPyConnection", names: Sequence[str]) -> list[Run]:
    return matching(all_runs(connection), names, "run", "run_name", "run_id")


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, sorted(set(known)))
    return f" Did you mean {' or '.join(close)}?" if close else ""


def check_label(label: str) -> None:
    if not label.strip():
        raise QueryError("A name cannot be empty.")
    require_text(label)


def lacking_facts(connection: "DuckDBPyConnection") -> str | None:
    """A sentence on the runs that were stored before format 2, if there are any."""
    rows = connection.execute("select run_name from runs where reader_version is null").fetchall()
    if not rows:
        return None
    subject = f"{rows[0][0]} was" if len(rows) == 1 else f"{len(rows):,} runs were"
    return (
        f"{subject} read by an older gd-sql, which kept no reward breakdown, failed checks or "
        "preloaded history, so causes and scores may be off until `gd-sql ingest` of the same "
        "files fills them in."
    )


def delete_runs(connection: "DuckDBPyConnection", run_ids: list[str]) -> None:
    if not run_ids:
        return
    # A file may hold other runs too, and must not pass for unchanged on their account.
    connection.execute(
        "update run_sources set stamp = '' "
        f"where path in (select path from run_sources where {CHOSEN})",
        [run_ids],
    )
    for table in (*SIMULATION_TABLES, *RUN_TABLES):
        connection.execute(f"delete from {table} where {CHOSEN}", [run_ids])


def set_experiment(connection: "DuckDBPyConnection", run_ids: list[str], label: str) -> None:
    set_experiments(connection, dict.fromkeys(run_ids, label))


def set_experiments(connection: "DuckDBPyConnection", labels: Mapping[str, str]) -> None:
    """Label runs by their ids. An empty label makes a run its own experiment again."""
    for label in (wanted := set(labels.values())):
        require_text(label)
    unlabelled = connection.execute("select run_id, run_name from runs where not has_experiment")
    for run_id, label in unlabelled.fetchall():
        if label in wanted and run_id not in labels:
            raise QueryError(
                f"A run is already named {label}, and would be pooled with these. Choose another "
                f'name, or first label it too: gd-sql rename "{label}" --experiment "{label}"'
            )
    connection.execute(
        "update runs set experiment = coalesce(nullif(label, ''), run_name), "
        "has_experiment = label != '' "
        f"from (select unnest({literal_list(labels)}) as id, "
        f"unnest({literal_list(labels.values())}) as label) "
        "where run_id = id and (has_experiment, experiment) != (true, label)"
    )


def set_domain(connection: "DuckDBPyConnection", run_ids: list[str], domain: str) -> None:
    check_label(domain)
    connection.execute(f"update runs set domain = ? where {CHOSEN}", [domain, run_ids])


def set_name(connection: "DuckDBPyConnection", run_id: str, name: str) -> None:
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
