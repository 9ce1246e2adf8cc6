"""What each SQL file reads, found with sqlglot."""

from collections.abc import Collection
from functools import cache

from sqlglot import TokenType, exp, parse_one, tokenize

from gd_sql.store.definitions import LAYERS, SQL_DIR, Definition, read_definition


def dependencies(definition: Definition, known: Collection[str]) -> set[str]:
    """The relations and macros among `known` that a definition names."""
    return set() if definition.kind == "table" else _names(definition).intersection(known)


@cache
def _names(definition: Definition) -> set[str]:
    tree = parse_one(_body(definition), dialect="duckdb")
    names = {table.name for table in tree.find_all(exp.Table)}
    for call in tree.find_all(exp.Anonymous):
        names.add(call.name)
        if isinstance(call.parent, exp.Table):  # A table macro takes its input by name.
            names.update(argument.name for argument in call.expressions)
    return names - {cte.alias for cte in tree.find_all(exp.CTE)}


def _body(definition: Definition) -> str:
    """The query or expression after the first AS, since sqlglot does not parse CREATE MACRO."""
    tokens = tokenize(definition.sql, dialect="duckdb")
    start = [token.token_type for token in tokens].index(TokenType.ALIAS) + 1
    start += tokens[start].token_type == TokenType.TABLE
    return definition.sql[tokens[start].start :]


def install_order() -> list[str]:
    """The path of every definition, by layer, and after everything that it depends on."""
    files = {
        path.stem: read_definition(f"{layer}/{path.name}")
        for layer in LAYERS
        for path in sorted((SQL_DIR / layer).glob("*.sql"))
    }
    ordered: dict[str, str] = {}

    def visit(name: str) -> None:
        if name not in ordered:
            for needed in sorted(dependencies(files[name], files)):
                visit(needed)
            ordered[name] = f"{files[name].layer}/{name}.sql"

    for name in files:
        visit(name)
    return list(ordered.values())
