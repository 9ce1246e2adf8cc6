"""The commonest causes in a few words, for the outputs that are about something else."""

from collections import Counter, defaultdict

from gd_sql.analysis.words.glossary import plain
from gd_sql.analysis.words.phrases import listed, percent
from gd_sql.store.session import Session

Causes = Counter[str]


def totals_by_cause(session: Session, amount: str) -> dict[str | None, Causes]:
    """An aggregate of the scores for each domain and cause, counting a conversation once.

    A simulation that did not fail goes under its outcome.
    """
    session.keep("first_signs", "simulation_scores")
    rows = session.rows(
        f"""
        with pools as (select domain as pool, * from pooled_scores)
        select domain, coalesce(cause, outcome), ({amount})::bigint as amount
        from counted_once('pools') left join first_signs using (simulation_key)
        group by all having amount > 0 order by all
        """
    )
    domains: defaultdict[str | None, Causes] = defaultdict(Counter)
    for domain, cause, number in rows:
        domains[domain][cause] = number
    return domains


def largest_shares(causes: Causes, most: int) -> str:
    return listed(
        f"{plain('cause', cause)} ({percent(number / causes.total())})"
        for cause, number in causes.most_common(most)
    )


def why_failures_fail(session: Session) -> str:
    causes = sum(totals_by_cause(session, "count(cause)").values(), Counter[str]())
    if not causes:
        return ""
    failures = "one failure" if causes.total() == 1 else f"{causes.total():,} failures"
    lead = "cause of the {} is" if len(causes) == 1 else "leading causes of the {} are"
    return f"The {lead.format(failures)} {largest_shares(causes, 3)}. `gd-sql causes` says more."
