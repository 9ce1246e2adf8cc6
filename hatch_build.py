"""Builds the empty warehouse that ships in the wheel. Installing the views is slow."""

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EmptyWarehouseHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from gd_sql.store import database

        template = database.template_path()
        for stale in template.parent.glob("empty-*.duckdb"):
            stale.unlink()
        database.create(template)
        if version != "editable":
            build_data["artifacts"].append(f"/gd_sql/store/{template.name}")
            build_data["force_include"]["sql"] = "gd_sql/sql"
