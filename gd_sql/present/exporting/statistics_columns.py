"""What the columns of the exported statistics mean. Those of the views are explained in sql/."""

_LOW = "Lower end of the 95% interval of {}. Null with too few tasks."
_HIGH = "Upper end of the 95% interval of {}. Null with too few tasks."
_SHARED = {
    "group_name": "The experiment, run or model that is pooled, or all runs.",
    "domain": "Benchmark domain, such as retail.",
    "rule": "The matching rule: exact or effective.",
    "basis": "What a step of GD is: writes, calls or turns.",
    "window": "Steps in the window of GD.",
    "score": "The score that is tested.",
    "tasks": "Tasks that the estimate rests on.",
    "coverage": "The share of the simulations that have the score.",
    "note": "Why a value is missing, or why the row is set apart.",
    "verdict": "What the row shows, in words.",
    "failures": "Failures that have the score.",
    "successes": "Successes that have the score.",
    "failure_mean": "The mean score of those failures.",
    "success_mean": "The mean score of those successes.",
    "auc": "The chance that a failure scores higher than a success, with ties as one half.",
    "baseline_auc": "The AUC of the trivial flag, total_drift > 0, on the same simulations.",
    "difference": "auc less baseline_auc.",
    "against_flag": "Whether the score does better or worse than the trivial flag.",
    "p": "Two-sided Mann-Whitney p, with the tie and continuity corrections.",
    "p_uncorrected": "The same p with neither correction.",
}
_OWN = {
    "early_warning": {
        "score": "How many of the first writes the misaligned share is taken over.",
        "share_complete": "The share of the conversations that make no later write.",
        "progress": "How far through its conversation the last of those writes comes, from 0 to 1.",
    },
    "trend": {
        "experiment": "The experiment whose simulations make the sequence.",
        "trial": "The trial whose simulations make the sequence.",
        "mean": "The mean of the score.",
        "curve": "The score along the sequence, as a JSON list.",
        "n": "Simulations that have the score.",
        "rho": "Spearman's correlation of the score with its place in the whole sequence.",
        "rho_within": "That correlation within domains.",
        "p": "Its p, from permuting simulations within their domain.",
        "controlled_n": "Simulations whose task another experiment also ran.",
        "controlled_rho": "The correlation for the score less other experiments' mean on the task.",
        "controlled_p": "The p of controlled_rho.",
    },
    "dynamics": {
        "effect": "snowballing, depth or context.",
        "writes": "Writes that the estimate rests on.",
        "raw": "The change in the chance that a write is misaligned.",
        "controlled": "That change with the task, write number and experiment held fixed.",
    },
    "recovery": {
        "attempted": "Gold writes that a misaligned or rejected call attempted.",
        "recovered": "Those that a later call took.",
        "recovery_rate": "recovered / attempted.",
        "low": _LOW.format("recovery_rate"),
        "high": _HIGH.format("recovery_rate"),
    },
    "causes": {
        "cause": "Why the simulations failed.",
        "failures": "Failures with the cause.",
        "tasks": "Tasks that those failures belong to.",
        "share": "Their share of the group's failures in the domain.",
        "low": _LOW.format("share"),
        "high": _HIGH.format("share"),
        "commonest_details": "Up to three details, commonest first, each with its count.",
        "commonest_detail": "The first of those details.",
        "example": "What `gd-sql show` takes to open a conversation with this cause.",
        "example_run": "The name of the run of a conversation to read.",
        "example_run_id": "That run's run_id.",
        "example_id": "That conversation's simulation_id.",
    },
    "leaderboard": {
        "row_name": "The model where that tells the group from the others, else the group.",
        "rank": "Place in the domain, by success and then total drift. Null if set apart.",
        "set_apart": "Why the group is not ranked, such as too_small or shown_gold.",
        "simulations": "Simulations of those tasks.",
        "success_rate": "The share of trials that succeed, averaged over tasks.",
        "total_drift": "Total drift, averaged over tasks.",
        "gd_mean": "Mean GD, averaged over the tasks that have one.",
        "omission_rate": "The omission rate, averaged over the tasks that have one.",
        "coverage": "The share of the simulations that have a GD.",
        "run_ids": "The runs in the group, as a JSON list.",
    },
}
_SUFFIXES = {
    "low": _LOW,
    "high": _HIGH,
    "mark": "Whether {} is the best, or tied because it cannot be told from the best.",
}


def meaning(table: str, column: str) -> str | None:
    estimate, _, suffix = column.rpartition("_")
    derived = _SUFFIXES[suffix].format(estimate) if suffix in _SUFFIXES else None
    return (_SHARED | _OWN.get(table, {})).get(column, derived)
