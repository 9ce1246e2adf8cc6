"""Finding the simulation that a user names, and another to set beside it."""

import re

from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.errors import QueryError
from gd_sql.store.session import Session
from gd_sql.store.table import Row

PASSING = "passing"
_CANDIDATES = 8

# The ways to name a simulation, as conditions on the parameters that `_naming` gives.
_NAMES_EXACTLY = """coalesce(
    simulation_id = $wanted or position::varchar = $wanted
    or '#' || position = $wanted or task_id || ':' || trial = $wanted, false
)"""
_NAMES_IN_PART = """(
    starts_with(simulation_id, $wanted) or regexp_full_match(simulation_id, $pattern)
    or regexp_full_match(task_id || ':' || trial, $pattern)
)"""


def _naming(wanted: str | None) -> dict[str, str | None]:
    return {"wanted": wanted, "pattern": _pattern(wanted)}


def _pattern(name: str | None) -> str | None:
    """A regular expression for a name that a table shortened with "...", or None for any other."""
    return ".*".join(map(re.escape, name.split("..."))) if name and "..." in name else None


def find_simulation(
    session: Session, wanted: str | None, task: str | None = None, trial: int | None = None
) -> tuple[str, int]:
    """The run id and key of the one simulation with this id, position, TASK:TRIAL or id prefix."""
    if wanted is None and task is None:
        raise QueryError("Name a simulation by its id, its position, or --task and --trial.")
    # A number may be one simulation's id and another's position. Then the user must choose.
    rows = session.rows(
        f"""
        select
            run_id, simulation_key, run_name, simulation_id, position, task_id, trial,
            {_NAMES_EXACTLY} as is_exact
        from simulations
        inner join runs using (run_id)
        where ($wanted is null or is_exact or {_NAMES_IN_PART})
            and ($task is null or task_id = $task or regexp_full_match(task_id, $task_pattern))
            and ($trial is null or trial = $trial)
        order by is_exact desc, simulation_key
        limit {_CANDIDATES + 1}
        """,
        {**_naming(wanted), "task": task, "task_pattern": _pattern(task), "trial": trial},
    )
    rows = [row for row in rows if row[-1]] or rows
    if len(rows) == 1:
        return rows[0][0], rows[0][1]
    if not rows:
        given = {"{}": wanted, "task {}": task, "trial {}": trial}
        asked = listed([words.format(part) for words, part in given.items() if part is not None])
        runs = session.runs
        where = f"the run {runs[0].run_name}" if len(runs) == 1 else counted(len(runs), "run")
        raise QueryError(f"No simulation fits {asked} in {where}. `gd-sql specimens` lists some.")
    raise _several(rows, "Add --run, give more of the id, or write a position as '#3'")


def passing_trials(session: Session, keys: list[int]) -> dict[int, int]:
    """Another, successful trial of each one's task: of its own run if there is one. Otherwise a run
    in the same mode comes first, then one with the same gold, experiment and model.
    """
    return dict(
        session.rows(
            """
            with sims as (
                from included_simulations inner join (
                    select run_id, (is_solo, was_shown_gold is true) as agent_mode from runs
                ) using (run_id)
            ),
            wanted as (
                from sims where simulation_key in (select unnest(?::bigint[]))
            ),
            passing as (
                from sims semi join wanted using (task_key)
                where is_success and has_transcript
                -- A second is needed only for when the first is the wanted one itself.
                qualify row_number() over (partition by run_id, task_key order by position) <= 2
            )
            select
                own.simulation_key,
                arg_min(other.simulation_key, (
                    other.run_id != own.run_id,
                    other.agent_mode != own.agent_mode,
                    other.gold_hash is distinct from own.gold_hash,
                    other.experiment != own.experiment,
                    other.agent_model is distinct from own.agent_model,
                    other.run_name,
                    other.position
                ))
            from wanted as own
            inner join passing as other using (task_key)
            where other.simulation_key != own.simulation_key
                and (own.domain is not null or other.experiment = own.experiment)
            group by own.simulation_key
            """,
            [keys],
        )
    )


def find_other(session: Session, key: int, wanted: str) -> int:
    """The key of another simulation of the same task: PASSING, one named, or a named run's.

    Where the name fits in several runs, it means the one in the same run.
    """
    if wanted == PASSING:
        if other := passing_trials(session, [key]).get(key):
            return other
        raise QueryError("No other trial of this task passed, in any run that is loaded.")
    rows = session.rows(
        f"""
        with own as (from included_simulations where simulation_key = $key)
        select
            run_id, simulation_key, run_name, simulation_id, position, task_id, trial,
            run_id = (select run_id from own), {_NAMES_EXACTLY} as is_exact
        from included_simulations
        where task_key = (select task_key from own) and simulation_key != $key
            and (is_exact or {_NAMES_IN_PART} or run_name = $wanted)
        qualify run_name != $wanted or position = min(position) over (partition by run_id)
        order by all
        """,
        {**_naming(wanted), "key": key},
    )
    rows = [row for row in rows if row[-1]] or rows
    rows = [row for row in rows if row[-2]] or rows
    if not rows:
        raise QueryError(
            f"No other simulation of this task fits {wanted}. Give its id, TASK:TRIAL, "
            f"the name of a run, or {PASSING}."
        )
    if len(rows) > 1:
        raise _several(rows, "Give its id, or the name of its run")
    return int(rows[0][1])


def _several(rows: list[Row], advice: str) -> QueryError:
    lines = [
        f"  {name}  {id_}  position {position}, task {task_id}, trial {trial}"
        for _, _, name, id_, position, task_id, trial, *_ in rows[:_CANDIDATES]
    ]
    lines += ["  ..."] if len(rows) > _CANDIDATES else []
    return QueryError(f"Several simulations fit. {advice}:\n" + "\n".join(lines))
