"""The report's sections in order, and the two threads that make them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from gd_sql.analysis import build_table
from gd_sql.analysis.pools import by_domain_unless_told
from gd_sql.analysis.shared import left_out
from gd_sql.present.report import opening
from gd_sql.present.report.content import Finding, Linked, Panel, Report, Section
from gd_sql.present.report.evidence import Evidence
from gd_sql.present.report.sections import details, validity
from gd_sql.present.report.sections.causes import causes
from gd_sql.present.report.sections.comparison import comparison
from gd_sql.present.report.sections.hot_spots import hot_spots
from gd_sql.present.report.sections.leads import specimens, suspects
from gd_sql.present.report.sections.ranking import ranking
from gd_sql.present.report.sections.trust import trust
from gd_sql.store.session import Session

MOST_GROUPS = 16
_SUMMARY = ("best", "causes", "trust", "hot-spots", "suspect-tasks")
_DETAILS = (
    *("headline", "reconciliation", "validity", "distribution", "omissions", "specimens"),
    *("dynamics", "across-tasks", "sensitivity", "provenance"),
)


class _Statistics(NamedTuple):
    """The sections that rest on the scores alone, and what they add to the section on trust."""

    sections: list[Section]
    trust_panels: list[Panel]
    trust_in_short: list[Finding]


def empty_report(session: Session) -> Report:
    title, warnings = opening.title(session), opening.warnings(session)
    return Report(title, warnings, opening.NOTHING, [details.provenance(session)])


def build_report(
    session: Session,
    evidence: Evidence,
    baseline: str | None,
    meanwhile: Callable[[], object] = lambda: None,
) -> Report:
    """Most of the time goes in planning small queries, which DuckDB does on one core. So a second
    thread makes the statistics, while this one finds the causes and then calls `meanwhile`.
    """
    twin = session.twin()
    with twin.connection, ThreadPoolExecutor(1) as thread:
        pending = thread.submit(_statistics, twin, evidence)
        try:
            compared = comparison(session, evidence, baseline)
            made = _diagnosis(session, evidence)
            meanwhile()
        except BaseException:
            twin.connection.interrupt()
            raise
        statistics = pending.result()
    sections = {section.anchor: section for section in (*made, *statistics.sections)}
    sections["trust"].panels += statistics.trust_panels
    sections["trust"].in_short += statistics.trust_in_short
    stated_once = left_out(session)
    for section in filter(None, (*sections.values(), compared)):
        section.tables = [_without(linked, stated_once) for linked in section.tables]
    return Report(
        opening.title(session),
        opening.warnings(session),
        opening.LEDE,
        [sections[anchor] for anchor in _DETAILS],
        opening.MEASURES,
        [sections[anchor] for anchor in _SUMMARY],
        compared,
        opening.POOLED_DETAILS if _grouping_of_details(session) != session.settings["by"] else "",
    )


def _diagnosis(session: Session, evidence: Evidence) -> list[Section]:
    sections = [trust(session, evidence), details.provenance(session)]
    with session.using(by=_grouping_of_details(session)):
        sections.append(details.omissions(session, evidence))
    with by_domain_unless_told(session):
        makers = (causes, hot_spots, suspects, specimens)
        return sections + [make(session, evidence) for make in makers]


def _statistics(session: Session, evidence: Evidence) -> _Statistics:
    headline = build_table(session, "headline")
    sections = [ranking(session, evidence), details.headline(session, evidence, headline)]
    sections.append(details.sequence(session))
    with session.using(by=_grouping_of_details(session)):
        auc, agreement = build_table(session, "auc"), build_table(session, "reconciliation")
        flag, in_short = validity.against_the_flag(session, evidence, auc)
        sections += [validity.validity(session, evidence, auc), details.reconciliation(agreement)]
        makers = (details.distribution, details.dynamics, details.sensitivity)
        sections += [make(session) for make in makers]
    rule = validity.under_the_other_rule(session, evidence, headline, agreement)
    return _Statistics(sections, [flag, rule], in_short)


def _grouping_of_details(session: Session) -> str:
    """Nobody reads the statistics of hundreds of runs one by one."""
    groups = {(run.experiment, run.domain) for run in session.runs}
    is_pooled = len(groups) > MOST_GROUPS and "by" not in session.options
    return "domain" if is_pooled else str(session.settings["by"])


def _without(linked: Linked, sentence: str) -> Linked:
    notes = [note.replace(sentence, "").strip() for note in linked.table.notes]
    return linked._replace(table=replace(linked.table, notes=list(filter(None, notes))))
