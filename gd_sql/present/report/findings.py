"""The report's opening sentences, computed from its tables."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from gd_sql.analysis.shared import counted, pool_name
from gd_sql.analysis.statistics.separation import Separation
from gd_sql.present.report.sections import Section
from gd_sql.present.text import exact, p_value
from gd_sql.store.session import Session

Record = dict[str, Any]

_ALPHA = 0.05
_MAX_DOMAINS = 12


def findings(session: Session, sections: list[Section]) -> list[str]:
    if not sections:
        return ["There is no simulation to analyse."]
    rule = session.settings["rule"]
    tables = {
        name: [row for row in table.records() if row.get("rule", rule) == rule]
        for section in sections
        for name, table in section.whole.items()
    }
    return [
        *_domains(session, tables["auc"]),
        *_worst(tables["hotspots"], tables["arguments"], tables["specimens"]),
        *_tests(tables["trend"], tables.get("differences", [])),
        *_trust(tables["reconciliation"], tables["suspect_tasks"]),
    ]


def _domains(session: Session, aucs: list[Record]) -> Iterator[str]:
    summaries = {}
    for rule in session.rules:
        with session.using(rule=rule, by="domain"):
            session.keep("simulation_scores")
            summaries[rule] = session.table(
                "from score_summary order by domain, group_name"
            ).records()
    main = summaries.pop(session.settings["rule"])
    for index, summary in enumerate(main[:_MAX_DOMAINS]):
        group, domain = summary["group_name"], summary["domain"]
        sentences = [f"In {pool_name(session, group, domain)}, {_headline(summary)}"]
        sentences += [
            f"Under the {rule} rule, mean GD is {other[index]['gd_mean']:.2f}"
            + _if_known(" and the omission rate {:.2f}", other[index]["omission_rate"])
            + "."
            for rule, other in summaries.items()
            if other[index]["gd_mean"] is not None
        ]
        rows = [row for row in aucs if row["domain"] == domain and row["score"] == "gd_mean"]
        rows = [row for row in rows if row["group_name"] == group] or rows
        if len(rows) == 1 and summary["with_gd"]:
            sentences.append(_separation(rows[0]))
        yield " ".join(sentences)
    if len(main) > _MAX_DOMAINS:
        yield f"The tables have {len(main) - _MAX_DOMAINS:,} more domains or runs with no domain."


def _if_known(template: str, value: float | None) -> str:
    return "" if value is None else template.format(value)


def _headline(s: Record) -> str:
    rewarded = s["successes"] + s["failures"]
    outcome = "no simulation has a reward."
    if rewarded:
        outcome = f"{s['successes']:,} of {counted(rewarded, 'simulation')} succeeded"
        outcome += f" ({s['success_rate']:.0%})."
    if not s["scored"]:
        return f"{outcome} None could be scored."
    drift = "No simulation has a GD"
    if s["with_gd"]:
        drift = f"Mean GD is {s['gd_mean']:.2f} over the {s['with_gd']:,} with a GD"
        drift += f" ({s['coverage']:.0%} coverage)"
    if not s["gold_writes"]:
        return f"{outcome} {drift}, and no gold write was due."
    return (
        f"{outcome} {drift}, and {s['omitted']:,} of {counted(s['gold_writes'], 'gold write')} "
        f"went undone (omission rate {s['omission_rate']:.2f})."
    )


def _separation(row: Record) -> str:
    if row["auc"] is None:
        return f"GD has no AUC: {row['note']}."
    result = Separation(*(row[field] for field in Separation._fields))
    if not result.is_clear:
        verdict = "GD does not clearly tell failures from successes"
        verdict += ", and its AUC is worse than chance" if row["auc"] < 0.5 else ""
    elif row["auc"] < 0.5:
        verdict = "GD does worse than chance, since successes drift more than failures"
    else:
        verdict = "Failures drift more than successes"
    interval = ""
    if result.auc_low is not None:
        interval = f" (95% interval {result.auc_low:.2f} to {result.auc_high:.2f})"
    return (
        f"{verdict}: AUC {row['auc']:.2f}{interval}, against {row['baseline_auc']:.2f} "
        "for flagging any mismatch with gold."
    )


def _worst(
    hotspots: list[Record], arguments: list[Record], specimens: list[Record]
) -> Iterator[str]:
    wrong: Counter[str] = Counter()
    undone: Counter[str] = Counter()
    for row in hotspots:
        wrong[row["tool"]] += row["misaligned"]
        undone[row["tool"]] += row["omitted"]
    for tool, _ in (wrong + undone).most_common(1):
        sentence = (
            f"The worst tool is {tool}, with {counted(wrong[tool], 'misaligned write')} and "
            f"{counted(undone[tool], 'omission')}."
        )
        by_argument: Counter[str] = Counter()
        for row in arguments:
            by_argument[row["argument"]] += row["wrong_writes"] * (row["tool"] == tool)
        ranked = (+by_argument).most_common()
        if most := [name for name, writes in ranked if writes == ranked[0][1]]:
            sentence += f" Most often wrong: {', '.join(most)} ({counted(ranked[0][1], 'write')})."
        yield sentence
    for first in specimens[:1]:
        if first["streak"] > 1:
            yield (
                f"The longest streak is {first['streak']:,} misaligned calls to "
                f"{first['streak_tool']}, in task {exact(first['task_id'])} of {first['run_name']}."
            )


def _tests(trends: list[Record], differences: list[Record]) -> Iterator[str]:
    tested = [row for row in trends if row["score"] == "gd_mean" and row["p"] is not None]
    found = [row for row in tested if row["p"] < _ALPHA]
    if tested and not found:
        yield f"GD shows no trend from task to task in {counted(len(tested), 'sequence')} tested."
    elif found:
        rising = sum(row["rho"] > 0 for row in found)
        yield (
            f"Of {counted(len(tested), 'sequence')} tested, GD rises from task to task in "
            f"{rising:,} and falls in {len(found) - rising:,} (p < {_ALPHA}, not adjusted)."
        )
    drifts = [r for r in differences if r["measure"] == "total_drift" and r["p"] is not None]
    if len(drifts) == 1:
        [row] = drifts
        yield (
            f"Total drift is {row['b']:.2f} in {row['run_b']} and {row['a']:.2f} in "
            f"{row['run_a']}, over {counted(row['tasks'], 'shared task')} (p {p_value(row['p'])})."
        )
    elif drifts:
        yield (
            f"Total drift differs in {sum(row['p'] < _ALPHA for row in drifts):,} of "
            f"{len(drifts):,} comparisons between runs (p < {_ALPHA}, not adjusted)."
        )


def _trust(reconciliation: list[Record], suspects: list[Record]) -> Iterator[str]:
    if tasks := {(row["domain"], row["task_id"]) for row in suspects if row["persists"]}:
        yield (
            f"In {counted(len(tasks), 'task')}, the reward and the gold disagree or every trial "
            "goes wrong, so the task is worth a look."
        )
    checks = sum(row["checks"] for row in reconciliation)
    reproduced = sum(row["checks_reproduced"] for row in reconciliation)
    if checks:
        yield f"The transcripts reproduce {reproduced:,} of {counted(checks, 'official check')}."
    else:
        yield "The files hold no official checks to reproduce."
