"""Each shape of file that users bring."""

import gzip
import json

import pytest
from builders import (
    READ,
    WRITE,
    as_directory,
    call,
    gold,
    order,
    run,
    save,
    say,
    simulation,
    small_run,
)

from gd_sql import InputError


def test_what_is_kept(lab):
    spoken = {
        "role": "assistant",
        "content": [{"type": "text", "text": "Hi"}],
        "timestamp": "2026-01-01T08:00:00+08:00",
        "cost": 0.5,
        "usage": {"prompt_tokens": 7, "completion_tokens": 3},
    }
    document = run(
        [simulation([spoken], call(result="Error: no"), agent_cost=0.5, duration=2)], [gold()]
    )
    document["tasks"][0]["user_scenario"] = {"instructions": {"reason_for_call": "Cancel it."}}
    lab.load(document)
    sql = "select content, sent_at::varchar, cost, prompt_tokens "
    sql += "from messages where message_index = 2"
    assert lab.one(sql) == ("Hi", "2026-01-01 00:00:00", 0.5, 7)
    assert lab.one("select result, is_rejected from call_results") == ("Error: no", True)
    assert lab.one("select position, agent_cost, duration_seconds from simulations") == (1, 0.5, 2)
    assert lab.one("select instructions from tasks") == "Reason for call: Cancel it."


@pytest.mark.parametrize(
    "fields",
    [
        {"reasoning": "Hmm"},
        {"raw_data": {"reasoning_content": "Hmm"}},
        {"raw_data": {"message": {"reasoning_content": "Hmm"}}},
        {"raw_data": {"choices": [{"message": {"reasoning_content": "Hmm"}}]}},
        {"raw_data": {"message": "odd", "thinking_blocks": [{"thinking": "Hmm"}]}},
    ],
)
def test_reasoning(lab, fields):
    lab.load(run([simulation([{"role": "assistant", "content": "Hi", **fields}])], []))
    assert lab.one("select max(reasoning) from messages") == "Hmm"


def chinese_run():
    document = small_run()
    document["simulations"][0]["messages"][0]["content"] = "你好, café 😀"
    document["simulations"][1]["messages"][1]["tool_calls"][0]["arguments"]["地址"] = {
        "b": 1,
        "a": 2,
    }
    return document


RESAVED = {
    "bom.json": lambda text: b"\xef\xbb\xbf" + text.encode(),
    "crlf.json": lambda text: text.replace("\n", "\r\n").encode(),
    "sorted.json": lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    "utf8.json": lambda text: json.dumps(json.loads(text), ensure_ascii=False).encode(),
    "floats.json": lambda text: text.replace('"trial": 1', '"trial": 1.0').encode(),
    "packed.json.gz": lambda text: gzip.compress(text.encode()),
    "我的 [runs] it's {a}/100% é.JSON": str.encode,
}


@pytest.mark.parametrize("name", RESAVED)
def test_resaved_files_give_the_same_rows(lab, other_lab, name):
    lab.load(chinese_run())
    path = other_lab.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(RESAVED[name](json.dumps(chinese_run(), indent=2)))
    other_lab.ingest(path)
    assert other_lab.contents() == lab.contents()
    assert lab.ingest(path).runs[0].status == "copy"


@pytest.mark.parametrize("named", ["", "results.json", "**/*.json"])
def test_directory(lab, other_lab, named):
    document = small_run()
    document["simulations"].reverse()
    lab.load(document)
    folder = as_directory(document, other_lab.folder / "my [run].json")
    [ingested] = other_lab.ingest(folder / named).runs
    assert ingested.run_name == "my [run]"
    assert other_lab.contents() == lab.contents()


def test_a_directory_that_lacks_a_listed_file(lab):
    folder = as_directory(small_run(), lab.folder / "run")
    (folder / "simulations/b.json").unlink()
    report = lab.ingest(folder, strict=False)
    assert report.runs == []
    assert "simulations/b.json" in str(*report.errors)
    (folder / "simulations").rename(lab.folder / "elsewhere")
    with pytest.raises(InputError, match="3 simulation"):
        lab.ingest(folder)


def test_a_directory_with_a_file_that_its_index_does_not_list(lab):
    folder = as_directory(small_run(), lab.folder / "run")
    lab.ingest(folder)
    save(simulation(id="0"), folder / "simulations/0.json")
    assert lab.ingest(folder).runs[0].status == "replaced"
    assert (
        lab.one("select string_agg(simulation_id order by position) from simulations") == "a,b,c,0"
    )


def test_a_tree_with_other_files_and_one_bad_run(lab):
    tree = lab.folder / "tree"
    save(small_run(model="a"), tree / "simulations/one.json")
    save(small_run(model="b"), tree / "deep/er/results.json")
    others = [{"info": 1, "tasks": 2}, [1], [], "x", {"messages": []}, {"simulations": [{"id": 1}]}]
    for number, other in enumerate([*others, {"simulations": 5}]):
        save(other, tree / f"other{number}.json")
    save({"score": 1}, tree / "results.json")
    (tree / "._one.json").write_bytes(b"\0\5")
    (tree / "cut.json").write_text(json.dumps(small_run())[:-9])
    done = lab.cli("ingest", "tree", status=1)
    assert lab.rows("select run_name from runs order by 1") == [("er",), ("one",)]
    assert done.stdout.count("skipped ") == 8
    assert [line for line in done.stderr.splitlines() if "cut.json" not in line] == []


def test_an_unexpanded_glob(lab):
    for model in "ab":
        save(small_run(model=model), lab.folder / f"{model}.json")
    save({}, lab.folder / "c.json")
    report = lab.ingest(lab.folder / "*.json")
    assert (len(report.runs), len(report.skipped)) == (2, 1)


def test_voice_from_ticks_or_messages_or_both(lab):
    made, result = call()
    speech = [("He", ""), ("llo", ""), (None, "Can"), (None, ""), (None, "cel"), None, ("Done", "")]
    ticks, messages = [], []
    for pair in speech:
        agent, user = say("assistant", pair and pair[0]) + say("user", pair and pair[1])
        ticks.append({"agent_chunk": agent, "user_chunk": user})
        if pair is None:
            ticks[-1] |= {"agent_tool_calls": made["tool_calls"], "agent_tool_results": [result]}
        messages += [agent, user] if pair else [result, made, user]
    for kept in ({"ticks": ticks}, {"messages": messages}, {"ticks": ticks, "messages": messages}):
        fields = {"messages": None, "mode": "full_duplex", **kept}
        runs = [lab.load(simulation(checks=[(gold(), True)], **fields)).run_id]
        spoken = lab.rows(
            "select content from messages where role != 'tool' order by message_index", runs=runs
        )
        assert spoken == [("Hello",), ("Cancel",), (None,), ("Done",)]
        assert lab.one("select result from call_results", runs=runs) == "ok"
        assert lab.rows("select gd from gd_steps order by step", runs=runs, basis="turns") == [
            (None,),
            (0,),
            (0,),
        ]


def test_a_bare_simulation_and_a_bare_list(lab):
    lab.load(simulation(call(), checks=[(gold(), True)]))
    lab.load([simulation(call(), checks=[(gold(), True)]) for _ in range(2)])
    assert lab.rows("select simulations, aligned, domain from score_summary order by 1") == [
        (1, 1, None),
        (2, 2, None),
    ]


def test_no_info_or_tasks(lab):
    lab.load(
        {
            "domain": "retail",
            "simulations": [simulation(call(), checks=[(gold(), True)]), simulation()],
        }
    )
    assert lab.one("select domain, aligned, unscored from score_summary") == ("retail", 1, 1)


def test_checks_win_over_a_wrong_task(lab):
    lab.load(run([simulation(call(), checks=[(gold(), True)])], [gold(WRITE, order(2))]))
    assert lab.scores("aligned") == 1
    assert lab.one("select finding from audit_findings") == "gold_conflict"


def test_a_task_id_with_two_meanings_gives_no_gold(lab):
    document = run([simulation(call())], [gold()])
    document["tasks"] += run([], [gold(WRITE, order(2))])["tasks"]
    lab.load(document)
    assert lab.scores("unscored_reason") == "no_gold"


def test_missing_and_repeated_fields(lab):
    twice = simulation(call(), reward=0.5, id="x", task=0)
    lab.load(run([{"messages": say("user", "Hi")}, twice, twice], [gold()]))
    sql = "select simulation_id, task_id, trial, reward, started_at, aligned "
    sql += "from simulation_scores order by position"
    assert lab.rows(sql) == [
        ("sim-1", None, None, None, None, None),
        ("x", "0", 0, 0.5, None, 1),
        ("x~2", "0", 0, 0.5, None, 1),
    ]


def test_no_simulations(lab):
    lab.cli("ingest", save(run([], [gold()]), lab.folder / "empty.json"))
    assert lab.one("select simulations from runs") == 0
    for command in ("summary", "stats", "hotspots", "specimens", "sequence", "suspects", "tools"):
        assert lab.json(command) == []
    assert lab.export(lab.folder / "out", partition_by_run=True)["row_counts"]["runs"] == 1


def test_calls_pair_with_results_by_position(lab):
    (first, bad), (second, good) = call(WRITE, order(2), result="Error: no"), call()
    users, users_result = call("toggle_data", {}, result="Error: mine", by="user")
    parallel = {**first, "tool_calls": first["tool_calls"] + second["tool_calls"]}
    both = {"role": "tool", "tool_messages": [bad, good]}
    lab.load(
        run([simulation([parallel, users, users_result, both], call(READ, result=None))], [gold()])
    )
    found = lab.rows("select result, is_rejected from call_results order by call_index")
    assert found == [("Error: no", True), ("ok", False), ("Error: mine", True), (None, False)]
    assert lab.one("select finding from audit_findings") == "unanswered_call"


def test_gold_in_a_field_of_a_fork(lab):
    document = run([simulation(call())], {"0": None})
    document["tasks"][0]["evaluation_criteria"]["action_sets"] = [{"allowed_tools": []}]
    lab.load(document)
    assert lab.scores("unscored_reason") == "no_gold"


def tau1(*trajectory, **info):
    actions = [{"name": WRITE, "kwargs": order(1)}]
    info = {"task": {"actions": actions}, "reward_info": {"actions": actions}, **info}
    return {"task_id": 3, "reward": 0.0, "info": info, "traj": list(trajectory), "trial": 0}


def test_tau1_with_tool_calls(lab):
    def made(arguments):
        function = {"name": WRITE, "arguments": arguments}
        return {"role": "assistant", "tool_calls": [{"function": function}]}, *say("tool", "ok")

    spoken = say("assistant", json.dumps({"name": WRITE, "arguments": order(1)})) + say(
        "user", "What?"
    )
    lab.load(
        [tau1(*made('{"order_id": "1"}')), tau1(*made("{")), tau1(*spoken), tau1(error="Boom")]
    )
    sql = "select aligned, misaligned, unscored_reason from simulation_scores order by position"
    assert lab.rows(sql) == [
        (1, 0, None),
        (0, 1, None),
        (0, 0, None),
        (None, None, "infrastructure_error"),
    ]


@pytest.mark.parametrize("prefix", ["", "Thought:\nMy Action: is this.\nAction:\n"])
def test_tau1_act_and_react(lab, prefix):
    def act(name, arguments, reply):
        action = json.dumps({"name": name, "arguments": arguments})
        return say("assistant", prefix + action) + say("user", reply)

    trajectory = act("respond", {"content": "Hi"}, "Cancel it")
    trajectory += act(WRITE, order(2), "API output: Error: no") + act(
        WRITE, order(1), "API output: ok"
    )
    lab.load([tau1(*trajectory)])
    assert lab.rows("select result, is_rejected from call_results order by call_index") == [
        ("Error: no", True),
        ("ok", False),
    ]
    assert lab.scores("gd_mean, domain") == (0.75, "retail")
