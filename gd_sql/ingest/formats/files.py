"""The former home of this name. It goes once its importers have moved."""

from gd_sql.ingest.reading.files import sha256

__all__ = ["sha256"]
