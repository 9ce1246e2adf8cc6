from builders import READ, WRITE, call, gold, order, run, save, simulation, small_run
from output import words


def test_each_kind_is_found_and_printed_once(lab):
    simulations = [
        simulation(call(WRITE, order(2)), checks=[(gold(), True)]),
        simulation(call("mystery"), call(READ, result=None), checks=[(gold(READ), True)]),
    ]
    path = save(run(simulations, {"0": [gold()], "1": []}, num_trials=1), lab.folder / "run.json")
    printed = lab.cli("ingest", path).stdout
    found = {row["finding"]: row["detail"] for row in lab.json("audit")}
    assert found == {
        "unreproduced_check": f"gold action 1, {WRITE}: official true, recomputed false",
        "gold_conflict": "the checks hold other gold than task 0 lists",
        "unknown_tool": "mystery has no known type",
        "unanswered_call": f"call 2, {READ}, has no result",
        "missing_trials": "0 of 1 trials, 1 missing",
        "repeated_trial": "trial 0 appears 2 times",
        "unscored": "unknown_tool_type: mystery",
    }
    assert "The audit found 1 official check that the transcript" in words(printed)
    lab.cli("audit", "--strict", status=1)


def test_a_clean_run_has_no_finding(lab):
    assert "audit" not in lab.cli(
        "ingest", save(small_run(), lab.folder / "run.json")
    ).stdout.replace(str(lab.folder), "")
    lab.cli("audit", "--strict")


def test_the_identities_catch_a_broken_matcher(lab):
    lab.load(run([simulation(call(), call())], [gold()]))

    def findings(matches):
        with lab.session() as session:
            return session.rows(
                f"create temp view write_matches as select 1 as simulation_key, '{WRITE}' as tool, "
                f"* from (values {matches}) as t (gold_index, call_index);"
                "select max(detail) from audit_identities"
            )[0][0]

    assert findings("(1, 1)") is None
    assert (
        findings("(1, 1), (1, 2)")
        == "aligned + omitted is not gold writes; something is taken twice"
    )
    assert findings("(1, 1), (2, 1)").startswith("aligned + misaligned is not writes")
