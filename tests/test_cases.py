"""Cases that users of tau2-bench have met, each with its right value."""

import pytest
from builders import READ, WRITE, call, gold, graded, order, run, say, simulation, swap
from conftest import Lab

RETURN, EXCHANGE = "return_delivered_order_items", "exchange_delivered_order_items"
BOOK, WRAPPER = "book_reservation", "call_discoverable_agent_tool"
MODIFY, GIVE = "modify_pending_order_items", "give_discoverable_user_tool"
CLOSE = "close_bank_account_7392"
SPELLED_OUT = '{"reason": "Customer requested closure", "waive_early_closure_fee": false}'
CARD, CASH = {"id": "card", "amount": 1}, {"id": "cash", "amount": 2}
OUT, BACK = {"flight_number": "A", "date": "1"}, {"flight_number": "B", "date": "2"}


def wrapped(arguments, tool="freeze_debit_card_3892"):
    return {"agent_tool_name": tool, "arguments": arguments}


# The tool, the gold's arguments and the call's. Then 1 or 0 for whether the benchmark's check
# matches, and whether the call is aligned under the exact and the effective rule. Last, the kind
# of difference that is reported.
ONE_CALL = [
    (RETURN, {"item_ids": ["1", "2"]}, {"item_ids": ["2", "1"]}, 0, 0, 1, "order"),
    (RETURN, {"item_ids": ["1"]}, {"item_ids": ["1", "1"]}, 0, 0, 0, "value"),
    (EXCHANGE, swap("ab", "xy"), swap("ba", "yx"), 0, 0, 1, "order"),
    (EXCHANGE, swap("ab", "xy"), swap("ab", "yx"), 0, 0, 0, "order"),
    (
        BOOK,
        {"payment_methods": [CARD, CASH]},
        {"payment_methods": [CASH, CARD]},
        *(0, 0, 0, "order"),
    ),
    (
        BOOK,
        {"payment_methods": [CARD, CASH]},
        {"payment_methods": [{**CARD, "amount": 2}, {**CASH, "amount": 1}]},
        *(0, 0, 0, "value"),
    ),
    (BOOK, {"flights": [OUT, BACK]}, {"flights": [BACK, OUT]}, 0, 0, 0, "order"),
    (BOOK, {"flights": [OUT]}, {"flights": [{**OUT, "price": 5}]}, 0, 0, 1, "value"),
    (WRAPPER, wrapped('{"a": 1, "b": 2}'), wrapped('{"b":2.0,"a":1}'), 0, 1, 1, None),
    (WRAPPER, wrapped("{}"), wrapped('{"a":'), 0, 0, 0, "extra"),
    (WRAPPER, wrapped('{"a": 1, "b": 2}'), wrapped('{"a": 1}'), 0, 0, 0, "missing"),
    (WRAPPER, wrapped("{}"), {**wrapped("{}"), "note": 1}, 0, 0, 0, "extra"),
    (WRAPPER, wrapped("{}", CLOSE), wrapped(SPELLED_OUT, CLOSE), 0, 0, 1, "extra"),
    (CLOSE, {}, {"waive_early_closure_fee": True}, 0, 0, 0, "extra"),
    (GIVE, {"arguments": "{}"}, {"arguments": '{"a": 1}'}, 0, 0, 1, "value"),
    (MODIFY, swap("ab", "xy"), swap("ba", "yx"), 0, 0, 0, "order"),
    (BOOK, {"passengers": [{"dob": 1}]}, {"passengers": [{"dob": 1, "x": 2}]}, 0, 0, 1, "value"),
    (WRITE, {"n": 100}, {"n": 100.0}, 1, 1, 1, None),
    (WRITE, {"n": 100}, {"n": "100"}, 0, 0, 0, "type"),
    (WRITE, {"n": 1}, {"n": True}, 1, 1, 1, None),
    (WRITE, {"n": 2**53}, {"n": 2**53 + 1}, 0, 0, 0, "value"),
    (WRITE, {}, {"n": None}, 0, 0, 0, "extra"),
    (WRITE, {"id": 1, "reason": "r"}, {"id": 1}, 1, 1, 0, None),
]


@pytest.fixture(scope="module")
def one_call_results(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("cases"))
    lab.load(run([
        simulation(call(tool, made), checks=[(gold(tool, due), bool(parity))])
        for tool, due, made, parity, *_ in ONE_CALL
    ]))  # fmt: skip
    sql = """
        select recomputed_match, aligned, misaligned, max(difference) from simulation_scores
        inner join check_parity using (simulation_key)
        left join argument_diffs using (simulation_key)
        group by position, recomputed_match, aligned, misaligned order by position
    """
    return list(zip(lab.rows(sql), lab.rows(sql, rule="effective"), strict=True))


@pytest.mark.parametrize("case", range(len(ONE_CALL)))
def test_one_call_against_one_gold(one_call_results, case):
    *_, parity, exact, effective, difference = ONE_CALL[case]
    under_exact, under_effective = one_call_results[case]
    assert under_exact == (parity, exact, 1 - exact, difference)
    assert under_effective[:3] == (parity, effective, 1 - effective)


def test_loose_gold_before_strict(lab):
    golds = [
        gold(WRITE, order(9), []),
        gold(WRITE, {"order_id": "2", "n": 1}, ["order_id"]),
        gold(),
    ]
    lab.load(run([simulation(call(), call(WRITE, order(2)), call(WRITE, order(3)))], golds))
    assert lab.rows("select gold_index from write_verdicts order by call_index") == [
        (3,),
        (2,),
        (1,),
    ]


def test_preloaded_history_counts_for_parity_alone(lab):
    earlier = call(WRITE, order(2))
    checks = [(gold(), True), (gold(READ), True)]
    made = simulation(earlier, call(READ), call("mystery"), call(), checks=checks, reward=1)
    document = run([made], [gold()])
    document["tasks"][0]["initial_state"] = {"message_history": made["messages"][:7]}
    lab.load(document)
    for basis in ("writes", "calls", "turns"):
        assert lab.rows("select step, message_index, gd from gd_steps", basis=basis) == [(1, 8, 0)]
    assert lab.one("select checks, checks_reproduced from reconciliation") == (2, 2)


def test_the_database_check_is_held_against_the_writes_of_both_actors(lab):
    due = [gold("apply_for_credit_card", {}, by="user")]
    made = [simulation(call("apply_for_credit_card", {}, by="user"), reward=1), simulation()]
    made = [graded(each, db_match=each["reward_info"]["reward"] == 1) for each in made]
    lab.load(run(made, due, domain="banking_knowledge"))
    lab.load(run(made, due, domain="telecom"))
    assert lab.rows("select is_db_match, omitted, agrees from database_agreement order by 1") == [
        (False, 1, True),
        (True, 0, True),
    ]


def test_the_tool_that_hands_over_a_tool_is_a_write_whatever_checks_say(lab):
    document = run([simulation(call(GIVE, {}), checks=[(gold(GIVE, {}), True)])])
    document["simulations"][0]["reward_info"]["action_checks"][0]["tool_type"] = "generic"
    lab.load(document)
    assert lab.scores("aligned") == 1
    lab.set_tool_types({GIVE: "generic"})
    assert lab.scores("aligned") == 0


def test_a_direct_call_against_gold_behind_a_dispatcher_names_what_is_wrong(lab):
    direct = call("freeze_debit_card_3892", {"a": 1})
    lab.load(run([simulation(direct)], [gold(WRAPPER, wrapped('{"a": 1}'))]))
    assert lab.one("select argument, difference, gold_value from argument_diffs") == (
        "(dispatcher)",
        "missing",
        f'"{WRAPPER}"',
    )


def test_wrong_calls_are_diffed_against_the_gold_that_they_attempt(lab):
    def flight(number, date, origin):
        return {"flights": [{"flight_number": number, "date": date}], "origin": origin}

    golds = [gold(BOOK, flight("A", "1", "x")), gold(BOOK, flight("B", "2", "x"))]
    calls = [call(BOOK, flight("B", "9", "x")), call(BOOK, flight("C", "2", "y"))]
    lab.load(run([simulation(*calls)], golds))
    for view in ("gold_verdicts", "write_verdicts", "argument_diffs"):
        found = lab.rows(f"select distinct call_index, gold_index from {view} order by 1")
        assert found == [(1, 2), (2, 1)]


def test_one_call_takes_only_one_of_two_equal_gold_writes(lab):
    lab.load(run([simulation(call(), checks=[(gold(), True)] * 2)]))
    assert lab.scores("omission_rate") == 0.5
    assert lab.one(
        "select checks_reproduced, official_write_matches, aligned from reconciliation"
    ) == (2, 2, 1)


def test_a_repeated_write_is_misaligned(lab):
    lab.load(run([simulation(call(), call())], [gold()]))
    assert lab.rows("select gd from gd_steps order by step") == [(0,), (0.5,)]
    assert lab.one("select kind, same_as_call from write_verdicts where step = 2") == ("repeat", 1)


def test_a_read_behind_the_wrapper_is_no_write(lab):
    read = wrapped("{}", "get_payment_history_6183")
    document = run([
        simulation(
            call(WRAPPER, wrapped("{}")),
            call(WRAPPER, read),
            call(WRAPPER, read),
            checks=[(gold(WRAPPER, wrapped("{}")), True), (gold(WRAPPER, read), True)],
        )
    ])  # fmt: skip
    for check in document["simulations"][0]["reward_info"]["action_checks"]:
        check["tool_type"] = "write"
    lab.load(document)
    assert lab.scores("writes, gd_mean") == (1, 0)
    assert lab.one("select tool from hotspots") == "freeze_debit_card_3892"


@pytest.mark.parametrize(
    "rejection",
    [
        {"error": True},
        {"result": "Error: no"},
        {"result": "Unknown action x"},
        {"result": "Failed to cancel"},
        {"result": '{"error": "no"}'},
    ],
)
def test_retry(lab, rejection):
    lab.load(run([simulation(call(WRITE, order(2), **rejection), call())], [gold()]))
    assert lab.scores("gd_mean") == 0.75
    assert lab.scores("gd_mean, writes", rule="effective") == (0, 1)


def test_an_invented_tool_that_was_rejected(lab):
    lab.load(run([simulation(call("cancel_my_order", error=True), call())], [gold()]))
    assert lab.scores("unscored_reason, aligned, misaligned") == (None, 1, 0)
    assert lab.one("select tool from audit_unknown_tools") == "cancel_my_order"


def test_gold_is_only_one_route(lab):
    lab.load(run([simulation(reward=1)], [gold(READ), gold(READ, order(2))]))
    assert lab.scores("gd_mean, omission_rate, total_drift") == (None, None, 0)


def test_gold_that_cannot_run(lab):
    lab.load(run([simulation(reward=1), simulation(task="1")], {"0": [gold()], "1": []}))
    assert lab.one("select omission_rate from score_summary") == 1
    listed = lab.rows("select task_id, disagreement from reward_disagreements order by 1")
    assert listed == [("0", "success_with_mismatch"), ("1", "failure_without_mismatch")]
    for name in ("0", "retail:0"):
        assert lab.scores("task_id", exclude_tasks=[name]) == "1"
    assert lab.scores("count(*)") == 2


def test_disputed_gold(lab):
    due = {"order_id": "1", "reason": "a"}
    disputed = [simulation(call(WRITE, {**due, "reason": r}), trial=t) for t, r in enumerate("bcd")]
    mended = [
        simulation(
            call(WRITE, {**due, "reason": "b"}), call(WRITE, due), task="1", trial=t, reward=t
        )
        for t in range(2)
    ]
    lab.load(run(disputed + mended, {"0": [gold(WRITE, due)], "1": [gold(WRITE, due)]}))
    assert lab.rows(
        "select task_id, suspicion, affected, argument from suspect_tasks order by all"
    ) == [
        ("0", "fails_every_trial", 3, None),
        ("0", "same_wrong_argument", 3, "reason"),
    ]


def test_late_extra_write(lab):
    calls = [call(WRITE, order(n)) for n in range(25)]
    lab.load(run([simulation(*calls)], [gold(WRITE, order(n)) for n in range(24)]))
    assert lab.scores("gd_final, total_drift") == (0.1, 0.04)
    assert lab.one("select kind from write_verdicts where step = 25") == "outside_gold"


def test_changed_gold(lab):
    shared = simulation(call())
    lab.load(run([shared], [gold()]), "old.json")
    lab.load(run([shared], [gold(WRITE, order(2))]), "new.json")
    assert lab.rows("select run_name, aligned from simulation_scores order by 1") == [
        ("new", 0),
        ("old", 1),
    ]
    assert "the gold differs in 1 task (0)" in lab.cli("compare", "old", "new").stdout


def test_infrastructure_errors(lab):
    trials = [simulation(reward=reward, trial=trial) for trial, reward in enumerate([1, 1, 0])]
    broken = simulation(
        trial=3, termination_reason="infrastructure_error", reward_info=None, messages=[]
    )
    lab.load(run([*trials, broken], [gold()]))
    found = lab.rows("select pass_k, pass_k_errors_fail from pass_k order by k")
    assert found == [
        pytest.approx(row) for row in [(2 / 3, 1 / 2), (1 / 3, 1 / 6), (0, 0), (None, 0)]
    ]
    assert lab.one("select omission_rate from simulation_scores where trial = 3") is None


def test_missing_trials(lab):
    rewards = {"0": [1, 1, 1], "1": [1, 0, 0, 0]}
    trials = [
        simulation(task=k, trial=t, reward=r) for k in rewards for t, r in enumerate(rewards[k])
    ]
    lab.load(run(trials, {"0": [], "1": []}))
    assert lab.rows("select k, pass_k from pass_k order by k") == [(1, 0.625), (2, 0.5), (3, 0.5)]
    assert lab.one("select task_id, missing_trials from audit_missing_trials") == ("0", 1)


def test_early_end(lab):
    lab.load(
        run([simulation(call(), termination_reason="max_steps")], [gold(), gold(WRITE, order(2))])
    )
    assert lab.scores("aligned, omission_rate") == (1, 0.5)


def test_the_user_hangs_up(lab):
    lab.load(
        run([simulation(say("assistant", "Confirm?"), say("user", "Yes. ###STOP###"))], [gold()])
    )
    assert lab.scores("omission_rate, gd_or_omission") == (1, 1)
    assert lab.one("select cause from failure_causes") == "user_left"
    assert f"Gold 1 omitted, never attempted: {WRITE}" in lab.cli("show", "1").stdout


def test_copied_trials_do_not_narrow_the_interval(lab):
    once = [
        simulation(
            call(WRITE, order(1 + (task % 3 == 0))),
            task=str(task),
            reward=task % 2 * (task % 9 > 0),
        )
        for task in range(30)
    ]
    tasks = {str(task): [gold()] for task in range(30)}
    lab.load(run(once, tasks), "once.json")
    lab.load(
        run([{**s, "trial": t} for t in range(4) for s in once], tasks, model="x"), "four.json"
    )
    a, b = (lab.stats(runs=[name]).to_pylist()[0] for name in ("once", "four"))
    assert b["failures"] == 4 * a["failures"]
    assert a["auc_low"] < a["auc"] < a["auc_high"]
    for column in ("auc", "auc_low", "auc_high"):
        assert a[column] == b[column]


def test_resumed_run(lab):
    document = run([simulation(call())], [gold()])
    first = lab.load(document, "run.json")
    before = lab.path.read_bytes()
    assert lab.ingest(first.path).runs[0].status == "unchanged"
    assert lab.path.read_bytes() == before
    document["simulations"].append(simulation(call(), trial=1))
    second = lab.load(document, "run.json")
    assert (second.status, second.run_id) == ("replaced", first.run_id)
    assert lab.one("select count(*), count(distinct simulation_id) from tool_calls") == (2, 2)


def test_a_right_list_is_not_blamed_for_its_wrong_partner(lab):
    lab.load(
        run([simulation(call(EXCHANGE, swap("cb", "xy")))], [gold(EXCHANGE, swap("ab", "xy"))])
    )
    assert lab.one("select argument from argument_diffs", rule="effective") == "item_ids"
