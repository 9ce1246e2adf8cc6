"""A user's SQL reads anything, writes no file and changes no score."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from builders import small_run
from conftest import Lab

from gd_sql import QueryError
from gd_sql.store.querying import user_query


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("query"))
    lab.load(small_run())
    (lab.folder / "mine.csv").write_text("simulation_id,mark\na,10\nb,20\n")
    return lab


@pytest.fixture
def lab(loaded, monkeypatch):
    """After each test, every file in the working and home folder must be as it was."""

    def files():
        return {path: path.is_file() and path.read_bytes() for path in loaded.folder.rglob("*")}

    monkeypatch.chdir(loaded.folder)
    monkeypatch.setenv("HOME", str(loaded.folder))
    before = files()
    yield loaded
    assert files() == before


@pytest.mark.parametrize(
    "sql",
    [
        "delete from runs",
        "create table t as select 1",
        "create table memory.main.t as select 1",
        "copy runs to 'out.csv'",
        "explain analyze copy runs to 'out.csv'",
        "explain (analyze) copy runs to 'out.csv'",
        "explain analyze set log_query_path = 'gd.duckdb'; select 1",
        "copy (pivot runs on domain) to 'out.csv'",
        "with done as (copy runs to 'out.csv') select 1",
        "with done as materialized(/* é */COPY(pivot runs on domain)to 'out.csv')select 1",
        "set variable x =(with done as(copy runs to 'out.csv') select 1)",
        "create temp view v as with done as (copy runs to 'out.csv') select 1; from v",
        "select 1; attach 'out.duckdb' as other",
        "export database 'out'",
        "set log_query_path = 'gd.duckdb'; select 1",
        "pragma profiling_output = 'gd.duckdb'; select 1",
        "set enable_profiling = 'json'; set profiling_output = 'gd.duckdb'; select 1",
        "set temp_directory = 'out'",
        "set integer_division = true",
        "use memory",
        "set search_path = 'memory'",
        "call enable_logging(storage = 'file', storage_path = 'out')",
        "from enable_logging(storage = 'file', storage_path = 'out')",
        "select 'é' from system.main.\"ENABLE_PROFILING\" /* ( */\u00a0(save_location = 'out')",
        "from query('from enable_logging()')",
        "create temp macro m() as table from force_checkpoint(); from m()",
        "create persistent secret (type http, bearer_token 'x')",
        "create temp schema mine",
        "load json",
    ],
)
def test_it_only_reads(lab, sql):
    with pytest.raises(QueryError, match="only reads"):
        lab.query(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "create temp table tool_calls as from tool_calls limit 0; from simulation_scores",
        'create temporary view "Tool_Calls" as select 1',
        "create or replace temp view messages as select 1; select 1",
        "create temp macro gd_window() as 1; from gd_steps",
        "create temp macro greatest(a, b) as 0; select 1",
        "create temp view duckdb_tables as select 1; select 1",
        "from read_csv('mine.csv', store_rejects = true, rejects_table = 'tasks'); from tasks",
        "set variable n = (select count(*) from read_csv('mine.csv', store_rejects = true, "
        "rejects_table = 'tasks')); from tasks",
    ],
)
def test_it_hides_no_built_in_name(lab, sql):
    with pytest.raises(QueryError, match="would hide it"):
        lab.query(sql)


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("set variable gd_window = 3; select gd_window()", 3),
        ("set variable gd_window = 3; reset variable gd_window; select gd_window()", 10),
        ("set threads=1; set timezone = 'UTC'; select current_setting('threads')", 1),
        ("select sum(mark) from 'mine.csv' inner join simulations using (simulation_id)", 30),
        ("select max(mark) from read_csv('mine.csv')", 20),
        ("create temp table t as from simulations; create temp view v as from t; "
         "create or replace temp macro twice(n) as 2 * n; select twice(count(*)) from v", 6),
        ("select retail from (pivot (select domain from runs) on domain)", 1),
        ("create temp table t as pivot (select domain from runs) on domain; from t", 1),
        ("select count(*) from (describe select 1, 2)", 2),
        ("select sum(checkpoint) + sum(load + 1) from (values (1, 2)) as t (checkpoint, load)", 4),
        ("select count(*) from messages where content != '(copy t to ''x'') query(' "
         "and role = 'user' -- enable_logging()", 3),
        ("select count(*) from duckdb_secrets()", 0),
    ],
)  # fmt: skip
def test_what_is_harmless_runs(lab, sql, expected):
    assert lab.one(sql) == expected


@pytest.mark.parametrize("how", ["", "analyze", "(format json)", "(analyze, format json)"])
def test_a_plan_can_be_seen(lab, how):
    assert "runs" in lab.cli("query", f"explain {how} from runs", "--format", "csv").stdout


def test_a_query_larger_than_memory_spills(lab):
    ordered = "select md5(range::varchar) as h from range(1500000) order by h offset 1"
    sql = f"set threads = 1; set memory_limit = '40MB'; select count(h) from ({ordered})"
    assert lab.one(sql) == 1_499_999


def joined(lab, sql, **frames):
    with lab.session() as session, user_query(session, sql, frames) as statement:
        return session.rows(statement)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_it_joins_the_users_frames(lab, frame):
    marks = frame({"simulation_id": ["a", "b"], "mark": [10, 20]})
    sql = "select mark, is_success from marks inner join simulation_scores using (simulation_id)"
    assert sorted(joined(lab, sql, marks=marks)) == [(10, True), (20, False)]


def test_a_frame_is_a_table_with_a_name_of_its_own(lab):
    with pytest.raises(QueryError, match="already a relation named tool_calls"):
        joined(lab, "from simulation_scores", Tool_Calls=pa.table({"a": [1]}))
    with pytest.raises(QueryError, match="pandas, polars or Arrow"):
        joined(lab, "from marks", marks=[1])
