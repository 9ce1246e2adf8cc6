"""The tables that stay folded until they are wanted."""

from gd_sql._version import __version__
from gd_sql.analysis import build_table
from gd_sql.analysis.notes import settings_in_words
from gd_sql.analysis.shown_gold import marked
from gd_sql.present.report import tables
from gd_sql.present.report.content import Finding, Linked, Section
from gd_sql.present.report.evidence import YES, Evidence
from gd_sql.present.report.sections import curves
from gd_sql.store.session import Session
from gd_sql.store.table import Table


def _plain(session: Session, names: str) -> list[Linked]:
    return [tables.plain(build_table(session, name)) for name in names.split()]


def headline(session: Session, evidence: Evidence, table: Table) -> Section:
    return Section(
        "headline",
        "Headline",
        "Every measure on all of a run's tasks. pass^k is the chance that k trials all pass.",
        tables=[
            tables.linked(table, evidence, session.settings["by"], {"simulations": {}}),
            *_plain(session, "pass_k"),
        ],
    )


def reconciliation(table: Table) -> Section:
    return Section(
        "reconciliation",
        "Reconciliation",
        "The benchmark's own checks, recomputed from the transcripts.",
        tables=[tables.plain(table.answering(""))],
    )


def distribution(session: Session) -> Section:
    return Section(
        "distribution",
        "Distribution",
        "With few writes in a simulation, its GD is close to all or nothing.",
        tables=_plain(session, "distribution tool_types"),
    )


def omissions(session: Session, evidence: Evidence) -> Section:
    return Section(
        "omissions",
        "Omissions",
        "A gold write is attempted if a call to its tool was wrong or rejected. Such a call counts "
        "twice: as a misaligned write and as an omission.",
        tables=[
            *_plain(session, "omissions"),
            tables.linked(
                build_table(session, "omissions_by_cause"),
                evidence,
                session.settings["by"],
                {"simulations": {"has_omission": YES}},
            ),
        ],
    )


def dynamics(session: Session, _: Evidence) -> Section:
    effects, recovery = build_table(session, "dynamics"), build_table(session, "recovery")
    return Section(
        "dynamics",
        "Within a conversation",
        "Whether one wrong write leads to another, and whether the agent recovers.",
        [Finding(table.answer) for table in (effects, recovery) if table.answer],
        tables=[
            *(tables.plain(table.answering("")) for table in (effects, recovery)),
            *_plain(session, "error_by_turn"),
        ],
        figures={"error_by_turn": "The share of writes that are misaligned, by turn."},
    )


def sequence(session: Session) -> Section:
    trend, points = build_table(session, "trend"), build_table(session, "sequence_curves")
    plots = list(curves.sequence_plots(points))
    findings = [Finding(trend.answer)]
    if plots and (total := points.first(1).records()[0]["sequences"]) > len(plots):
        findings.append(Finding(f"The {len(plots)} longest of {total:,} sequences are drawn."))
    return Section(
        "across-tasks",
        "Across tasks",
        "Whether drift grows along a sequence: one trial of every task, in the order they ran.",
        findings,
        charts=plots,
        tables=[tables.plain(trend.answering(""))],
        figures={"sequence": "GD and the omission rate across tasks, in order of start."},
    )


def sensitivity(session: Session) -> Section:
    return Section(
        "sensitivity",
        "Sensitivity",
        "Whether GD's AUC survives other settings.",
        tables=_plain(session, "sensitivity"),
    )


def provenance(session: Session) -> Section:
    inputs = session.table(
        "select run_name, experiment, domain, agent_model, simulations, "
        "coalesce('XXH128 ' || source_xxh128, 'SHA-256 ' || source_sha256) as digest "
        "from runs order by run_name"
    )
    return Section(
        "provenance",
        "Provenance",
        f"Made by gd-sql {__version__}: {settings_in_words(session)}, {session.resamples:,} "
        f"resamples, seed {session.seed}.",
        tables=[Linked(marked(session, inputs.titled("Inputs")), [])],
    )
