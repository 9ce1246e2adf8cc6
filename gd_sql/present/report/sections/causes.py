"""Why failures happen."""

from collections import defaultdict
from itertools import groupby

from gd_sql.analysis import build_table
from gd_sql.analysis.pools import pool_name
from gd_sql.analysis.shown_gold import marked
from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.groups import group_of
from gd_sql.present.report import tables
from gd_sql.present.report.content import Finding, Linked, Panel, Section
from gd_sql.present.report.evidence import YES, Evidence, Filters, link, reading
from gd_sql.present.report.sections import cause_bars
from gd_sql.present.report.sections.ranking import MAX_PANELS, more_panels
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table


def causes(session: Session, evidence: Evidence) -> Section:
    with session.using(by="domain"):
        table, harm = build_table(session, "causes"), build_table(session, "missed_harm")
        by_run = marked(session, cause_bars.by_run(session))
        details = cause_bars.commonest_details(session)
        harmed = _harmed(session, evidence, harm)
    records = table.records()
    pools = [list(rows) for _, rows in groupby(records, group_of)]
    runs_of: defaultdict[tuple[str, str | None], list[Record]] = defaultdict(list)
    for row in by_run.records():
        runs_of[row["pool"], row["domain"]].append(row)
    explained: set[str] = set()
    panels = []
    for rows in pools[:MAX_PANELS]:
        pool = group_of(rows[0])
        charts = [
            cause_bars.ranked(rows, evidence, explained, details),
            *cause_bars.stacked(runs_of[pool], evidence),
        ]
        panels.append(Panel(pool_name(session, *pool), charts=charts))
    shown = " ".join(column for column in table.shown if column != "example")
    pooled = table.titled(table.title, shown, table.notes[:1]).answering("")
    totals = cause_bars.overall(records)
    numbers = [
        tables.plain(totals.first(None if len(pools) > 1 else 0)),
        tables.linked(pooled, evidence, "domain", {"failures": {}}),
        tables.linked(by_run, evidence, "run", {"failures": {}}),
        _harm_table(harm, evidence),
        tables.plain(_meanings(records)),
    ]
    return Section(
        "causes",
        "Why do failures happen?",
        "Each failure gets one cause, by fixed rules on its transcript and with no model as judge. "
        "A cause is the first sign of trouble. Mending it alone may not pass the task.",
        more_panels(len(pools)),
        [*panels, Panel("What the reward misses", [harmed])],
        tables=[linked for linked in numbers if linked.table.rows],
        figures={"causes": "The causes of failure."},
        in_short=[Finding(_without_remedy(table.answer))],
        chart_in_short=cause_bars.commonest(totals, evidence),
    )


def _without_remedy(answer: str) -> str:
    """The table of meanings has the remedies."""
    for words in CAUSES.values():
        answer = answer.replace(f" {words.remedy}", "")
    return answer


def _harmed(session: Session, evidence: Evidence, harm: Table) -> Finding:
    [(successes,)] = session.rows(
        "select count(distinct simulation_key) from unwanted_successes where not is_earlier_copy"
    )
    filters = evidence.of_all("domain") | {"has_unwanted": YES}
    return Finding(harm.answer, reading(filters, successes))


def _harm_table(harm: Table, evidence: Evidence) -> Linked:
    table = tables.cut(harm.titled(harm.title, "group_name domain tool successes is_unseen"))
    links = []
    for row in table.records():
        filters: Filters = {"unseen" if row["is_unseen"] else "unwanted": row["tool"]}
        filters = evidence.of_group("domain", row["group_name"], row["domain"]) | filters
        links.append(dict.fromkeys(("tool", "successes"), link(filters, row["successes"])))
    return Linked(table.answering(""), links)


def _meanings(records: list[Record]) -> Table:
    found = {row["cause"] for row in records}
    rows = [
        (cause, w.sentence, w.remedy.replace("`", ""))
        for cause, w in CAUSES.items()
        if cause in found
    ]
    return Table(("cause", "meaning", "what_to_do"), ("VARCHAR",) * 3, rows, "What the causes mean")
