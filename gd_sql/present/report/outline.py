"""The report's sections in order, and the two threads that make them."""

from dataclasses import replace

from gd_sql.analysis import build_table
from gd_sql.analysis.notes import left_out
from gd_sql.analysis.pools import MOST_GROUPS, by_domain_unless_told
from gd_sql.present.report import opening, rendering
from gd_sql.present.report.content import Linked, Report, Section
from gd_sql.present.report.embedding import Explorer
from gd_sql.present.report.evidence import Evidence
from gd_sql.present.report.sections import details, validity
from gd_sql.present.report.sections.causes import causes
from gd_sql.present.report.sections.comparison import comparison
from gd_sql.present.report.sections.hot_spots import hot_spots
from gd_sql.present.report.sections.leads import specimens, suspects
from gd_sql.present.report.sections.ranking import ranking
from gd_sql.present.report.sections.trust import trust
from gd_sql.store.session import Session

_SUMMARY = ("best", "causes", "trust", "hot-spots", "suspect-tasks")
_DETAILS = (
    *("headline", "reconciliation", "validity", "distribution", "omissions", "specimens"),
    *("dynamics", "across-tasks", "sensitivity", "provenance"),
)


def empty_report(session: Session) -> Report:
    title, warnings = opening.title(session), opening.warnings(session)
    return Report(title, warnings, opening.NOTHING, [details.provenance(session)])


def build_report(
    session: Session, evidence: Evidence, baseline: str | None, explorer: Explorer | None = None
) -> Report:
    with session.alongside(lambda twin: (_on_groups(twin, evidence, baseline), twin)) as pending:
        made = _on_conversations(session, evidence, explorer)
        on_groups, other = pending()
        sections = {section.anchor: section for section in (*made, *on_groups)}
        if explorer:
            explorer.add_audit(other)
        stated_once = left_out(other)
    for section in sections.values():
        section.tables = [_without(linked, stated_once) for linked in section.tables]
    return Report(
        opening.title(session),
        opening.warnings(session),
        opening.LEDE,
        [sections[anchor] for anchor in _DETAILS],
        opening.MEASURES,
        [sections[anchor] for anchor in _SUMMARY],
        sections.get("compare"),
        opening.POOLED_DETAILS if _grouping_of_details(session) != session.settings["by"] else "",
    )


def _on_conversations(
    session: Session, evidence: Evidence, explorer: Explorer | None
) -> list[Section]:
    with by_domain_unless_told(session):
        # The diffs come first, so that the causes read them and do not pair the writes again.
        session.keep("argument_diffs", "failure_signs", "simulation_scores", "tool_tallies")
        makers = (causes, hot_spots, suspects, specimens, details.dynamics)
        sections = [make(session, evidence) for make in makers]
        if explorer:
            explorer.gather(session)
            rendering.prepare()
    # These are about groups too, but this thread would otherwise be done first.
    with session.using(by=_grouping_of_details(session)):
        return [*sections, details.distribution(session), details.omissions(session, evidence)]


def _on_groups(session: Session, evidence: Evidence, baseline: str | None) -> list[Section]:
    compared = comparison(session, evidence, baseline)
    headline, trusted = build_table(session, "headline"), trust(session, evidence)
    sections = [
        *filter(None, [compared]),
        trusted,
        ranking(session, evidence),
        details.headline(session, evidence, headline),
        details.sequence(session),
        details.provenance(session),
    ]
    with session.using(by=_grouping_of_details(session)):
        auc, agreement = build_table(session, "auc"), build_table(session, "reconciliation")
        flag, in_short = validity.against_the_flag(session, evidence, auc)
        sections += [
            validity.validity(session, evidence, auc),
            details.reconciliation(agreement),
            details.sensitivity(session),
        ]
    trusted.panels += [flag, validity.under_the_other_rule(session, evidence, headline, agreement)]
    trusted.in_short += in_short
    return sections


def _grouping_of_details(session: Session) -> str:
    """Nobody reads the statistics of hundreds of runs one by one."""
    groups = {(run.experiment, run.domain) for run in session.runs}
    is_pooled = len(groups) > MOST_GROUPS and "by" not in session.options
    return "domain" if is_pooled else str(session.settings["by"])


def _without(linked: Linked, sentence: str) -> Linked:
    notes = [note.replace(sentence, "").strip() for note in linked.table.notes]
    return linked._replace(table=replace(linked.table, notes=list(filter(None, notes))))
