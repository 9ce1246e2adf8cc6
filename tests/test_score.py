"""gd_sql.score: conversations as Python objects, with no file."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import two_runs
from builders import WRITE, call, gold, order, run, simulation

import gd_sql


@pytest.mark.parametrize("options", [{}, {"rule": "effective", "basis": "calls", "window": 2}])
def test_it_gives_what_a_warehouse_gives_and_writes_no_file(lab, monkeypatch, options):
    monkeypatch.chdir(lab.folder)
    scored = gd_sql.score(two_runs.old(), **options)
    assert list(lab.folder.iterdir()) == []
    lab.load(two_runs.old())
    stored = lab.query(
        "from simulation_scores left join (select simulation_key, cause, detail, message_index "
        "from failure_causes) using (simulation_key) order by position",
        **options,
    )
    assert scored.to_pylist() == stored.select(scored.column_names).to_pylist()
    assert scored["cause"].to_pylist()[:4] == ["wrong_arguments", None, None, "handed_off"]


def test_rows_come_in_the_order_given_and_no_batch_sees_another():
    tasks = run([], [gold()])["tasks"]
    right, wrong = simulation(call()), simulation(call(WRITE, order(2)))

    def drifts(batch):
        return gd_sql.score(batch, tasks=tasks)["total_drift"].to_pylist()

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(drifts, [[right, wrong, right], [wrong], []]))
    assert found == [[0, 1, 0], [1], []]
    assert gd_sql.score(right)["unscored_reason"].to_pylist() == ["no_gold"]


def test_tool_types_last_for_one_call():
    made = run([simulation(call("book_room"))], [gold("book_room")])
    assert gd_sql.score(made, tool_types={"book_room": "write"})["aligned"].to_pylist() == [1]
    assert gd_sql.score(made)["unknown_tools"].to_pylist() == ["book_room"]


def test_a_mistake_is_named_and_harms_no_later_call():
    with pytest.raises(gd_sql.InputError, match="expected records, got str"):
        gd_sql.score("results.json")
    with pytest.raises(gd_sql.QueryError, match="exact, effective"):
        gd_sql.score(two_runs.new(), rule="loose")
    with pytest.raises(TypeError, match="unknown option: runs"):
        gd_sql.score(two_runs.new(), runs=["a"])
    assert len(gd_sql.score(two_runs.new())) == 6
