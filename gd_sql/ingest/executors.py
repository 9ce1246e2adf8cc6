"""The former home of these names. It goes once its importers have moved."""

from gd_sql.ingest.workers import default_workers

__all__ = ["CAN_FORK", "default_workers"]

CAN_FORK = True
