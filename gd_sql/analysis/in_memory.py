"""Scoring conversations that are Python objects, through the same views and with no file."""

import atexit
import os
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from gd_sql.ingest.objects import load_objects
from gd_sql.store import database
from gd_sql.store.session import Options, Session
from gd_sql.store.tool_types import override_types

if TYPE_CHECKING:
    import pyarrow as pa

_SCORES = """
    select
        scores.* exclude (
            simulation_key, run_id, run_name, experiment, group_name, task_key, position,
            is_earlier_copy
        ),
        causes.cause, causes.detail, causes.message_index
    from (select unnest($keys::bigint[]) as simulation_key, generate_subscripts($keys, 1) as place)
    inner join simulation_scores as scores using (simulation_key)
    left join failure_causes as causes using (simulation_key)
    order by place
"""
_one_batch_at_a_time = threading.Lock()


def score_objects(
    conversations: object, tasks: object, tool_types: Mapping[str, str], options: Options
) -> "pa.Table":
    with _one_batch_at_a_time, _warehouse(os.getpid()).cursor() as connection:
        connection.execute(f"use {database.CATALOG}; delete from tool_overrides")
        override_types(connection, tool_types)
        keys = load_objects(connection, conversations, tasks)
        session = Session(connection, options)
        try:
            session.keep("simulation_status", "scoped_mismatches")
            return connection.sql(_SCORES, params={"keys": list(keys)}).to_arrow_table()
        finally:
            session.forget()


@cache
def _warehouse(process: int) -> DuckDBPyConnection:
    """Made once for each process, since a forked one cannot use its parent's."""
    closing = ExitStack()
    atexit.register(lambda: closing.close() if os.getpid() == process else None)
    return closing.enter_context(database.in_memory())
