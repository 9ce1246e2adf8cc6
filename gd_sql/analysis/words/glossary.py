"""Plain words for column names and for codes. The terminal, LaTeX and the report share them."""

from gd_sql.analysis.scores import SCORES
from gd_sql.analysis.words.causes import CAUSES, MISTAKES

# A column that is not here is headed by its name, with spaces.
_HEADINGS = SCORES | {
    "agent_model": "model",
    "aligned": "aligned writes",
    "attempted": "attempted and failed",
    "auc_high": "AUC high",
    "auc_low": "AUC low",
    "calls_gd_max": "highest GD by calls",
    "calls_gd_min": "lowest GD by calls",
    "checks": "action checks",
    "db_checks": "database checks",
    "db_checks_agreeing": "database checks agreeing",
    "gd_median": "median GD",
    "gd_series": "GD by step",
    "grain": "what it holds",
    "k": "trials (k)",
    "lock_step": "GD is 1 from",
    "message_index": "message",
    "no_write": "made no write",
    "no_write_share_of_failures": "failures with no write",
    "onset": "first wrong step",
    "p_uncorrected": "uncorrected p",
    "pass_k": "all k pass",
    "pass_k_errors_fail": "with errors as failures",
    "run_id": "run id",
    "share_gd_zero": "share with GD 0",
    "share_misaligned": "share with a misaligned write",
    "source_format": "format",
    "streak": "longest streak",
    "tool_type": "type",
    "type_source": "typed by",
    "unscored_reason": "why not scored",
}
_ACRONYMS = {"gd": "GD", "auc": "AUC", "db": "database"}

UNSCORED = {
    "infrastructure_error": "infrastructure error",
    "no_transcript": "no transcript",
    "no_gold": "gold unknown",
    "calls_not_in_transcript": "calls missing from the transcript",
    "unreadable_arguments": "unreadable arguments",
    "unknown_tool_type": "tool of unknown type",
}
CAUSE_LABELS = {cause: words.label for cause, words in CAUSES.items()}

# The columns that hold codes. A code that is not listed reads well with spaces.
_CODES: dict[str, dict[str, str]] = {
    "cause": CAUSE_LABELS,
    "difference": {},
    "finding": {"db_disagreement": "database disagreement"},
    "harm": {},
    "kind": {"outside_gold": "not in the gold"},
    "measure": SCORES,
    "mistake": MISTAKES,
    "origin": {},
    "outcome": {},
    "pattern": {},
    "score": SCORES,
    "source_format": {"tau1": "tau-bench v1"},
    "termination_reason": {
        "user_stop": "the user stopped",
        "agent_stop": "the agent stopped",
        "max_steps": "step limit reached",
    },
    "set_apart": {},
    "suspicion": {
        "failure_without_mismatch": "unexplained failure",
        "success_with_mismatch": "success omits gold",
    },
    "usual_cause": CAUSE_LABELS,
    "type_source": {},
    "unscored_reason": UNSCORED,
    "verdict": {},
}


def heading(column: str) -> str:
    if column in _HEADINGS:
        return _HEADINGS[column]
    words = column.removesuffix("_name").removesuffix("_id").split("_")
    return " ".join(_ACRONYMS.get(word, word) for word in words)


def plain(column: str, value: str) -> str:
    """A code in words. Other text, which may be the user's, is left as it is."""
    if column not in _CODES or not value.isidentifier():
        return value
    return _CODES[column].get(value) or value.replace("_", " ")


def detail_in_words(cause: str, detail: str) -> str:
    """A failure's detail for a reader. Only that of `cut_short` is a code: why it ended."""
    return plain("termination_reason", detail) if cause == "cut_short" else detail
