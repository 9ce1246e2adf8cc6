"""What a file's name says about it."""

from gd_sql.ingest.formats import FORMATS
from gd_sql.ingest.formats.interface import Format

_LINES = (".jsonl", ".ndjson")
_CONTAINERS = {each.container.suffix: each for each in FORMATS.values() if each.container}
SUFFIXES = (".json", *_LINES, *_CONTAINERS)


def is_gzip(name: str) -> bool:
    return name.lower().endswith(".gz")


def is_lines(name: str) -> bool:
    return _unpacked(name).endswith(_LINES)


def container_format(name: str) -> Format | None:
    return _CONTAINERS.get(name[name.rfind(".") :].lower())


def may_hold_results(name: str) -> bool:
    return _unpacked(name).endswith(SUFFIXES) and not name.startswith(".")


def stem(name: str) -> str:
    """The name without .json, .gz and the like."""
    bare = name[:-3] if is_gzip(name) else name
    return (bare[: bare.rfind(".")] if bare.lower().endswith(SUFFIXES) else bare) or name


def _unpacked(name: str) -> str:
    return name.lower().removesuffix(".gz")
