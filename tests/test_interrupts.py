"""Ctrl-C stops a command with one line, and loses nothing."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager

import pytest
from builders import small_run
from conftest import GD_SQL

from gd_sql.cli.synthetic import write_run
from gd_sql.store.waiting import awaited

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

# Each takes about a minute. Inside the second's one function call, DuckDB looks for no signal.
LONG_SCAN = "select count(*) from range(2e10::bigint) where hash(range) = 1"
LONG_CALL = "select sleep_ms(100000)"
SPILL = (
    "set threads = 1; set memory_limit = '40MB';"
    "create temp table large as select repeat(md5(range::varchar), 10) from range(200000)"
)


@contextmanager
def interrupted_afterwards(lab, *arguments):
    """Start a command. After the block, press Ctrl-C, which reaches its workers too."""
    scratch = lab.folder / "scratch"
    scratch.mkdir()
    process = subprocess.Popen(
        [*GD_SQL, *arguments, "--db", lab.path],
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        yield process
        os.killpg(process.pid, signal.SIGINT)
        # The pipes close only once every worker has gone.
        assert process.communicate(timeout=30) == (b"", b"Interrupted.\n")
        assert process.returncode == 130
        assert list(scratch.iterdir()) == []
    finally:
        process.kill()


@pytest.mark.parametrize("sql", [LONG_SCAN, LONG_CALL])
def test_during_a_query(lab, sql):
    lab.load(small_run())
    gate = lab.folder / "gate"
    os.mkfifo(gate)
    with interrupted_afterwards(lab, "query", f"{SPILL}; from read_csv('{gate}'); {sql}"):
        gate.write_text("opened\nby the query\n")
        assert any((lab.folder / "scratch").iterdir())
        time.sleep(0.5)


def test_during_an_ingest(lab):
    lab.load(small_run())
    before = lab.contents()
    write_run(lab.folder / "large.json", tasks=50, trials=60)
    with interrupted_afterwards(lab, "ingest", lab.folder / "large.json") as process:
        while process.poll() is None and not any((lab.folder / "scratch").glob("gd-sql-*")):
            time.sleep(0.001)
    assert lab.contents() == before


def test_python_sees_a_keyboard_interrupt(lab):
    lab.load(small_run())
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), lab.session() as session:
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            session.rows(LONG_SCAN)
    finally:
        signal.signal(signal.SIGINT, before)
    assert lab.scores("count(*)") == 3


def test_a_threads_own_timeout_is_not_taken_for_the_end_of_a_wait():
    future = Future()
    threading.Timer(0.3, future.set_exception, [TimeoutError("The share is gone")]).start()
    with pytest.raises(TimeoutError, match="The share is gone"):
        awaited(future)
