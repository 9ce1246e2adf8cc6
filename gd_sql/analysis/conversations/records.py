"""Whole conversations with their verdicts, for `gd-sql show` and the report."""

from collections import defaultdict

from gd_sql.analysis.conversations import labels, words
from gd_sql.analysis.notes import settings_in_words
from gd_sql.store.session import Session
from gd_sql.store.table import Record

# What a conversation is made of: each query, and the order of its rows in a simulation.
_PIECES = {
    "scores": (
        """
        select scores.*, coalesce(instructions, ticket) as instructions, gold
        from simulation_scores as scores
        inner join (select simulation_key, hex(gold_hash) as gold from simulations)
            using (simulation_key)
        left join tasks using (run_id, task_id)
        """,
        "position",
    ),
    "messages": (
        "select simulation_key, message_index, role, content, reasoning, "
        "coalesce(is_preloaded, false) as is_preloaded from messages",
        "message_index",
    ),
    "calls": (
        """
        select
            simulation_key, call_index, calls.message_index, result_index, calls.requestor,
            calls.tool, coalesce(inner_arguments, calls.arguments) as arguments, calls.is_rejected,
            verdict, kind, harm, mistake, gold_index, same_as_call, steps.step, gd
        from tool_calls as calls
        left join write_verdicts using (simulation_key, call_index)
        left join (
            select simulation_key, call_index, step, gd
            from call_steps inner join gd_steps using (simulation_key, step)
        ) as steps using (simulation_key, call_index)
        """,
        "call_index",
    ),
    "leaves": ("from leaf_diffs", "call_index, is_harmless, path"),
    "gold": (
        """
        select
            simulation_key, gold_index, requestor, tool, arguments, verdict, call_index,
            is_needless, not is_agents as is_users, is_chosen_scope(rule, actor) as is_scored
        from scoped_gold_verdicts
        where case
            when is_agents or gd_actor() = 'both' then is_chosen_scope(rule, actor)
            else rule = 'effective' and actor = 'both'
        end
        """,
        "gold_index",
    ),
    "steps": ("select simulation_key, step, gd from gd_steps", "step"),
    "signs": (
        "select simulation_key, cause, detail, message_index, precedence from failure_signs",
        "precedence",
    ),
    "checks": (
        """
        select simulation_key, kind, subject, justification, check_index
        from failed_checks inner join simulations using (simulation_key)
        -- The causes take the database as failed where nothing was graded. No check said so.
        where kind != 'DB' or not is_db_match or try_cast(reward_breakdown ->> 'DB' as double) < 1
        """,
        "kind, check_index",
    ),
}


def conversations(session: Session, keys: list[int]) -> list[Record]:
    """Plain records that hold every sentence and label, in the order of `keys`.

    Each has the simulation's scores, what `words.heading` adds, `failed_checks`, `omissions`,
    `gd_series` and `messages`. A message has `marks` and `calls`, and a call a `label` and `diffs`.
    """
    session.keep(
        "step_drift", "simulation_scores", "traced_leaves", "database_agreement", "failure_signs"
    )
    pieces = {name: _by_key(session, keys, *query) for name, query in _PIECES.items()}
    settings = settings_in_words(session)
    shown_gold = {run.run_id for run in session.runs if run.was_shown_gold}
    return [
        _conversation({name: rows[key] for name, rows in pieces.items()}, settings, shown_gold)
        for key in keys
        if key in pieces["scores"]
    ]


def _by_key(session: Session, keys: list[int], sql: str, order: str) -> dict[int, list[Record]]:
    table = session.table(
        f"select simulation_key, * exclude (simulation_key) from ({sql}) "
        f"where simulation_key in (select unnest(?::bigint[])) order by simulation_key, {order}",
        [keys],
    )
    grouped, columns = defaultdict(list), table.columns[1:]
    for row in table.rows:
        grouped[row[0]].append(dict(zip(columns, row[1:], strict=True)))
    return grouped


def _conversation(pieces: dict[str, list[Record]], settings: str, shown_gold: set[str]) -> Record:
    messages, gold = pieces["messages"], pieces["gold"]
    users_gold = [each for each in gold if not each["is_scored"]]
    _place_calls(pieces, users_gold)
    said = [m["content"] for m in messages if m["role"] == "user" and m["content"]]
    record: Record = pieces["scores"][0] | {
        "user_gold_writes": len(users_gold),
        "user_omitted": sum(each["verdict"] != "aligned" for each in users_gold),
        "messages": messages,
        "failed_checks": [
            check | {"label": labels.check_label(check)} for check in pieces["checks"]
        ],
        "omissions": [
            each | {"label": labels.omission_label(each)}
            for each in gold
            if each["verdict"] != "aligned"
        ],
        "gd_series": [step["gd"] for step in pieces["steps"]],
        "last_user_message": said[-1] if said else None,
    }
    was_shown_gold = record["run_id"] in shown_gold
    record |= words.heading(record, pieces["signs"], settings, was_shown_gold=was_shown_gold)
    if record["turning_point"]:
        messages[record["turning_point"] - 1]["marks"].append(words.turning_mark(record["cause"]))
    return record


def _place_calls(pieces: dict[str, list[Record]], users_gold: list[Record]) -> None:
    """Put each call in its message, and each differing value in its call."""
    messages, calls = pieces["messages"], pieces["calls"]
    taken = {g["call_index"]: g["gold_index"] for g in users_gold if g["verdict"] == "aligned"}
    for message in messages:
        message["marks"] = [words.PRELOADED] if message["is_preloaded"] else []
        message["calls"] = []
    for call in calls:
        call["label"] = labels.call_label(call, taken.get(call["call_index"]))
        call["diffs"] = []
        messages[call.pop("message_index") - 1]["calls"].append(call)
    for leaf in pieces["leaves"]:
        calls[leaf["call_index"] - 1]["diffs"].append(labels.diff_in_words(leaf))
