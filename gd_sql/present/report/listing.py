"""The index of conversations that the page's list, filters and grid read."""

from collections.abc import Iterator
from typing import NamedTuple

from gd_sql.analysis.inference.curves import GD_BIN_INDEX, GD_BINS
from gd_sql.analysis.words.glossary import detail_in_words
from gd_sql.analysis.words.groups import NO_DOMAIN
from gd_sql.present.report.evidence import NO_TASK, YES, Evidence, argument_of, conversation_id
from gd_sql.store.session import Session
from gd_sql.store.table import Record

MAX_LISTED = 10_000
_MAX_DETAIL = 100

# The featured conversations come first. Then runs take turns, and so do causes, so that at any cut
# each holds at least half of an equal share.
# Within a run, its causes take turns, and each task's worst trial comes before its second.
_IN_FAIR_ORDER = """
    with sims as (
        select
            simulation_key, run_id, coalesce(cause, unscored_reason, outcome) as kind,
            list_position(?::varchar[], run_id || '/' || simulation_id) as rank,
            coalesce(misaligned + omitted, 0) as mismatches,
            row_number() over (
                partition by run_id, kind, task_key order by mismatches desc, simulation_key
            ) as task_turn
        from simulation_scores
        left join first_signs using (simulation_key)
    ),
    within_kinds as (
        select *, row_number() over (
            partition by run_id, kind order by task_turn, mismatches desc, simulation_key
        ) as turn
        from sims
    ),
    turns as (
        select
            simulation_key, rank,
            least(
                row_number() over (
                    partition by run_id order by turn, kind = 'success', simulation_key
                ) * (select count(distinct run_id) from sims),
                row_number() over (partition by kind order by turn, simulation_key)
                * (select count(distinct kind) from sims)
            ) as turn
        from within_kinds
    )
    select
        simulation_key, (select count(*) from sims) as total, (rank, turn, simulation_key) as place
    from turns order by rank, turn, simulation_key
"""

_ROWS = f"""
    select
        simulation_key, run_id, simulation_id as simulation, scores.run_name as run, experiment,
        coalesce(scores.domain, '{NO_DOMAIN}') as domain,
        coalesce(scores.task_id, '{NO_TASK}') as task, scores.trial, outcome, cause,
        if(length(detail) > {_MAX_DETAIL}, left(detail, {_MAX_DETAIL}) || '…', detail) as detail,
        unscored_reason as unscored, misaligned, omitted,
        gd_mean as gd, total_drift as drift,
        {list(GD_BINS)}[1 + {GD_BIN_INDEX}] as gd_bin,
        if(unscored_reason is null, '{YES}', null) as scored,
        if(gd_mean is not null, '{YES}', null) as has_gd,
        if(omitted > 0, '{YES}', null) as has_omission,
        if(misaligned > 0, '{YES}', null) as has_misaligned
    from simulation_scores as scores
    left join (select simulation_key, cause, detail from failure_causes) using (simulation_key)
    semi join listed using (simulation_key)
    order by outcome != 'failure', misaligned + omitted desc, run, position
"""

# What a conversation may have several of.
_FACETS = f"""
    select simulation_key, 'tool', tool, null from tool_tallies where misaligned + omitted > 0
    union all
    select simulation_key, 'argument', tool, argument from argument_diffs
    where is_counted and kind = 'wrong_arguments'
    union all
    select simulation_key, if(is_unseen, 'unseen', 'unwanted'), tool, null from unwanted_successes
    union all
    select simulation_key, 'has_unwanted', '{YES}', null from unwanted_successes
"""


class Listing(NamedTuple):
    """`rows` go by simulation_key, failures first. `fair_order` says which to keep at a cut."""

    rows: dict[int, Record]
    fair_order: list[int]
    total: int


def list_conversations(session: Session, evidence: Evidence) -> Listing:
    session.keep("simulation_scores", "first_signs", "failure_causes")
    session.keep("tool_tallies", "argument_diffs")
    session.rows(
        f"create or replace temp table listed as {_IN_FAIR_ORDER} limit {MAX_LISTED}",
        [evidence.featured],
    )
    order = session.rows("from listed order by place")
    rows = {row.pop("simulation_key"): row for row in session.table(_ROWS).records()}
    for row in rows.values():
        row["id"] = conversation_id(row.pop("run_id"), row["simulation"])
        if row["detail"]:
            row["detail"] = detail_in_words(row["cause"], row["detail"])
    for key, name, value in _facets(session, evidence, list(rows)):
        rows[key].setdefault(name, []).append(value)
    return Listing(rows, [key for key, *_ in order], order[0][1])


def _facets(
    session: Session, evidence: Evidence, keys: list[int]
) -> Iterator[tuple[int, str, str]]:
    for key, name, value, argument in session.rows(
        f"select distinct * from ({_FACETS}) semi join listed using (simulation_key) order by all"
    ):
        yield key, name, value if argument is None else argument_of(value, argument)
    for by in dict.fromkeys((evidence.by, "domain")) if evidence.has_copies else ():
        with session.using(by=by):
            copies = set(
                session.rows("from earlier_copies semi join listed using (simulation_key)")
            )
        yield from ((key, "once", by) for key in keys if (key,) not in copies)


def add_findings(session: Session, listing: Listing) -> None:
    for key, findings in session.rows(
        "select simulation_key, list_sort(list(distinct finding)) from audit_findings "
        "inner join simulations using (run_id, simulation_id) "
        "where simulation_key in (select unnest(?::bigint[])) group by all",
        [listing.fair_order],
    ):
        listing.rows[key]["finding"] = findings
