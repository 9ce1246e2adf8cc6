"""Pooling the runs of a domain, so that each conversation counts once."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import wraps

from gd_sql.analysis.notes import copies_dropped
from gd_sql.store.quoting import literal_list
from gd_sql.store.runs import POOLED
from gd_sql.store.session import Session
from gd_sql.store.table import Table

# Past this many, groups are pooled by domain unless the user says how to group.
MOST_GROUPS = 16
COUNTED_ONCE = " Here a conversation that several groups hold counts once."


def pooled_domains(session: Session) -> list[str]:
    """The domains that have several experiments, unless the user said how to group."""
    groups = {(run.domain, run.experiment) for run in session.runs if run.simulations}
    sizes = Counter(domain for domain, _ in groups if domain and "by" not in session.options)
    return [domain for domain, size in sizes.items() if size > 1]


def pooled(session: Session, view: str, *, keep_groups: bool = False) -> str:
    """A subquery of the view's rows, repeated for each group or pool that counts them.

    The added column `label` names that group or pool. A domain's pool takes the place of its
    groups, or with `keep_groups` stands beside them. The view must have the columns simulation_key,
    group_name, domain and is_earlier_copy.
    """
    own = f"select group_name as label, * from {view} where not is_earlier_copy"
    if not (in_pool := _in_pool(session)):
        return f"({own})"
    return f"""(
        select unnest([
            if(not is_earlier_copy and ({keep_groups} or not {in_pool}), group_name, null),
            if({in_pool} and copies.simulation_key is null, '{POOLED}', null)
        ].list_filter(lambda name: name is not null)) as label, counted.*
        from {view} as counted
        left join {_copies(in_pool)} as copies on counted.simulation_key = copies.simulation_key
    )"""


def pooling_note(session: Session) -> str:
    if not pooled_domains(session):
        return ""
    note = f'"{POOLED}" pools the runs of a domain. `--by experiment` keeps them apart.'
    if in_pool := _in_pool(session):
        session.keep("simulation_status")
        [(copies,)] = session.rows(f"select count(*) from {_copies(in_pool)}")
        if copies:
            return f"{note} {copies_dropped(copies)}"
    return note


def by_domain_unless_told(session: Session) -> AbstractContextManager[None]:
    """A block in which each domain's runs are one group, unless the user said how to group."""
    return nullcontext() if "by" in session.options else session.using(by="domain")


def with_answer_counted_once(build: Callable[[Session], Table]) -> Callable[[Session], Table]:
    """Decorates a table whose answer adds up its groups.

    Two groups may hold the same conversation, which the sum would count twice. Then the answer is
    taken from the same table pooled by domain.
    """

    @wraps(build)
    def built(session: Session) -> Table:
        table = build(session)
        if not groups_share_conversations(session):
            return table
        with session.using(by="domain"):
            answer = build(session).answer
        if answer == table.answer:
            return table
        answer += COUNTED_ONCE
        return replace(table, answer=answer, brief=table.brief and table.brief.answering(answer))

    return built


def groups_share_conversations(session: Session) -> bool:
    by = session.settings["by"]
    groups = {(run.domain, run.group(by)) for run in session.runs if run.domain}
    if len(groups) == len({domain for domain, _ in groups}):
        return False
    return bool(
        session.rows(
            "select 1 from shared_conversations inner join included_simulations "
            "using (simulation_key) group by domain, transcript_hash "
            "having min(group_name) != max(group_name) limit 1"
        )
    )


def _in_pool(session: Session) -> str | None:
    """The SQL condition that a row's domain is pooled, or None if no domain is."""
    domains = pooled_domains(session) if session.settings["by"] == "experiment" else []
    return f"coalesce(domain in {literal_list(domains)}, false)" if domains else None


def _copies(in_pool: str) -> str:
    members = f"select simulation_key, domain as pool from simulation_status where {in_pool}"
    return f"(with members as ({members}) select simulation_key from earlier_copies_in('members'))"


def pool_name(session: Session, group: str, domain: str | None) -> str:
    """What a row of an analysis by domain is about."""
    runs = [run for run in session.runs if run.domain == domain and run.simulations]
    size = sum(domain is not None or run.experiment == group for run in runs)
    return (domain or f"{group} (no domain)") + (f", {size:,} runs pooled" if size > 1 else "")
