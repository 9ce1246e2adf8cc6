"""A run is counted once, however its file grows, moves or is copied."""

import os
import random
import shutil
import sys

import pytest
from builders import as_directory, call, gold, run, save, simulation, small_run

from gd_sql import InputError, QueryError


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


@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_ingest_does_not_matter_and_a_second_changes_nothing(lab, seed):
    whole = grown()
    a, b, c, d = whole["simulations"]
    errors = [
        simulation(messages=[], termination_reason="infrastructure_error", trial=t)
        for t in range(5)
    ]
    documents = [{**whole, "simulations": part} for part in ([a, b], [c, d], [a, *errors], [d, b])]
    documents += [whole, whole, b, [a, c], small_run(model="other")]
    documents[-1]["simulations"] = [simulation(call())]
    rng = random.Random(seed)
    paths = [save(each, lab.folder / f"{n}.json") for n, each in enumerate(documents)]
    rng.shuffle(paths)
    cut = rng.randrange(len(paths))
    for group in (paths[:cut], paths[cut:], paths):
        lab.ingest(group)
        if paths[-1] in group:
            assert lab.scores("count(*), count(unscored_reason), count(distinct run_id)") == (
                5,
                0,
                2,
            )
    before = lab.path.read_bytes()
    assert {run.status for run in lab.ingest(paths).runs} == {"unchanged", "copy"}
    assert lab.path.read_bytes() == before


@pytest.mark.parametrize("is_backup_known", [True, False])
def test_a_backup_becomes_a_run_when_the_original_is_regraded(lab, is_backup_known):
    lab.load(small_run(), "run.json")
    backup = save(small_run(), lab.folder / "backup.json")
    if is_backup_known:
        lab.ingest(backup)
    save(regraded(), lab.folder / "run.json")
    for _ in range(2):
        lab.ingest(lab.folder)
        found = lab.rows("select group_name, successes from score_summary order by 1")
        assert found == [("backup", 1), ("run", 2)]


def test_ingest_points_out_conversations_that_an_earlier_run_holds(lab):
    lab.load(small_run())
    printed = lab.cli("ingest", save(regraded(), lab.folder / "new.json")).stdout
    assert "another run also holds: 3" in printed


def test_a_file_that_is_renamed_to_make_room(lab):
    lab.load(small_run(), "run.json").path.rename(lab.folder / "old.json")
    save(run([simulation(call())], [gold()], model="next"), lab.folder / "run.json")
    assert [each.status for each in lab.ingest(lab.folder).runs] == ["added", "moved"]
    assert lab.load(regraded(), "old.json").status == "replaced"


def test_a_run_that_shrinks_says_so(lab):
    lab.load(grown(), "run.json")
    printed = lab.cli("ingest", save(small_run(), lab.folder / "run.json")).stdout
    assert "replaced run (3 simulations, was 4)" in printed


def test_little_in_common_is_not_the_same_run(lab):
    failed = {"task_id": 0, "trial": 0, "traj": [], "info": {"error": "Boom"}}
    spoken = [
        {"task_id": n, "trial": 0, "traj": [{"role": "user", "content": "Hi"}]} for n in range(5)
    ]
    lab.load([failed], "a.json")
    assert lab.load([failed, *spoken[:3]], "b.json").status == "added"
    assert lab.load(spoken[2:], "b.json").status == "added"


def test_the_files_of_a_directory_are_not_runs_too(lab):
    folder = as_directory(small_run(), lab.folder / "run")
    lab.ingest(folder)
    assert {each.status for each in lab.ingest(folder / "simulations").runs} == {"copy"}
    shutil.copy(folder / "simulations/a.json", folder / "simulations/a - Copy.json")
    with pytest.raises(InputError, match=r"Copy.json: it holds the same simulation as a.json"):
        lab.ingest(folder)


@pytest.mark.skipif(sys.platform != "linux", reason="makes links and a name that is not UTF-8")
def test_links_and_undecodable_names(lab):
    folder = as_directory(small_run(), lab.folder / "run")
    for number, path in enumerate(list(folder.rglob("*.json"))):
        path.symlink_to(path.rename(lab.folder / f"blob{number}"))
    odd = save(small_run(model="x"), lab.folder / os.fsdecode(b"\xc4\xe3.json"))
    report = lab.ingest([folder / "results.json", folder / "**/*.json", odd], strict=False)
    assert [each.simulations for each in report.runs] == [3]
    assert "not valid Unicode" in report.errors[0].cause


def test_a_label_does_not_capture_a_run_of_that_name(lab):
    lab.load(small_run(), "baseline.json")
    with pytest.raises(QueryError, match="would be pooled"):
        lab.load(small_run(model="x"), experiment="baseline")


def test_the_domain_follows_the_file_unless_the_user_set_it(lab):
    for domain in ("retial", "retail"):
        lab.load(small_run(domain=domain), "run.json")
    assert lab.one("select domain from runs") == "retail"
    lab.rename("run", domain="shop")
    lab.load(grown(), "run.json")
    assert lab.one("select domain, stated_domain from runs") == ("shop", "retail")


def test_a_run_does_not_take_the_name_of_a_loose_simulation_that_it_holds(lab):
    lab.load(small_run()["simulations"][0], "loose.json")
    lab.load(small_run(), "whole.json")
    assert names(lab) == ["whole"]


def test_shards_ingested_again_beside_the_file_that_merges_them(lab):
    whole = grown()
    for name, part in (("first", slice(2)), ("second", slice(2, None))):
        lab.load({**whole, "simulations": whole["simulations"][part]}, f"{name}.json")
    save(whole, lab.folder / "merged.json")
    printed = lab.cli("ingest", lab.folder).stdout
    assert printed.count("already in first, not counted again") == 2
    assert "replaced first (4 simulations, was 2)" in printed
