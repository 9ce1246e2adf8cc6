"""Starting the real DuckDB shell."""

import os
import shutil
import signal
import subprocess
import sysconfig
from pathlib import Path

from gd_sql.errors import GdSqlError
from gd_sql.store.database import CATALOG
from gd_sql.store.drafts import scratch_folder
from gd_sql.store.quoting import literal


def run_shell(db: Path, setup: list[str]) -> int:
    """Open the warehouse read-only, run `setup` and hand over. Returns the shell's exit status."""
    # The shell may sit beside gd-sql in a virtual environment that is not activated.
    folders = os.pathsep.join([os.environ.get("PATH", ""), sysconfig.get_path("scripts")])
    program = shutil.which("duckdb", path=folders)
    if program is None:
        raise GdSqlError(
            "The DuckDB shell is not installed. Run `pip install duckdb-cli`, or see duckdb.org."
        )
    statements = [f"attach {literal(db.absolute())} as {CATALOG} (read_only)", f"use {CATALOG}"]
    with scratch_folder() as folder:
        # A file, since a long selection would not fit on a Windows command line.
        script = folder / "setup.sql"
        script.write_text(";\n".join([*statements, *setup]) + ";\n", encoding="utf-8")
        with subprocess.Popen([program, "-init", script]) as process:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the shell's to handle.
            return process.wait()
