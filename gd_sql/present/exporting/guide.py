"""What an export says about itself: its README, and each relation's entry in the manifest."""

from importlib.resources import files
from typing import Any

from gd_sql.analysis.words.phrases import counted, first_sentence
from gd_sql.present.exporting import contents
from gd_sql.present.exporting.statistics_columns import meaning
from gd_sql.present.text import for_markdown
from gd_sql.store.definitions import definitions
from gd_sql.store.install import HERE
from gd_sql.store.session import SETTINGS, Session
from gd_sql.store.table import Table

_UID = "run_id/simulation_id as one column. It identifies the simulation in every file."
# A relation that has all these columns refers by them to one row of the named relation.
_REFERENCES = {
    "runs": ["run_id"],
    "simulations": ["simulation_uid"],
    "tasks": ["run_id", "task_id"],
    "messages": ["simulation_uid", "message_index"],
    "tool_calls": ["simulation_uid", "call_index"],
    "gold_actions": ["simulation_uid", "gold_index"],
}


def relations(
    session: Session, types: dict[str, dict[str, str]], statistics: dict[str, Table]
) -> dict[str, Any]:
    descriptions = {name: d.description for name, d in definitions().items()}
    descriptions |= {name: f"{table.title}." for name, table in statistics.items()}
    comments = {
        (relation, column): comment
        for relation, column, comment in session.rows(
            f"select table_name, column_name, comment from duckdb_columns() where {HERE}"
        )
    }

    def described(name: str, column: str) -> str | None:
        if name in statistics:
            return meaning(name.removeprefix("stats_"), column)
        return _UID if column == "simulation_uid" else comments.get((name, column))

    return {
        name: {
            "description": descriptions[name],
            "key": contents.key_of(name),
            "references": {
                other: key
                for other, key in _REFERENCES.items()
                if other != name and columns.keys() >= set(key)
            },
            "columns": {
                column: {"type": sql_type, "description": described(name, column)}
                for column, sql_type in columns.items()
            },
        }
        for name, columns in sorted(types.items())
    }


def readme(manifest: dict[str, Any]) -> str:
    def listing(names: list[str]) -> str:
        rows = ["| File | Rows | What it holds | Key |", "|---|---:|---|---|"]
        for name in names:
            relation = manifest["relations"][name]
            holds = for_markdown(first_sentence(relation["description"]))
            key = ", ".join(f"`{column}`" for column in relation["key"])
            rows.append(f"| `{name}` | {manifest['row_counts'][name]:,} | {holds} | {key} |")
        return "\n".join(rows)

    runs, first = manifest["runs"], manifest["start_with"]
    is_flat = "runs.parquet" in manifest["files"]
    template = files(__package__).joinpath("readme_template.md").read_text(encoding="utf-8")
    return template.format(
        runs=counted(len(runs), "run"),
        simulations=counted(sum(run["simulations"] for run in runs), "simulation"),
        settings=", ".join(f"{name} `{manifest['settings'][name]}`" for name in SETTINGS),
        first=listing(first),
        others=listing([name for name in manifest["relations"] if name not in first]),
        ending=".parquet" if is_flat else "/*.parquet",
    )
