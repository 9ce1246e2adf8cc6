"""What the tables of `gd-sql dynamics` show, in words."""

from typing import NamedTuple

from gd_sql.analysis.statistics.ratios import Estimate
from gd_sql.analysis.words.groups import ALL_DOMAINS, named
from gd_sql.analysis.words.phrases import listed, percent
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Row, Table


class Wording(NamedTuple):
    when: str
    no_data: str


EFFECTS = {
    "snowballing": Wording("after a misaligned one", "no conversation has a second write"),
    "depth": Wording("in a later turn", "there is no write"),
    "context": Wording("in a longer context", "the files give no prompt tokens"),
}

MORE, FEWER = "more errors", "fewer errors"
RAW_ONLY = "raw effect only"
NO_EFFECT = "no clear effect"
UNKNOWN = "cannot tell"

MEANINGS = (
    "Snowballing is the change after a misaligned write, depth per 10 turns, and context per "
    "doubling of the prompt's tokens."
)
CONTROLS = (
    "Controlled holds the task, the number of the write and the experiment fixed. It is still an "
    "association: one misunderstanding can spoil several writes."
)
RAW_BY_TURN = "These rates are raw, and hard tasks have long conversations. See the depth effect."


def verdict(raw: Estimate, controlled: Estimate) -> str:
    if controlled.low is None:
        return UNKNOWN
    if side := _side(controlled, 0):
        return MORE if side > 0 else FEWER
    return RAW_ONLY if _side(raw, 0) else NO_EFFECT


def recovery_verdict(rate: Estimate) -> str:
    if rate.low is None:
        return UNKNOWN
    return {1: "usually recovers", -1: "usually does not", 0: "about half"}[_side(rate, 0.5)]


def most_telling(table: Table) -> list[Row]:
    """Each group over all its domains, and then the single domains that have a verdict."""
    widest = _widest(table)
    rest = [row for row in table.records() if row["verdict"] != UNKNOWN and _key(row) not in widest]
    rows = [row for row in table.records() if _key(row) in widest]
    rows.sort(key=lambda row: len(widest) > len(EFFECTS) and row["verdict"] == UNKNOWN)
    return [tuple(row.values()) for row in rows + rest]


def about_effects(session: Session, table: Table) -> str:
    """The answer of the dynamics table.

    It speaks only of each group over all its domains, since among the many intervals of single
    domains some exclude 0 by chance.
    """
    widest = _widest(table)
    both_rules = [row for row in table.records() if _key(row) in widest]
    rows = [row for row in both_rules if row["rule"] == session.settings["rule"]]
    if not rows:
        return "No scored simulation made a write, so nothing can build up."
    if all(row["verdict"] == UNKNOWN for row in both_rules):
        return (
            "These runs cannot tell whether drift builds up. That takes several trials or runs of "
            "the same tasks, and enough tasks on which they differ."
        )
    clauses = [
        f"a write is {how} often misaligned {wording.when} in {named(some, rows, _points)}"
        for effect, wording in EFFECTS.items()
        for found, how in ((MORE, "more"), (FEWER, "less"))
        if (some := [row for row in rows if (row["effect"], row["verdict"]) == (effect, found)])
    ]
    finding = ", and ".join(clauses) or "drift does not clearly build up"
    sentences = [f"With task and experiment held fixed, {finding}."]
    verdicts = {e: {row["verdict"] for row in rows if row["effect"] == e} for e in EFFECTS}
    if raw_only := [effect for effect in EFFECTS if verdicts[effect] - {UNKNOWN} == {RAW_ONLY}]:
        sentences.append(f"Only the raw rates show an effect of {listed(raw_only)}.")
    if unknown := [effect for effect in EFFECTS if verdicts[effect] == {UNKNOWN}]:
        sentences.append(f"These runs cannot tell about {' or '.join(unknown)}.")
    said = {_key(row): _if_clear(row) for row in rows}
    if differing := [row for row in both_rules if said.get(_key(row)) != _if_clear(row)]:
        effects = listed(e for e in EFFECTS if any(r["effect"] == e for r in differing))
        sentences.append(f"The {differing[0]['rule']} rule changes the verdict on {effects}.")
    return " ".join(sentences)


def about_recovery(session: Session, table: Table) -> str:
    rows = [row for row in table.records() if row["rule"] == session.settings["rule"]]
    attempted, recovered = (sum(row[name] for row in rows) for name in ("attempted", "recovered"))
    if not attempted:
        return "No gold write had a failed attempt, so there was nothing to recover from."
    return (
        f"After a failed attempt, the gold write was made later in {recovered:,} of "
        f"{attempted:,} cases ({percent(recovered / attempted)})."
    )


def _side(estimate: Estimate, of: float) -> int:
    """1 if the interval lies above that value, -1 if below, and else 0."""
    if estimate.low is None or estimate.high is None:
        return 0
    return (estimate.low > of) - (estimate.high < of)


def _points(row: Record) -> str:
    return f"{100 * row['controlled']:+.0f} points"


def _if_clear(row: Record) -> str | None:
    return row["verdict"] if row["verdict"] in (MORE, FEWER) else None


def _widest(table: Table) -> set[tuple[str, str, str]]:
    """The keys of the rows that cover a whole group: over all domains, or in its only one."""
    rows = table.records()
    spanning = {row["group_name"] for row in rows if row["domain"] == ALL_DOMAINS}
    return {_key(r) for r in rows if r["domain"] == ALL_DOMAINS or r["group_name"] not in spanning}


def _key(row: Record) -> tuple[str, str, str]:
    return row["group_name"], row["domain"], row["effect"]
