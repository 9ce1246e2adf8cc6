"""The tables of `gd-sql summary` that follow its headline."""

from gd_sql.analysis.headline import headline as headline
from gd_sql.analysis.headline import run_headlines as run_headlines
from gd_sql.analysis.inventory import equivalences as equivalences
from gd_sql.analysis.inventory import runs as runs
from gd_sql.analysis.inventory import tool_types as tool_types
from gd_sql.analysis.inventory import tools as tools
from gd_sql.analysis.shared import scores_under_each_rule, under_each_rule
from gd_sql.store.session import Session
from gd_sql.store.table import Table


def unscored(session: Session) -> Table:
    session.keep("simulation_status")
    return session.table("from unscored_counts order by all").titled("Unscored simulations")


def reconciliation(session: Session) -> Table:
    session.keep("check_parity")
    return scores_under_each_rule(session, "from reconciliation").titled(
        "Reconciliation with the official checks",
        notes=[
            "Aligned writes differ from official write matches through repeats, dispatchers, the "
            "actor and the rule, and where simulations have no checks."
        ],
    )


def distribution(session: Session) -> Table:
    def build() -> Table:
        with session.using(basis="calls"):
            session.keep("simulation_status", "write_matches", "tool_demand")
            ranges = session.rows(
                "select group_name, domain, min(gd_mean), max(gd_mean) from pooled_scores "
                "group by all"
            )
        by_group = {row[:2]: row[2:] for row in ranges}
        session.keep("simulation_scores")
        return session.table("from distribution").with_columns(
            {"calls_gd_min": "DOUBLE", "calls_gd_max": "DOUBLE"}, lambda row: by_group[row[:2]]
        )

    return under_each_rule(session, build).titled(
        "Distribution",
        notes=["GD by calls is a simulation's mean GD when every call is a step."],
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
            "The chance that k trials of a task all pass. tau2's code leaves infrastructure errors "
            "out, and its leaderboard counts them as failures."
        ],
    )
