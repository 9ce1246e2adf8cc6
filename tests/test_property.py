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
    },
    reference.DISPATCHER: {
        "arguments": ['{"a": 1, "b": 2}', '{"b":2.0,"a":1}', '{"a":1}', "{}", "{"]
    },
}
WRITES = {*CHOICES, INNER_WRITE} - {READ}


def random_action(rng, names):
    name = rng.choice(names)
    arguments = {k: rng.choice(values) for k, values in CHOICES[name].items() if rng.random() < 0.8}
    if name == reference.DISPATCHER:
        arguments["agent_tool_name"] = rng.choice([INNER_WRITE, INNER_WRITE, INNER_READ])
    return name, arguments, rng.choice(["assistant"] * 4 + ["user"])


def random_conversation(rng):
    names = rng.sample(sorted(CHOICES), rng.randint(1, 3))
    golds = []
    for _ in range(rng.randint(0, 5)):
        name, arguments, by = random_action(rng, names)
        keys = [key for key in CHOICES[name] if rng.random() < 0.6]
        golds.append(gold(name, arguments, rng.choice([None, None, keys]), by))
    steps, calls, turn = [say("assistant", "Hi")], [], 1
    for _ in range(rng.randint(0, 14)):
        if rng.random() < 0.2:
            steps.append(say("assistant", "Well"))
            turn += 1
            continue
        name, arguments, by = random_action(rng, names)
        if (earlier := golds + calls) and rng.random() < 0.5:
            name, arguments = map(rng.choice(earlier).get, ("name", "arguments"))
        rejected = rng.random() < 0.2
        turn += by == "assistant"
        steps.append(call(name, arguments, error=rejected, by=by))
        calls.append({**gold(name, arguments, by=by), "turn": turn, "rejected": rejected})
    checks = [(g, any(reference.official(c, g) for c in calls)) for g in golds]
    return simulation(*steps, checks=checks), (calls, golds, turn)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    rng = random.Random(20270102)
    simulations, truths = zip(*(random_conversation(rng) for _ in range(1500)), strict=True)
    lab = Lab(tmp_path_factory.mktemp("property"))
    lab.load(json.loads(json.dumps(run(simulations, []))))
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
    assert lab.rows("from audit_identities", **settings) == []
