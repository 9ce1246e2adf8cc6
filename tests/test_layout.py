"""Imports run one way, from the command line down to the store."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from conftest import ROOT

# A module may import from its own part and from those that come later.
PARTS = [
    "__main__",
    "cli",
    "__init__",
    "entry points",
    "present",
    "analysis",
    "ingest",
    "store",
    "errors",
    "_version",
]
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text(encoding="utf-8")
    for path in (ROOT / "gd_sql").rglob("*.py")
}


def part_of(module):
    """warehouse.py and the other loose modules beside it are the Python API's entry points."""
    name = module.split(".")[1]
    is_loose = module.count(".") == 1 and name not in PARTS
    return "entry points" if is_loose else name


def imports_of(module, source):
    """Our modules that this one imports anywhere, inside functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            names = [f"{base}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            owner = name.rpartition(".")[0]
            candidates = (name, f"{name}.__init__", owner, f"{owner}.__init__")
            yield from [each for each in candidates if each in SOURCES][:1]


def upward_imports(module, source):
    own = PARTS.index(part_of(module))
    return [name for name in imports_of(module, source) if PARTS.index(part_of(name)) < own]


def test_no_import_reaches_up():
    found = {module: upward_imports(module, source) for module, source in SOURCES.items()}
    assert {module: names for module, names in found.items() if names} == {}


def test_no_modules_import_each_other():
    graph = {module: set(imports_of(module, source)) for module, source in SOURCES.items()}
    assert "gd_sql.errors" in graph["gd_sql.store.database"]
    TopologicalSorter(graph).prepare()  # A CycleError names the modules.


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("import gd_sql.present.files", "gd_sql.present.files"),
        ("def late():\n    from gd_sql.present import files", "gd_sql.present.files"),
        ("from ..present.files import write_file", "gd_sql.present.files"),
        ("from gd_sql import Warehouse", "gd_sql.__init__"),
        ("from gd_sql.warehouse import Warehouse", "gd_sql.warehouse"),
    ],
)
def test_an_upward_import_would_be_seen(source, found):
    assert upward_imports("gd_sql.store.database", source) == [found]
