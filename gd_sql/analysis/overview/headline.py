"""The headline scores, as `gd-sql summary` and `gd-sql ingest` open with them."""

from collections import defaultdict
from collections.abc import Callable

from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.analysis.rules import scores_under_each_rule
from gd_sql.analysis.words.glossary import heading
from gd_sql.analysis.words.phrases import listed, percent
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

_COVERAGE = "Coverage is the share of simulations with a GD. One that makes no write has none."
_BY_RULE = ("gd_mean", "omission_rate", "coverage", "total_drift")
_DOMAINS_SAID = 4


def headline(session: Session) -> Table:
    table = scores_under_each_rule(session, "from score_summary").titled(
        f"Headline ({settings_in_words(session, 'basis', 'window', 'actor')})",
        f"group_name domain rule simulations scored success_rate {' '.join(_BY_RULE)}",
        [left_out(session), _COVERAGE],
    )
    rule = session.rules[0]
    rows = [row for row in table.records() if row["rule"] == rule]
    answer = _success(rows)
    if drift := _by_domain(rows, "total_drift", "{:.2f}".format):
        answer += f" Total drift, from 0 (just the gold writes) to 1, is {drift}"
        answer += f", under the {rule} rule."
    return table.answering(answer).briefly(_rules_side_by_side(table, session.rules))


def run_headlines(session: Session) -> Table:
    with session.using(by="run"):
        return _first_look(session, "runs.run_name", "runs", "run_name = score_summary.group_name")


def pooled_headlines(session: Session) -> Table:
    """What run_headlines gives for each run, for each group."""
    groups = "(select group_name as name, domain, simulations from score_summary) as runs"
    same = (
        "name = score_summary.group_name and runs.domain is not distinct from score_summary.domain"
    )
    return _first_look(session, "name as group_name", groups, same)


def _first_look(session: Session, name: str, rows: str, same_group: str) -> Table:
    """The headline that `ingest` prints. The arguments are pieces of SQL.

    `rows` lists the runs or groups under the alias `runs`, `name` is the column that names one, and
    `same_group` joins it to score_summary.
    """
    session.keep("simulation_scores", "check_parity", "database_agreement")
    table = session.table(
        f"""
        select
            {name}, runs.domain, runs.simulations, coalesce(scored, 0) as scored,
            success_rate, gd_mean, omission_rate, coverage,
            coalesce(checks_reproduced, 0) || '/' || coalesce(checks, 0) as checks_reproduced
        from {rows}
        left join score_summary on {same_group}
        left join reconciliation on {same_group.replace("score_summary", "reconciliation")}
        order by 1, 2
        """
    )
    return table.titled(
        f"Headline ({settings_in_words(session)})", notes=[left_out(session), _COVERAGE]
    ).answering(_success(table.records()))


def _success(rows: list[Record]) -> str:
    rates = _by_domain(rows, "success_rate", percent)
    return f"Success is {rates}." if rates else "No simulation has a reward."


def _by_domain(rows: list[Record], column: str, written: Callable[[float], str]) -> str:
    """A column's range over the groups of each domain, largest domain first."""
    domains = defaultdict(list)
    for row in rows:
        if row[column] is not None:
            domains[row["domain"]].append(row)
    ranges = []
    for domain in sorted(domains, key=lambda d: -sum(row["simulations"] for row in domains[d])):
        values = [row[column] for row in domains[domain]]
        ends = dict.fromkeys(map(written, (min(values), max(values))))
        ranges.append(f"{' to '.join(ends)} in {domain or 'runs of no named domain'}")
    return listed(ranges[:_DOMAINS_SAID])


def _rules_side_by_side(table: Table, rules: tuple[str, ...]) -> Table:
    """One row per group, from the stacked rows of its rules."""
    shared = table.only(["group_name", "domain", "scored", "success_rate"])
    scores = table.only(list(_BY_RULE)).rows
    names = {f"{rule}_{score}": (rule, score) for rule in rules for score in _BY_RULE}
    return Table(
        (*shared.columns, *names),
        (*shared.types, *["DOUBLE"] * len(names)),
        [
            shared.rows[first] + sum(scores[first : first + len(rules)], ())
            for first in range(0, len(scores), len(rules))
        ],
        table.title,
        notes=table.notes,
        headings={
            name: "share with GD" if score == "coverage" else heading(score)
            for name, (_, score) in names.items()
        },
        spans={name: f"{rule} rule" for name, (rule, _) in names.items()},
    )
