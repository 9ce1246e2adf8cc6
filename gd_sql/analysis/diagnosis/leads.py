"""The conversations and tasks that deserve a closer look."""

from collections import Counter

from gd_sql.analysis.diagnosis.examples import show_arguments
from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.quoting import literal_list
from gd_sql.store.session import Session
from gd_sql.store.table import Table

# Strongest first, each as it is said of one task and of several.
SUSPICIONS = {
    "fails_every_trial": ("fails", "fail", "in every trial of every run"),
    "same_wrong_argument": ("has", "have", "the same argument wrong in every trial"),
    "needless_gold": ("has", "have", "gold that changes nothing"),
    "success_with_mismatch": ("was", "were", "passed with gold left out"),
    "failure_without_mismatch": ("has", "have", "a failure that no cause explains"),
}
_NOT_PERSISTING = ("shows", "show", "only a sign that is gone under the effective rule")


def specimens(session: Session, limit: int | None = None) -> Table:
    session.keep("step_drift", "simulation_scores", "first_signs")
    [(total,)] = session.rows("select count(*) from simulation_scores where misaligned > 0")
    cut = "" if limit is None else f"limit {limit:d}"
    table = session.table(f"select * exclude (simulation_key) from specimens order by rank {cut}")
    answer = "No simulation has a misaligned write."
    if total:
        [first] = table.first(1).records()
        [example] = show_arguments(session, [(first["run_id"], first["simulation_id"])]).values()
        answer = (
            f"{counted(total, 'simulation')} made a misaligned write. The longest streak is "
            f"{counted(first['streak'], 'wrong call')} of {first['streak_tool']}: "
            f"`gd-sql show {example}` opens it."
        )
    shown = (
        f"These are the first {limit:,}. `--limit 0` lists all." if total > len(table.rows) else ""
    )
    return table.titled(
        f"Specimens ({settings_in_words(session)})",
        "run_name task_id trial cause gd_mean omission_rate onset streak lock_step gd_series",
        [shown, left_out(session), "To read one, run `gd-sql show TASK:TRIAL --run RUN`."],
    ).answering(answer)


def suspect_tasks(session: Session) -> Table:
    session.keep("suspect_signs")
    table = session.table(
        f"""
        from suspect_tasks
        order by
            persists desc, list_position({literal_list(SUSPICIONS)}, suspicion), affected desc,
            group_name, domain, try_cast(task_id as bigint), task_id, tool, argument
        """
    )
    return table.titled(
        f"Tasks that may be at fault ({settings_in_words(session, 'rule', 'actor')})",
        "domain task_id suspicion runs trials affected usual_cause argument persists",
        [
            left_out(session),
            "A sign that does not persist is gone under the effective rule with both actors.",
            "These are leads, not verdicts: a hard task also fails every time. If one proves "
            "faulty, `--exclude-task DOMAIN:ID` leaves it out of any analysis.",
        ],
    ).answering(_suspects_in_words(table))


def _suspects_in_words(table: Table) -> str:
    """Each task counts once, under its first row, so that the numbers add up."""
    strongest: dict[tuple[str, ...], tuple[str, str, str]] = {}
    for row in table.records():
        sign = SUSPICIONS[row["suspicion"]] if row["persists"] else _NOT_PERSISTING
        strongest.setdefault((row["group_name"], row["domain"], row["task_id"]), sign)
    if not strongest:
        return "No task shows a sign of being at fault."
    signs = listed(
        f"{tasks:,} {one if tasks == 1 else several} {what}"
        for (one, several, what), tasks in Counter(strongest.values()).items()
    )
    answer = f"{counted(len(strongest), 'task')} may be at fault: {signs}."
    if len(table.rows) > len(strongest):
        answer += f" Some show several signs, so there are {len(table.rows):,} rows."
    return answer


def disagreements(session: Session) -> Table:
    session.keep("simulation_scores")
    return session.table(
        "select * exclude (simulation_key) from reward_disagreements "
        "order by run_name, disagreement desc, simulation_key"
    ).titled(
        "Simulations whose reward and gold disagree",
        "run_name simulation_id task_id trial disagreement misaligned omitted termination_reason",
    )
