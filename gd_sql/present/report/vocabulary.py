"""The words and symbols that the page's script shows for the codes in its data."""

from gd_sql.analysis.overview.audit import MEANINGS
from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.glossary import CAUSE_LABELS, UNSCORED
from gd_sql.present.report.evidence import Evidence
from gd_sql.store.table import Record

_OUTCOMES = {
    "success": ("✓", "success", "This simulation succeeded."),
    "no_reward": ("?", "no reward", "This simulation has no reward."),
}


def filters(evidence: Evidence, short_names: dict[str, dict[str, str]]) -> dict[str, Record]:
    """Each filter's label and the words for its values. Only links set those with no menu."""
    menus: dict[str, tuple[str, dict[str, str]]] = {
        "run": ("Run", evidence.with_warnings(short_names["run"])),
        "domain": ("Domain", {}),
        "task": ("Task", short_names["task"]),
        "outcome": ("Outcome", {"no_reward": "no reward"}),
        "cause": ("Cause", CAUSE_LABELS),
        "tool": ("Tool that went wrong", {}),
        "unscored": ("Why not scored", UNSCORED),
    }
    others = {
        "experiment": ("Experiment", {}),
        "tasks": (
            "Tasks",
            {name: words for name, (words, _) in sorted(evidence.task_sets.items())},
        ),
        "argument": ("Wrong argument", {}),
        "unwanted": ("Unwanted write, in a success whose database was checked", {}),
        "unseen": ("Unwanted write that the reward cannot see", {}),
        "finding": ("Audit", MEANINGS),
        "gd_bin": ("Mean GD", {}),
        "has_unwanted": ("Succeeded with an unwanted write", {}),
        "scored": ("Scored", {}),
        "has_gd": ("Has a GD", {}),
        "has_omission": ("Has an omission", {}),
        "has_misaligned": ("Has a misaligned write", {}),
        "once": ("Each conversation once per", {}),
    }
    return {
        name: {"label": label, "words": words, "has_menu": name in menus}
        for name, (label, words) in (menus | others).items()
    }


def symbol(cause: str) -> str:
    """Two letters that tell a cause from the others without its colour."""
    first, *rest = CAUSES[cause].label.upper().split()
    return first[0] + (rest[0][0] if rest else "")


def marks() -> dict[str, Record]:
    """How the grid and the list show each outcome and cause."""
    causes = {cause: (symbol(cause), w.label, w.sentence) for cause, w in CAUSES.items()}
    return {
        name: {"name": name, "symbol": letters, "label": label, "sentence": sentence}
        for name, (letters, label, sentence) in (_OUTCOMES | causes).items()
    }
