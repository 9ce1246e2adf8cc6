import re

from gd_sql.store.definitions import LAYERS, definitions
from gd_sql.store.lineage import dependencies


def test_no_view_reaches_up_a_layer():
    known = definitions()
    edges = [(d, known[name]) for d in known.values() for name in dependencies(d, known)]
    assert (known["gd_steps"], known["step_drift"]) in edges
    assert (known["write_pairs"], known["write_actions"]) in edges

    def height(definition):
        if definition.kind != "macro":
            return LAYERS.index(definition.layer)
        return max((height(known[name]) for name in dependencies(definition, known)), default=0)

    assert [(a.name, b.name) for a, b in edges if height(b) > height(a)] == []


def test_each_file_defines_what_it_is_named_after():
    for name, definition in definitions().items():
        created = re.findall(
            r"(?m)^create (?:or replace )?(\w+) (?:if not exists )?(\w+)", definition.sql
        )
        assert created == [(definition.kind, name)]


def test_every_relation_and_column_has_a_comment(demo):
    columns = demo.rows(
        "select table_name, column_name, comment from duckdb_columns() where not internal"
    )
    assert [column for column in columns if not column[2]] == []
    explained = {(d.name, column) for d in definitions().values() for column in d.column_comments}
    assert explained <= {column[:2] for column in columns}
    relations = demo.rows(
        "select comment from duckdb_tables() "
        "union all select comment from duckdb_views() where not internal"
    )
    assert all("One row" in comment for (comment,) in relations)


def test_the_names_that_users_rely_on(demo):
    simulation = "run_id simulation_id "
    promised = {
        "runs": "run_id run_name experiment domain agent_model",
        "simulation_scores": simulation + "task_id trial reward unscored_reason writes aligned "
        "misaligned gold_writes omitted never_attempted gd_mean gd_final gd_max write_error_rate "
        "omission_rate gd_or_omission total_drift",
        "gd_steps": simulation + "step a m n gd",
        "gd_sequence": "experiment trial step simulation_id a m n gd",
        "failure_causes": simulation + "cause detail message_index",
        "value_origins": simulation + "call_index path side value origin message_index",
        "check_parity": simulation + "official_match recomputed_match",
    }
    for table in ("simulations", "messages", "tool_calls", "gold_actions", "action_checks"):
        promised[table] = simulation
    for relation, columns in promised.items():
        assert set(columns.split()) <= set(demo.query(f"from {relation} limit 0").column_names)
