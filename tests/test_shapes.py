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

from gd_sql import InputError, QueryError
from gd_sql.store.runs import SIMULATION_TABLES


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
    "forms",
    [
        ["2026-01-02T03:04:05.5", "2026-01-02 03:04:05.500", "2026-01-02t03:04:05.500000999"],
        ["2026-01-02T03:04:05.5Z", "2026-01-02T04:04:05.5+01:00", "20260102T030405.5"],
    ],
)
def test_every_form_of_a_time_is_the_same_instant(lab, forms):
    lab.load([simulation([{"role": "assistant", "timestamp": form} for form in forms])])
    sql = "select distinct sent_at::varchar from messages where role = 'assistant'"
    assert lab.rows(sql) == [("2026-01-02 03:04:05.5",)]


def test_reasoning(lab):
    places = [
        {"reasoning": "Hmm"},
        {"raw_data": {"reasoning_content": "Hmm"}},
        {"raw_data": {"message": {"reasoning_content": "Hmm"}}},
        {"raw_data": {"choices": [{"message": {"reasoning_content": "Hmm"}}]}},
        {"raw_data": {"message": "odd", "thinking_blocks": [{"thinking": "Hmm"}]}},
    ]
    lab.load(run([simulation([{"role": "assistant", "content": "Hi", **p} for p in places])], []))
    assert lab.rows("select reasoning from messages where role = 'assistant'") == [("Hmm",)] * 5


def chinese_run(**options):
    document = small_run(**options)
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


def rows_by_run(lab):
    """Each run's rows, less what numbers or names the run."""
    found = {}
    with lab.session() as session:
        for table in (*SIMULATION_TABLES, "tasks", "task_actions"):
            others = "columns(lambda c: c not in ('run_id', 'simulation_key'))"
            for run_id, *row in session.rows(f"select run_id, {others} from {table} order by all"):
                found.setdefault(run_id, []).append(row)
    return list(found.values())


def test_resaved_files_give_the_same_rows(lab, other_lab):
    lab.load(chinese_run())
    for number, (name, resave) in enumerate(RESAVED.items()):
        # Another model makes it another run, whose rows can be compared.
        for folder, model in ((lab.folder / "copies", "m"), (other_lab.folder, f"m{number}")):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(resave(json.dumps(chinese_run(model=model), indent=2)))
    other_lab.ingest(other_lab.folder)
    assert rows_by_run(other_lab) == rows_by_run(lab) * len(RESAVED)
    assert [run.status for run in lab.ingest(lab.folder / "copies").runs] == ["copy"] * len(RESAVED)


@pytest.mark.parametrize(
    ("encoding", "text"), [("gbk", "你好 運\\"), ("cp1252", "café … €"), ("utf-16", "你好 😀")]
)
def test_a_named_encoding(lab, encoding, text):
    document = small_run()
    document["simulations"][0]["messages"][0]["content"] = text
    folder = as_directory(document, lab.folder / "run")
    for path in [*folder.rglob("*.json"), save(document, lab.folder / "run.json")]:
        resaved = json.dumps(json.loads(path.read_text()), ensure_ascii=False)
        path.write_bytes(resaved.encode(encoding))
    refused = lab.ingest([folder, lab.folder / "run.json"], strict=False)
    assert ["--encoding" in error.cause for error in refused.errors] == [True, True]
    assert refused.runs == []
    report = lab.ingest([folder, lab.folder / "run.json"], encoding=encoding)
    assert [run.status for run in report.runs] == ["added", "copy"]
    assert (
        lab.one("select content from messages order by simulation_key, message_index limit 1")
        == text
    )
    assert lab.ingest(folder.parent / "run.json").runs[0].status == "copy"


def test_a_wrongly_named_encoding_is_put_right_by_the_right_one(lab):
    path = lab.folder / "run.json"
    record = simulation(say("assistant", "你好"))
    path.write_bytes(json.dumps([record], ensure_ascii=False).encode("gbk"))
    with pytest.raises(QueryError, match="No text encoding is named hex"):
        lab.ingest(path, encoding="hex")
    with pytest.raises(InputError, match="not ascii"):
        lab.ingest(path, encoding="ascii")
    statuses = [lab.ingest(path, encoding=name).runs[0].status for name in ("latin-1", "gbk")]
    assert statuses == ["added", "replaced"]
    assert lab.one("select content from messages where role = 'assistant'") == "你好"


def test_utf_8_can_be_named_to_undo_another_encoding(lab):
    path = save([simulation(say("assistant", "é"))], lab.folder / "run.json", ensure_ascii=False)
    for name, text in (("cp1252", "Ã©"), (None, "Ã©"), ("UTF8", "é")):
        lab.ingest(path, encoding=name)
        assert lab.one("select content from messages where role = 'assistant'") == text


def test_a_folder_that_is_one_run_and_a_file_that_is_several(lab):
    def record(number, **fields):
        return {"messages": say("user", f"Hi {number}"), "gold": [], **fields}

    def ingested(path):
        return [(r.status, r.run_name, r.simulations) for r in lab.ingest(path, strict=False).runs]

    def rollout(number):
        bare = {k: v for k, v in simulation(say("user", str(number))).items() if "id" not in k}
        task = {"id": str(number), "evaluation_criteria": {"actions": []}}
        return save(bare | {"task": task, "reward": 0.0}, lab.folder / f"steps/{number}.json")

    assert ingested([rollout(1), rollout(2)]) == [("added", "steps", 2)]
    assert ingested(rollout(3)) == [("replaced", "steps", 3)]
    assert ingested(lab.folder / "steps") == [("unchanged", "steps", 3)]
    rollout(1).write_text("{")
    assert ingested(lab.folder / "steps") == []

    records = [record(n, domain=domain) for n, domain in enumerate(["a", "b", "a"])]
    path = save(records, lab.folder / "mixed.json")
    assert ingested(path) == [("added", "mixed-a", 2), ("added", "mixed-b", 1)]
    lab.remove("mixed-b")
    assert ingested(path) == [("unchanged", "mixed-a", 2), ("added", "mixed-b", 1)]
    save([*records, record(3, domain="b")], path)
    assert ingested(path) == [("unchanged", "mixed-a", 2), ("replaced", "mixed-b", 2)]


def test_json_lines_are_the_same_run_as_a_list(lab):
    kinds = {
        "tau2": small_run()["simulations"],
        "tau1": [tau1(*say("user", "Hi")), tau1(*say("user", "Ho"))],
    }
    for name, records in kinds.items():
        lines = list(map(json.dumps, records))
        (lab.folder / f"{name}-a.jsonl").write_text("\n".join(lines) + "\n")
        (lab.folder / f"{name}-b.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
        (lab.folder / f"{name}-c.ndjson").write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
        save(records, lab.folder / f"{name}-d.json")
    assert [run.status for run in lab.ingest(lab.folder).runs] == ["added", *["copy"] * 3] * 2
    stored = lab.rows("select run_name, source_format, simulations from runs order by 1")
    assert stored == [("tau1-a", "tau1", 2), ("tau2-a", "tau2", 3)]


def test_numbers_that_are_not_finite_and_half_surrogates(lab):
    def attempt(sent, due, **fields):
        made = call(WRITE, {"amount": sent})
        return simulation(made, checks=[(gold(WRITE, {"amount": due}), False)], **fields)

    nan, infinity = float("nan"), float("inf")
    odd = {"role": "assistant", "content": "NaN \ud83d!", "usage": {"prompt_tokens": nan}}
    simulations = [
        attempt(nan, None, reward=nan, agent_cost=-infinity, trial=nan),
        attempt(nan, nan),
        attempt([infinity], [infinity]),
        attempt(None, None),
        attempt("\udc00", "\ufffd"),
    ]
    simulations[0]["messages"].append(odd)
    lab.load(run(simulations, [gold(WRITE, {"x": nan})]))
    for rule in ("exact", "effective"):
        aligned = lab.one(
            "select list(aligned order by position) from simulation_scores", rule=rule
        )
        assert aligned == [0, 0, 0, 1, 1]
    sql = "select reward, agent_cost, trial from simulations where position = 1"
    assert lab.one(sql) == (None, None, None)
    sql = "select content, prompt_tokens from messages where content like 'NaN%'"
    assert lab.one(sql) == ("NaN \ufffd!", None)


def test_grades_policy_and_settings_are_kept(lab):
    graded = simulation(call(), policy="A simulation's copy.")
    assertion = {"func_name": "is_on", "arguments": {"line": 2}, "assert_value": False}
    graded["reward_info"] |= {
        "reward_basis": ["DB", "COMMUNICATE"],
        "reward_breakdown": {"DB": 1.0, "COMMUNICATE": 0.0},
        "communicate_checks": [{"info": "54", "met": False, "justification": "Not said."}],
        "env_assertions": [{"env_assertion": assertion, "met": True}],
        "nl_assertions": [{"nl_assertion": "Is polite.", "met": False, "justification": "Rude."}],
    }
    document = run([graded], [gold()], retrieval_config="bm25", max_steps=30, agent="llm_agent_gt")
    document["info"]["environment_info"]["policy"] = "Be kind."
    lab.load(document)
    assert lab.rows("select kind, subject, is_met, justification from outcome_checks") == [
        ("COMMUNICATE", "54", False, "Not said."),
        ("ENV_ASSERTION", 'not is_on({"line":2})', True, None),
        ("NL_ASSERTION", "Is polite.", False, "Rude."),
    ]
    sql = "select reward_basis, reward_breakdown, retrieval_variant, max_steps, was_shown_gold, "
    sql += "policy from simulations, runs, run_policies"
    breakdown = '{"COMMUNICATE":0.0,"DB":1.0}'
    assert lab.one(sql) == (["DB", "COMMUNICATE"], breakdown, "bm25", 30, True, "Be kind.")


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


def test_an_index_of_another_name_and_discarded_retries(lab):
    document = small_run()
    folder = as_directory(document, lab.folder / "voice")
    (folder / "results.json").rename(folder / "gpt_retail.json")
    save(run([], model="empty"), folder / "not_an_index.json")
    discarded = as_directory(run([simulation(call())]), folder / "hallucination_discarded")
    for named in (folder, folder / "**/*.json"):
        found = [(run.run_name, run.simulations) for run in lab.ingest(named).runs]
        assert found == [("gpt_retail", 3), ("not_an_index", 0)]
    assert [run.simulations for run in lab.ingest(discarded).runs] == [1]


def test_names_and_labels_come_from_folders_and_models(lab):
    paths = [
        "gpt/seed1/a/b/c/out/results.json",
        "gpt/seed2/a/b/c/out/results.json",
        "claude/seed1/a/b/c/out/results.json",
        "claude/alone.json",
    ]
    for path in paths:
        save(run([simulation()], model=path.split("/")[0]), lab.folder / path)
    save([simulation()], lab.folder / "no_model.json")
    lab.ingest(lab.folder, experiment="{model} in {folder} {x}")
    assert lab.rows("select run_name, experiment from runs order by 1") == [
        ("alone", "claude in claude {x}"),
        ("claude/seed1/out", "claude in out {x}"),
        ("gpt/seed1/out", "gpt in out {x}"),
        ("gpt/seed2/out", "gpt in out {x}"),
        ("no_model", "no_model"),
    ]
    assert lab.load(run([simulation()]), "later/alone.json").run_name == "later/alone"
    assert lab.one("select run_name from runs", runs=["cl...1/out"]) == "claude/seed1/out"
    with pytest.raises(QueryError, match="fits 2 names"):
        lab.remove("gpt...out")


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
    report = lab.ingest(tree, strict=False)
    assert lab.rows("select run_name from runs order by 1") == [("er",), ("one",)]
    assert len(report.skipped) == 8
    assert [error.path.name for error in report.errors] == ["cut.json"]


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
        (None, None, "unreadable_arguments"),
        (0, 0, None),
        (None, None, "infrastructure_error"),
    ]


def test_tau1_grades_and_a_record_on_its_own(lab):
    outputs = {"info": {"r_outputs": 0.0, "outputs": {"327": True, "1000": False}}}
    records = [
        tau1(*say("system", "The policy."), reward_info=outputs),
        tau1(*say("user", "Hi"), reward_info={"info": {"r_actions": 0.0}}),
        tau1(*say("user", "Ho"), reward_info=None),
    ]
    lab.ingest([save(each, lab.folder / f"{n}.json") for n, each in enumerate(records)])
    sql = "select source_format, termination_reason, is_db_match, reward_breakdown "
    assert lab.rows(sql + "from runs inner join simulations using (run_id) order by run_name") == [
        ("tau1", None, None, '{"COMMUNICATE":0.0}'),
        ("tau1", None, False, '{"DB":0.0}'),
        ("tau1", "max_steps", None, None),
    ]
    assert lab.rows("select subject, is_met from outcome_checks") == [
        ("327", True),
        ("1000", False),
    ]
    assert lab.one("select policy from run_policies") == "The policy."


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
