"""A run's life: no ingest deletes, merges or relabels a run other than the one the file is.

1. A file with a stored run's conversations and grades is that run.
2. A file of the same launch replaces the run at its path, or one that it holds whose path is gone.
3. Anything else is a new run.
"""

import gzip
import os
import shutil
import sys

import pytest
from builders import as_directory, call, gold, run, save, simulation, small_run

from gd_sql import InputError, QueryError


def launch(rewards, **options):
    """A run with one conversation per key of `rewards`, such as {"a": 1, "b": 0}."""
    conversations = [
        simulation(call(), id=name, task=name, reward=reward) for name, reward in rewards.items()
    ]
    return run(conversations, {name: [gold()] for name in rewards}, **options)


def without_ids(document):
    for each in document["simulations"]:
        del each["id"]
    return document


def stored(lab):
    """Each run's label and rewards, by its name."""
    rows = lab.rows(
        "select run_name, if(has_experiment, experiment, null), task_id, reward "
        "from runs inner join simulations using (run_id)"
    )
    found = {name: (label, {}) for name, label, _, _ in rows}
    for name, _, task, reward in rows:
        assert task not in found[name][1]
        found[name][1][task] = reward
    return found


def statuses(report):
    return {each.path.name: each.status for each in report.runs}


def zipped(path):
    path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()


GRADED = {"a": 1, "b": 0}
REGRADED = {"a": 1, "b": 1}
GROWN = {"a": 1, "b": 0, "c": 1}


def test_a_run_grows_after_its_regraded_copy_is_deleted(lab):
    lab.load(launch(GRADED), "a.json", experiment="first")
    lab.load(launch(REGRADED), "copy.json", experiment="second").path.unlink()
    assert lab.load(launch(GROWN), "a.json").status == "replaced"
    assert stored(lab) == {"a": ("first", GROWN), "copy": ("second", REGRADED)}


def test_a_run_and_its_regraded_copy_are_both_gzipped(lab):
    first = lab.load(launch(GRADED), "z.json", experiment="first")
    zipped(lab.load(launch(REGRADED), "a.json", experiment="second").path)
    zipped(first.path)
    assert statuses(lab.ingest(lab.folder)) == {"a.json.gz": "moved", "z.json.gz": "moved"}
    assert stored(lab) == {"z": ("first", GRADED), "a": ("second", REGRADED)}


def test_a_regraded_copy_of_an_archived_run(lab):
    lab.load(launch(GRADED), "a.json", experiment="first").path.unlink()
    assert lab.load(launch(REGRADED), "copy.json").status == "added"
    assert stored(lab) == {"a": ("first", GRADED), "copy": (None, REGRADED)}


def test_a_labelled_subset(lab):
    lab.load(launch(GROWN), "full.json", experiment="all")
    lab.load(launch({"b": 0}), "subset.json", experiment="hard")
    assert stored(lab) == {"full": ("all", GROWN), "subset": ("hard", {"b": 0})}


def test_two_shards_and_their_merge(lab):
    lab.load(launch(GRADED), "train.json", experiment="seen")
    lab.load({**launch({"c": 1}), "timestamp": "2026-02-02"}, "test.json", experiment="unseen")
    lab.load(launch(GROWN), "merged.json")
    assert stored(lab) == {
        "train": ("seen", GRADED),
        "test": ("unseen", {"c": 1}),
        "merged": (None, GROWN),
    }
    assert lab.one("select count(*), sum(reward) from pooled_scores", by="domain") == (3, 2)


@pytest.mark.parametrize("is_backup_known", [True, False])
@pytest.mark.parametrize("backup", ["a_old", "0_old"])
def test_a_run_shrinks_beside_its_backup(lab, backup, is_backup_known):
    six, four = dict.fromkeys("abcdef", 1), dict.fromkeys("abcd", 1)
    path = lab.load(launch(six), "a.json", experiment="first").path
    shutil.copy(path, lab.folder / f"{backup}.json")
    if is_backup_known:
        assert statuses(lab.ingest(lab.folder))[f"{backup}.json"] == "copy"
    save(launch(four), path)
    assert statuses(lab.ingest(lab.folder)) == {"a.json": "replaced", f"{backup}.json": "added"}
    assert stored(lab) == {"a": ("first", four), backup: (None, six)}


def test_a_run_of_infrastructure_errors_is_resumed(lab):
    failed = [
        simulation(task=name, messages=[], termination_reason="infrastructure_error")
        for name in GRADED
    ]
    lab.load(run(failed), "a.json", experiment="first")
    assert lab.load(launch(GRADED), "a.json").status == "replaced"
    assert stored(lab) == {"a": ("first", GRADED)}


@pytest.mark.parametrize("rewards", [GRADED, REGRADED])
def test_another_models_run_is_saved_over_the_file(lab, rewards):
    lab.load(without_ids(launch(GRADED)), "a.json", experiment="first")
    second = lab.load(without_ids(launch(rewards, model="other")), "a.json")
    assert second.status == "added"
    assert stored(lab) == {"a": ("first", GRADED), second.run_name: (None, rewards)}
    assert statuses(lab.ingest(lab.folder)) == {"a.json": "unchanged"}


def test_a_run_is_the_same_however_it_is_packed(lab):
    lab.load(small_run(), "a.json")
    before = lab.contents()
    as_directory(small_run(), lab.folder / "folder")
    zipped(save(small_run(), lab.folder / "indented.json", indent=4, sort_keys=True))
    assert sorted(statuses(lab.ingest(lab.folder)).values()) == ["copy", "copy", "unchanged"]
    assert lab.contents() == before


def test_two_files_swap_names_and_one_grows(lab):
    lab.load(launch(GRADED), "a.json", experiment="first")
    lab.load(launch(REGRADED), "b.json", experiment="second")
    save(launch(REGRADED), lab.folder / "a.json")
    save(launch(GRADED), lab.folder / "b.json")
    assert statuses(lab.ingest(lab.folder)) == {"a.json": "moved", "b.json": "moved"}
    lab.load(launch(GROWN), "b.json")
    assert stored(lab) == {"a": ("first", GROWN), "b": ("second", REGRADED)}


@pytest.mark.parametrize(("model", "status"), [("m", "replaced"), ("other", "added")])
def test_a_run_moves_and_grows(lab, model, status):
    lab.load(launch(GRADED), "a.json").path.unlink()
    assert lab.load(launch(GROWN, model=model), "b.json").status == status


def test_a_file_with_no_header_replaces_only_a_run_that_it_holds(lab):
    def load(rewards):
        return lab.load(launch(rewards)["simulations"], "a.json").status

    history = [GRADED, REGRADED, GROWN, {"a": 1, "c": 1}]
    assert list(map(load, history)) == ["added", "replaced", "replaced", "added"]
    assert [rewards for _, rewards in stored(lab).values()] in (history[2:], history[:1:-1])


def test_a_replaced_run_keeps_its_id_and_labels(lab):
    first = lab.load(launch(GROWN), "run.json", experiment="e")
    lab.cli("rename", "run", "mine")
    printed = lab.cli("ingest", save(launch(REGRADED), first.path)).stdout
    assert "replaced mine (2 simulations, was 3)" in printed
    assert lab.one("select run_id from runs") == first.run_id
    assert stored(lab) == {"mine": ("e", REGRADED)}


def test_a_touched_file_is_unchanged(lab):
    lab.load(small_run(), "run.json")
    before = lab.rows("from runs")
    assert lab.load(small_run(), "run.json").status == "unchanged"
    assert lab.rows("from runs") == before


def test_an_empty_run_that_grows(lab):
    lab.load({**small_run(), "simulations": []}, "run.json")
    assert lab.load(small_run(), "run.json").status == "replaced"


def test_a_file_is_renamed_to_make_room(lab):
    lab.load(launch(GRADED), "run.json").path.rename(lab.folder / "old.json")
    save(launch({"x": 0}, model="next"), lab.folder / "run.json")
    assert statuses(lab.ingest(lab.folder)) == {"run.json": "added", "old.json": "moved"}
    assert lab.load(launch(REGRADED), "old.json").status == "replaced"


def test_the_domain_is_the_users_once_set(lab):
    lab.load(launch(GRADED), "run.json")
    lab.rename("run", domain="shop")
    lab.load(launch(GROWN), "run.json")
    assert lab.one("select domain, stated_domain, simulations from runs") == ("shop", "retail", 3)


def test_runs_that_share_a_file_name_ids_and_a_timestamp(lab):
    other = small_run()
    other["simulations"][0]["messages"][0]["content"] = "Hallo"
    save(small_run(), lab.folder / "x/out/results.json")
    save(other, lab.folder / "y/out/results.json")
    save(small_run(model="other"), lab.folder / "z/results.json")
    lab.ingest(lab.folder)
    assert lab.rows("select run_name from runs order by 1") == [("x/out",), ("y/out",), ("z",)]
    assert lab.scores("count(*), sum(aligned), count(distinct experiment)") == (9, 3, 3)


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


def test_a_label_does_not_capture_a_run_of_that_name(lab):
    lab.load(small_run(), "baseline.json")
    with pytest.raises(QueryError, match="would be pooled"):
        lab.load(small_run(model="x"), experiment="baseline")


def test_remove(lab, other_lab):
    other_lab.load(small_run())
    lab.load(small_run())
    path = lab.load(small_run(model="x"), "extra.json").path
    assert "Did you mean extra?" in lab.cli("remove", "run1", "extre", status=1).stderr
    lab.cli("remove", "extra")
    assert lab.contents() == other_lab.contents()
    assert lab.ingest(path).runs[0].status == "added"


def test_a_directory_with_a_stray_copy_of_a_simulation(lab):
    folder = as_directory(small_run(), lab.folder / "run")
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
