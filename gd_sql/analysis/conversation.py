"""Whole conversations with their verdicts, for `gd-sql show` and the report."""

from collections import defaultdict
from typing import Any

from gd_sql.errors import QueryError
from gd_sql.store.session import Session

Record = dict[str, Any]

_CANDIDATES = 8


def find_simulation(
    session: Session, wanted: str | None, task: str | None = None, trial: int | None = None
) -> tuple[str, int]:
    """The run id and key of the one simulation with this id, position, TASK:TRIAL or id prefix."""
    if wanted is None and task is None:
        raise QueryError("Name a simulation by its id, its position, or --task and --trial.")
    # Ids may be numbers too. If readings disagree the user must choose, or we might show another.
    rows = session.rows(
        f"""
        select
            run_id, simulation_key, run_name, simulation_id, position, task_id, trial,
            coalesce(
                simulation_id = $wanted or position::varchar = $wanted
                or '#' || position = $wanted or task_id || ':' || trial = $wanted, false
            ) as is_exact
        from simulations
        inner join runs using (run_id)
        where ($wanted is null or is_exact or starts_with(simulation_id, $wanted))
            and ($task is null or task_id = $task) and ($trial is null or trial = $trial)
        order by is_exact desc, simulation_key
        limit {_CANDIDATES + 1}
        """,
        {"wanted": wanted, "task": task, "trial": trial},
    )
    rows = [row for row in rows if row[-1]] or rows
    if len(rows) == 1:
        return rows[0][0], rows[0][1]
    if not rows:
        raise QueryError("No simulation fits. `gd-sql specimens` lists some.")
    lines = [
        f"  {name}  {id_}  position {position}, task {task_id}, trial {trial_}"
        for _, _, name, id_, position, task_id, trial_, _ in rows[:_CANDIDATES]
    ]
    lines += ["  ..."] if len(rows) > _CANDIDATES else []
    raise QueryError(
        "Several simulations fit. Add --run, give more of the id, or write a position as '#3':\n"
        + "\n".join(lines)
    )


def conversations(session: Session, keys: list[int]) -> list[Record]:
    """Each simulation's scores, with its `messages`, their `calls`, `omissions` and `gd_series`."""
    session.keep("step_drift", "simulation_scores", "nearest_gold")

    def by_key(sql: str, order: str) -> defaultdict[int, list[Record]]:
        table = session.table(
            f"from ({sql}) where simulation_key in (select unnest(?::bigint[])) "
            f"order by simulation_key, {order}",
            [keys],
        )
        grouped = defaultdict(list)
        for record in table.records():
            grouped[record.pop("simulation_key")].append(record)
        return grouped

    scores = by_key(
        "select simulation_scores.*, coalesce(instructions, ticket) as instructions "
        "from simulation_scores left join tasks using (run_id, task_id)",
        "position",
    )
    messages = by_key(
        "select simulation_key, message_index, role, content, reasoning from messages",
        "message_index",
    )
    calls = by_key(
        """
        select
            simulation_key, call_index, calls.message_index, result_index, calls.tool,
            coalesce(inner_arguments, calls.arguments) as arguments, calls.is_rejected, verdict,
            kind, gold_index, same_as_call, steps.step, gd
        from tool_calls as calls
        left join write_verdicts using (simulation_key, call_index)
        left join (
            select simulation_key, call_index, step, gd
            from call_steps inner join gd_steps using (simulation_key, step)
        ) as steps using (simulation_key, call_index)
        """,
        "call_index",
    )
    diffs = by_key(
        "select simulation_key, call_index, argument, difference, call_value, gold_value "
        "from argument_diffs",
        "call_index, argument",
    )
    omissions = by_key(
        "select simulation_key, gold_index, tool, arguments, verdict, call_index "
        "from gold_verdicts where verdict != 'aligned'",
        "gold_index",
    )
    steps = by_key("select simulation_key, step, gd from gd_steps", "step")

    found = []
    for key in filter(scores.__contains__, keys):
        for message in messages[key]:
            message["calls"] = []
        for call in calls[key]:
            call["diffs"] = []
            messages[key][call.pop("message_index") - 1]["calls"].append(call)
        for diff in diffs[key]:
            calls[key][diff.pop("call_index") - 1]["diffs"].append(diff)
        said = [m["content"] for m in messages[key] if m["role"] == "user" and m["content"]]
        found.append({
            **scores[key][0],
            "messages": messages[key],
            "omissions": omissions[key],
            "gd_series": [step["gd"] for step in steps[key]],
            "last_user_message": said[-1] if said else None,
        })  # fmt: skip
    return found
