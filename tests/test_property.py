"""The SQL against tests/reference.py, on seeded random conversations."""

import json
import random
from collections import Counter, defaultdict
from itertools import product

import pytest
import reference
from builders import READ, WRITE, call, gold, run, say, simulation
from conftest import Lab

VALUES = [
    1,
    1.0,
    True,
    "1",
    0,
    -0.0,
    None,
    2.5,
    1e22,
    10**22,
    [1, 2],
    [2.0, 1],
    {"x": 1, "y": None},
]
VALUES += [{"y": None, "x": 1.0}, {"x": 1}, 'é\0"', "null", [], {}]
INNER_WRITE, INNER_READ = "freeze_debit_card_3892", "get_payment_history_6183"
CLOSE, SPELLED = "close_bank_account_7392", '{"waive_early_closure_fee": false}'
RESULTS = ["ok"] * 16 + [
    "Error: no",
    "Failed to",
    '{ "error": "no"}',
    '{"error": null}',
    "An Error",
]
LISTS = [["a"], ["a", "b"], ["b", "a"], ["a", "a"], "a", None, []]
FLIGHT = {"flight_number": "F1", "date": "d"}
FLIGHTS = [[FLIGHT], [{**FLIGHT, "price": 1}], [FLIGHT, "x", None], ["x", FLIGHT], FLIGHT, []]
CARD, CASH = {"id": "card", "amount": 1}, {"id": "cash", "amount": 2.0}
CHOICES = {
    WRITE: {"a": VALUES, "A": VALUES[:4], 'k."$[': VALUES[:2]},
    "toggle_data": {},
    READ: {"a": VALUES[:4]},
    "return_delivered_order_items": {"item_ids": LISTS},
    "exchange_delivered_order_items": {"item_ids": LISTS[:5], "new_item_ids": LISTS[:3]},
    "book_reservation": {
        "flights": FLIGHTS,
        "payment_methods": [[CARD, CASH], [CASH, CARD], [CARD]],
        "passengers": [[{"dob": "d"}], [{"dob": "d", "seat": 1}], [{"dob": "e"}]],
    },
    "modify_pending_order_items": {"item_ids": LISTS[1:3], "new_item_ids": LISTS[1:3]},
    "give_discoverable_user_tool": {"discoverable_tool_name": ["a", "b"], "arguments": ["{}", "1"]},
    CLOSE: {
        "reason": ["Customer requested closure", "Moved"],
        "waive_early_closure_fee": [False, 0.0, True, None],
    },
    "order_debit_card_5739": {"excess_replacement_fee": [None, 0, "null"]},
    reference.DISPATCHER: {
        "arguments": ['{"a": 1, "b": 2}', '{"b":2.0,"a":1}', '{"a":1}', "{}", "{", SPELLED]
    },
}
WRITES = {*CHOICES, INNER_WRITE} - {READ}


def random_action(rng, names):
    name = rng.choice(names)
    arguments = {k: rng.choice(values) for k, values in CHOICES[name].items() if rng.random() < 0.8}
    if name == reference.DISPATCHER:
        arguments["agent_tool_name"] = rng.choice([INNER_WRITE, CLOSE, CLOSE, INNER_READ])
    return name, arguments, rng.choice(["assistant"] * 4 + ["user"])


def random_conversation(rng, task):
    names = rng.sample(sorted(CHOICES), rng.randint(1, 3))
    golds = []
    for _ in range(rng.randint(0, 5)):
        name, arguments, by = random_action(rng, names)
        keys = [key for key in CHOICES[name] if rng.random() < 0.6]
        golds.append(gold(name, arguments, rng.choice([None, None, keys]), by))
    steps, calls, turn = [], [], 0
    preloaded = rng.choice([0, 0, 0, 1, 2])
    has_ids, late_results = rng.random() < 0.5, []
    for step in range(preloaded + 1 + rng.randint(0, 14)):
        if step == preloaded or (step > preloaded and rng.random() < 0.2):
            steps.append(say("assistant", "Well"))
            turn += 1
            continue
        name, arguments, by = random_action(rng, names)
        if (earlier := golds + calls) and rng.random() < 0.5:
            name, arguments = map(rng.choice(earlier).get, ("name", "arguments"))
        made, result = call(
            name, arguments, result=rng.choice(RESULTS), error=rng.random() < 0.1, by=by
        )
        turn += by == "assistant" and step > preloaded
        if has_ids:
            made["tool_calls"][0]["id"] = result["id"] = f"call{step}"
        is_late = has_ids and step > preloaded and rng.random() < 0.3
        steps.append([made] if is_late else [made, result])
        late_results += [result] * is_late
        facts = {
            "turn": turn,
            "rejected": reference.is_rejected(result),
            "preloaded": step < preloaded,
        }
        calls.append(gold(name, arguments, by=by) | facts)
    checks = [(g, any(reference.official(c, g) for c in calls)) for g in golds]
    made = simulation(*steps, late_results[::-1], checks=checks, task=task)
    history = made["messages"][: 1 + 2 * preloaded] if preloaded else None
    return made, history, (calls, golds, turn)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    rng = random.Random(20270102)
    tasks = [str(number) for number in range(1500)]
    simulations, histories, truths = zip(*(random_conversation(rng, t) for t in tasks), strict=True)
    document = run(simulations, {task: [] for task in tasks})
    for task, history in zip(document["tasks"], histories, strict=True):
        task["initial_state"] = {"message_history": history}
    lab = Lab(tmp_path_factory.mktemp("property"))
    lab.load(json.loads(json.dumps(document)))
    return lab, {each["id"]: truth for each, truth in zip(simulations, truths, strict=True)}


def test_parity(world):
    counts = {row[:2]: row[2] for row in world[0].rows(
        "select official_match, recomputed_match, count(*) from check_parity group by all"
    )}  # fmt: skip
    assert counts.keys() == {(True, True), (False, False)}
    assert min(counts.values()) > 500


@pytest.mark.parametrize(
    ("rule", "basis", "actor"),
    list(product(["exact", "effective"], ["writes", "calls", "turns"], ["agent", "both"])),
)
def test_scores_and_series(world, rule, basis, actor):
    lab, truths = world
    window = random.Random(rule + basis + actor).choice([1, 2, 3, 5, 10])
    settings = {"rule": rule, "basis": basis, "actor": actor, "window": window}
    series = defaultdict(list)
    for name, gd in lab.rows("select simulation_id, gd from gd_steps order by step", **settings):
        series[name].append(gd)
    rows = lab.query("from simulation_scores", **settings).to_pylist()
    assert len(rows) == len(truths)
    for row in rows:
        name = row["simulation_id"]
        steps, scores = reference.score(*truths[name], WRITES, **settings)
        assert {key: row[key] for key in scores} == pytest.approx(scores), truths[name]
        assert series[name] == pytest.approx(steps), truths[name]


@pytest.mark.parametrize("rule", ["exact", "effective"])
def test_verdicts_add_up_to_the_scores(world, rule):
    lab, _ = world
    settings = {"rule": rule, "actor": "both"}

    def tally(view):
        return Counter(lab.rows(f"select simulation_id, verdict from {view}", **settings))

    writes, golds = tally("write_verdicts"), tally("gold_verdicts")
    for row in lab.query("from simulation_scores", **settings).to_pylist():
        name = row["simulation_id"]
        assert writes[name, "aligned"] == golds[name, "aligned"] == row["aligned"]
        assert writes[name, "misaligned"] == row["misaligned"]
        assert golds[name, "never_attempted"] == row["never_attempted"]
        assert golds[name, "attempted"] == row["omitted"] - row["never_attempted"]
    unexplained = """
        select count(*) from write_verdicts
        anti join argument_diffs using (simulation_key, call_index)
        where kind = 'wrong_arguments'
    """
    assert lab.one(unexplained, **settings) == 0
    diffed_against_another = """
        select count(*) from gold_verdicts
        inner join write_verdicts using (simulation_key, call_index)
        where gold_verdicts.gold_index != write_verdicts.gold_index
    """
    assert lab.one(diffed_against_another, **settings) == 0
    with_no_leaf = """
        select count(*) from argument_diffs
        anti join leaf_diffs using (simulation_key, call_index, argument)
    """
    assert lab.one(with_no_leaf, **settings) == 0
    assert lab.rows("from audit_identities", **settings) == []
