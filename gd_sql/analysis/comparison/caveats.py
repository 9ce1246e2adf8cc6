"""What else differs between two sides, and could be taken for a difference between their agents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gd_sql.analysis.comparison.measures import MEASURE_NAMES
from gd_sql.analysis.comparison.sides import Pair, Side
from gd_sql.analysis.rules import OTHER_RULE
from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_SETTINGS = {
    "user_model": "user model",
    "max_steps": "step limit",
    "agent_implementation": "agent implementation",
    "retrieval_variant": "retrieval variant",
}
_LISTED_TASKS = 5


class _Losses(NamedTuple):
    simulations: int = 0
    errors: int = 0
    errors_with_reward: int = 0
    unscored: int = 0
    copies: int = 0


class _Tasks(NamedTuple):
    shared: int = 0
    only_a: int = 0
    only_b: int = 0
    other_gold: Sequence[str] = ()


def caveats(session: Session, pairs: Sequence[Pair], differences: list[Record]) -> list[list[str]]:
    """The sentences for each pair, with the gravest first."""
    runs = session.table(f"select run_id, {', '.join(_SETTINGS)} from runs")
    settings = {row["run_id"]: row for row in runs.records()}
    losses, tasks = _losses(session), _tasks(session)
    on_rule: dict[int, list[Record]] = {}
    for row in differences:
        if row["depends_on_rule"]:
            on_rule.setdefault(row["comparison"], []).append(row)
    return [
        [
            *shown_gold(pair),
            *_lost(pair.a, losses.get((number, False), _Losses())),
            *_lost(pair.b, losses.get((number, True), _Losses())),
            *_other_tasks(pair, tasks.get(number, _Tasks())),
            *_solo(pair),
            *_other_settings(pair, settings),
            *_rule(pair, on_rule.get(number, []), session.settings["rule"]),
            *_no_domain(pair),
        ]
        for number, pair in enumerate(pairs, 1)
    ]


def _losses(session: Session) -> dict[tuple[int, bool], _Losses]:
    rows = session.rows(
        """
        with counted as (
            select
                side,
                count(*) as simulations,
                count(*) filter (unscored_reason = 'infrastructure_error') as errors,
                count(reward) filter (unscored_reason = 'infrastructure_error') as with_reward,
                count(unscored_reason) - errors as unscored
            from compared_simulations
            group by side
        ),
        held as (
            select side, count(*) as held
            from simulation_scores inner join compared_sides using (run_id)
            group by side
        )
        select comparison, is_b, simulations, errors, with_reward, unscored, held - simulations
        from compared_roles inner join counted using (side) inner join held using (side)
        """
    )
    return {(comparison, is_b): _Losses(*counts) for comparison, is_b, *counts in rows}


def _tasks(session: Session) -> dict[int, _Tasks]:
    rows = session.rows(
        """
        select
            comparison,
            count(*) filter (simulations_a > 0 and simulations_b > 0),
            count(*) filter (simulations_b = 0),
            count(*) filter (simulations_a = 0),
            list(task_id order by domain, try_cast(task_id as bigint), task_id)
                filter (is_gold_different)
        from compared_tasks
        group by comparison
        """
    )
    return {comparison: _Tasks(*counts) for comparison, *counts in rows}


def _lost(side: Side, losses: _Losses) -> Iterator[str]:
    of_all = f"of its {counted(losses.simulations, 'simulation')}"
    if losses.errors:
        fate = "They are left out."
        if losses.errors_with_reward:
            fate = f"The file gives {losses.errors_with_reward:,} of them a reward, which counts."
        yield f"{side.name} lost {losses.errors:,} {of_all} to infrastructure errors. {fate}"
    if losses.unscored:
        yield f"{side.name} has no drift score for {losses.unscored:,} {of_all}."
    if losses.copies:
        yield (
            f"{side.name} holds {counted(losses.copies, 'conversation')} more than once. Only the "
            "copy ingested last counts."
        )


def _other_tasks(pair: Pair, tasks: _Tasks) -> Iterator[str]:
    a, b = pair.a.name, pair.b.name
    if tasks.other_gold:
        yield (
            f"Between {a} and {b}, the gold differs in {counted(len(tasks.other_gold), 'task')} "
            f"({listed(tasks.other_gold, _LISTED_TASKS)}). Each is scored against its own."
        )
    if tasks.only_a or tasks.only_b:
        yield (
            f"The task sets differ: {counted(tasks.shared, 'task')} shared and compared, "
            f"{tasks.only_a:,} only in {a}, {tasks.only_b:,} only in {b}."
        )


def _solo(pair: Pair) -> Iterator[str]:
    modes = [{run.is_solo for run in side.runs} for side in pair]
    for side, own in zip(pair, modes, strict=True):
        if True in own and any(False in each for each in modes):
            yield (
                f"{'Part of ' if False in own else ''}{side.name} ran in solo mode, where the "
                "user's gold falls to the agent."
            )


def _other_settings(pair: Pair, settings: dict[str, Record]) -> Iterator[str]:
    domains = set.intersection(*({run.domain for run in side.runs} for side in pair))
    for setting, words in _SETTINGS.items():
        a, b = (
            sorted({settings[r.run_id][setting] for r in side.runs if r.domain in domains} - {None})
            for side in pair
        )
        if a and b and a != b:
            in_a, in_b = (listed(map(str, values), 3) for values in (a, b))
            yield f"The {words} differs: {in_a} in {pair.a.name}, {in_b} in {pair.b.name}."


def _rule(pair: Pair, rows: list[Record], rule: str) -> Iterator[str]:
    """One sentence for each domain, on the first of its measures that the rules disagree about."""
    by_domain: dict[str | None, list[Record]] = {}
    for row in rows:
        if row["a"] is not None and row["other_rule_a"] is not None:
            by_domain.setdefault(row["domain"], []).append(row)
    if len(by_domain) > 1:
        by_domain.pop(ALL_DOMAINS, None)
    for domain, found in by_domain.items():
        # Total drift is part of the verdict, so a change in its conclusion matters most.
        row = max(found, key=lambda r: r["measure"] == "total_drift" and _is_overturned(r))
        own, other = (
            f"{row[prefix + 'b']:.3f} against {row[prefix + 'a']:.3f}"
            + (f" ({_clarity(row[prefix + 'change'])})" if _is_overturned(row) else "")
            for prefix in ("", "other_rule_")
        )
        yield (
            f"How {pair.b.name} compares with {pair.a.name}{f' in {domain}' if domain else ''} "
            f"depends on the rule: paired by task, {MEASURE_NAMES[row['measure']]} is {own} "
            f"under {rule}, but {other} under {OTHER_RULE[rule]}."
        )


def _is_overturned(row: Record) -> bool:
    return bool(row["change"] != row["other_rule_change"])


def _clarity(change: str | None) -> str:
    return f"clearly {change}" if change else "not clear"


def _no_domain(pair: Pair) -> Iterator[str]:
    if any(run.domain is None for side in pair for run in side.runs):
        yield (
            "A run names no domain, so its tasks pair only with those of another such run. "
            "Set it with `gd-sql rename RUN --domain NAME`."
        )


def shown_gold(sides: Iterable[Side]) -> list[str]:
    names = (side.name for side in sides if any(run.was_shown_gold for run in side.runs))
    return [
        f"The agent of {name} was shown the gold actions, so its scores say little about the model."
        for name in dict.fromkeys(names)
    ]
