"""The gd-sql command."""

import sys

from gd_sql.cli.interrupts import stopping_on_ctrl_c
from gd_sql.cli.process import leave, trim_start_up


def main() -> None:
    command = sys.argv[1] if sys.argv[1:] else None
    with stopping_on_ctrl_c(may_be_stuck=command == "query"):
        trim_start_up(command)
        # Imported only now, so that Ctrl-C is handled during these slow imports too.
        from gd_sql.cli.app import run

        status = run(sys.argv[1:])
    leave(status)
