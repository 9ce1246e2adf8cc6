"""Why failures happen."""

import textwrap
from collections import Counter, defaultdict
from itertools import groupby

from gd_sql.analysis import build_table
from gd_sql.analysis.cause_words import CAUSES
from gd_sql.analysis.phrases import percent
from gd_sql.analysis.shared import counted, pool_name
from gd_sql.analysis.shown_gold import marked
from gd_sql.present.report import tables
from gd_sql.present.report.content import Bar, Bars, Finding, Link, Linked, Panel, Section, Segment
from gd_sql.present.report.evidence import YES, Evidence, Filters, Record, link, reading
from gd_sql.present.report.sections.ranking import MAX_PANELS, more_panels
from gd_sql.present.report.vocabulary import symbol
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_CAUSES_IN_SHORT = 3
_RUNS_DRAWN = 12
_MAX_DETAIL = 120
# A part of a bar that is narrower has no room for its letters.
_LABELLED_LENGTH = 0.07


def causes(session: Session, evidence: Evidence) -> Section:
    with session.using(by="domain"):
        table, harm = build_table(session, "causes"), build_table(session, "missed_harm")
        by_run = marked(session, _by_run(session))
        harmed = _harmed(session, evidence, harm)
    records = table.records()
    pools = [list(rows) for _, rows in groupby(records, lambda r: (r["group_name"], r["domain"]))]
    runs_of: defaultdict[tuple[str, str | None], list[Record]] = defaultdict(list)
    for row in by_run.records():
        runs_of[row["pool"], row["domain"]].append(row)
    explained: set[str] = set()
    panels = []
    for rows in pools[:MAX_PANELS]:
        pool = rows[0]["group_name"], rows[0]["domain"]
        charts = [_ranked(rows, evidence, explained), *_stacked(runs_of[pool])]
        panels.append(Panel(pool_name(session, *pool), charts=charts))
    shown = " ".join(column for column in table.shown if column != "example")
    pooled = table.titled(table.title, shown, table.notes[:1]).answering("")
    numbers = [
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
        [harmed, *more_panels(len(pools))],
        panels,
        tables=[linked for linked in numbers if linked.table.rows],
        figures={"causes": "The causes of failure."},
        in_short=[Finding(table.answer)],
        chart_in_short=_commonest(records, evidence),
    )


def _commonest(records: list[Record], evidence: Evidence) -> Bars | None:
    totals: Counter[str] = Counter()
    for row in records:
        totals[row["cause"]] += row["failures"]
    bars = []
    for cause, failures in totals.most_common(_CAUSES_IN_SHORT):
        filters = evidence.of_all("domain") | {"cause": cause}
        bars.append(_bar(cause, filters, failures, totals.total(), max(totals.values())))
    return Bars("", bars, is_compact=True) if bars else None


def _bar(cause: str, filters: Filters, failures: int, total: int, most: int) -> Bar:
    label = CAUSES[cause].label
    described = link(filters, failures, f"{label}: {counted(failures, 'failure')}")
    value = link(filters, failures, f"{failures:,} ({percent(failures / total)})")
    return Bar(label, value, [_segment(cause, failures / most, described)])


def _ranked(rows: list[Record], evidence: Evidence, explained: set[str]) -> Bars:
    """A cause is explained where it first appears."""
    total = sum(row["failures"] for row in rows)
    bars = []
    for row in rows:
        cause, filters = row["cause"], evidence.of_row("domain", row)
        note = "" if cause in explained else CAUSES[cause].sentence
        explained.add(cause)
        if commonest := (row["commonest_details"] or "").split("; ")[0]:
            note += f" Most often {textwrap.shorten(commonest, _MAX_DETAIL, placeholder='…')}"
        bar = _bar(cause, filters, row["failures"], total, rows[0]["failures"])
        bars.append(bar._replace(note=note.strip()))
    return Bars(f"Causes of {counted(total, 'failure')}", bars)


def _segment(cause: str, length: float, target: Link) -> Segment:
    return Segment(cause, length, target, symbol(cause) if length >= _LABELLED_LENGTH else "")


def _by_run(session: Session) -> Table:
    session.keep("first_signs")
    return (
        session.table(
            """
        with sized as (
            select *, count(is_success) over (partition by run_id) as rewarded
            from simulation_status
        )
        select
            run_name, domain, cause, count(*) as failures, failures / rewarded as share,
            rewarded, group_name as pool
        from sized inner join first_signs using (simulation_key)
        inner join cause_order using (cause)
        group by run_name, domain, cause, rewarded, pool, place
        order by domain, sum(share) over (partition by run_name) desc, run_name, place
        """
        )
        .titled("Causes in each run", "run_name cause failures share")
        .headed(share="share of the run")
    )


def _stacked(rows: list[Record]) -> list[Bars]:
    runs = [list(own) for _, own in groupby(rows, lambda row: row["run_name"])]
    if len(runs) < 2:
        return []
    bars = []
    for own in runs[:_RUNS_DRAWN]:
        name, failures = own[0]["run_name"], sum(row["failures"] for row in own)
        segments = []
        for row in own:
            text = f"{CAUSES[row['cause']].label}: {counted(row['failures'], 'failure')}"
            target = link({"run": name, "cause": row["cause"]}, row["failures"], text)
            segments.append(_segment(row["cause"], row["share"], target))
        text = f"{failures:,} of {own[0]['rewarded']:,} failed"
        bars.append(Bar(name, link({"run": name, "outcome": "failure"}, failures, text), segments))
    note = f"These are the {_RUNS_DRAWN} of {len(runs):,} runs that fail most often."
    return [Bars("Failures as a share of each run", bars, note=note * (len(runs) > _RUNS_DRAWN))]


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
    rows = [(cause, w.sentence, w.remedy) for cause, w in CAUSES.items() if cause in found]
    return Table(("cause", "meaning", "what_to_do"), ("VARCHAR",) * 3, rows, "What the causes mean")
