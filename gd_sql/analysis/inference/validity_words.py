"""What the tables of `gd-sql stats` show, in sentences."""

from gd_sql.analysis.scores import SCORES
from gd_sql.analysis.statistics import separation
from gd_sql.analysis.words.groups import group_of, named, widest_groups
from gd_sql.analysis.words.phrases import capitalised, percent
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

THE_FLAG = "The flag is any mismatch with gold."

HEADINGS = {
    "auc_low": "low",
    "auc_high": "high",
    "baseline_auc": "flag's AUC",
    "coverage": "coverage",
    "difference": "AUC less flag's",
    "difference_low": "low",
    "difference_high": "high",
    "against_flag": "against the flag",
}

_THAT_FLAG = "that flag"
_VERDICTS = {
    separation.FAILURES_HIGHER: "is higher in failures than in successes",
    separation.SUCCESSES_HIGHER: "does worse than chance, being higher in successes,",
    separation.UNCLEAR: "does not clearly tell failures from successes",
}
_AGAINST_FLAG = {
    separation.BELOW_FLAG: "does worse than",
    separation.ABOVE_FLAG: "does better than",
    separation.SAME_AS_FLAG: "does exactly as well as",
    separation.UNCLEAR: "does not clearly differ from",
}


def about_auc(session: Session, table: Table) -> str:
    """The answer of the AUC table, which is about its first score.

    It gives the verdicts under the current rule, and then those that the other rule changes.
    """
    everything = widest_groups(table.records())
    score = everything[0]["score"] if everything else "gd_mean"
    under_both = [row for row in everything if row["score"] == score]
    rows = [row for row in under_both if row["rule"] == session.settings["rule"]]
    name = capitalised(SCORES[score])
    verdicts = _clauses(rows, rows, "verdict")
    if not verdicts:
        return f"{name} cannot be tested: that needs successes and failures whose scores differ."
    sentences = [f"{name} {'. It '.join(verdicts)}."]
    if against := _clauses(rows, rows, "against_flag"):
        sentences.append(f"It {', and '.join(against[:2])}.")
    said = {group_of(row): row for row in rows}
    changes = []
    for column in ("verdict", "against_flag"):
        other = [row for row in under_both if row[column] != said[group_of(row)][column]]
        changes += _clauses(other, rows, column)
    if changes:
        sentences.append(f"Under the {session.rules[-1]} rule it {', and '.join(changes[:2])}.")
    return " ".join(sentences).replace(_THAT_FLAG, "just flagging any mismatch with gold", 1)


def _clauses(rows: list[Record], among: list[Record], column: str) -> list[str]:
    if column == "verdict":
        wording, detail = _VERDICTS, _auc
    else:
        wording, detail = (
            {k: f"{words} {_THAT_FLAG}" for k, words in _AGAINST_FLAG.items()},
            _gap,
        )
    return [
        f"{words} in {named(found, among, detail)}"
        for verdict, words in wording.items()
        if (found := [row for row in rows if row[column] == verdict])
    ]


def about_early_warning(session: Session, table: Table) -> str:
    rows = [
        row
        for row in widest_groups(table.records())
        if (row["score"], row["rule"]) == ("after_1_write", session.settings["rule"])
        and row["progress"] is not None
    ]
    if not rows:
        return "No simulation with a reward made a write, so there is no early warning to test."
    sizes = [row["failures"] + row["successes"] for row in rows]
    progress, complete = (
        sum(row[fact] * size for row, size in zip(rows, sizes, strict=True)) / sum(sizes)
        for fact in ("progress", "share_complete")
    )
    return (
        f"The first write comes {percent(progress)} of the way through a conversation on average, "
        f"and in {percent(complete)} of those with a write it is the only one."
    )


def about_sensitivity(table: Table) -> str:
    aucs: dict[tuple[str, str | None], list[Record]] = {}
    for row in table.records():
        if row["auc"] is not None:
            aucs.setdefault(group_of(row), []).append(row)
    if not aucs:
        return "Mean GD has no AUC under any setting."
    spans = [sorted(rows, key=lambda row: row["auc"]) for rows in aucs.values()]
    widest = max(spans, key=lambda rows: rows[-1]["auc"] - rows[0]["auc"])
    where = named(widest[:1], [rows[0] for rows in spans])
    return (
        f"The settings move mean GD's AUC {'most ' if len(spans) > 1 else ''}in {where}, "
        f"from {widest[0]['auc']:.2f} to {widest[-1]['auc']:.2f}."
    )


def _auc(row: Record) -> str:
    return f"AUC {row['auc']:.2f}"


def _gap(row: Record) -> str:
    if row["against_flag"] not in (separation.BELOW_FLAG, separation.ABOVE_FLAG):
        return ""
    return f"AUC {'higher' if row['difference'] > 0 else 'lower'} by {abs(row['difference']):.2f}"
