"""The charts of the detail sections."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from gd_sql.analysis.inference.curves import FLAG
from gd_sql.analysis.words.groups import NO_DOMAIN
from gd_sql.analysis.words.phrases import percent
from gd_sql.present.report.content import Bar, Bars, Line, Plot, Segment
from gd_sql.present.report.evidence import Evidence, link
from gd_sql.present.report.sections.ranking import MAX_PANELS
from gd_sql.present.text import exact
from gd_sql.store.runs import POOLED
from gd_sql.store.table import Record, Table

_ROC_LINES = {
    "gd_mean": ("first", "GD"),
    FLAG: ("second", "trivial flag"),
    "total_drift": ("third", "total drift"),
}
_SEQUENCE_LINES = {"gd": ("first", "GD"), "rolling_omission_rate": ("second", "omission rate")}
_OUTCOMES = {"success": ("passed", "Successes"), "failure": ("failed", "Failures")}


def _split(rows: list[Record], *columns: str) -> list[list[Record]]:
    return [list(own) for _, own in groupby(rows, lambda row: [row[c] for c in columns])]


def pool_of(row: Record) -> str:
    domain = row["domain"] or NO_DOMAIN
    if row["group_name"] == POOLED:
        return domain
    return row["group_name"] if domain in row["group_name"] else f"{row['group_name']} ({domain})"


def histograms(table: Table, evidence: Evidence, by: str) -> Iterator[Bars]:
    for pool in _split(table.records(), "group_name", "domain")[:MAX_PANELS]:
        for rows in _split(pool, "outcome"):
            if not rows[0]["with_gd"]:
                continue
            kind, name = _OUTCOMES[rows[0]["outcome"]]
            bars = []
            for row in rows:
                size, share = row["simulations"], row["share"]
                target = link(evidence.of_row(by, row), size, f"{size:,} ({percent(share)})")
                bars.append(Bar(row["gd_bin"], target, [Segment(kind, share, target)][:size]))
            omission = rows[0]["omission_rate"]
            note = f"{percent(rows[0]['coverage'])} have a GD."
            note += "" if omission is None else f" The omission rate is {omission:.2f}."
            yield Bars(f"{name} by mean GD: {pool_of(rows[0])}", bars, note=note, is_compact=True)


def roc_plots(table: Table) -> Iterator[Plot]:
    for pool in _split(table.records(), "group_name", "domain")[:MAX_PANELS]:
        lines = [Line("guide", "", [(0, 0), (1, 1)])]
        for rows in _split(pool, "score"):
            kind, name = _ROC_LINES[rows[0]["score"]]
            label = f"{name}: AUC {rows[0]['auc']:.2f}, coverage {percent(rows[0]['coverage'])}"
            points = [(row["successes_flagged"], row["failures_flagged"]) for row in rows]
            lines.append(Line(kind, label, points))
        title = f"Failures flagged (ROC): {pool_of(pool[0])}"
        yield Plot(title, ["0", "successes flagged", "1"], ["0", "1"], lines)


def sequence_plots(table: Table) -> Iterator[Plot]:
    for rows in _split(table.records(), "experiment", "trial"):
        first, last = rows[0]["step"], rows[-1]["step"]
        places = [(row["step"] - first) / max(last - first, 1) for row in rows]
        lines = [
            Line(
                kind,
                name,
                [(x, r[c]) for x, r in zip(places, rows, strict=True) if r[c] is not None],
            )
            for c, (kind, name) in _SEQUENCE_LINES.items()
        ]
        for x, (before, row) in zip(places[1:], pairwise(rows), strict=True):
            if row["domain"] != before["domain"]:
                label = "the domain changes" if len(lines) == len(_SEQUENCE_LINES) else ""
                lines.append(Line("guide", label, [(x, 0), (x, 1)]))
        title = f"{rows[0]['experiment']}, trial {exact(rows[0]['trial'])}"
        yield Plot(title, [f"step {first:,.0f}", f"{last:,.0f}"], ["0", "1"], lines)
