"""Where the drift is: by tool, by argument, by conversation and by task."""

from gd_sql.analysis.shared import counted, left_out, settings_in_words
from gd_sql.store.session import Session
from gd_sql.store.table import Table


def hotspots(session: Session) -> Table:
    session.keep("simulation_status", "write_matches")
    return session.table(
        """
        from hotspots
        order by
            group_name, domain,
            sum(misaligned + omitted) over (partition by group_name, domain, tool) desc,
            tool, outcome
        """
    ).titled(
        f"Hot spots by tool ({settings_in_words(session, 'rule', 'actor')})",
        "group_name domain tool outcome writes misaligned write_error_rate gold_writes omitted "
        "never_attempted pattern",
        [
            left_out(session),
            "pattern is what dominates: wrong writes, omissions that were never attempted, both, "
            "or wrong writes repeated three or more times in a simulation.",
        ],
    )


def arguments(session: Session) -> Table:
    session.keep("argument_diffs")
    return session.table(
        "from argument_hotspots order by group_name, domain, wrong_writes desc, tool, argument"
    ).titled("Arguments most often wrong")


def specimens(session: Session, limit: int | None = None) -> Table:
    session.keep("write_matches", "step_drift", "simulation_scores")
    [(total,)] = session.rows("select count(*) from simulation_scores where misaligned > 0")
    table = session.table(
        "select * exclude (simulation_key) from specimens order by rank limit ?", [limit]
    )
    hint = "To read one, run `gd-sql show` with the start of its id." if total else ""
    shown = f"The first {limit:,} of " if limit is not None and limit < total else ""
    return table.titled(
        f"Specimens ({settings_in_words(session)})",
        "rank run_name simulation_id task_id trial outcome gd_mean omission_rate onset streak "
        "lock_step streak_tool gd_series",
        [
            f"{shown}{counted(total, 'simulation')} with a misaligned write. {left_out(session)}",
            hint,
        ],
    )


def suspect_tasks(session: Session) -> Table:
    sign = "group_name, domain, task_id, suspicion, tool, argument"
    with session.using(rule="effective", actor="both"):
        session.keep("simulation_scores")
        lenient = set(session.rows(f"select {sign} from suspect_tasks"))
    session.keep("simulation_scores")
    table = session.table(
        f"""
        select {sign}, trials, affected from suspect_tasks
        order by
            group_name, domain, suspicion != 'same_wrong_argument', suspicion, affected desc,
            try_cast(task_id as bigint), task_id, tool, argument
        """
    )
    return table.with_columns({"persists": "BOOLEAN"}, lambda row: (row[:-2] in lenient,)).titled(
        f"Tasks that may be at fault ({settings_in_words(session, 'rule', 'actor')})",
        notes=[
            left_out(session),
            "persists says whether the sign is also there under the effective rule with both "
            "actors. If not, it may come from a harmless difference or from the user's writes.",
            "These are leads, not verdicts. If a task proves faulty, --exclude-task DOMAIN:ID "
            "leaves it out of any analysis.",
        ],
    )


def disagreements(session: Session) -> Table:
    session.keep("simulation_scores")
    return session.table(
        "select * exclude (simulation_key) from reward_disagreements "
        "order by run_name, disagreement desc, simulation_key"
    ).titled(
        "Simulations whose reward and gold disagree",
        "run_name simulation_id task_id trial disagreement misaligned omitted termination_reason",
    )
