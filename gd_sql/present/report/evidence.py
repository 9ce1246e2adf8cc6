"""Links from a number to the conversations behind it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args
from urllib.parse import urlencode

from gd_sql.analysis.words.groups import NO_DOMAIN
from gd_sql.analysis.words.phrases import counted
from gd_sql.present.report.content import Link
from gd_sql.store.runs import Run
from gd_sql.store.session import By, Session
from gd_sql.store.table import Record

Filters = dict[str, str | list[str]]
Task = tuple[str, str]

NO_TASK = "(no id)"
YES = "yes"
_FILTER_COLUMNS = ("outcome", "cause", "finding", "gd_bin")


def link(filters: Filters, count: int | None = None, text: str = "") -> Link:
    query = urlencode(filters, doseq=True)
    return Link(f"#conversations{'?' * bool(query)}{query}", count, text)


def reading(filters: Filters, count: int, noun: str = "conversation") -> list[Link]:
    """The link that follows a finding, if there is anything to read."""
    return [link(filters, count, counted(count, noun))] if count else []


def conversation_id(run_id: str, simulation_id: str) -> str:
    return f"{run_id}/{simulation_id}"


def transcript(record: Record, text: str = "") -> Link:
    opened = conversation_id(record["run_id"], record["simulation_id"])
    return Link(link({"open": opened}).address, None, text, opened)


def task_of(record: Record) -> Task:
    task_id = record["task_id"]
    return record["domain"] or NO_DOMAIN, NO_TASK if task_id is None else task_id


def argument_of(tool: str, argument: str) -> str:
    return f"{argument} of {tool}"


class Evidence:
    """Turns the labels of a table's row into the filters that find the same simulations."""

    def __init__(self, session: Session) -> None:
        self.runs = [run for run in session.runs if run.simulations]
        self.by = session.settings["by"]
        self.featured: list[str] = []  # The conversations that a link opens by name.
        self.task_sets: dict[str, tuple[str, set[Task]]] = {}
        self._groups: defaultdict[tuple[str, str, str | None], list[Run]] = defaultdict(list)
        for run in self.runs:
            for by in get_args(By):
                self._groups[by, run.group(by), run.domain].append(run)
        self._sharing = {
            run_id
            for (run_id,) in session.rows(
                "select distinct run_id from simulations "
                "semi join shared_conversations using (simulation_key)"
            )
        }

    @property
    def has_copies(self) -> bool:
        return len(self._sharing) > 1

    def with_warnings(self, names: dict[str, str]) -> dict[str, str]:
        """`names`, which maps runs to the names to show, with a warning on those shown the gold."""
        shown_gold = (run.run_name for run in self.runs if run.was_shown_gold)
        return names | {name: f"{names.get(name, name)} (shown the gold)" for name in shown_gold}

    def of_runs(self, runs: Sequence[Run], once: str | None = None) -> Filters:
        """The shortest filters that pick just these runs.

        If the runs are pooled, `once` is their grouping, such as "domain". A conversation that
        several of them hold is then listed once.
        """
        filters: Filters = {"run": [run.run_name for run in runs]}
        if len(runs) > 1:
            domains = sorted({run.domain or NO_DOMAIN for run in runs})
            experiments = sorted({run.experiment for run in runs})
            near = [run for run in self.runs if (run.domain or NO_DOMAIN) in domains]
            if len(near) == len(runs):
                filters = {"domain": domains}
            elif sum(run.experiment in experiments for run in near) == len(runs) > len(experiments):
                filters = {"domain": domains, "experiment": experiments}
        if once and sum(run.run_id in self._sharing for run in runs) > 1:
            filters["once"] = once
        return filters

    def of_group(self, by: str, group: str, domain: str | None) -> Filters:
        if (by, group, domain) not in self._groups:  # The statistics pool by domain on their own.
            by = "domain"
        runs = self._groups[by, group, domain]
        if by == "domain" and domain and len(runs) == 1:
            return {"domain": domain}
        return self.of_runs(runs, by)

    def of_all(self, by: str) -> Filters:
        return {"once": by} if self.has_copies else {}

    def of_row(self, by: str, row: Record) -> Filters:
        filters: Filters = {}
        if "run_name" in row:
            filters = {"run": row["run_name"]}
        elif "group_name" in row:
            filters = self.of_group(by, row["group_name"], row["domain"])
        if row.get("argument") and "task_id" not in row:
            filters["argument"] = argument_of(row["tool"], row["argument"])
        elif row.get("tool") and "task_id" not in row:
            filters["tool"] = row["tool"]
        if "task_id" in row and "domain" in row:
            filters["domain"], filters["task"] = task_of(row)
        return filters | {column: row[column] for column in _FILTER_COLUMNS if row.get(column)}

    def of_tasks(self, name: str, words: str, rows: Iterable[Record]) -> Filters:
        """Many tasks go by a name, since their ids would not fit in an address."""
        self.task_sets.setdefault(name, (words, set()))[1].update(map(task_of, rows))
        return {"tasks": name}
