"""The former home of this name. It goes once its importers have moved."""

from gd_sql.ingest.discovery import holds_results

__all__ = ["holds_results"]
