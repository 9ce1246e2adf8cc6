"""What a reader is told about one conversation, and about two side by side."""

import re
from functools import cache

import pytest
from builders import READ, WRITE, call, gold, graded, order, run, say, simulation
from conftest import Lab
from output import lines_of

from gd_sql import GdSqlError
from gd_sql.analysis.conversations.lookup import find_other, find_simulation, passing_trials
from gd_sql.analysis.conversations.records import conversations

PEOPLE = "update_reservation_passengers"
MARKUP = "<script>alert(1)</script> costs $5 & $6"
LONG_TASK = "a_long_task|with_many_parts[PERSONA:Hard]"


def people(dob):
    return {"passengers": [{"dob": "1980-01-01"}, {"dob": dob}]}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("shop"))
    thinking = [{"role": "assistant", "content": MARKUP, "reasoning": "Private musing"}]
    unsaid = {"communicate_checks": [{"info": "42", "met": False}]}
    wrong_dob = simulation(
        say("user", "Kim was born on 1990-02-02."),
        call(READ, result="On file: 1991-03-03 " + "x" * 300),
        call(PEOPLE, people("1991-03-03")),
        id="2f00",
        task="dob",
    )
    half_done = simulation(
        call("toggle_data", {}, by="user"), say("assistant", "Done."), id="phone", task="phone"
    )
    simulations = [
        graded(wrong_dob, "DB"),
        simulation(call(READ), call(READ, order(7)), call(WRITE, order(2)), id="2e11"),
        simulation(call(READ), call(), reward=1.0, trial=1, id="1"),
        graded(simulation(thinking, id="mute", task=LONG_TASK), "COMMUNICATE", **unsaid),
        simulation(call("mystery"), id="odd", trial=2),
        graded(half_done, "ENV_ASSERTION"),
        simulation(say("user", "Earlier"), call(), say("assistant", "Hi"), id="old", task="old"),
    ]
    steps = [gold(tool, {}, by="user") for tool in ("toggle_data", "reboot_device")]
    tasks = {"0": [gold()], "dob": [gold(PEOPLE, people("1990-02-02"))], "phone": steps}
    document = run(simulations, tasks | {LONG_TASK: [], "old": []})
    document["tasks"][-1]["initial_state"] = {"message_history": simulations[-1]["messages"][:4]}
    lab.load(document, "shop.json")
    passing = simulation(call(PEOPLE, people("1990-02-02")), task="dob", reward=1.0, id="far")
    near = simulation(call(), reward=1.0, id="near")
    other = run([near, passing], tasks, model="other", agent="llm_agent_gt")
    lab.load(other, "another.json")
    return lab


@cache
def shown(lab, *arguments):
    return lines_of(lab.cli("show", *arguments).stdout)


def test_a_wrong_value_is_traced_to_its_source(shop):
    lines = shown(shop, "2f00")
    text = " ".join(lines)
    assert text.startswith(
        "This simulation failed. The agent called the right tool with the wrong arguments: "
        f"{PEOPLE} (passengers)."
    )
    assert "Task dob, trial 0 of shop" in lines
    assert "Writes: 0 aligned, 1 misaligned. Gold writes: 1 of 1 omitted." in lines
    assert f"Turning point Message 5, which calls {PEOPLE}" in lines
    assert "Failed check The database did not end as the gold has it" in lines
    assert "Also" not in text
    turn = lines.index("==== Turning point: wrong arguments ====")
    assert lines[turn + 1].startswith(f"5 assistant call 2: {PEOPLE}")
    assert (
        ">> Misaligned: wrong arguments for gold 1; picked the wrong value; step 1, GD 1.000 "
        '>> passengers[1].dob: sent "1991-03-03" (from the tool result in message 4), '
        'due "1990-02-02" (said by the user in message 2) 6 tool ok'
    ) in text
    assert f"Gold 1 omitted, attempted by call 2: {PEOPLE}" in text


def test_what_is_cut_is_said(shop):
    cut = "Tool results are cut at 200 characters. `--full` shows them whole."
    assert cut in shown(shop, "2f00")
    whole = shown(shop, "2f00", "--full")
    assert cut not in whole and "x" * 300 in "".join(whole)
    assert "musing" not in " ".join(shown(shop, "mute"))
    assert "reasoning Private musing" in shown(shop, "mute", "--reasoning")


def test_a_fact_that_was_not_said(shop):
    lines = shown(shop, "mute")
    assert lines[0] == 'This simulation failed. The agent never told the user "42".'
    assert 'Failed check The agent never said "42"' in lines


def test_the_users_gold(shop):
    lines = shown(shop, "phone")
    assert lines[0].startswith("This simulation failed. The user never made a step that was due")
    assert any(line.endswith("none due. The user's gold writes: 1 of 2 omitted.") for line in lines)
    assert "Turning point Message 4, the agent's last. The mistake may be earlier." in lines
    assert ">> The user's step, aligned with gold 1" in lines
    assert "Gold 2 omitted by the user, never attempted: reboot_device {}" in lines
    both = shown(shop, "phone", "--actor", "both")
    assert "Writes: 1 aligned, 0 misaligned. Gold writes: 1 of 2 omitted." in both
    assert sum("Gold 2 omitted by the user" in line for line in both) == 1


def test_an_unscored_one_names_the_tool_and_the_remedy(shop):
    assert not any("Failed check" in line for line in shown(shop, "odd"))
    assert " ".join(shown(shop, "odd")).startswith(
        "This simulation failed. It is not scored: tool of unknown type (mystery). "
        "To type mystery: run `gd-sql tools --unknown tools.csv`"
    )


def test_preloaded_history_is_marked(shop):
    [record] = shop.json("show", "old")
    marked = ["Preloaded history, not scored" in message["marks"] for message in record["messages"]]
    assert marked == [True] * 4 + [False]
    assert record["messages"][2]["calls"][0]["label"] is None


def test_a_run_that_was_shown_the_gold_says_so(shop):
    warning = "The agent was shown the gold actions, so its scores say little about the model."
    assert warning in shown(shop, "far")
    assert warning not in shown(shop, "2f00")


def id_of(session, key):
    [(found,)] = session.rows(
        "select simulation_id from simulations where simulation_key = ?", [key]
    )
    return found


def test_a_simulation_is_found_in_every_way(shop):
    with shop.session(runs=["shop"]) as session:

        def found(*named):
            return id_of(session, find_simulation(session, *named)[1])

        for named in (["2e"], ["2"], ["#2"], ["0:0"], ["2e..."], [None, "0", 0]):
            assert found(*named) == "2e11"
        assert found("a_lo...Hard]:0") == found(None, "a_long...[PERSONA:Hard]") == "mute"
        for ambiguous in (["1"], [None, "0"]):
            with pytest.raises(GdSqlError, match="Several simulations fit"):
                found(*ambiguous)
    missing = shop.cli("show", "--task", "0", "--trial", "9", status=1).stderr
    assert "No simulation fits task 0 and trial 9 in " in missing


def test_against_a_passing_trial(shop):
    lines = shown(shop, "2e11", "--against", "passing")
    assert " ".join(lines).startswith(
        f"They part after 1 call in common, where only this one calls {READ}. "
        f"Their writes first differ where both call {WRITE} but differ in order_id."
    )
    assert "The other Task 0, trial 1 of shop (simulation 1)" in lines
    calls = [line for line in lines[lines.index("this other call") :] if ">>" not in line]
    assert calls[1:7] == [
        f'1 1 = {READ} {{"order_id": "1"}}',
        "==== They part here ====",
        f'2 < {READ} {{"order_id": "7"}}',
        f'3 ! {WRITE} {{"order_id": "2"}}',
        f'2 ! {WRITE} {{"order_id": "1"}}',
        "Differs in order_id",
    ]


def test_the_other_may_be_in_any_run(shop):
    _, other = shop.json("show", "2f00", "--run", "shop", "--against", "passing")
    assert other["simulation_id"] == "far"
    with shop.session() as session:

        def found(own, against):
            return id_of(session, find_other(session, find_simulation(session, own)[1], against))

        assert found("2e11", "another") == found("2e11", "ne") == "near"
        assert found("2e11", "0:2") == "odd"
        for against, error in (("passing", "No other trial"), ("far", "No other simulation of")):
            with pytest.raises(GdSqlError, match=error):
                found("mute", against)


def test_many_at_once_read_as_each_alone(shop):
    with shop.session() as session:
        keys = dict(session.rows("select simulation_id, simulation_key from simulations"))
        records = conversations(session, [keys["phone"], keys["2f00"]])
        passing = passing_trials(session, list(keys.values()))
    assert [record["simulation_id"] for record in records] == ["phone", "2f00"]
    assert records[1] == shop.show("2f00").record
    pairs = {"2f00": "far", "2e11": "1", "odd": "1", "1": "near", "near": "1"}
    assert passing == {keys[own]: keys[other] for own, other in pairs.items()}


def test_a_notebook_gets_the_same_words_as_text(shop):
    transcript = shop.show("mute")
    assert lines_of(str(transcript)) == shown(shop, "mute")
    page = transcript._repr_html_()
    assert "&lt;script&gt;alert(1)&lt;/script&gt; costs $5 &amp; $6" in page
    assert set(re.findall(r"<(\w+)", page)) == {"div"}
