"""The options that commands share, each declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from gd_sql.analysis.words.causes import CAUSES
from gd_sql.cli.console import Printer
from gd_sql.present.formats import Format
from gd_sql.store.session import Actor, Basis, By, Options, Rule
from gd_sql.warehouse import Warehouse

Group = dict[str, Any]


def _option(kind: Any, flag: str, panel: str, text: str, **extra: Any) -> Any:
    option = typer.Option(flag, help=text, rich_help_panel=panel, show_default=False, **extra)
    return Annotated[kind | None, option]


def _selector(flag: str, text: str, **extra: Any) -> Any:
    text += " May be repeated."
    return _option(list[str], flag, "Selection", text, metavar="NAME", **extra)


def _as_causes(names: list[str] | None) -> list[str]:
    """A cause may be given as a table prints it."""
    codes = {words.label: cause for cause, words in CAUSES.items()}
    return [codes.get(name, name) for name in names or ()]


_DB: Group = {
    "db": _option(
        Path, "--db", "Options", "The warehouse. Default: GD_SQL_DB, or warehouse/gd.duckdb."
    )
}
_OUTPUT: Group = {
    "style": _option(Format, "--format", "Output", "Default: table, or as --out ends."),
    "out": _option(Path, "--out", "Output", "Write to this file, as UTF-8."),
    "is_whole": _option(
        bool, "--all", "Output", "Print every row and whole names, not just one screen."
    ),
}
_SELECTION: Group = {
    "runs": _selector("--run", "Only this run: a name, id or glob."),
    "experiments": _selector("--experiment", "Only this experiment."),
    "domains": _selector("--domain", "Only this domain."),
}
_FORMULA: Group = {
    "rule": _option(
        Rule, "--rule", "Settings", "Default: exact. summary, stats and dynamics show both."
    ),
    "basis": _option(Basis, "--basis", "Settings", "What a step is. Default: writes."),
    "window": _option(int, "--window", "Settings", "Steps in a window. Default: 10.", min=1),
    "actor": _option(Actor, "--actor", "Settings", "Whose calls to score. Default: agent."),
}
_POOLING: Group = {
    "exclude_tasks": _selector("--exclude-task", "Leave out this task: ID or DOMAIN:ID."),
    "exclude_causes": _selector(
        "--exclude-cause", "Leave out the failures with this cause.", callback=_as_causes
    ),
    "by": _option(By, "--by", "Settings", "What to pool in a domain. Default: experiment."),
}
_RESAMPLING: Group = {
    "scores": _option(
        list[str], "--score", "Statistics", "Only this score in the AUC table. May be repeated."
    ),
    "resamples": _option(int, "--resamples", "Statistics", "Default: 2000.", min=1),
    "seed": _option(int, "--seed", "Statistics", "Default: 0.", min=0),
}

# A command takes a group of options by declaring one parameter with one of these types.
Formula = Annotated[Options, _FORMULA]
Selection = Annotated[Options, _SELECTION]
Scoring = Annotated[Options, _SELECTION | _FORMULA | _POOLING]
Testing = Annotated[Options, _SELECTION | _FORMULA | _POOLING | _RESAMPLING]

Parts = Annotated[
    list[str] | None,
    typer.Option(
        "--part", metavar="NAME", help="Print only this table, whole, or `all`. May be repeated."
    ),
]


def _group_of(annotation: Any) -> tuple[Group, Callable[..., object]] | None:
    """The options that a parameter of this type stands for, and what builds its value from them."""
    if annotation is Warehouse:
        return _DB, lambda db=None: Warehouse(db)
    if annotation is Printer:
        return _OUTPUT, Printer.chosen
    if get_origin(annotation) is Annotated and get_args(annotation)[0] is Options:
        return get_args(annotation)[1], dict
    return None


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each group's options in place of the one parameter that receives them."""
    own, shared, groups = [], [], {}
    for parameter in inspect.signature(command).parameters.values():
        if group := _group_of(parameter.annotation):
            groups[parameter.name] = group
            shared += [
                inspect.Parameter(name, parameter.KEYWORD_ONLY, default=None, annotation=annotation)
                for name, annotation in group[0].items()
            ]
        else:
            own.append(parameter)

    @wraps(command)
    def run(**given: Any) -> None:
        for target, (names, build) in groups.items():
            values = {name: given.pop(name) for name in names}
            given[target] = build(**{k: v for k, v in values.items() if v not in (None, [])})
        command(**given)

    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
    return run
