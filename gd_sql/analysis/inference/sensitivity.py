"""Whether mean GD's AUC survives other settings."""

from typing import get_args

from gd_sql.analysis.inference.samples import GROUP_LABELS, cells_sql, listed_cells
from gd_sql.analysis.inference.validity_words import HEADINGS, about_sensitivity
from gd_sql.analysis.pools import pooled, pooling_note
from gd_sql.analysis.rules import under_each_rule
from gd_sql.analysis.statistics.separation import Separation, separation
from gd_sql.store.keeping import IN_RANGE
from gd_sql.store.session import Basis, Session
from gd_sql.store.table import Table

_WINDOWS = (5, 10, 20)
_BASES = get_args(Basis)
# Conversations with the same steps have the same GD in any window, so the first stands for all.
_STAND_INS = """
    create or replace temp table stand_ins as
    select simulation_key, min(simulation_key) over (partition by digest) as series
    from (
        select simulation_key, sum(hash(hash(step, aligned, misaligned, weight))) as digest
        from step_tallies group by simulation_key
    );
    create or replace temp table stand_in_steps as
    select simulation_key as series, step, aligned, misaligned, weight
    from step_tallies semi join stand_ins on step_tallies.simulation_key = stand_ins.series;
    create or replace temp table stand_in_gd (window_size bigint, series bigint, gd_mean double)
    """
# Only GD follows the basis and the window, so the rest of simulation_scores is not made again.
_MEMBERS = f"""(
    from (from sensitivity_members where {IN_RANGE}) as members
    left join stand_ins on members.scored_key = stand_ins.simulation_key
)"""
_STAND_IN_GD = """
    insert into stand_in_gd
    select gd_window(), series, round(favg(gd), 12)
    from sliding_gd('stand_in_steps') group by series
    """


def sensitivity(session: Session) -> Table:
    def build() -> Table:
        _count_under_each_setting(session)
        keys = ("label", "domain", "basis", "window_size")
        rows = [
            (label, domain, _BASES[basis], window, *separation(cells["gd_mean"], None))
            for (label, domain, basis, window), cells, _ in listed_cells(
                session, "sensitivity_cells", ["gd_mean"], keys=keys
            )
        ]
        return Table.of(
            [*GROUP_LABELS, ("basis", "VARCHAR"), ("window", "BIGINT")], Separation, rows
        )

    table = under_each_rule(session, build).titled(
        "Sensitivity of mean GD's AUC to the rule, basis and window",
        "group_name domain rule basis window failures successes coverage auc baseline_auc note",
        [pooling_note(session)],
    )
    return table.headed(**HEADINGS).answering(about_sensitivity(table))


def _count_under_each_setting(session: Session) -> None:
    """Fills sensitivity_cells a batch at a time, since a step per turn takes much memory."""
    session.keep("simulation_scores")
    session.rows(
        f"""
        create or replace temp table sensitivity_members as
        select
            simulation_key, if(unscored_reason is null, simulation_key, null) as scored_key,
            label, domain, task_key, is_success, total_drift
        from {pooled(session, "simulation_scores")}
        """
    )
    windows = sorted({*_WINDOWS, session.settings["window"]})
    write = "create or replace temp table sensitivity_cells as"
    for _ in session.batches():
        for place, basis in enumerate(_BASES):
            with session.using(basis=basis):
                session.keep("step_tallies")
                session.rows(_STAND_INS)
                for window in windows:
                    with session.using(window=window):
                        session.rows(_STAND_IN_GD)
            session.rows(
                f"""
                {write} select
                    {place} as basis, window_size, label, domain, task_key, is_flagged, gd_mean,
                    sum(failures) as failures, sum(successes) as successes
                from ({cells_sql(_MEMBERS, ["series"])})
                cross join (select unnest({windows}) as window_size)
                left join stand_in_gd using (window_size, series)
                group by all
                """
            )
            write = "insert into sensitivity_cells"
    session.rows("drop table sensitivity_members")
