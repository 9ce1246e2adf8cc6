"""Each cause of failure on a conversation of its own, and what the commands say of them."""

import json

import pytest
from builders import READ, WRITE, call, gold, graded, order, run, say, simulation, swap
from conftest import Lab

from gd_sql import QueryError
from gd_sql.analysis.words.causes import CAUSES

HUMAN, BOOK, MODIFY = "transfer_to_human_agents", "book_reservation", "modify_pending_order_items"
CARD, CASH = {"id": "card", "amount": 1}, {"id": "cash", "amount": 2}
HISTORY = {"agent_tool_name": "get_payment_history_6183", "arguments": "{}"}
WRAPPER = "call_discoverable_agent_tool"
ASKS, BYE = say("assistant", "Shall I PROCEED?"), say("assistant", "Bye")
WRONG, DUE, USERS = call(WRITE, order(2)), [gold()], [gold("toggle_data", {}, by="user")]


def case(steps, due, cause, detail, turning_point, failed="DB", reward_info=(), **fields):
    return steps, due, failed, dict(reward_info), fields, (cause, detail, turning_point)


CASES = {
    "infrastructure": case(
        [WRONG], DUE, "infrastructure_error", None, None, termination_reason="infrastructure_error"
    ),
    "unknown gold": case([WRONG], None, "unscored", "no_gold", None),
    "call as text": case(
        [BYE, say("assistant", "<TOOL_CALL>{}"), say("assistant", "<function=f>")],
        *(DUE, "call_never_ran", "<tool_call>", 3),
        termination_reason="max_steps",
    ),
    "text beside a real call": case(
        [say("assistant", "<tool_call>"), call(READ)], DUE, "write_skipped", WRITE, 3
    ),
    "the user's text": case([BYE, say("user", "<tool_call>")], DUE, "write_skipped", WRITE, 2),
    "out of steps": case([WRONG], DUE, "cut_short", "max_steps", 3, termination_reason="max_steps"),
    "payments reversed": case(
        [call(BOOK, {"payment_methods": [CASH, CARD]})],
        [gold(BOOK, {"payment_methods": [CARD, CASH]})],
        *("order_only", f"{BOOK} (payment_methods)", 2),
    ),
    "pairs reversed": case(
        [call(MODIFY, swap("ba", "yx"))],
        [gold(MODIFY, swap("ab", "xy"))],
        *("order_only", f"{MODIFY} (item_ids, new_item_ids)", 2),
    ),
    "pairs broken": case(
        [call(MODIFY, swap("ab", "yx"))],
        [gold(MODIFY, swap("ab", "xy"))],
        *("wrong_arguments", f"{MODIFY} (new_item_ids)", 2),
    ),
    "reversed and more": case(
        [call(MODIFY, swap("ba", "yx"))],
        [gold(MODIFY, swap("ab", "xy")), gold()],
        *("wrong_arguments", f"{MODIFY} (item_ids, new_item_ids)", 2),
    ),
    "wrong order id": case([call(READ), WRONG], DUE, "wrong_arguments", f"{WRITE} (order_id)", 4),
    "extra write": case([call(), WRONG], DUE, "unwanted_write", WRITE, 4),
    "extra write that is not graded": case([WRONG], [], "unexplained", None, None, "ENV_ASSERTION"),
    "rejected": case([BYE, call(error=True), call(HUMAN, {})], DUE, "attempts_rejected", WRITE, 3),
    "one of two rejected": case(
        [call(error=True), BYE], [*DUE, gold(WRITE, order(2))], "write_skipped", WRITE, 4
    ),
    "handed off": case([call(HUMAN, {}), BYE], DUE, "handed_off", WRITE, 2),
    "handed off before the user's step": case(
        [call(HUMAN, {})], USERS, "handed_off", "toggle_data", 2, "ENV_ASSERTION"
    ),
    "handed off as due": case(
        [call(HUMAN, {})], [*DUE, gold(HUMAN, {})], "write_skipped", WRITE, 2
    ),
    "hung up": case([ASKS, say("user", "Yes, thanks. ###stop###")], DUE, "user_left", WRITE, 2),
    "yesterday is no yes": case(
        [ASKS, say("user", "Yesterday. ###STOP###")], DUE, "write_skipped", WRITE, 2
    ),
    "agreed unasked": case([BYE, say("user", "Yes. ###STOP###")], DUE, "write_skipped", WRITE, 2),
    "agreed and stayed": case([ASKS, say("user", "Yes.")], DUE, "write_skipped", WRITE, 2),
    "user's step": case([BYE], USERS, "user_step_missed", "toggle_data", 2, "ENV_ASSERTION"),
    "required action": case(
        [BYE],
        *([], "action_missed", HUMAN, 2, "ACTION"),
        reward_info={"action_checks": [{"action": gold(HUMAN, {}), "action_match": False}]},
    ),
    "logged read": case(
        [call(WRAPPER, HISTORY, error=True), BYE],
        *([gold(WRAPPER, HISTORY)], "action_missed", "get_payment_history_6183", 4),
    ),
    "fact": case(
        [WRONG, BYE],
        *(DUE, "not_communicated", '"4", "two"', 4, "COMMUNICATE"),
        reward_info={
            "communicate_checks": [
                {"info": info, "met": info == "said"} for info in ("4", "said", "two")
            ]
        },
    ),
    "assertion": case(
        [BYE],
        *([], "assertion_failed", "It is polite", 2, "NL_ASSERTION"),
        reward_info={"nl_assertions": [{"nl_assertion": "It is polite.", "met": False}]},
    ),
    "nothing wrong": case([call()], DUE, "unexplained", None, None),
}


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("causes"))
    simulations = [
        graded(simulation(*steps, id=name, task=name, **fields), failed, **reward_info)
        for name, (steps, _, failed, reward_info, fields, _) in CASES.items()
    ]
    lab.load(run(simulations, {name: due for name, (_, due, *_) in CASES.items()}))
    return lab


@pytest.fixture(scope="module")
def found(failures):
    rows = failures.rows("select simulation_id, cause, detail, message_index from failure_causes")
    return {row[0]: row[1:] for row in rows}


@pytest.mark.parametrize("name", CASES)
def test_cause_detail_and_turning_point(found, name):
    assert found[name] == CASES[name][-1]


def test_every_cause_has_a_case_and_words_in_the_same_order(failures, found):
    assert [cause for (cause,) in failures.rows("select cause from cause_order")] == list(CAUSES)
    assert {cause for cause, _, _ in found.values()} == set(CAUSES)
    orders = "select list(place order by precedence) from failure_signs "
    orders += "inner join cause_order using (cause) group by simulation_key"
    assert all(places == sorted(places) for (places,) in failures.rows(orders))


def test_no_setting_changes_a_cause(failures, found):
    sql = "select simulation_id, cause, detail, message_index from failure_causes"
    rows = failures.rows(sql, rule="effective", actor="both", basis="turns", window=1)
    assert {row[0]: row[1:] for row in rows} == found


def test_later_signs_are_kept(failures):
    sql = "select cause from failure_signs where simulation_id = 'out of steps' order by precedence"
    assert [cause for (cause,) in failures.rows(sql)] == [
        "cut_short",
        "wrong_arguments",
        "unwanted_write",
        "write_skipped",
    ]


def test_causes_in_tau_bench_v1(lab):
    def record(task, arguments, reward_info):
        function = {"name": MODIFY, "arguments": json.dumps(arguments)}
        actions = [{"name": MODIFY, "kwargs": swap("ab", "xy")}]
        return {
            "task_id": task,
            "trial": 0,
            "reward": 0.0,
            "info": {"task": {"actions": actions}, "reward_info": reward_info},
            "traj": [
                {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]},
                {"role": "tool", "tool_call_id": "c", "content": "ok"},
            ],
        }

    lab.load([
        record(0, swap("ba", "yx"), {"info": {"outputs": {"12": False, "7": True}}}),
        record(1, swap("ab", "xy"), None),
        record(2, swap("ab", "xz"), {"info": {"r_actions": 0.0}}),
    ])  # fmt: skip
    rows = lab.rows("select cause, detail from failure_causes order by task_id")
    assert [cause for cause, _ in rows] == ["not_communicated", "cut_short", "wrong_arguments"]
    assert rows[0][1] == '"12"'
    # In v1 alone, items may be modified in any order.
    assert lab.rows("select aligned from simulation_scores order by task_id", rule="effective") == [
        (1,),
        (1,),
        (0,),
    ]


def test_where_values_came_from(lab):
    def passenger(name, dob, **more):
        return {"first_name": name, "last_name": "Li", "dob": dob, **more}

    due = {"passengers": [passenger("Al", "1990"), passenger("Bo", "1991")], "bags": 1}
    asked, told = say("user", "I am AL, with bo."), call(READ, result="1990 1991_x #1992")
    sent = {
        "unseen": {**due, "passengers": [passenger("Al", "1990"), passenger("Bo", "1992")]},
        "picked": {**due, "passengers": [passenger("Bo", "1992", seat=1), passenger("Bo", "1991")]},
        "counted": {**due, "bags": 2.0},
        "moved": {**due, "passengers": due["passengers"][::-1]},
    }
    late = say("user", "Born 1991.")
    simulations = [simulation(asked, told, call(BOOK, v), late, id=k) for k, v in sent.items()]
    lab.load(run(simulations, [gold(BOOK, due)], domain="airline"))
    assert dict(lab.rows("select simulation_id, mistake from write_verdicts")) == {
        "unseen": "never_saw_it",
        "picked": "picked_wrong",
        "counted": "miscalculated",
        "moved": None,
    }
    assert lab.rows(
        "select simulation_id, path, side, value, origin, message_index from value_origins "
        "order by all"
    ) == [
        ("counted", "bags", "due", "1", "computed", None),
        ("counted", "bags", "sent", "2.0", "computed", None),
        ("picked", "passengers[].dob", "due", "1990", "tool", 4),
        ("picked", "passengers[].dob", "sent", "1992", "tool", 4),
        ("picked", "passengers[].first_name", "due", "Al", "user", 2),
        ("picked", "passengers[].first_name", "sent", "Bo", "user", 2),
        ("unseen", "passengers[].dob", "due", "1991", "not_found", None),
        ("unseen", "passengers[].dob", "sent", "1992", "tool", 4),
    ]
    leaves = "select path, difference from leaf_diffs where simulation_id = '{}' order by path"
    assert lab.rows(leaves.format("unseen")) == [("passengers[1].dob", "value")]
    assert lab.rows(leaves.format("picked"))[-1] == ("passengers[0].seat", "extra")
    assert len(lab.rows(leaves.format("picked"), rule="effective")) == 2
    assert (
        "The argument with a wrong value most often is passengers of book_reservation, in 2 "
        in (printed := lab.said("hotspots"))
    )
    assert "the agent picked the wrong value in 1 and never saw the right value in 1." in printed


def test_a_misspelt_field_is_not_harmless(lab):
    due = {"passengers": [{"dob": "1"}, {"dob": "2"}]}
    made = {"passengers": [{"birth": "1"}, {"dob": "2", "seat": "A"}]}
    lab.load(run([simulation(call(BOOK, made))], [gold(BOOK, due)]))
    assert lab.rows("select path, difference, is_harmless from leaf_diffs order by 1") == [
        ("passengers[0].birth", "extra", False),
        ("passengers[0].dob", "missing", False),
        ("passengers[1].seat", "extra", True),
    ]


def test_a_very_long_value_is_compared_whole_and_shown_cut(lab):
    long = "x" * 60_000
    made = [simulation(call(WRITE, {"note": long + end})) for end in "ab"]
    lab.load(run(made, [gold(WRITE, {"note": long + "a"})]))
    [(sent, due)] = lab.rows("select call_value, gold_value from leaf_diffs")
    assert sent != due and "xxx... (cut, " in sent and len(sent) < 1100


def test_causes_opens_with_the_answer_and_names_a_conversation(study):
    assert study.said("causes").startswith(
        'The commonest cause is "unwanted write", with 2 of 6 failures (33%). '
        "The agent made a write that the task did not call for."
    )
    rows = study.json("causes", "--by", "domain")
    assert [(row["cause"], row["example"]) for row in rows[:3]] == [
        ("unwanted_write", "n3"),
        ("wrong_arguments", "o1"),
        ("handed_off", "o4"),
    ]
    assert (rows[0]["low"], rows[0]["note"]) == (None, "too few tasks for an interval")


def test_a_share_has_an_interval_over_tasks_and_an_example_that_opens(lab):
    for model in "ab":
        trials = [
            simulation(*[WRONG] * (task % 3 == 0), task=str(task), id=f"same start {task}")
            for task in range(30)
        ]
        lab.load(run(trials, {str(task): DUE for task in range(30)}, model=model))
    skipped, wrong = lab.json("causes", "--run", "run2")
    assert (skipped["failures"], wrong["failures"]) == (20, 10)
    # The binomial interval of 10 in 30.
    assert (wrong["low"], wrong["high"]) == pytest.approx((5 / 30, 15 / 30), abs=0.04)
    [shown] = lab.json("show", *skipped["example"].replace('"', "").split())
    assert (shown["run_name"], shown["task_id"]) == ("run2", "1")


def test_a_cause_can_be_left_out(study):
    options = {"exclude_causes": ["handed_off", "user_left"], "runs": ["old"]}
    assert study.one("select failures, omitted from score_summary", **options) == (2, 2)
    assert study.one("select pass_k from pass_k where k = 1", **options) == 0.5
    printed = study.said("causes", "--exclude-cause", "unwanted_write", "--run", "old")
    assert 'Excluded: 1 failure with the cause "unwanted write".' in printed
    assert "each with 1 of 2 failures" in printed
    with pytest.raises(QueryError, match=r"No cause is named left\. Choose from: .*user_left"):
        study.summary(exclude_causes=["left"])


def test_harm_that_the_reward_misses_is_kept_apart_from_faulty_tasks(lab):
    resume = call("resume_line", {"line_id": "L1"})
    blind = graded(simulation(resume, reward=1, id="blind"), basis=["ENV_ASSERTION"])
    checked = graded(simulation(call(), call(), reward=1, task="1"), db_match=True)
    refused = graded(simulation(call(error=True), reward=1, task="2"), basis=["ENV_ASSERTION"])
    lab.load(run([blind, checked, refused], {"0": [], "1": DUE, "2": []}))
    assert lab.rows("select tool, is_unseen from unwanted_successes order by 1") == [
        (WRITE, False),
        ("resume_line", True),
    ]
    ending = (
        "2 successes made an unwanted write. In 1 the reward ignores the database, so it missed "
        "the harm, most often done with resume_line."
    )
    assert ending in lab.said("causes")
    printed = lab.said("suspects")
    assert printed.startswith("No task shows a sign of being at fault.") and ending in printed


def test_what_the_other_commands_open_with(study):
    assert study.said("hotspots").startswith(
        f"{WRITE} goes wrong in 4 failures, more than any other. Those failures hold "
        "2 omissions of it and 5 misaligned writes (0 rejected, 0 harmless, 5 harmful)."
    )
    assert study.said("specimens").startswith(
        f"5 simulations made a misaligned write. The longest streak is 3 wrong calls of {WRITE}: "
        "`gd-sql show o5` opens it."
    )
    assert study.said("suspects", "--run", "new").startswith(
        "3 tasks may be at fault: 1 fails in every trial of every run, 1 has gold that changes "
        "nothing and 1 has a failure that no cause explains. Tasks"
    )


def test_hotspots_says_when_its_answer_depends_on_the_rule(lab):
    refused = [simulation(call("toggle_data", {}, error=True), task="1") for _ in range(2)]
    lab.load(run([*refused, simulation()], {"0": DUE, "1": []}))
    printed = lab.said("hotspots")
    assert printed.startswith("toggle_data goes wrong in 2 failures")
    assert f"This depends on the rule: under effective, {WRITE} comes first." in printed
