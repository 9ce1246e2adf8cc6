"""The whole output of the views on two_runs.py. The values were worked out on paper."""

from fractions import Fraction

import pytest

from gd_sql.store import keeping
from gd_sql.store.definitions import definitions

WORDS = {
    "-": None,
    "yes": True,
    "no": False,
    "cancel": "cancel_pending_order",
    "return": "return_delivered_order_items",
}
# Labels that the other columns imply, and that test_labels_agree checks once for all views.
LABELS = {"simulation_key", "run_id", "run_name", "domain", "task_key", "is_earlier_copy"}
OF_A_SIMULATION = {"group_name", "experiment", "agent_model", "task_id", "trial", "position"}


def cell(text):
    if text in WORDS:
        return WORDS[text]
    try:
        return pytest.approx(float(Fraction(text)))
    except ValueError:
        return text.removeprefix("'").replace("~", " ")


def check(lab, view, expected, *, but="", **options):
    """`expected` is a header and rows, in any order. It must have every column but those named.
    A ~ stands for a space, and a leading ' keeps digits text.
    """
    header, *lines = (line.split() for line in expected.strip().splitlines())
    found = lab.query(f"from {view}", **options)
    unchecked = LABELS | (OF_A_SIMULATION if "simulation_id" in header else set())
    assert set(found.column_names) - set(header) - unchecked == set(but.split())
    rows = [list(row.values()) for row in found.select(header).to_pylist()]
    for line in lines:
        wanted = [cell(text) for text in line]
        assert wanted in rows, line
        rows.remove(wanted)
    assert rows == []


def test_counts_and_scores(study):
    other = "started_at termination_reason reward is_db_match is_success unknown_tools "
    counts = "writes aligned misaligned gold_writes omitted never_attempted unscored_reason outcome"
    scores = "gd_mean gd_final gd_max write_error_rate omission_rate gd_or_omission total_drift"
    check(study, "simulation_scores", f"""
        simulation_id {counts}
        o1 1 0 1 1 1 0 - failure
        o2 2 1 1 1 0 0 - success
        o3 2 1 1 2 1 0 - success
        o4 1 1 0 2 1 1 - failure
        o5 3 0 3 0 0 0 - failure
        o6 - - - - - - infrastructure_error no_reward
        n1 1 1 0 1 0 0 - success
        n2 0 0 0 1 1 1 - success
        n3 3 2 1 2 0 0 - failure
        n4 2 2 0 2 0 0 - failure
        n5 0 0 0 0 0 0 - success
        n6 0 0 0 0 0 0 - failure
    """, but=other + scores)  # fmt: skip
    check(study, "simulation_scores", f"""
        simulation_id {scores}
        o1 1   1   1   1   1   1   1
        o2 3/4 1/2 1   1/2 0   3/4 1/2
        o3 3/4 1/2 1   1/2 1/2 3/4 2/3
        o4 0   0   0   0   1/2 0   1/2
        o5 1   1   1   1   -   1   1
        o6 -   -   -   -   -   -   -
        n1 0   0   0   0   0   0   0
        n2 -   -   -   -   1   1   1
        n3 1/9 1/3 1/3 1/3 0   1/9 1/3
        n4 0   0   0   0   0   0   0
        n5 -   -   -   -   -   -   0
        n6 -   -   -   -   -   -   0
    """, but=other + counts)  # fmt: skip


def test_steps_name_their_messages(study):
    sql = "select step, message_index, a, m, n, gd from gd_steps "
    sql += "where simulation_id = 'o1' order by 1"
    assert study.rows(sql) == [(1, 5, 0, 1, 1, 1)]
    assert study.rows(sql, basis="calls") == [(1, 3, 0, 0, 1, 0.5), (2, 5, 0, 1, 2, 0.75)]
    assert study.rows(sql, basis="turns") == [(1, 3, 0, 0, 0, None), (2, 5, 0, 1, 1, 1)]


def test_summaries(study):
    sizes = "simulations scored unscored successes failures success_rate with_gd coverage"
    drift = "gd_mean omission_rate total_drift writes aligned misaligned gold_writes omitted"
    check(study, "score_summary", f"""
        group_name {sizes} {drift} never_attempted
        old 6 5 1 2 3 2/5 5 5/6   7/10 1/2 11/15 9 3 6 6 3 1
        new 6 6 0 3 3 1/2 3 1/2   1/27 1/6 2/9   6 5 1 6 1 1
    """)  # fmt: skip
    check(study, "score_summary", f"""
        group_name {sizes} {drift} never_attempted
        old 6 5 1 2 3 2/5 5 5/6   2/5  1/3 1/2   8 4 4 6 2 1
        new 6 6 0 3 3 1/2 3 1/2   1/27 1/6 2/9   6 5 1 6 1 1
    """, rule="effective")  # fmt: skip
    check(
        study,
        "unscored_counts",
        "group_name unscored_reason simulations\nold infrastructure_error 1",
    )
    check(study, "pass_k", """
        group_name k pass_k pass_k_errors_fail
        old 1 1/3 1/3
        old 2 -   0
        new 1 1/2 1/2
        new 2 1/3 1/3
    """)  # fmt: skip
    shares = "no_write_share_of_failures share_gd_zero calls_gd_min calls_gd_max"
    check(study, "distribution", f"""
        group_name scored median_writes median_calls no_write {shares}
        old 5 2   2   0 0   1/5 1/8 1
        new 6 1/2 1/2 3 1/3 2/3 0   1/9
    """)  # fmt: skip


def test_reconciliation(study):
    checks = "checks checks_reproduced write_checks write_checks_reproduced official_write_matches"
    check(study, "reconciliation", f"""
        group_name {checks} aligned db_checks db_checks_agreeing
        old 6 6 6 6 3 3 5 5
        new 6 6 6 6 5 5 6 4
    """)  # fmt: skip
    check(study, "database_agreement where not agrees or omitted > 0", """
        simulation_id is_db_match misaligned omitted agrees has_needless_gold
        o1 no  1 1 yes no
        o4 no  0 1 yes no
        n2 yes 0 1 no  yes
        n6 no  0 0 no  no
    """, but="omitted_gold")  # fmt: skip
    assert study.rows(
        "select simulation_id, detail from audit_findings where finding = "
        "'db_disagreement' order by 1"
    ) == [
        ("n2", "the database matches without 1 gold: that gold is needless"),
        ("n6", "the database differs, yet every write is as due"),
    ]


def test_verdicts_on_writes(study):
    where = "call_index message_index step tool is_rejected"
    check(study, "write_verdicts where simulation_id not in ('n1', 'n4')", f"""
        simulation_id {where} verdict kind gold_index wrong_arguments same_as_call harm mistake
        o1 2 5 1 cancel no  misaligned wrong_arguments 1 order_id - harmful  picked_wrong
        o2 1 2 1 cancel yes misaligned wrong_arguments 1 order_id - rejected never_saw_it
        o2 2 4 2 cancel no  aligned    -               1 -        - -        -
        o3 1 2 1 return no  misaligned wrong_arguments 1 item_ids - harmless -
        o3 2 4 2 cancel no  aligned    -               2 -        - -        -
        o4 1 2 1 return no  aligned    -               1 -        - -        -
        o5 1 2 1 cancel no  misaligned outside_gold    - -        - harmful  -
        o5 2 4 2 cancel no  misaligned outside_gold    - -        1 harmful  -
        o5 3 6 3 cancel no  misaligned outside_gold    - -        1 harmful  -
        n3 1 2 1 return no  aligned    -               1 -        - -        -
        n3 2 4 2 cancel no  aligned    -               2 -        - -        -
        n3 3 6 3 cancel no  misaligned outside_gold    2 order_id - harmful  -
    """, but="requestor arguments")  # fmt: skip
    check(study, "gold_verdicts where simulation_id not in ('n1', 'n3', 'n4')", """
        simulation_id gold_index tool verdict call_index is_needless
        o1 1 cancel attempted       2 no
        o2 1 cancel aligned         2 no
        o3 1 return attempted       1 no
        o3 2 cancel aligned         2 no
        o4 1 return aligned         1 no
        o4 2 cancel never_attempted - no
        n2 1 cancel never_attempted - yes
    """, but="requestor arguments")  # fmt: skip


def test_diffs_and_origins(study):
    pair = "simulation_id call_index gold_index tool argument"
    check(study, "argument_diffs", f"""
        {pair} is_counted kind difference call_value gold_value is_compared is_harmless
        o1 2 1 cancel order_id yes wrong_arguments value "#W9"     "#W1"     yes no
        o2 1 1 cancel order_id yes wrong_arguments value "#W9"     "#W1"     yes no
        o3 1 1 return item_ids yes wrong_arguments order ["y","x"] ["x","y"] yes yes
        n3 3 2 cancel order_id yes outside_gold    value "#W7"     "#W2"     yes no
    """)  # fmt: skip
    origins = "call_origin call_origin_index gold_origin gold_origin_index"
    check(study, "leaf_diffs", f"""
        {pair} path difference is_harmless call_value gold_value {origins}
        o1 2 1 cancel order_id order_id    value no  "#W9" "#W1" tool      4 user      2
        o2 1 1 cancel order_id order_id    value no  "#W9" "#W1" not_found - not_found -
        o3 1 1 return item_ids item_ids[0] order yes "y"   "x"   not_found - not_found -
        o3 1 1 return item_ids item_ids[1] order yes "x"   "y"   not_found - not_found -
        n3 3 2 cancel order_id order_id    value no  "#W7" "#W2" not_found - not_found -
    """)  # fmt: skip
    check(study, "value_origins", """
        simulation_id call_index tool argument path leaf side value origin message_index
        o1 2 cancel order_id order_id order_id sent #W9 tool      4
        o1 2 cancel order_id order_id order_id due  #W1 user      2
        o2 1 cancel order_id order_id order_id sent #W9 not_found -
        o2 1 cancel order_id order_id order_id due  #W1 not_found -
    """)  # fmt: skip


def test_hot_spots(study):
    harms, due = "rejected harmless harmful", "gold_writes omitted never_attempted"
    check(study, "tool_tallies where simulation_id in ('o2', 'o3', 'o4')", f"""
        simulation_id outcome tool writes aligned misaligned {due} {harms}
        o2 success cancel 2 1 1 1 0 0 1 0 0
        o3 success cancel 1 1 0 1 0 0 0 0 0
        o3 success return 1 0 1 1 1 0 0 1 0
        o4 failure cancel 0 0 0 1 1 1 0 0 0
        o4 failure return 1 1 0 1 0 0 0 0 0
    """)  # fmt: skip
    golds = f"{due} attempted"
    check(study, "hotspots", f"""
        group_name tool outcome writes misaligned write_error_rate {golds} affected {harms} pattern
        old cancel failure 4 4 1   2 2 1 1 3 0 0 4 repeated~wrong~writes
        old cancel success 3 1 1/3 2 0 0 0 1 1 0 0 wrong~write
        old return failure 1 0 0   1 0 0 0 0 0 0 0 none
        old return success 1 1 1   1 1 0 1 1 0 1 0 wrong~write
        new cancel failure 3 1 1/3 2 0 0 0 1 0 0 1 wrong~write
        new cancel success 1 0 0   2 1 1 0 1 0 0 0 omission
        new return failure 2 0 0   2 0 0 0 0 0 0 0 none
    """)  # fmt: skip
    failures = "failures_affected failure_writes failure_misaligned failure_omitted"
    successes = "successes_affected success_writes success_misaligned success_omitted"
    check(study, "tool_hotspots", f"""
        group_name tool {failures} {successes} misaligned {harms} pattern
        old cancel 3 4 4 2  1 3 1 0  5 1 0 4 repeated~wrong~writes
        old return 0 1 0 0  1 1 1 1  1 0 1 0 none
        new cancel 1 3 1 0  1 1 0 1  1 0 0 1 wrong~write
        new return 0 2 0 0  0 0 0 0  0 0 0 0 none
    """)  # fmt: skip
    mistakes = "picked_wrong never_saw_it miscalculated order_or_harmless"
    check(study, "argument_hotspots", f"""
        group_name tool argument wrong_writes simulations tasks usual_difference {mistakes}
        old cancel order_id 2 2 1 value 1 1 0 0
        old return item_ids 1 1 1 order 0 0 0 1
    """)  # fmt: skip
    check(study, "tool_usage", """
        tool tool_type type_source calls rejected gold_actions
        cancel                   write   catalogue 11 1 8
        return                   write   catalogue 4  0 4
        get_order_details        read    catalogue 1  0 0
        transfer_to_human_agents generic catalogue 1  0 0
    """)  # fmt: skip


def test_specimens_and_suspects(study):
    scores = "outcome writes misaligned gd_mean omission_rate"
    check(study, "specimens", f"""
        rank simulation_id {scores} onset streak streak_tool lock_step cause
        1 o5 failure 3 3 1   -   1 3 cancel 1 unwanted_write
        2 o1 failure 1 1 1   1   1 1 cancel 1 wrong_arguments
        3 o2 success 2 1 3/4 0   1 1 cancel - -
        4 o3 success 2 1 3/4 1/2 1 1 return - -
        5 n3 failure 3 1 1/9 0   3 1 cancel - unwanted_write
    """, but="gd_series")  # fmt: skip
    check(study, "reward_disagreements", """
        simulation_id disagreement reward misaligned omitted termination_reason
        o2 success_with_mismatch    1 1 0 user_stop
        o3 success_with_mismatch    1 1 1 user_stop
        n2 success_with_mismatch    1 0 1 user_stop
        n4 failure_without_mismatch 0 0 0 user_stop
        n6 failure_without_mismatch 0 0 0 user_stop
    """)  # fmt: skip
    header = "group_name task_id suspicion trials affected tool argument persists runs usual_cause"
    check(study, "suspect_tasks", f"""
        {header}
        all~runs '1 needless_gold            4 1 - - yes 2 -
        all~runs '2 success_with_mismatch    4 1 - - no  2 -
        all~runs '3 failure_without_mismatch 3 1 - - yes 2 unexplained
    """)  # fmt: skip
    # Task 2 fails every trial of this run, but passes in the other.
    check(study, "suspect_tasks where task_id = '2'", f"""
        {header}
        all~runs '2 fails_every_trial 2 2 - - yes 1 not_communicated
    """, runs=["new"])  # fmt: skip


def test_causes(study):
    check(study, "failure_signs", """
        simulation_id precedence cause detail message_index
        o1 1 wrong_arguments  cancel_pending_order~(order_id) 5
        o1 2 unwanted_write   cancel                          5
        o1 3 write_skipped    cancel                          5
        o4 1 handed_off       cancel                          4
        o4 2 write_skipped    cancel                          4
        o5 1 unwanted_write   cancel                          2
        n3 1 unwanted_write   cancel                          6
        n4 1 not_communicated "42"                            6
        n6 1 unexplained      -                               -
    """)  # fmt: skip
    check(study, "failed_checks", """
        simulation_id kind check_index subject justification
        o1 DB - - -
        o4 DB - - -
        o5 DB - - -
        n3 DB - - -
        n4 COMMUNICATE 1 '42 -
        n6 DB - - -
    """)  # fmt: skip
    check(study, "cause_summary", """
        group_name cause failures share tasks commonest_detail example_run example_id
        all~runs unwanted_write   2 1/3 2 cancel_pending_order:~2            new n3
        all~runs wrong_arguments  1 1/6 1 cancel_pending_order~(order_id):~1 old o1
        all~runs handed_off       1 1/6 1 cancel_pending_order:~1            old o4
        all~runs not_communicated 1 1/6 1 "42":~1                            new n4
        all~runs unexplained      1 1/6 1 -                                  new n6
    """, but="commonest_details example_run_id", by="domain")  # fmt: skip
    assert study.rows("select distinct share from cause_summary") == [(1 / 3,)]
    check(study, "omissions_by_cause", """
        group_name outcome cause simulations omitted never_attempted share
        old failure wrong_arguments 1 1 0 1/3
        old failure handed_off      1 1 1 1/3
        old success -               1 1 0 1/3
        new success -               1 1 1 1
    """)  # fmt: skip


def test_preference_pairs(study):
    sides = "better_simulation_id worse_simulation_id better_drift worse_drift"
    check(study, "preference_pairs", f"""
        group_name task_id {sides} better_reward worse_reward
        old '1 o2 o1 1/2 1   1 0
        old '2 o4 o3 1/2 2/3 0 1
        new '1 n1 n2 0   1   1 1
        new '2 n4 n3 0   1/3 0 0
    """, but="better_run_id worse_run_id")  # fmt: skip


def test_labels_agree(study):
    truth = {row["simulation_id"]: row for row in study.table("simulation_scores").to_pylist()}
    assert (truth["n4"]["run_name"], truth["n4"]["task_key"]) == ("new", "retail:2")
    with study.session() as session:
        session.keep(*keeping.KEEPABLE)
        for name, definition in definitions().items():
            if definition.is_public and definition.layer in ("matching", "causes", "analysis"):
                for row in session.table(f"from {name}").records():
                    if own := truth.get(row.get("simulation_id")):
                        labels = row.keys() & (LABELS | OF_A_SIMULATION)
                        assert {k: row[k] for k in labels} == {k: own[k] for k in labels}, name
