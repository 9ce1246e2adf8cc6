"""The tables of `gd-sql summary` that follow its headline."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from gd_sql.analysis.diagnosis.cause_totals import largest_shares, totals_by_cause
from gd_sql.analysis.notes import settings_in_words
from gd_sql.analysis.pools import COUNTED_ONCE, groups_share_conversations
from gd_sql.analysis.rules import scores_under_each_rule, under_each_rule
from gd_sql.analysis.words.phrases import counted
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

_AGREEMENT = {
    "checks": "action checks",
    "checks_reproduced": "reproduced",
    "db_checks": "database checks",
    "db_checks_agreeing": "agreeing",
}


def unscored(session: Session) -> Table:
    session.keep("simulation_status")
    return session.table("from unscored_counts order by all").titled("Unscored simulations")


def reconciliation(session: Session) -> Table:
    session.keep("check_parity", "database_agreement")
    table = scores_under_each_rule(session, "from reconciliation").titled(
        "Reconciliation with the official checks",
        notes=[
            "Aligned writes differ from official write matches through repeats, dispatchers, the "
            "actor and the rule, and where simulations have no checks."
        ],
    )
    # No rule changes these counts.
    by_domain = _summed(row for row in table.records() if row["rule"] == session.rules[0])
    with_copies = by_domain
    if groups_share_conversations(session):
        with session.using(by="domain"):
            session.keep("simulation_scores")
            by_domain = _summed(session.table("from reconciliation").records())
    worst_first = sorted(by_domain.items(), key=lambda domain: -_disagreements(domain[1]))
    brief = Table(
        ("domain", *_AGREEMENT),
        ("VARCHAR", *["BIGINT"] * len(_AGREEMENT)),
        [(domain, *(counts[c] for c in _AGREEMENT)) for domain, counts in worst_first],
        "Agreement with the benchmark",
        headings=_AGREEMENT,
    )
    answer = _agreement(sum(by_domain.values(), Counter()))
    return table.answering(answer + COUNTED_ONCE * (by_domain != with_copies)).briefly(brief)


def _summed(rows: Iterable[Record]) -> dict[str | None, Counter[str]]:
    by_domain: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        by_domain[row["domain"]].update({count: row[count] for count in _AGREEMENT})
    return by_domain


def _disagreements(counts: Counter[str]) -> int:
    agreeing = counts["checks_reproduced"] + counts["db_checks_agreeing"]
    return counts["checks"] + counts["db_checks"] - agreeing


def _agreement(total: Counter[str]) -> str:
    said = ["The runs have no action checks to reproduce."]
    if total["checks"]:
        checks = counted(total["checks"], "action check")
        said = [f"gd-sql reproduces {total['checks_reproduced']:,} of the benchmark's {checks}."]
    if total["db_checks"]:
        checks = counted(total["db_checks"], "database check")
        said.append(f"The effective rule agrees with {total['db_checks_agreeing']:,} of {checks}.")
    if _disagreements(total):
        said.append("`gd-sql audit` lists the rest.")
    return " ".join(said)


def distribution(session: Session) -> Table:
    def build() -> Table:
        session.keep("simulation_scores", "call_basis_gd")
        return session.table("from distribution")

    return under_each_rule(session, build).titled(
        "Distribution", notes=["GD by calls is a simulation's mean GD when every call is a step."]
    )


def omissions_by_cause(session: Session) -> Table:
    session.keep("simulation_scores", "first_signs")
    title = (
        f"Omitted gold writes, by why the simulation failed ({settings_in_words(session, 'rule')})"
    )
    table = session.table(
        "from omissions_by_cause order by domain, group_name, omitted desc, outcome, cause"
    ).titled(title, "group_name domain outcome cause simulations omitted never_attempted share")
    domains = totals_by_cause(session, "sum(omitted)")
    everywhere = sum(domains.values(), Counter())
    if not everywhere:
        return table.answering("No gold write was omitted.")
    largest_first = sorted(domains.items(), key=lambda domain: -domain[1].total())
    brief = Table(
        ("domain", "omitted", "leading_causes"),
        ("VARCHAR", "BIGINT", "VARCHAR"),
        [(domain, counts.total(), largest_shares(counts, 4)) for domain, counts in largest_first],
        title,
    )
    omitted = counted(everywhere.total(), "omitted gold write")
    left = everywhere["user_left"]
    answer = f"The largest shares of the {omitted} fall under {largest_shares(everywhere, 3)}."
    if left:
        answer += f" The simulated user, by hanging up, is to blame for {left:,}."
    return table.answering(answer).briefly(brief)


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
