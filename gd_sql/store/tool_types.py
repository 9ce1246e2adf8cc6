"""The types that a tool can have. Only `write` affects a score."""

TOOL_TYPES = ("read", "write", "think", "generic")
