"""What to give `gd-sql show` to open a conversation that a table names."""

import re
from collections import Counter
from collections.abc import Iterable

from gd_sql.store.database import CATALOG
from gd_sql.store.quoting import literal_list
from gd_sql.store.session import Session

_SHORT_ID = 8
# Safe in any shell, and not to be taken for an option or a position.
_PLAIN_ID = re.compile(r"(?!\d{1,7}$)[A-Za-z0-9][A-Za-z0-9_.-]*")


def show_arguments(
    session: Session, wanted: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], str]:
    """For each (run_id, simulation_id): the start of its id if no other simulation in the warehouse
    starts so, and otherwise its position and run.
    """
    pairs = set(wanted)
    starts = literal_list({simulation_id[:_SHORT_ID] for _, simulation_id in pairs})
    rows = session.rows(
        f"select run_id, simulation_id, position from {CATALOG}.main.simulations "
        f"where left(simulation_id, {_SHORT_ID}) in (select unnest({starts}))"
    )
    alike = Counter(simulation_id[:_SHORT_ID] for _, simulation_id, _ in rows)
    return {
        (run_id, simulation_id): (
            start
            if alike[start := simulation_id[:_SHORT_ID]] == 1 and _PLAIN_ID.fullmatch(start)
            else f'"#{position}" --run {run_id}'
        )
        for run_id, simulation_id, position in rows
        if (run_id, simulation_id) in pairs
    }
