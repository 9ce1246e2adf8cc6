"""The gd-sql command."""

import sys

from gd_sql.cli.interrupts import stopping_on_ctrl_c
from gd_sql.cli.start_up import trim_start_up


def main() -> None:
    command = sys.argv[1] if sys.argv[1:] else None
    with stopping_on_ctrl_c(may_be_stuck=command == "query"):
        # Imported only now, so that Ctrl-C is handled during these slow imports too.
        from gd_sql.cli.app import run

        trim_start_up(command)
        status = run(sys.argv[1:])
    sys.exit(status)
