"""Where the drift is, by tool and by argument."""

from collections import Counter

from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.analysis.pools import with_answer_counted_once
from gd_sql.analysis.rules import OTHER_RULE
from gd_sql.analysis.words.causes import MISTAKES
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_HARMS = (
    "Of the misaligned writes, rejected ones changed nothing, harmless ones pass under the "
    "effective rule, and harmful ones reached the database."
)


def hotspots(session: Session) -> Table:
    session.keep("tool_tallies")
    return session.table(
        """
        select hotspots.* from hotspots inner join tool_hotspots using (group_name, tool)
        where hotspots.domain is not distinct from tool_hotspots.domain
        order by
            failures_affected desc, tool_hotspots.misaligned desc, group_name, hotspots.domain,
            tool, outcome
        """
    ).titled(
        f"Hot spots by tool ({settings_in_words(session, 'rule', 'actor')})",
        "group_name domain tool outcome affected writes misaligned rejected harmless harmful "
        "omitted pattern",
        [
            left_out(session),
            _HARMS,
            "pattern is what dominates: wrong writes, omissions that were never attempted, both, "
            "or wrong writes repeated three or more times in a simulation.",
        ],
    )


@with_answer_counted_once
def tool_hotspots(session: Session) -> Table:
    """The tools that go wrong, by the failures that they affect."""
    session.keep("tool_tallies")
    table = session.table(
        "from tool_hotspots where failures_affected + successes_affected + misaligned > 0 "
        "order by failures_affected desc, misaligned desc, group_name, domain, tool"
    )
    failures = "failures_affected failure_writes failure_misaligned failure_omitted"
    successes = "successes_affected success_writes success_misaligned success_omitted"
    words = ["affected", "writes", "misaligned", "omitted"] * 2
    harms = "rejected harmless harmful"
    table = (
        table.titled(
            f"Hot spots by tool ({settings_in_words(session, 'rule', 'actor')})",
            f"group_name domain tool {failures} {successes} {harms}",
            [left_out(session), _HARMS],
        )
        .spanning("Failures", failures)
        .spanning("Successes", successes)
        .spanning("Misaligned", harms)
        .headed(**dict(zip(f"{failures} {successes}".split(), words, strict=True)))
        .answering(_worst_tool_in_words(session))
    )
    narrow = f"group_name domain tool failures_affected failure_omitted successes_affected {harms}"
    return table.briefly(table.titled(table.title, narrow, table.notes))


@with_answer_counted_once
def arguments(session: Session) -> Table:
    session.keep("argument_diffs", "traced_leaves")
    table = session.table(
        "from argument_hotspots order by wrong_writes - order_or_harmless desc, wrong_writes desc, "
        "group_name, domain, tool, argument"
    )
    mistakes = f"{' '.join(MISTAKES)} order_or_harmless"
    return (
        table.titled(
            "Arguments most often wrong",
            f"group_name domain tool argument wrong_writes {mistakes}",
        )
        .headed(picked_wrong="picked wrong", never_saw_it="never saw it")
        .answering(_worst_argument_in_words(table))
    )


def _worst_tools(session: Session) -> dict[str, tuple[int, ...]]:
    """The tools that affect the most failures, which may tie, with their totals."""
    session.keep("tool_tallies")
    rows = session.rows(
        """
        select
            tool, sum(affected), sum(omitted), sum(misaligned), sum(rejected), sum(harmless),
            sum(harmful)
        from hotspots where outcome = 'failure' and affected > 0 group by tool
        qualify rank() over (order by sum(affected) desc) = 1 order by tool
        """
    )
    return {row[0]: row[1:] for row in rows}


def _worst_tool_in_words(session: Session) -> str:
    if not (worst := _worst_tools(session)):
        return (
            "No failure has a misaligned write or an omission. `gd-sql causes` says why any fail."
        )
    tool, (affected, omitted, misaligned, rejected, harmless, harmful) = next(iter(worst.items()))
    tie = (
        f", as many as {listed(list(worst)[1:], 2)}" if len(worst) > 1 else ", more than any other"
    )
    split = f" ({rejected:,} rejected, {harmless:,} harmless, {harmful:,} harmful)" * bool(
        misaligned
    )
    answer = (
        f"{tool} goes wrong in {counted(affected, 'failure')}{tie}. Those failures hold "
        f"{counted(omitted, 'omission')} of it and "
        f"{counted(misaligned, 'misaligned write')}{split}."
    )
    other_rule = OTHER_RULE[session.settings["rule"]]
    with session.using(rule=other_rule):
        others = _worst_tools(session)
    if tool not in others:
        first = next(iter(others), "no tool")
        answer += f" This depends on the rule: under {other_rule}, {first} comes first."
    return answer


def _worst_argument_in_words(table: Table) -> str:
    totals: dict[tuple[str, str], Counter[str]] = {}
    for row in table.records():
        total = totals.setdefault((row["tool"], row["argument"]), Counter())
        total.update({mistake: row[mistake] for mistake in MISTAKES})
    if not any(total.total() for total in totals.values()):
        return "No write has a wrong value that matters."
    (tool, argument), total = max(totals.items(), key=lambda item: item[1].total())
    ways = listed(f"{MISTAKES[mistake]} in {n:,}" for mistake, n in total.most_common() if n)
    return (
        f"The argument with a wrong value most often is {argument} of {tool}, in "
        f"{counted(total.total(), 'write')}: the agent {ways}."
    )
