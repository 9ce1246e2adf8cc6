"""What the warehouse holds: its runs, their tools, and the equivalences."""

from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.meanings import rejection_prefixes
from gd_sql.store.runs import lacking_facts
from gd_sql.store.session import Session
from gd_sql.store.table import Table


def runs(session: Session) -> Table:
    table = session.table(
        "select * exclude (first_key, header_hash, has_experiment) from runs order by run_name"
    )
    held = session.runs
    answer = f"{counted(len(held), 'run')} with "
    answer += counted(sum(run.simulations for run in held), "simulation")
    if models := {run.agent_model for run in held} - {None}:
        answer += f", of {counted(len(models), 'model')}"
    if domains := sorted({run.domain for run in held if run.domain}):
        answer += f", in {listed(domains, 5)}"
    labels = "experiment" if any(run.experiment != run.run_name for run in held) else ""
    return table.titled(
        "Runs",
        f"run_name {labels} domain agent_model simulations run_id source_format",
        [lacking_facts(session.connection) or ""],
    ).answering(f"{answer}." if held else "There is no run. `gd-sql ingest PATH` loads some.")


def tools(session: Session) -> Table:
    table = session.table(
        "from tool_usage order by tool_type is not null, tool_type != 'write', domain, "
        "calls desc, tool, tool_type, type_source"
    )
    types = [(row["tool"], row["tool_type"]) for row in table.records()]
    unknown = list(dict.fromkeys(tool for tool, kind in types if kind is None))
    writes = len({tool for tool, kind in types if kind == "write"})
    answer = f"The runs use {counted(len(dict(types)), 'tool')}, with {counted(writes, 'write')}"
    answer += " among them. Only writes are scored. "
    if unknown:
        answer += (
            f"No type is known for {listed(unknown, 5)}: `gd-sql tools --unknown tools.csv` "
            "writes a form to fill in."
        )
    return table.titled("Tools").answering(answer.strip())


def rejections(session: Session) -> Table:
    prefixes = rejection_prefixes(session.connection)
    rows = [(prefix, "yours" if is_users else "built in") for prefix, is_users in prefixes]
    quoted = listed((f'"{prefix}"' for prefix, _ in prefixes), 12, "or")
    table = Table(("prefix", "origin"), ("VARCHAR",) * 2, rows, "Results that mean a rejection")
    return table.briefly(table.first(0)).answering(
        f"A call is rejected if its result is an error, or starts with {quoted}. "
        "`gd-sql tools --rejection-prefix TEXT` adds a way of saying so."
    )


def tool_types(session: Session) -> Table:
    return session.table(
        """
        select
            domain, coalesce(tool_type, 'unknown') as tool_type, count(distinct tool) as tools,
            sum(calls)::bigint as calls
        from tool_usage group by all order by all
        """
    ).titled("Tools by type")


def equivalences(session: Session) -> Table:
    table = session.table(
        "from equivalences order by tool not in (select tool from user_equivalences), "
        "tool not in (select tool from run_tools), columns(*)"
    )
    [(yours,)] = session.rows("select count(*) from user_equivalences")
    return (
        table.titled("Equivalences of the effective rule")
        .headed(names="with")
        .answering(
            f"The effective rule takes {counted(len(table.rows), 'kind')} of difference as "
            f"harmless, of which you added {yours or 'none'}. "
            "`gd-sql equivalences --load FILE` sets your own."
        )
    )
