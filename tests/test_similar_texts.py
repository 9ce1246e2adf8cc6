"""Texts that differ in two characters, eight apart, are what DuckDB's hash() confuses."""

from itertools import product
from string import ascii_letters

import pytest
from builders import call, cancel, gold, run, simulation
from conftest import Lab

RETURN = "return_delivered_order_items"
# The padding tries each alignment, whatever SQL puts before the text.
FAMILIES = [
    [f"{'0' * (8 + pad)}{a}1234567{b}12345678" for a, b in product(ascii_letters[:30], repeat=2)]
    for pad in range(8)
]
WRONG = sum(len(family) - 1 for family in FAMILIES)


def returning(item):
    return {"item_ids": [item, "z"]}


@pytest.fixture(scope="module")
def similar(tmp_path_factory):
    """One conversation for each wrong text, in a task whose gold is the first of its family."""
    lab = Lab(tmp_path_factory.mktemp("similar"))
    made = [
        simulation(
            call(RETURN, returning(text)),
            checks=[(gold(RETURN, returning(right)), False)],
            task=right,
        )
        for right, *wrong in FAMILIES
        for text in wrong
    ]
    lab.load(run(made))
    return lab


@pytest.mark.parametrize("rule", ["exact", "effective"])
def test_no_wrong_write_is_taken_for_the_gold_or_for_another(similar, rule):
    assert similar.scores("sum(aligned), sum(misaligned)", rule=rule) == (0, WRONG)
    diffs = "select count(distinct call_value), list(distinct difference) from argument_diffs"
    assert similar.one(diffs, rule=rule) == (WRONG, ["value"])


def test_every_failed_check_is_reproduced(similar):
    assert similar.one("select count_if(is_reproduced) from check_parity") == WRONG


def test_the_cause_is_never_the_order_of_a_list(similar):
    causes = similar.rows("select cause, count(*) from failure_causes group by all")
    assert causes == [("wrong_arguments", WRONG)]


def test_results_out_of_order_find_their_calls(lab):
    ids = [text for family in FAMILIES for text in family]
    calls = [{"id": each, "name": RETURN, "arguments": {}} for each in ids]
    results = [{"role": "tool", "id": each, "content": each} for each in reversed(ids)]
    lab.load(run([simulation([{"role": "assistant", "tool_calls": calls}, *results])]))
    answers = lab.one("select list(result_index order by call_index desc) from tool_calls")
    assert answers == list(range(3, 3 + len(ids)))


def test_the_statistics_keep_the_tasks_apart(lab):
    tasks = {text: [gold()] for family in FAMILIES for text in family[:90]}
    lab.load(run([simulation(cancel(2), cancel(1), task=task) for task in tasks], tasks))
    assert lab.analysis("dynamics", 1).records()[0]["tasks"] == len(tasks)
