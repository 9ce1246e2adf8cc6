"""What the commands print, on any console and with any text in the data."""

import csv
import io
import json
import os
import re
import subprocess

import pytest
from builders import WRITE, call, gold, run, save, simulation, small_run
from conftest import GD_SQL

from gd_sql.present.text import prose_for_markdown

HOSTILE = (
    "=1+1 <b>|x</b> \\input{/etc/passwd} $a_b^2$ & 50% #1 ~ [l](u) *s* `c` \x1b[31m\u202e\r\n你好"
)
TABLES = ["runs", "summary", "audit", "tools"]


@pytest.fixture
def hostile(lab):
    made = simulation(
        [{"role": "user", "content": HOSTILE}], call(WRITE, {HOSTILE: HOSTILE}), task=HOSTILE
    )
    lab.load(run([made], {HOSTILE: [gold()]}, domain=HOSTILE), "我的.json")
    return lab


@pytest.mark.parametrize("command", TABLES)
def test_json_and_csv_hold_the_same_one_table(demo, command):
    selection = ["--run", "synthetic-*", "--domain", "retail", "--experiment", "synthetic-small"]
    records = demo.json(command, *selection)
    rows = list(csv.DictReader(io.StringIO(demo.cli(command, *selection, "--format=csv").stdout)))
    assert [list(row) for row in rows] == [list(record) for record in records]
    assert records or command == "audit"
    for row, record in zip(rows, records, strict=True):
        for column, value in record.items():
            # JSON has a T between the date and the time, where CSV has a space.
            if type(value) in (str, int, float) and not column.endswith("_at"):
                assert type(value)(row[column]) == value, column


def test_selection_reaches_tables_and_views(lab):
    for model, domain in (("a", "retail"), ("b", "airline"), ("c", "retail")):
        lab.load(small_run(model=model, domain=domain), f"{model}.json")
    sql = "select (select count(*) from tool_calls) as calls, "
    sql += "list(run_name order by run_name) as runs from simulation_scores where trial = 0"
    assert lab.json("query", sql, "--domain", "retail") == [{"calls": 6, "runs": ["a", "c"]}]
    assert lab.json("query", sql, "--domain", "retail", "--run", "c") == [
        {"calls": 3, "runs": ["c"]}
    ]
    assert "Did you mean retail?" in lab.cli("summary", "--domain", "retial", status=1).stderr
    assert "No task is named 9" in lab.cli("summary", "--exclude-task", "9", status=1).stderr


def test_settings_reach_the_views(demo):
    sql = "select max(n) as n from gd_steps"
    assert demo.json("query", sql, "--window", "3") == [{"n": 3}]
    assert "'writes', 'calls', 'turns'" in " ".join(
        demo.cli("stats", "--basis", "x", status=2).stderr.replace("│", "").split()
    )


def test_query_json_is_exact_and_valid(demo):
    sql = (
        "select 1 as a, 2 as a, 'nan'::double as b, timestamp '2026-01-02 03:04:05' as c, 1/3 as d"
    )
    assert demo.json("query", sql) == [
        {"a": 1, "a:1": 2, "b": None, "c": "2026-01-02T03:04:05", "d": 1 / 3}
    ]
    pivot = "pivot (select domain from simulation_scores) on domain using count(*)"
    wanted = [{"airline": 360, "retail": 360}]
    assert demo.json("query", pivot) == demo.query(pivot).to_pylist() == wanted
    assert demo.query("select ? + 1 as n", [1]).to_pylist() == [{"n": 2}]


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("from simulation_score", "Did you mean simulation_scores"),
        ("select gd_maen from simulation_scores", "Did you mean gd_mean"),
        ("select onset from simulation_scores", "onset is a column of: specimens"),
        ("selec 1", "syntax error"),
    ],
)
def test_a_mistyped_query_gets_a_hint(demo, sql, hint):
    assert hint in demo.cli("query", sql, status=1).stderr


def test_schema(demo):
    assert "One row per simulation" in demo.cli("schema").stdout
    printed = demo.cli("schema", "gd_steps").stdout
    assert "Aligned writes in the window" in printed
    assert re.search(r"Reads: .*step_drift", printed)
    assert "Did you mean gd_steps" in demo.cli("schema", "gd_step", status=1).stderr


@pytest.mark.parametrize(
    "command", [["show", "1"], ["specimens"], ["hotspots"], ["query", "from messages"]]
)
def test_no_control_code_reaches_the_terminal(hostile, command):
    printed = hostile.cli(*command, encoding=None).stdout.decode().replace("\r\n", "\n")
    assert "你好" in printed
    assert not set(printed) & set("\x1b\u202e\r")


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_a_legacy_console(hostile, encoding):
    console = {"env": {"PYTHONIOENCODING": encoding}, "encoding": None}
    for command in (["ingest", "我的.json"], ["specimens"], ["show", "1"]):
        assert hostile.cli(*command, **console).stdout.decode(encoding)
    sql = "select task_id from simulations"
    assert (
        json.loads(hostile.cli("query", sql, "--format", "json", **console).stdout)[0]["task_id"]
        == HOSTILE
    )
    assert "你好" in hostile.cli("query", sql, "--format", "csv", **console).stdout.decode("utf-8")


def test_csv_runs_no_formula_and_opens_as_utf8(hostile):
    hostile.cli(
        "query",
        "select task_id, -1.5 as n, '@a' from simulations",
        "--format",
        "csv",
        "--out",
        "t.csv",
    )
    content = (hostile.folder / "t.csv").read_bytes().decode()
    assert content.startswith("\ufeff")
    assert list(csv.reader(io.StringIO(content, newline="")))[1] == [f"'{HOSTILE}", "-1.5", "'@a"]


def test_markdown_shows_text_as_text(hostile):
    from markdown_it import MarkdownIt

    printed = hostile.cli("query", "select task_id from simulations", "--format", "markdown").stdout
    tokens = MarkdownIt().enable("table").parse(printed)
    [_, [cell]] = [token.children for token in tokens if token.type == "inline"]
    assert (cell.type, cell.content) == (
        "text",
        HOSTILE.replace("\x1b[31m\u202e\r\n", r"\x1b[31m\u202e\r\n"),
    )


def test_markdown_keeps_commands_as_code_and_the_rest_as_text():
    prose = "Run `gd-sql show a_b*` on <b>`x`</b>."
    assert prose_for_markdown(prose) == r"Run `gd-sql show a_b*` on \<b\>\`x\`\</b\>."


def test_latex_shows_text_as_text(hostile):
    table = hostile.cli("query", "select task_id from simulations", "--format", "latex").stdout
    table = table.replace(r"\allowbreak{}", "")
    assert r"\textbackslash{}input\{/etc/passwd\}" in table
    assert r"\$a\_b\textasciicircum{}2\$ \& 50\% \#1" in table


def test_ingest_prints_the_headline(lab):
    [row] = lab.json("ingest", save(small_run(), lab.folder / "run.json"))
    wanted = {"success_rate": 1 / 3, "gd_mean": 0.5, "omission_rate": 2 / 3, "coverage": 2 / 3}
    assert {**wanted, "checks_reproduced": "2/2"}.items() <= row.items()


def test_progress_shows_on_a_terminal(lab):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [*GD_SQL, "ingest", save(small_run(), lab.folder / "run.json"), "--db", lab.path]
    subprocess.run(command, stderr=theirs, check=True, env={**os.environ, "TERM": "xterm"})
    assert b"Loading" in os.read(ours, 10000)


def test_out_refuses_an_ending_that_it_cannot_write(lab):
    assert "writes no .pdf file" in lab.cli("leaderboard", "--out", "t.pdf", status=1).stderr
    assert not (lab.folder / "t.pdf").exists()
