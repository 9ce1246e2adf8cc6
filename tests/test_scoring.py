"""Settings, tool types, unscored reasons and verdicts."""

import pytest
from builders import READ, WRITE, call, gold, order, run, say, simulation, small_run

from gd_sql import InputError, QueryError


def test_unscored_reasons_in_their_order(lab):
    lab.load(
        run(
            [
                simulation(termination_reason="infrastructure_error", messages=[], task="none"),
                simulation(messages=None, task="none"),
                simulation(call("mystery"), task="none"),
                simulation(call(), task="null"),
                simulation(call("mystery"), checks=[(gold(), True)]),
                simulation(call("mystery", "{'a': 1}")),
                simulation(call("mystery", by="user")),
                simulation(checks=[(gold("mystery"), False)]),
                simulation(call(WRITE, "{'a': 1}", error=True, by="user"), call()),
            ],
            {"0": [], "null": None},
        )
    )
    sql = "select unscored_reason, writes, total_drift from simulation_scores order by position"
    reasons = ["infrastructure_error", "no_transcript", "no_gold", "no_gold"]
    reasons += ["calls_not_in_transcript", "unreadable_arguments", *["unknown_tool_type"] * 2]
    for options in ({}, {"rule": "effective", "actor": "both", "basis": "turns"}):
        assert lab.rows(sql, **options) == [*((r, None, None) for r in reasons), (None, 1, 1)]
    assert lab.one("select count(*) from gd_steps") == 1
    printed = lab.said("summary")
    assert (
        "Scored 1 of 9 simulations. Left out of the drift scores: calls missing from the "
        "transcript (1), infrastructure error (1), gold unknown (2)," in printed
    )
    assert "To type mystery: run `gd-sql tools --unknown tools.csv`" in printed


def test_one_right_write_and_nine_reads(lab):
    lab.load(run([simulation(call(), *[call(READ)] * 9)], [gold()]))
    assert lab.scores("gd_final", basis="calls") == 0.45


def test_turns_fill_forward(lab):
    talk = say("assistant", "Well")
    lab.load(run([simulation(talk, call(WRITE, order(2)), talk, talk, call())], [gold()]))
    found = lab.rows("select n, gd from gd_steps order by step", basis="turns", window=2)
    assert found == [(0, None), (1, 1), (1, 1), (0, 1), (1, 0)]


def test_actors(lab):
    golds = [gold(), gold("toggle_data", {}, by="user")]
    lab.load(run([simulation(call(), call("toggle_data", {}, by="user"))], golds), "pair.json")
    lab.load(
        run([simulation(call(), call("toggle_data", {}))], golds, user="dummy_user"), "solo.json"
    )
    assert lab.scores("aligned, gold_writes", runs=["pair"]) == (1, 1)
    assert lab.scores("aligned, gold_writes", runs=["pair"], actor="both") == (2, 2)
    assert lab.scores("aligned, gold_writes", runs=["solo"]) == (2, 2)


@pytest.mark.parametrize(
    ("setting", "valid"),
    [
        ("gd_rule = 'loose'", "exact, effective"),
        ("gd_basis = 'steps'", "writes, calls, turns"),
        ("gd_actor = 'user'", "agent, both"),
        ("gd_window = 0", "from 1"),
        ("gd_window = 2.5", "from 1"),
        ("gd_window = 'ten'", "from 1"),
    ],
)
@pytest.mark.parametrize("view", ["simulation_scores", "gd_steps", "gd_sequence", "hotspots"])
def test_a_wrong_setting_lists_the_valid_values(demo, setting, valid, view):
    with pytest.raises(QueryError, match=valid):
        demo.query(f"set variable {setting}; from {view}")


def test_tool_types_by_precedence_and_by_run(lab):
    typed = run(
        [
            simulation(
                call("mystery"), call(READ), checks=[(gold("mystery"), True), (gold(READ), True)]
            )
        ]
    )
    for check in typed["simulations"][0]["reward_info"]["action_checks"]:
        check["tool_type"] = "write"
    lab.load(typed, "typed.json")
    lab.load(run([simulation(call("mystery"), call(READ))], []), "bare.json")
    sql = "select writes from simulation_scores order by run_name"
    assert lab.rows(sql) == [(None,), (2,)]
    lab.set_tool_types({"mystery": "read"})
    assert lab.rows(sql) == [(0,), (1,)]
    sources = {(row["tool"], row["type_source"]) for row in lab.json("tools")}
    assert sources == {("mystery", "override"), (READ, "checks"), (READ, "catalogue")}
    lab.cli("tools", "--reset", "mystery")
    assert lab.rows(sql) == [(None,), (2,)]


@pytest.mark.parametrize(
    "content",
    [
        "tool,tool_type\n预订,write\n",
        '\ufeff"tool","tool_type","calls"\r\n"预订","Write ",1\r\n,,\r\n',
        "sep=;\nTool;Tool Type;note\n预订;WRITE;a, b\n",
        "My tools\n\ntool_type\ttool\nwrite\t预订\n\tother\n",
    ],
)
def test_the_tool_type_file_as_spreadsheets_save_it(lab, content):
    lab.load(run([simulation(call("预订"))], []))
    (lab.folder / "tools.csv").write_bytes(content.encode())
    assert lab.set_tool_types(lab.folder / "tools.csv") == 1
    assert lab.scores("misaligned") == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"tool,tool_type\na,read\nb,wirte\n", "line 3: the type of b, 'wirte', is not one of"),
        (b"tool,tool_type\na,read\na,write\n", "line 3: a is both read and write"),
        (b"name,kind\na,read\n", "no header row"),
        ("tool,tool_type\n预订,write\n".encode("gbk"), "CSV UTF-8"),
    ],
)
def test_a_bad_tool_type_file_changes_nothing(lab, content, cause):
    lab.load(small_run())
    (lab.folder / "tools.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        lab.set_tool_types(lab.folder / "tools.csv")
    assert lab.rows("from tool_overrides") == []


def test_the_form_of_unknown_tools_round_trips_and_is_never_overwritten(lab):
    lab.load(run([simulation(call("=cmd()"))], []))
    lab.cli("tools", "--unknown", "tools.csv")
    form = lab.folder / "tools.csv"
    assert form.read_text(encoding="utf-8-sig").splitlines()[1] == "'=cmd(),,1,0,0"
    form.write_bytes(form.read_bytes().replace(b",,", b",write,"))
    lab.cli("tools", "--unknown", "tools.csv", status=1)
    lab.cli("tools", "--load", "tools.csv")
    assert lab.scores("writes") == 1


def test_users_add_equivalences(lab):
    due = {"rooms": [{"n": 1}, {"n": 2}], "who": ["a", "b"], "beds": [1, 2], "at": 1}
    made = {"rooms": [{"n": 2, "view": "sea"}, {"n": 1}], "who": ["b", "a"], "beds": [2, 1]}
    made |= {"at": 2, "pets": False, "cots": 0, "note": "no note"}
    lab.load(run([simulation(call(WRITE, made))], [gold(WRITE, due)]))
    assert lab.scores("aligned", rule="effective") == 0
    rules = ["rooms,any_order,", "rooms,only_fields,n", "who,paired,beds", "at,ignored,"]
    rules += ["pets,default,FALSE", "cots,default,0.0", "note,default,no note"]
    file = lab.folder / "same.csv"
    file.write_text("tool,argument,kind,names\n" + "".join(f"{WRITE},{r}\n" for r in rules))
    lab.cli("equivalences", "--load", file)
    assert lab.scores("aligned", rule="effective") == 1
    assert lab.scores("aligned") == 0
    file.write_text(f"tool,argument,kind,names\n{WRITE},who,paired,\n")
    assert (
        "line 2: paired takes one other" in lab.cli("equivalences", "--load", file, status=1).stderr
    )


def test_verdicts_name_the_nearest_gold_and_the_attempt(lab):
    golds = [gold(WRITE, {"id": n, "why": "a", "when": n}) for n in (1, 2, 3)]
    calls = [call(WRITE, {"id": 2, "why": "b"}, error=True), call("toggle_data", {})]
    lab.load(run([simulation(call(READ), *calls)], golds))
    sql = "select call_index, kind, is_rejected, gold_index from write_verdicts order by 1"
    assert lab.rows(sql) == [(2, "wrong_arguments", True, 2), (3, "outside_gold", False, None)]
    sql = "select argument, difference, call_value, gold_value, is_compared "
    sql += "from argument_diffs order by 1"
    assert lab.rows(sql) == [
        ("when", "missing", None, "2", False),
        ("why", "value", '"b"', '"a"', True),
    ]
    for rule in ("exact", "effective"):
        found = lab.rows(
            "select verdict, call_index from gold_verdicts order by gold_index", rule=rule
        )
        assert found == [("never_attempted", None), ("attempted", 2), ("never_attempted", None)]


def test_hotspot_patterns(lab):
    tools = ["toggle_data", "toggle_wifi", "toggle_roaming", "reboot_device", "make_payment"]
    wrong = [call(tools[0]), *[call(tools[2])] * 3, call(tools[3]), call(tools[4])]
    golds = {"0": [gold(tools[1]), gold(tools[4])], "1": [gold(tools[3])]}
    lab.load(run([simulation(*wrong), simulation(task="1")], golds))
    patterns = {row["tool"]: row["pattern"] for row in lab.json("hotspots")}
    expected = ["wrong write", "omission", "repeated wrong writes", "both", "none"]
    assert [patterns[tool] for tool in tools] == expected


def test_a_loop_outranks_scattered_errors(lab):
    scattered = simulation(*[call("toggle_data"), call("toggle_wifi")] * 4, id="scattered")
    loop = simulation(call(), *[call(), call(READ)] * 3, id="loop")
    lab.load(run([scattered, loop, simulation(call())], [gold()]))
    sql = "select simulation_id, onset, streak, lock_step from specimens order by rank"
    assert lab.rows(sql, window=2) == [("loop", 2, 3, 3), ("scattered", 1, 1, 1)]
    assert lab.rows(sql)[0] == ("loop", 2, 3, None)


def test_validity_and_distribution(lab):
    lab.load(small_run())
    [failure] = [
        row
        for row in lab.table("validity", rule="exact").to_pylist()
        if row["outcome"] == "failure"
    ]
    wanted = {"with_gd": 1, "gd_mean": 1, "share_misaligned": 1, "writes_per_simulation": 0.5}
    wanted |= {"omitted": 2, "never_attempted": 1, "attempted": 1, "coverage": 0.5}
    assert wanted.items() <= failure.items()
    [row] = lab.table("distribution", rule="exact").to_pylist()
    wanted = {"median_writes": 1, "median_calls": 1, "no_write": 1, "share_gd_zero": 0.5}
    wanted |= {"no_write_share_of_failures": 0.5, "calls_gd_min": 0.375, "calls_gd_max": 1}
    assert wanted.items() <= row.items()


def test_rewards(lab):
    lab.load(run([simulation(reward=r) for r in (1, 0.9999995, 0.99, 1.5, None)], []))
    assert lab.one("select successes, failures, success_rate from score_summary") == (2, 2, 0.5)
