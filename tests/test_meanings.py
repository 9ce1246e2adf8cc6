"""What SQL makes of the facts: pairing, rejection, turns and preloaded history."""

import copy

import pytest
from builders import READ, WRITE, call, gold, order, run, say, simulation, small_run
from conftest import Lab

from gd_sql import InputError, QueryError
from gd_sql.ingest.objects import load_objects
from gd_sql.store import database
from gd_sql.store.meanings import rejection_prefixes, set_rejection_prefixes
from gd_sql.store.runs import SIMULATION_TABLES


def parallel(call_ids, result_ids):
    """Calls made together, then results whose text is their place."""
    calls = [{"id": each, "name": READ, "arguments": {}} for each in call_ids]
    results = [{"role": "tool", "id": each, "content": str(n)} for n, each in enumerate(result_ids)]
    return [{"role": "assistant", "tool_calls": calls}, *results]


PAIRINGS = {
    "in order": ("ab", "ab", ["0", "1"]),
    "out of order": ("abc", "cab", ["1", "2", "0"]),
    "the first has no result": ("ab", "b", [None, "0"]),
    "a call's id repeats": ("aab", "baa", ["0", "1", "2"]),
    "a call's id is empty": (["", "b"], ["b"], ["0", None]),
    "two results name one call": ("ab", "bb", ["0", "1"]),
    "a result names no call": ("ab", "bx", ["0", "1"]),
    "a result has no id": ("ab", ["b", None], ["0", "1"]),
}
REJECTED = ["Error: no", "Unknown action x", "Failed to pay", ' { "error" : "no", "a": 1}']
ACCEPTED = ["error", "No Error", '{"error": null}', '{"a": 1, "error": "no"}', "", "Denied: 100%"]
HISTORY = [*say("user", "Hello"), *call(WRITE, order(7)), *say("assistant", "Done.")]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("meanings"))
    unreadable = ["{'a': 1}", "[1]", None, 5, '{"a": 1}', {"a": "{"}]
    made = [{"name": WRITE, "arguments": arguments} for arguments in unreadable]
    wrapped = {"agent_tool_name": WRITE, "arguments": '{"a":'}
    users = call("toggle_data", {}, by="user")
    document = run(
        [
            *(simulation(parallel(*ids), id=name) for name, (*ids, _) in PAIRINGS.items()),
            simulation(*(call(result=text) for text in REJECTED + ACCEPTED), id="results"),
            simulation(HISTORY[1:], say("user", "And now?"), call(), id="preloaded", task="1"),
            simulation(users, say("assistant", "Hm"), call(), users, id="turns"),
            simulation(
                [{"role": "assistant", "tool_calls": made}],
                call("call_discoverable_agent_tool", wrapped),
                id="unreadable",
            ),
        ],
        {"0": [], "1": [gold()]},
    )
    document["tasks"][1]["initial_state"] = {"message_history": HISTORY}
    lab.load(document)
    return lab


def column(lab, name, simulation_id, table="tool_calls", place="call_index"):
    sql = (
        f"select list({name} order by {place}) from {table} where simulation_id = '{simulation_id}'"
    )
    return lab.one(sql)


def test_results_pair_by_id_only_where_the_ids_allow_it(cases):
    sql = "select simulation_id, list(result order by call_index) from call_results group by 1"
    found = dict(cases.rows(sql))
    assert {name: found[name] for name in PAIRINGS} == {k: v[2] for k, v in PAIRINGS.items()}


def test_rejections_and_the_users_own_prefixes(cases):
    built_in = [True] * len(REJECTED) + [False] * len(ACCEPTED)
    assert column(cases, "is_rejected", "results") == built_in
    with database.changing(cases.path) as connection:
        assert set_rejection_prefixes(connection, ["Denied: 100%", "it's"]) == 1
        assert ("it's", True) in rejection_prefixes(connection)
        with pytest.raises(QueryError, match="blank"):
            set_rejection_prefixes(connection, [""])
    cases.load([simulation(call(result="it's shut"), id="later")])
    assert column(cases, "is_rejected", "results") == [*built_in[:-1], True]
    assert column(cases, "is_rejected", "later") == [True]
    with database.changing(cases.path) as connection:
        assert set_rejection_prefixes(connection, []) == -2


def test_preloaded_history_is_marked_and_takes_no_turn(cases):
    marked = column(cases, "is_preloaded", "preloaded", "messages", "message_index")
    assert marked == [True] * 4 + [False] * 3
    assert column(cases, "[is_preloaded::integer, turn]", "preloaded") == [[1, 1], [0, 1]]
    assert column(cases, "turns", "preloaded", "simulations", "position") == [1]
    assert column(cases, "gd_mean", "preloaded", "simulation_scores", "position") == [0]


def test_a_users_call_belongs_to_the_turn_before_it(cases):
    assert column(cases, "turn", "turns") == [1, 2, 2]


def test_arguments_that_are_no_object_are_unreadable(cases):
    assert column(cases, "is_unreadable", "unreadable") == [True] * 4 + [False] * 3


@pytest.fixture(scope="module")
def memory():
    with database.in_memory() as connection:
        yield connection


def test_objects_give_the_rows_of_their_file_and_replace_the_last_batch(lab, memory):
    document = small_run()
    document["simulations"][0]["messages"][0]["content"] = "Half \ud83d"
    document["simulations"][1]["messages"][1]["tool_calls"][0]["arguments"]["x"] = float("nan")
    untouched = copy.deepcopy(document)
    lab.load(document)
    ways = [(document, None), (iter(document["simulations"]), document["tasks"])]
    for conversations, tasks in ways:
        assert load_objects(memory, conversations, tasks) == [1, 2, 3]
        for table in (*SIMULATION_TABLES, "tasks"):
            sql = f"select * exclude (run_id) from {table} order by all"
            assert memory.execute(sql).fetchall() == lab.rows(sql)
    assert repr(document) == repr(untouched)


def test_objects_of_several_formats_keep_their_order(memory):
    first_version = {"task_id": 5, "traj": say("user", "Hi")}
    keys = load_objects(memory, [simulation(task="a"), first_version, simulation(task="b")])
    tasks = dict(memory.execute("select simulation_key, task_id from simulations").fetchall())
    assert [tasks[key] for key in keys] == ["a", "5", "b"]
    assert load_objects(memory, []) == []


@pytest.mark.parametrize(
    ("conversations", "cause"),
    [
        ("results.json", "expected records"),
        ([simulation(), {"messages": []}], r"conversations\[1\].*it lacks"),
        ([simulation(), simulation(trial="x")], "simulation 2.*`trial`"),
        ([simulation(call(WRITE, {"a": object()}))], "not JSON"),
    ],
)
def test_objects_that_cannot_be_read(memory, conversations, cause):
    with pytest.raises(InputError, match=cause):
        load_objects(memory, conversations)
