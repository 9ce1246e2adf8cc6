"""What each comparison shows, in a word and in sentences."""

from collections.abc import Iterator

import numpy as np

from gd_sql.analysis.comparison.differences import SharedTasks
from gd_sql.analysis.statistics.power import Plan, Sample, plan
from gd_sql.analysis.statistics.resampling import ALPHA
from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.analysis.words.phrases import counted, listed, percent, points
from gd_sql.store.table import Record

UNCLEAR = "no clear difference"
TOO_FEW = "too few tasks"

# Keyed by the change in success and the change in total drift. None means no clear change.
_VERDICTS = {
    ("better", "better"): "better",
    ("better", None): "better",
    ("worse", "worse"): "worse",
    ("worse", None): "worse",
    ("better", "worse"): "mixed",
    ("worse", "better"): "mixed",
    (None, "better"): "less drift",
    (None, "worse"): "more drift",
}
_OPENINGS = {
    "better": "{b} is better than {a}",
    "worse": "{b} is worse than {a}",
    "mixed": "{b} is better than {a} in one way and worse in another",
    "less drift": "{b} drifts less than {a}, with no clear change in success",
    "more drift": "{b} drifts more than {a}, with no clear change in success",
    UNCLEAR: "There is no clear difference between {a} and {b}",
    TOO_FEW: "There are too few tasks to tell {b} from {a}",
}


def verdicts(shared: list[SharedTasks], differences: list[Record], detect: float) -> list[Record]:
    """One record per comparison and domain."""
    found = {(row["comparison"], row["domain"], row["measure"]): row for row in differences}
    rows = []
    for comparison, domain, columns in shared:
        success, drift = (found[comparison, domain, m] for m in ("success_rate", "total_drift"))
        unclear = TOO_FEW if success["low"] is None and drift["low"] is None else UNCLEAR
        changes = np.round(columns["success_rate_b"] - columns["success_rate_a"], 12)
        row = success | {
            "verdict": _VERDICTS.get((success["change"], drift["change"]), unclear),
            "success_rate_a": success["a"],
            "success_rate_b": success["b"],
            "fixed": int(np.sum(changes > 0)),
            "broken": int(np.sum(changes < 0)),
        }
        needs = Plan()
        if success["p"] is not None and not success["change"]:
            paired = ~np.isnan(changes)
            a, b = (
                Sample(columns[f"success_rate_{side}"][paired], columns[f"rewarded_{side}"][paired])
                for side in "ab"
            )
            needs = plan(a, b, detect, ALPHA / success["tests"])
        row |= needs._asdict()
        rows.append(row | {"sentence": " ".join(_sentences(row, drift, detect))})
    return rows


def answer(rows: list[Record]) -> str:
    """All the verdicts, in a few sentences."""
    # A comparison's last row is the one over all of its tasks.
    overall = list({row["comparison"]: row for row in rows}.values())
    if not overall:
        return ""
    if len(overall) == 1:
        [last] = overall
        clear = [row for row in rows[:-1] if row["verdict"] not in (UNCLEAR, TOO_FEW)]
        named = [f"{row['verdict']} in {row['domain'] or 'runs with no domain'}" for row in clear]
        by_domain = f" By domain: {listed(named, 4)}." if named else ""
        return str(last["sentence"]) + by_domain
    groups = {v: found for v in _OPENINGS if (found := [r for r in overall if r["verdict"] == v])}
    if len({row["run_a"] for row in overall}) > 1:
        tallies = ", ".join(f"{verdict}: {len(found):,}" for verdict, found in groups.items())
        return f"Of {len(overall):,} comparisons with a baseline, {tallies}."
    lists = [
        f"{verdict.capitalize()}: {listed(names, 2 if len(groups) > 2 else 3)}."
        for verdict, found in groups.items()
        for names in [list(dict.fromkeys(row["run_b"] for row in found))]
    ]
    opening = f"Against {overall[0]['run_a']}, with Holm's correction for several candidates."
    return " ".join([opening, *lists])


def _sentences(row: Record, drift: Record, detect: float) -> Iterator[str]:
    if not row["tasks"] and not drift["tasks"]:
        yield f"{row['run_a']} and {row['run_b']} have no task with a result on both sides."
        return
    where = {None: "", ALL_DOMAINS: " over all domains"}.get(row["domain"], f" in {row['domain']}")
    yield _OPENINGS[row["verdict"]].format(a=row["run_a"], b=row["run_b"]) + f"{where}."
    if row["tasks"]:
        spread = ""
        if row["low"] is not None:
            spread = f", 95% interval {points(row['low'], '+')} to {points(row['high'], '+')}"
        yield (
            f"Success goes from {percent(row['a'])} to {percent(row['b'])} on "
            f"{counted(row['tasks'], 'task')} ({points(row['difference'], '+')} points{spread}), "
            f"with {row['fixed']:,} fixed and {row['broken']:,} broken."
        )
    if drift["tasks"]:
        verb = {"better": "falls", "worse": "rises", None: "goes"}[drift["change"]]
        yield f"Total drift {verb} from {drift['a']:.2f} to {drift['b']:.2f}."
    if row["detectable"] is not None:
        yield (
            f"These runs could detect a change in success of about {points(row['detectable'])} "
            "points or more."
        )
    if row["detectable"] is not None and row["detectable"] > detect:
        tasks = f"about {counted(row['tasks_needed'], 'task')}"
        opening = f"A change of {points(detect)} points would need"
        if row["trials_needed"] is None:
            yield f"{opening} {tasks}: more trials of these would not do."
        else:
            trials = counted(row["trials_needed"], "trial")
            yield f"{opening} at least {trials} per task, or {tasks}."
