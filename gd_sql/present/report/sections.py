"""What the report says, in order. Both templates render this."""

from dataclasses import dataclass, field, replace

from gd_sql.analysis import build_table
from gd_sql.analysis.comparison import ALL_DOMAINS, Side, compare
from gd_sql.analysis.diagnosis import specimens
from gd_sql.analysis.shared import left_out
from gd_sql.store.runs import Run
from gd_sql.store.session import Session
from gd_sql.store.table import Table

SPECIMENS = 20
_MAX_ROWS = 400
_MAX_COMPARISONS = 20

_CAPTIONS = {
    "gd_by_outcome": "Mean GD of each simulation, for successes and for failures.",
    "roc": "ROC curves. The dashed one is the trivial baseline, which flags any mismatch with "
    "gold, on the simulations that have a GD.",
    "hotspots": "Misaligned writes and omitted gold writes, by tool.",
    "specimen": "GD at each step of the first specimen.",
    "sequence": "GD and the omission rate, with the window sliding across tasks in order of start.",
}


@dataclass
class Section:
    """`tables` are cut to fit a page, and `whole` has them uncut, for the findings."""

    anchor: str
    title: str
    introduction: str
    figures: dict[str, str] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    whole: dict[str, Table] = field(default_factory=dict)


def build_sections(session: Session, baseline: str | None) -> list[Section]:
    stated_once = left_out(session)

    def section(
        title: str, introduction: str, names: str = "", figures: str = "", **extra: Table
    ) -> Section:
        whole = {name: build_table(session, name) for name in names.split()} | extra
        return Section(
            title.lower().replace(" ", "-"),
            title,
            introduction,
            {name: _CAPTIONS[name] for name in figures.split()},
            [_fitted(table, stated_once) for table in whole.values()],
            whole,
        )

    sections = [
        section(
            "Headline",
            "A write is a tool call that changes state. Goal drift (GD) is the share of recent "
            "writes that match no gold write. The omission rate is the share of gold writes left "
            "undone. The exact rule compares as the benchmark does. The effective rule leaves out "
            "rejected calls and overlooks harmless differences, such as the order of a list.",
            "headline pass_k",
        ),
        section(
            "Reconciliation",
            "The benchmark's own action checks, recomputed from the transcripts, and what the "
            "audit finds in the data.",
            "reconciliation audit_counts",
        ),
        section(
            "Validity",
            "Whether the scores tell failures from successes. An AUC of 0.5 is chance.",
            "validity auc early_warning",
            "gd_by_outcome roc",
        ),
        section(
            "Distribution",
            "With few writes in a simulation, its GD is close to all or nothing.",
            "distribution tool_types",
        ),
        section(
            "Omissions",
            "A gold write is attempted if a call to its tool was wrong or rejected. Such a call "
            "counts twice: as a misaligned write and as an omission.",
            "omissions",
        ),
        section(
            "Hot spots",
            "The tools and arguments to look at first.",
            "hotspots arguments",
            "hotspots",
        ),
        section(
            "Specimens",
            "Onset is the first misaligned step. Streak is the longest run of misaligned writes to "
            "one tool. From the lock step on, GD stays at 1.",
            figures="specimen",
            specimens=specimens(session, SPECIMENS),
        ),
        section("Across tasks", "Whether drift grows as a trial goes on.", "trend", "sequence"),
        section("Sensitivity", "Whether the AUC survives other settings.", "sensitivity"),
        section(
            "Suspect tasks",
            "Where the task or its gold may be at fault rather than the agent.",
            "suspect_tasks",
        ),
    ]
    if comparisons := _comparisons(session, baseline):
        sections.append(
            section(
                "Comparison",
                "In each domain, the others (B) are compared with the largest (A). The p "
                "values are not adjusted for the number of comparisons.",
                "",
                "",
                **comparisons,
            )
        )
    return sections


def _fitted(table: Table, stated_once: str) -> Table:
    notes = [note.replace(stated_once, "").strip() for note in table.notes]
    if len(table.rows) > _MAX_ROWS:
        notes.append(f"The first {_MAX_ROWS} of {len(table.rows):,} rows.")
    return replace(table, rows=table.rows[:_MAX_ROWS], notes=list(filter(None, notes)))


def _comparisons(session: Session, baseline: str | None) -> dict[str, Table]:
    pairs = [
        (groups[0], other)
        for domain in sorted({run.domain for run in session.runs if run.domain})
        for sides in [_groups([r for r in session.runs if r.domain == domain and r.simulations])]
        for groups in [sorted(sides, key=lambda side: side[0] != baseline)]
        for other in groups[1:]
    ]
    compared = [compare(session, *pair) for pair in pairs[:_MAX_COMPARISONS]]
    if not compared:
        return {}
    rows, notices = [], []
    for ((a, _), (b, _)), comparison in zip(pairs, compared, strict=False):
        rows += [(a, b, *row) for row in comparison.differences.rows if row[0] != ALL_DOMAINS]
        notices += [
            f"{b}: {note}" for note in comparison.differences.notes if note.startswith("Notice")
        ]
    if len(pairs) > len(compared):
        notices.append(f"The first {len(compared)} of {len(pairs):,} comparisons.")
    first = compared[0].differences
    differences = Table(
        ("run_a", "run_b", *first.columns), ("VARCHAR", "VARCHAR", *first.types), rows
    )
    differences = differences.titled(
        "B minus A, paired by task",
        " ".join(("run_a", "run_b", *first.shown)),
        [first.notes[-1], *notices],
    )
    movers = compared[0]._asdict() if len(compared) == 1 else {}
    return movers | {"differences": differences}


def _groups(runs: list[Run]) -> list[Side]:
    """The experiments, or the runs if there is only one experiment, largest first."""
    has_experiments = len({run.experiment for run in runs}) > 1
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(run.experiment if has_experiments else run.run_name, []).append(run)
    return sorted(groups.items(), key=lambda side: (-sum(r.simulations for r in side[1]), side[0]))
