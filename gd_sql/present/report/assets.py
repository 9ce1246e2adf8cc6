"""The page's style sheets and script, joined so that the page is one file."""

import re
from importlib.resources import files

_STYLES = "base layout opening marks charts estimates tables list grid transcript print"
_IMPORT = re.compile(r'^import [^;]* from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def style() -> str:
    return "\n".join(_read("style", f"{name}.css") for name in _STYLES.split())


def script() -> str:
    """Each module after those it imports. They share one scope, so their names must differ."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = _read("script", name)
        for imported in _IMPORT.findall(source):
            if imported not in modules:
                add(imported)
        modules[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add("main.js")
    return "\n".join(modules.values())


def _read(folder: str, name: str) -> str:
    return (files("gd_sql.present.report") / folder / name).read_text(encoding="utf-8")
