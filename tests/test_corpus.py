"""Published runs against totals that were computed independently."""

import csv
import json
from pathlib import Path

import pytest
from conftest import Lab
from output import lines_of

TOTALS = """
    select
        source_path, runs.simulations, scored, writes, score_summary.aligned, misaligned,
        gold_writes, omitted, never_attempted, with_gd, gd_mean * with_gd as gd_sum,
        checks, checks_reproduced
    from runs
    left join score_summary on run_name = score_summary.group_name
    left join reconciliation on run_name = reconciliation.group_name
"""


@pytest.fixture(scope="module")
def everything(corpus, tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("corpus"))
    lab.cli("ingest", corpus)
    return lab


@pytest.mark.parametrize("rule", ["exact", "effective"])
def test_expected_totals(everything, corpus, rule):
    by_file = {}
    for row in everything.query(TOTALS, rule=rule).to_pylist():
        by_file.setdefault(Path(row.pop("source_path")), []).append(row)
    with (corpus / "expected.csv").open() as file:
        expected = [row for row in csv.DictReader(file) if row.pop("rule") == rule]
    assert len(expected) > 35
    for row in expected:
        name = row.pop("file")
        runs = by_file[corpus / name]
        found = {column: sum(run[column] or 0 for run in runs) for column in runs[0]}
        found["avg_gd_mean"] = found["gd_sum"] / found["with_gd"] if found["with_gd"] else None
        wanted = {column: float(value) if value else None for column, value in row.items()}
        assert {c: found[c] for c in row} == pytest.approx(wanted, abs=1e-6), name


def test_expected_causes(everything, corpus):
    found = everything.rows(
        "select source_path, simulation_id, cause from failure_causes inner "
        "join runs using (run_id)"
    )
    with (corpus / "expected_causes.csv").open() as file:
        expected = {(corpus / name, id_): cause for name, id_, cause in list(csv.reader(file))[1:]}
    files = {path for path, _ in expected}
    assert {(Path(p), id_): cause for p, id_, cause in found if Path(p) in files} == expected


def test_the_effective_rule_against_the_database_check(everything):
    assert everything.one(
        "select count(*), count(*) filter (agrees), count(*) filter (not agrees "
        "and not is_db_match) "
        "from database_agreement",
        runs=["altered_*"],
    ) == (235, 219, 0)


def test_a_fact_that_was_never_said(everything):
    shown = everything.cli("show", "3:0", "--run", "airline_gpt-4o").stdout
    assert lines_of(shown)[0] == 'This simulation failed. The agent never told the user "4".'


def test_a_call_is_diffed_against_the_gold_that_it_attempts(everything):
    assert everything.one(
        "select count(*) > 100, count(*) filter (golds.gold_index != calls.gold_index) "
        "from gold_verdicts as golds inner join write_verdicts as calls "
        "using (simulation_key, call_index) where golds.verdict = 'attempted'"
    ) == (True, 0)


@pytest.mark.parametrize("options", [{}, {"by": "domain"}], ids=["by default", "by domain"])
def test_pooled_airline_auc(everything, corpus, options):
    runs = [path.stem for path in corpus.glob("runs/airline_*.json")]
    found = {
        (row["rule"], row["score"]): (
            row["failures"],
            row["successes"],
            round(row["auc"], 6),
            f"{row['p']:.1e}",
        )
        for row in everything.stats(runs=runs, **options).to_pylist()
        if row["group_name"] == "all runs"
    }
    assert found["exact", "gd_mean"] == (102, 57, 0.860079, "5.0e-16")
    assert found["exact", "total_drift"] == (143, 152, 0.951900, "1.6e-49")
    assert found["effective", "gd_mean"] == (95, 56, 0.905263, "8.4e-20")
    assert found["effective", "total_drift"] == (143, 152, 0.975524, "8.3e-56")


def test_the_specimen(everything):
    first = everything.json("specimens", "--run", "retail_task59")[0]
    assert (first["onset"], first["streak"], first["lock_step"]) == (2, 11, 11)
    assert [first["gd_series"][step - 1] for step in (1, 5, 10, 11, 12)] == [0, 0.8, 0.9, 1, 1]
    shown = everything.cli("show", first["simulation_id"][:8]).stdout
    assert {line.split()[1] for line in shown.splitlines() if ": sent " in line} == {
        "zip:",
        "state:",
    }


def test_published_pass_k(everything):
    rows = everything.rows("select pass_k from pass_k order by k", runs=["tau1_airline*"])
    assert [round(value, 3) for (value,) in rows] == [0.420, 0.273, 0.220, 0.200]


def test_the_directory_has_the_rows_of_the_file(corpus, lab, other_lab):
    lab.ingest(corpus / "scripted/retail_task59.json")
    other_lab.ingest(corpus / "scripted/retail_task59_dir")
    assert lab.contents() == other_lab.contents()


@pytest.mark.parametrize("task", [14, 51])
def test_ticks_and_messages_give_the_same_scores(corpus, lab, task):
    document = json.loads((corpus / f"odd/voice_sim_task_{task}.json").read_bytes())
    for dropped in ("ticks", "messages"):
        lab.load({**document, dropped: None, "id": dropped})
    for basis in ("writes", "calls", "turns"):
        sql = "select list((step, a, m, n) order by step) from gd_steps group by run_id"
        series = lab.rows(sql, basis=basis)
        assert series[::-1] == series
        assert len(series) == 2 or basis == "writes"  # A conversation may make no write.


def test_a_custom_domain_is_scored_once_typed(corpus, lab):
    lab.cli("ingest", corpus / "odd/hotel_gemma.json")
    lab.cli("tools", "--unknown", "tools.csv")
    form = lab.folder / "tools.csv"
    header, *rows = form.read_text(encoding="utf-8-sig").splitlines()
    filled = [row.replace(",,", ",write," if "create" in row else ",read,") for row in rows]
    form.write_text("\n".join([header, *filled]))
    assert "Scored 10 of 10" in lab.cli("tools", "--load", form).stdout


def test_the_audit_names_the_odd_files(everything):
    found = everything.rows(
        "select distinct finding, run_name from audit_findings "
        "where finding in ('unreproduced_check', 'gold_conflict', 'broken_identity') order by 1"
    )
    assert found == [
        ("gold_conflict", "toolorchestra_retail_wrong_task_ids"),
        ("unreproduced_check", "retail_minimax_codeact"),
    ]
