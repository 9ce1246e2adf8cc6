"""The package as users install it, run away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from builders import save, small_run
from conftest import ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_package(tmp_path, route):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "warehouse", "*.duckdb"))
    if route == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source)
        [target] = tmp_path.glob("*.whl")
    else:
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            run("git", *arguments, cwd=source)
        target = f"git+{source.as_uri()}"

    # The new environment borrows the dependencies from this one, but not its editable gd-sql.
    home = tmp_path / "env"
    venv.create(home, with_pip=True)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    run(shutil.which("python", path=paths["scripts"]), "-m", "pip", "install", "--no-deps", target)
    shutil.rmtree(source, ignore_errors=True)
    with open(os.path.join(paths["purelib"], "borrowed.pth"), "w") as file:  # noqa: PTH118, PTH123
        file.write(sysconfig.get_path("purelib"))
    program = shutil.which("gd-sql", path=paths["scripts"])

    work = tmp_path / "work"
    save(small_run(), work / "run.json")
    environment = {name: value for name, value in os.environ.items() if name != "GD_SQL_DB"}
    for arguments in (["ingest", "run.json"], ["export"], ["report"], ["schema", "gd_steps"]):
        run(program, *arguments, cwd=work, env=environment)
    stats = json.loads(run(program, "stats", "--format", "json", cwd=work, env=environment))
    assert stats[0]["auc"] == 1
    assert (work / "warehouse/export/simulation_scores.parquet").exists()
    assert len(list(home.rglob("gd_sql/store/empty-*.duckdb"))) == 1
