"""The causes of failure as bars: overall, in each domain and in each run."""

from collections import Counter
from itertools import groupby

from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.glossary import detail_in_words
from gd_sql.analysis.words.phrases import counted, percent
from gd_sql.present.report.content import Bar, Bars, Link, Segment
from gd_sql.present.report.evidence import Evidence, Filters, link
from gd_sql.present.report.vocabulary import symbol
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Row, Table

_CAUSES_IN_SHORT = 3
_RUNS_DRAWN = 12
_MAX_DETAIL = 120
# A part of a bar that is narrower has no room for its letters.
_LABELLED_LENGTH = 0.06


def overall(records: list[Record]) -> Table:
    totals: Counter[str] = Counter()
    for row in records:
        totals[row["cause"]] += row["failures"]
    rows = [(cause, count, count / totals.total()) for cause, count in totals.most_common()]
    columns = {"cause": "VARCHAR", "failures": "BIGINT", "share": "DOUBLE"}
    return Table(tuple(columns), tuple(columns.values()), rows, "Causes in all domains")


def commonest(totals: Table, evidence: Evidence) -> Bars | None:
    bars = [
        _bar(row, evidence.of_all("domain") | {"cause": row["cause"]}, is_lettered=False)
        for row in totals.first(_CAUSES_IN_SHORT).records()
    ]
    return Bars("", bars, is_compact=True) if bars else None


def _bar(row: Record, filters: Filters, *, is_lettered: bool = True) -> Bar:
    label, failures = CAUSES[row["cause"]].label, row["failures"]
    described = link(filters, failures, f"{label}: {counted(failures, 'failure')}")
    segment = (_segment if is_lettered else Segment)(row["cause"], row["share"], described)
    return Bar(label, link(filters, failures, f"{failures:,} ({percent(row['share'])})"), [segment])


def ranked(
    rows: list[Record], evidence: Evidence, explained: set[str], details: dict[Row, str]
) -> Bars:
    """A cause is explained where it first appears."""
    total = sum(row["failures"] for row in rows)
    bars = []
    for row in rows:
        cause, filters = row["cause"], evidence.of_row("domain", row)
        note = "" if cause in explained else CAUSES[cause].sentence
        explained.add(cause)
        note += details.get((row["group_name"], row["domain"], cause), "")
        bar = _bar(row, filters)
        bars.append(bar._replace(note=note.strip()))
    return Bars(f"Causes of {counted(total, 'failure')}", bars)


def commonest_details(session: Session) -> dict[Row, str]:
    rows = session.rows(
        f"""
        select group_name, domain, cause, detail, count(*) as failures from failure_causes
        where not is_earlier_copy and length(detail) <= {_MAX_DETAIL}
        group by group_name, domain, cause, detail
        qualify failures > 1 and row_number() over (
            partition by group_name, domain, cause order by failures desc, detail
        ) = 1
        """
    )
    return {
        (group, domain, cause): f" Most often: {detail_in_words(cause, detail)} ({failures:,})."
        for group, domain, cause, detail, failures in rows
    }


def _segment(cause: str, length: float, target: Link) -> Segment:
    return Segment(cause, length, target, symbol(cause) if length >= _LABELLED_LENGTH else "")


def by_run(session: Session) -> Table:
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


def stacked(rows: list[Record], evidence: Evidence) -> list[Bars]:
    runs = [list(own) for _, own in groupby(rows, lambda row: row["run_name"])]
    if len(runs) < 2:
        return []
    bars, labels = [], evidence.with_warnings({})
    for own in runs[:_RUNS_DRAWN]:
        name, failures = own[0]["run_name"], sum(row["failures"] for row in own)
        segments = []
        for row in own:
            text = f"{CAUSES[row['cause']].label}: {counted(row['failures'], 'failure')}"
            target = link({"run": name, "cause": row["cause"]}, row["failures"], text)
            segments.append(_segment(row["cause"], row["share"], target))
        text = f"{failures:,} of {own[0]['rewarded']:,} failed"
        bars.append(
            Bar(
                labels.get(name) or name,
                link({"run": name, "outcome": "failure"}, failures, text),
                segments,
            )
        )
    note = f"These are the {_RUNS_DRAWN} of {len(runs):,} runs that fail most often."
    return [Bars("Failures as a share of each run", bars, note=note * (len(runs) > _RUNS_DRAWN))]
