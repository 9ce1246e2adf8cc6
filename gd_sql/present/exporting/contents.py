"""What an export holds, and the columns that identify a row of each relation."""

from gd_sql.store.definitions import definitions

START_WITH = ("simulation_scores", "failure_causes", "write_verdicts", "gold_verdicts", "runs")

_GROUP = "group_name domain"
_SIMULATION = "simulation_uid"
_AUDITED = "run_id simulation_id"

# The views in which a row depends on one simulation alone, with the rest of their keys.
PER_SIMULATION = {
    "argument_diffs": "call_index argument",
    "check_parity": "gold_index",
    "database_agreement": "",
    "failed_checks": "kind check_index",
    "failure_causes": "",
    "failure_signs": "cause",
    "gd_steps": "step",
    "gold_verdicts": "gold_index",
    "leaf_diffs": "call_index path difference",
    "pooled_scores": "",
    "recoveries": "gold_index",
    "reward_disagreements": "",
    "simulation_scores": "",
    "tool_tallies": "tool",
    "unwanted_successes": "call_index",
    "user_gold_verdicts": "gold_index",
    "value_origins": "call_index side leaf",
    "write_dynamics": "call_index",
    "write_verdicts": "call_index",
}
STATISTICS = {
    "leaderboard": _GROUP,
    "causes": f"{_GROUP} cause",
    "auc": f"{_GROUP} rule score",
    "early_warning": f"{_GROUP} rule score",
    "sensitivity": f"{_GROUP} rule basis window",
    "trend": "experiment trial score",
    "dynamics": f"{_GROUP} rule effect",
    "recovery": f"{_GROUP} rule",
}
_KEYS = {
    **{name: f"{_SIMULATION} {rest}" for name, rest in PER_SIMULATION.items()},
    **{f"stats_{name}": key for name, key in STATISTICS.items()},
    "runs": "run_id",
    "run_tools": "run_id tool",
    "tasks": "run_id task_id",
    "task_actions": "run_id task_id gold_index",
    "simulations": _SIMULATION,
    "messages": f"{_SIMULATION} message_index",
    "tool_calls": f"{_SIMULATION} call_index",
    "gold_actions": f"{_SIMULATION} gold_index",
    "action_checks": f"{_SIMULATION} gold_index",
    "outcome_checks": f"{_SIMULATION} check_index",
    "run_policies": "run_id",
    "built_in_rejections": "prefix",
    "user_rejections": "prefix",
    "tool_catalogue": "tool",
    "tool_overrides": "tool",
    "tool_types": "run_id tool",
    "tool_usage": "domain tool tool_type type_source",
    "built_in_equivalences": "tool argument kind",
    "user_equivalences": "tool argument kind",
    "equivalences": "tool argument kind origin",
    "sequence_simulations": _SIMULATION,
    "gd_sequence": "experiment trial step",
    "specimens": _SIMULATION,
    "argument_hotspots": f"{_GROUP} tool argument",
    "cause_summary": f"{_GROUP} cause",
    "distribution": _GROUP,
    "errors_by_turn": f"{_GROUP} turn",
    "hotspots": f"{_GROUP} tool outcome",
    "leaderboard_tasks": f"{_GROUP} task_key",
    "omissions_by_cause": f"{_GROUP} outcome cause",
    "pass_k": f"{_GROUP} k",
    "reconciliation": _GROUP,
    "score_summary": _GROUP,
    "standings": _GROUP,
    "suspect_tasks": f"{_GROUP} task_id suspicion tool argument",
    "task_means": f"{_GROUP} task_key",
    "tool_hotspots": f"{_GROUP} tool",
    "unscored_counts": f"{_GROUP} unscored_reason",
    "validity": f"{_GROUP} outcome",
    "audit_db_disagreements": _AUDITED,
    "audit_gold_conflicts": _AUDITED,
    "audit_identities": f"{_AUDITED} detail",
    "audit_missing_trials": "run_id task_id",
    "audit_repeated_trials": "run_id task_id trial",
    "audit_shared_conversations": _AUDITED,
    "audit_unanswered_calls": f"{_AUDITED} detail",
    "audit_unknown_tools": "run_id tool",
    "audit_unreproduced_checks": f"{_AUDITED} detail",
    "audit_unscored": _AUDITED,
    "audit_findings": f"finding {_AUDITED} task_id tool detail",
}
_LEFT_OUT = {
    # Bookkeeping, and the words that the causes look for.
    *("warehouse_info", "run_sources", "cause_markers", "cause_order"),
    # Empty until two sides are named.
    *("compared_tasks", "compared_tools", "compared_causes", "moved_tasks"),
    # A second copy of every result, and a view that grows with the square of the trials.
    *("call_results", "preference_pairs"),
}


def relations(kind: str) -> list[str]:
    return [
        name
        for name, d in definitions().items()
        if d.is_public and d.kind == kind and name not in _LEFT_OUT
    ]


def key_of(name: str) -> list[str]:
    return _KEYS.get(name, "").split()
