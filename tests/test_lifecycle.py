"""A run is counted once, however its file grows, moves or is copied."""

import shutil

import pytest
from builders import call, gold, run, save, simulation, small_run

from gd_sql import QueryError


def regraded():
    document = small_run()
    document["simulations"][1]["reward_info"]["reward"] = 1.0
    return document


def grown():
    document = small_run(num_trials=4)
    document["simulations"].append(simulation(call(), trial=3, id="d"))
    return document


def names(lab):
    return [name for (name,) in lab.rows("select run_name from runs order by 1")]


def test_a_regraded_run_keeps_its_id_and_labels(lab):
    first = lab.load(small_run(), "run.json", experiment="e")
    lab.cli("rename", "run", "mine")
    assert lab.load(regraded(), "run.json").status == "replaced"
    assert lab.one("select run_id, run_name, experiment from runs") == (first.run_id, "mine", "e")
    assert lab.scores("count(*), sum(reward)") == (3, 2)


def test_a_touched_file_is_unchanged(lab):
    lab.load(small_run(), "run.json")
    before = lab.rows("from runs")
    assert lab.load(small_run(), "run.json").status == "unchanged"
    assert lab.rows("from runs") == before


def test_a_copy_and_a_move(lab):
    path = lab.load(small_run()).path
    copy = shutil.copy(path, lab.folder / "copy.json")
    assert [run.status for run in lab.ingest([path, copy]).runs] == ["unchanged", "copy"]
    moved = path.rename(lab.folder / "moved.json")
    assert lab.ingest(moved).runs[0].status == "moved"
    assert lab.load(regraded(), "moved.json").status == "replaced"
    assert lab.scores("count(*)") == 3


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("order", [1, -1])
def test_a_backup_beside_the_grown_run(lab, order, together):
    paths = [save(small_run(), lab.folder / "backup.json"), save(grown(), lab.folder / "run.json")]
    for _ in range(2):
        for chosen in [paths[::order]] if together else paths[::order]:
            lab.ingest(chosen)
        assert lab.scores("count(*), count(distinct run_id)") == (4, 1)


def test_a_moved_run_that_redid_its_errors(lab):
    document = small_run()
    document["simulations"].append(
        simulation(messages=[], termination_reason="infrastructure_error")
    )
    lab.load(document)
    assert lab.load(grown()).status == "replaced"
    assert lab.scores("count(*), count(unscored_reason)") == (4, 0)


def test_a_regraded_copy_is_a_second_run_only_while_the_first_file_exists(lab, other_lab):
    lab.load(small_run())
    assert lab.load(regraded()).status == "added"
    assert lab.one("select count(*) from audit_shared_conversations") == 6
    other_lab.load(small_run()).path.unlink()
    assert other_lab.load(regraded()).status == "replaced"


def test_runs_that_share_a_file_name_ids_and_a_timestamp(lab):
    other = small_run()
    other["simulations"][0]["messages"][0]["content"] = "Hallo"
    save(small_run(), lab.folder / "x/out/results.json")
    save(other, lab.folder / "y/out/results.json")
    save(small_run(model="other"), lab.folder / "z/results.json")
    lab.ingest(lab.folder)
    assert names(lab) == ["x/out", "y/out", "z"]
    assert lab.scores("count(*), sum(aligned), count(distinct experiment)") == (9, 3, 3)


def test_another_run_saved_over_the_file_loses_nothing(lab):
    for model in "abc":
        lab.load(run([simulation(call())], [gold()], model=model), "run.json")
    assert lab.one("select count(distinct run_name), count(distinct agent_model) from runs") == (
        3,
        3,
    )
    assert lab.ingest(lab.folder / "run.json").runs[0].status == "unchanged"


def test_an_empty_run_that_grows(lab):
    lab.load({**small_run(), "simulations": []}, "run.json")
    assert lab.load(small_run(), "run.json").status == "replaced"


def test_experiments(lab):
    path = lab.load(small_run(), "a.json").path
    lab.cli("rename", "a", "b")
    assert lab.one("select experiment from runs") == "b"
    lab.ingest(path, experiment="study")
    lab.load(small_run(model="x"), "study.json")
    assert lab.one("select count(distinct experiment) from runs") == 2
    with pytest.raises(QueryError, match="already named"):
        lab.rename("lab/study", "study")
    lab.cli("rename", "b", "--no-experiment", "--domain", "shop")
    assert lab.one("select experiment, domain from runs", runs=["b"]) == ("b", "shop")


def test_remove(lab, other_lab):
    other_lab.load(small_run())
    lab.load(small_run())
    path = lab.load(small_run(model="x"), "extra.json").path
    assert "Did you mean extra?" in lab.cli("remove", "run1", "extre", status=1).stderr
    lab.cli("remove", "extra")
    assert lab.contents() == other_lab.contents()
    assert lab.ingest(path).runs[0].status == "added"
