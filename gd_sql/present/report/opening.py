"""The words that open the report, for someone who is new to it."""

from gd_sql.analysis.shown_gold import WARNING
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.session import Session

NOTHING = "There is no simulation to analyse."
LEDE = (
    "In each simulation an agent serves a simulated user on one task. A write is a tool call that "
    "changes something, and the task lists the gold writes that are due. A write that matches none "
    "of them is misaligned, and a gold write that is never made is omitted."
)
MEASURES = (
    ("Success", "higher is better", "The share of simulations that the benchmark rewards."),
    ("Total drift", "lower is better", "0 if the agent made just the gold writes, and 1 if none."),
    ("Goal drift (GD)", "lower is better", "The share of recent writes that were misaligned."),
    ("Omission rate", "lower is better", "The share of gold writes omitted, which GD cannot see."),
)
POOLED_DETAILS = (
    "There are many runs, so most of these tables pool each domain's. `--by experiment` or "
    "`--by model` keeps them apart."
)
_RUNS_NAMED = 3


def title(session: Session) -> str:
    experiments = {run.experiment for run in session.runs}
    subject = experiments.pop() if len(experiments) == 1 else counted(len(session.runs), "run")
    return f"Goal drift in {subject}"


def warnings(session: Session) -> list[str]:
    sql = "select run_name from runs where agent_implementation = 'synthetic' order by 1"
    synthetic = [name for (name,) in session.rows(sql)]
    shown_gold = [run.run_name for run in session.runs if run.was_shown_gold]
    said = []
    if synthetic:
        runs = f" of {listed(synthetic, _RUNS_NAMED)}" * (len(synthetic) < len(session.runs))
        said.append(f"Synthetic data: a script made the calls{runs}, not a model.")
    if shown_gold:
        said.append(f"{listed(shown_gold, _RUNS_NAMED)}: {WARNING}")
    return said
