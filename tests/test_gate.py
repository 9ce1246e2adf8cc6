"""The gate's exits, with results files as sides."""

import tempfile

import pytest
from builders import save
from lettered import lettered
from output import words

GOOD = "R" * 36 + "W" * 14
BAD = "R" * 9 + "W" * 41


def gate(lab, a, b, *options, status):
    for name, document in (("a.json", a), ("b.json", b)):
        save(lettered(document) if isinstance(document, str) else document, lab.folder / name)
    return lab.cli("compare", "a.json", "b.json", "--gate", *options, status=status).stdout


def test_a_fall_exits_3_and_leaves_nothing_behind(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    printed = gate(lab, GOOD, BAD, "--format", "markdown", status=3)
    assert printed.startswith(
        "Gate failed (exit 3). b.json is worse than a.json in retail: success falls from 0.72 to "
        "0.18 and total drift rises from 0.28 to 0.82.\n\n"
    )
    assert "| retail | success rate | 50 | 0.720 | 0.180 | -0.540 |" in printed
    assert "**Tasks that moved: 27 broken**" in printed and len(printed.splitlines()) < 40
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.json", "b.json", "lab"]


@pytest.mark.parametrize(
    ("a", "b", "options", "status", "said"),
    [
        (BAD, GOOD, [], 0, "Gate passed: no domain shows success lower or total drift higher."),
        # The interval of the fall is about 0.40 to 0.68.
        (GOOD, BAD, ["--tolerance", "0.3"], 3, "worse than a.json in retail by more than 0.3"),
        (GOOD, BAD, ["--tolerance", "0.5"], 0, "cannot rule out a fall in success of up to 0.6"),
        # Five tasks all moving one way is chance once in 16 times. Six is not.
        (GOOD, "W" * 5 + GOOD[5:], [], 0, "Gate passed"),
        (GOOD, "W" * 6 + GOOD[6:], [], 3, "success falls from 0.72 to 0.60"),
        (GOOD, "J" * 8 + GOOD[8:], [], 3, "in retail: total drift rises from 0.28 to 0.36."),
        (
            GOOD,
            "E." + BAD[2:],
            [],
            4,
            "no scored result for 2 tasks where a.json has one (retail:0",
        ),
        ("E" + GOOD[1:], "E" + GOOD[1:] + "W", [], 0, "Gate passed"),
        (GOOD, "N" + GOOD[1:], ["--exclude-cause", "write_skipped"], 0, "Gate passed"),
        (GOOD, "E" + GOOD[1:], ["--exclude-cause", "infrastructure_error"], 4, "for 1 task"),
        ("R" * 11, "R" * 11, [], 4, "share 11 scored tasks in retail, and an interval needs 12."),
        ("E" * 12, "R" * 12, [], 4, "share 0 scored tasks"),
        (GOOD, lettered(GOOD, domain="airline"), [], 4, "no scored result for 50 tasks"),
    ],
    ids=range(13),
)
def test_the_exits(lab, a, b, options, status, said):
    assert said in words(gate(lab, a, b, *options, status=status))


def test_a_file_passes_against_its_own_copy_and_against_its_later_state(lab):
    document = lettered("R" * 12)
    assert "retail success rate 12 1.000 1.000 0.000" in words(
        gate(lab, document, document, status=0)
    )
    partial = document | {"simulations": document["simulations"][:-1]}
    assert "1 task where a.json has one" in words(gate(lab, document, partial, status=4))


def test_one_domain_fails_the_gate_though_the_pool_is_level(lab):
    for side, retail, airline in (("old", GOOD, BAD), ("new", BAD, GOOD)):
        save(lettered(retail), lab.folder / side / "retail.json")
        save(lettered(airline, domain="airline"), lab.folder / side / "airline.json")
    assert (
        "new is worse than old in retail"
        in lab.cli("compare", "old", "new", "--gate", status=3).stdout
    )
    assert "By domain: better in airline and worse in retail." in words(
        lab.cli("compare", "old", "new").stdout
    )


def test_a_file_against_the_warehouse_takes_its_tool_types_and_changes_nothing(lab):
    lab.load(lettered("R" * 12), "stored.json")
    path = save(lettered("X" * 12), lab.folder / "new.json")
    lab.set_tool_types({"modify_user_address": "read"})
    before = lab.path.read_bytes()
    changes = {row["measure"]: row["difference"] for row in lab.compare("stored", path).to_pylist()}
    assert (changes["success_rate"], changes["total_drift"]) == (-1, 0)
    assert lab.path.read_bytes() == before
