"""A real Dask scheduler and two workers, on loopback."""

import socket
import subprocess
import sys

import pytest
from builders import as_directory, small_run

from gd_sql.cli.synthetic import write_run
from gd_sql.ingest import parts, staging

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    # By default the scheduler tries a dead worker for half a minute.
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "3s")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", *local]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *arguments], cwd=tmp_path)
        for arguments in (["scheduler", "--port", str(port), *local], worker, worker)
    ]
    try:
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield address, client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_rows_equal_a_local_ingests_even_if_a_worker_dies(lab, other_lab, cluster, monkeypatch):
    address, client, workers = cluster
    inputs = lab.folder / "inputs"
    as_directory(small_run(), inputs / "directory")
    write_run(inputs / "large.json", tasks=100, trials=30)
    lab.ingest(inputs)
    (inputs / "cut.json").write_text('{"simulations": [')

    assert "cut.json" in other_lab.cli("ingest", inputs, "--scheduler", address, status=1).stderr
    assert other_lab.contents() == lab.contents()
    other_lab.remove("*")

    monkeypatch.setattr(parts, "PART_BYTES", 50_000)
    monkeypatch.setattr(staging, "JOBS_IN_FLIGHT", 16)
    killed_at = []

    def kill_one_midway(done, total):
        if done > total / 4 and not killed_at:
            workers[0].kill()
            killed_at.append(done / total)

    other_lab.ingest(inputs, scheduler=address, progress=kill_one_midway, strict=False)
    assert killed_at[0] < 0.5
    assert len(client.nthreads()) == 1
    assert other_lab.contents() == lab.contents()
