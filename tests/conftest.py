import compileall
import gc
import io
import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
import two_runs
from builders import save
from output import words
from patterns import worked_run

from gd_sql import Warehouse
from gd_sql.analysis import build_table
from gd_sql.cli import app
from gd_sql.cli.demo import load_runs
from gd_sql.cli.process import trim_start_up
from gd_sql.store import database
from gd_sql.store.runs import SIMULATION_TABLES

ROOT = Path(__file__).parent.parent
GD_SQL = [sys.executable, "-m", "gd_sql"]
_SLOWEST_FILES = ("test_report_browser", "test_docs", "test_safety", "test_shell", "test_cluster")


def pytest_configure():
    trim_start_up(None)
    compileall.compile_dir(ROOT / "gd_sql", quiet=1)  # For the tests that start a process.


def pytest_collection_modifyitems(items):
    """Runs the slowest files first, so that the workers finish at about the same time."""
    items.sort(key=lambda item: item.path.stem not in _SLOWEST_FILES)
    gc.freeze()  # What has been imported stays, so garbage collection need not go through it.


def _run_here(arguments, encoding):
    """What subprocess.run would return, without the time that a new Python takes to start."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        status = app.run(arguments)
    written = [stream.buffer.getvalue() for stream in (out, err)]
    if encoding:
        written = [io.TextIOWrapper(io.BytesIO(each), encoding).read() for each in written]
    return subprocess.CompletedProcess(arguments, status, *written)


class Lab(Warehouse):
    """A warehouse in a folder of its own, with short ways to fill and read it."""

    def __init__(self, folder):
        super().__init__(folder / "gd.duckdb")
        self.folder = folder
        self._numbers = count(1)
        folder.mkdir(parents=True, exist_ok=True)

    def load(self, document, name=None, **options):
        path = save(document, self.folder / (name or f"run{next(self._numbers)}.json"))
        return self.ingest(path, **options).runs[0]

    def rows(self, sql, **options):
        return [tuple(row.values()) for row in self.query(sql, **options).to_pylist()]

    def one(self, sql, **options):
        [row] = self.rows(sql, **options)
        return row if len(row) > 1 else row[0]

    def scores(self, columns, **options):
        return self.one(f"select {columns} from simulation_scores", **options)

    def analysis(self, name, resamples=400, **options):
        """A table with its answer and notes, which `Warehouse.table` does not give."""
        with self.session(resamples=resamples, **options) as session:
            return build_table(session, name)

    def contents(self):
        """Every row read from the files, less where they came from."""
        tables = (*SIMULATION_TABLES, "tasks", "task_actions", "run_tools")
        with self.session() as session:
            return {table: session.rows(f"from {table} order by all") for table in tables}

    def every_row(self):
        with self.session() as session:
            tables = session.rows("select table_name from duckdb_tables() where not temporary")
            return {name: session.rows(f"from {name}") for (name,) in tables}

    def cli(self, *arguments, status=0, env=(), spawn=False, encoding="utf-8", **options):
        """Run a command in the lab's folder. With `encoding=None` the output is bytes.

        It gets a process of its own if `spawn` is true, if `env` has a setting for Python
        itself, or if there are `options`, which are those of subprocess.run.
        """
        arguments, env = list(map(str, arguments)), dict(env)
        spawn = spawn or options or any(name.startswith("PYTHON") for name in env)
        env = {"GD_SQL_DB": str(self.path), "PYTHONUTF8": "1", **env}
        if spawn:
            done = subprocess.run(
                [*GD_SQL, *arguments],
                cwd=self.folder,
                env={**os.environ, **env},
                capture_output=True,
                encoding=encoding,
                **options,
            )
        else:
            with chdir(self.folder), patch.dict(os.environ, env):
                done = _run_here(arguments, encoding)
        assert "Traceback" not in str(done.stderr), done.stderr
        assert done.returncode == status, done.stderr
        return done

    def said(self, *arguments):
        return words(self.cli(*arguments).stdout)

    def json(self, *arguments):
        return json.loads(self.cli(*arguments, "--format", "json").stdout)


@pytest.fixture(scope="session", autouse=True)
def _template():
    """After sql/ is edited, this spares each test from installing the views again."""
    if not database.template_path().exists():
        database.create(database.template_path())


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "lab")


@pytest.fixture
def other_lab(tmp_path):
    return Lab(tmp_path / "other")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's warehouse. Tests must not change it."""
    lab = Lab(tmp_path_factory.mktemp("demo"))
    load_runs(lab)
    return lab


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The runs of two_runs.py, which can be scored on paper. Tests must not change it."""
    lab = Lab(tmp_path_factory.mktemp("study"))
    lab.load(two_runs.old(), "old.json")
    lab.load(two_runs.new(), "new.json")
    return lab


@pytest.fixture(scope="session")
def worked(tmp_path_factory):
    """The run of patterns.worked_run. Tests must not change it."""
    lab = Lab(tmp_path_factory.mktemp("worked"))
    lab.load(worked_run(), "worked.json")
    return lab


@pytest.fixture(scope="session")
def corpus():
    path = Path(os.environ.get("GD_SQL_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not path.is_dir():
        pytest.skip(f"no corpus of real runs at {path}; set GD_SQL_CORPUS")
    return path.resolve()
