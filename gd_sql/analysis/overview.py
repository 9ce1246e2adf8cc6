"""What the warehouse holds, and the tables of `gd-sql summary`."""

from gd_sql.analysis.shared import (
    left_out,
    scores_under_each_rule,
    settings_in_words,
    under_each_rule,
)
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_COVERAGE = "coverage is the share of simulations that have a GD."


def runs(session: Session) -> Table:
    return session.table(
        "select * exclude (first_key, header_hash, has_experiment) from runs order by run_name"
    ).titled("Runs", "run_name run_id experiment domain agent_model simulations source_format")


def run_headlines(session: Session) -> Table:
    with session.using(by="run"):
        session.keep("simulation_scores", "check_parity")
        return session.table(
            """
            select
                runs.run_name, runs.domain, runs.simulations, coalesce(scored, 0) as scored,
                success_rate, gd_mean, omission_rate, coverage,
                coalesce(checks_reproduced, 0) || '/' || coalesce(checks, 0) as checks_reproduced
            from runs
            left join score_summary on run_name = score_summary.group_name
            left join reconciliation on run_name = reconciliation.group_name
            order by run_name
            """
        ).titled(f"Headline ({settings_in_words(session)})", notes=[left_out(session), _COVERAGE])


def headline(session: Session) -> Table:
    return scores_under_each_rule(session, "from score_summary").titled(
        f"Headline ({settings_in_words(session, 'basis', 'window', 'actor')})",
        "group_name domain rule simulations scored success_rate gd_mean omission_rate coverage "
        "total_drift",
        [left_out(session), _COVERAGE],
    )


def unscored(session: Session) -> Table:
    session.keep("simulation_status")
    return session.table("from unscored_counts order by all").titled("Unscored simulations")


def reconciliation(session: Session) -> Table:
    session.keep("check_parity")
    return scores_under_each_rule(session, "from reconciliation").titled(
        "Reconciliation with the official checks",
        notes=[
            "aligned differs from official_write_matches through repeats, dispatchers, the actor "
            "and the rule, and where simulations have no checks."
        ],
    )


def distribution(session: Session) -> Table:
    def build() -> Table:
        with session.using(basis="calls"):
            session.keep("simulation_status", "write_matches", "tool_demand")
            ranges = session.rows(
                "select group_name, domain, min(gd_mean), max(gd_mean) from simulation_scores "
                "group by all"
            )
        by_group = {row[:2]: row[2:] for row in ranges}
        session.keep("simulation_scores")
        return session.table("from distribution").with_columns(
            {"calls_gd_min": "DOUBLE", "calls_gd_max": "DOUBLE"}, lambda row: by_group[row[:2]]
        )

    return under_each_rule(session, build).titled(
        "Distribution",
        notes=["calls_gd_min to calls_gd_max is the range of gd_mean under the calls basis."],
    )


def tools(session: Session) -> Table:
    return session.table("from tool_usage order by domain, tool_type nulls first, tool").titled(
        "Tools"
    )


def tool_types(session: Session) -> Table:
    return session.table(
        """
        select
            domain, coalesce(tool_type, 'unknown') as tool_type, count(distinct tool) as tools,
            sum(calls)::bigint as calls
        from tool_usage group by all order by all
        """
    ).titled("Tools by type")


def equivalences(session: Session) -> Table:
    return session.table("from equivalences order by all").titled(
        "Equivalences of the effective rule"
    )


def omissions(session: Session) -> Table:
    return scores_under_each_rule(
        session,
        "select group_name, domain, outcome, gold_writes, omitted, omission_rate, never_attempted, "
        "attempted from validity where simulations > unscored order by outcome desc",
    ).titled("Omissions", notes=["The hotspots table splits them by tool."])


def pass_k(session: Session) -> Table:
    return session.table("from pass_k order by all").titled(
        "pass^k",
        notes=[
            "pass_k leaves infrastructure errors out, as tau2's code does. pass_k_errors_fail "
            "counts them as failures, as its leaderboard does."
        ],
    )
