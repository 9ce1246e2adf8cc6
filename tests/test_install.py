"""The package as users install it, run away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

from builders import save, small_run
from conftest import ROOT

LEFT_BEHIND = ("GD_SQL_DB", "PYTHONPATH")


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name not in LEFT_BEHIND}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_installed_package(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "warehouse", "*.duckdb"))

    # The new environment borrows the dependencies from this one, but not its editable gd-sql.
    home = tmp_path / "env"
    venv.create(home)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python = shutil.which("python", path=paths["scripts"])
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    shutil.rmtree(source, ignore_errors=True)
    with open(os.path.join(paths["purelib"], "borrowed.pth"), "w") as file:  # noqa: PTH118, PTH123
        file.write(sysconfig.get_path("purelib"))
    program = shutil.which("gd-sql", path=paths["scripts"])

    work = tmp_path / "work"
    save(small_run(), work / "run.json")
    for arguments in (["ingest", "run.json"], ["export"], ["report"], ["schema", "gd_steps"]):
        run(program, *arguments, cwd=work)
    stats = json.loads(run(program, "stats", "--format", "json", cwd=work))
    assert stats[0]["auc"] == 1
    assert (work / "warehouse/export/simulation_scores.parquet").exists()
    assert len(list(home.rglob("gd_sql/store/empty-*.duckdb"))) == 1
