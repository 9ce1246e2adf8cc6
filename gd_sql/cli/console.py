"""Printing, on any console. Results go to standard output, and all else to standard error."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from gd_sql.analysis.pools import MOST_GROUPS
from gd_sql.analysis.words.phrases import listed
from gd_sql.errors import QueryError
from gd_sql.present import formats, text
from gd_sql.present.files import write_file
from gd_sql.present.screen import one_screen
from gd_sql.store.session import Options, Session
from gd_sql.store.table import Table, with_notes_once
from gd_sql.warehouse import Warehouse

_STYLES: dict[str, formats.Format] = {
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".tex": "latex",
}
# Terminal text under such a name would pass for a broken file.
_NOT_WRITTEN = (".docx", ".htm", ".html", ".parquet", ".pdf", ".png", ".svg", ".xls", ".xlsx")


def prepare_streams() -> None:
    """A character that the console's code page lacks is escaped rather than fatal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    print("\n".join(text.wrapped(message)))


def remark(message: str) -> None:
    sys.stdout.flush()
    print("\n".join(text.printable_lines(message)), file=sys.stderr)


def complain(error: Exception) -> None:
    remark(f"error: {error}")


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    columns = ("{task.description}", BarColumn(), DownloadColumn())
    # With no thread of its own to refresh it, the bar is safe to have open during a fork.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("Reading", total=None)

        def update(done: int, total: int) -> None:
            stage = "Reading" if done < total else "Loading"
            bar.update(task, description=stage, completed=done, total=total, refresh=True)

        yield update


@dataclass(frozen=True)
class Printer:
    """Prints a command's tables: on one screen by default, and whole for files and programs."""

    style: formats.Format = "table"
    out: Path | None = None
    is_whole: bool = False
    _closing: list[str] = field(default_factory=list)

    @classmethod
    def chosen(
        cls, style: formats.Format | None = None, out: Path | None = None, is_whole: bool = False
    ) -> "Printer":
        ending = out.suffix.lower() if out else ""
        if ending in _NOT_WRITTEN and not style:
            raise QueryError(
                f"This command writes no {ending} file. End the name in "
                f"{listed([*_STYLES, '.txt'], word='or')}."
            )
        return cls(style or _STYLES.get(ending, "table"), out, is_whole)

    @property
    def is_short(self) -> bool:
        return self.style == "table" and not self.out and not self.is_whole

    def whole(self) -> "Printer":
        return replace(self, is_whole=True)

    @contextmanager
    def pooling(self, warehouse: Warehouse, options: Options) -> Iterator[Session]:
        """A session that pools each domain's runs, if a screen could not list their groups."""
        with warehouse.session(**options) as session:
            groups = len({(run.experiment, run.domain) for run in session.runs})
            # Runs that name no domain are never pooled.
            pools = len({run.domain or run.experiment for run in session.runs})
            if not self.is_short or "by" in options or groups <= max(MOST_GROUPS, pools):
                yield session
                return
        self._closing.append(
            f"The {groups:,} groups are pooled by domain. `--by experiment` or `--by model` keeps "
            "them apart, and `--run` selects some."
        )
        pooled: Options = {**options, "by": "domain"}
        with warehouse.session(**pooled) as session:
            yield session

    @property
    def blocks(self) -> str:
        """The sparkline's characters, if the console has them."""
        has_blocks = b"?" not in text.BLOCKS.encode(sys.stdout.encoding, "replace")
        return text.BLOCKS if has_blocks or self.out else text.ASCII_BLOCKS

    def parts(
        self,
        build: Callable[[str], Table],
        chosen: Sequence[str] | None,
        usual: Sequence[str],
        *,
        main: str | None = None,
        others: Sequence[str] = (),
        closing: Sequence[str] = (),
    ) -> None:
        """Print a command's tables. CSV and JSON hold one: the chosen or the main one."""
        offered = [*usual, *others]
        if wrong := set(chosen or ()) - {*offered, "all"}:
            raise QueryError(
                f"No part is named {min(wrong)}. Choose from: {', '.join(offered)}, all."
            )
        names = offered if chosen and "all" in chosen else chosen or usual
        if self.style in formats.DATA_FORMATS:
            if chosen and len(names) > 1:
                raise QueryError(f"--format {self.style} holds one table. Give one --part.")
            names = chosen or [main or usual[0]]
        if others and not chosen and self.style == "table" and not self.out:
            closing = [*closing, f"More with --part: {', '.join(others)}."]
        (self.whole() if chosen else self).tables(*map(build, names), closing=closing)

    def tables(self, *tables: Table, closing: Sequence[str] = ()) -> None:
        """`closing` ends the output. A user's own query, which has no title, is never cut."""
        closing = [*self._closing, *closing]
        if self.is_short and all(table.title for table in tables):
            self.write(one_screen(tables, closing, self.blocks))
            return
        rendered = [formats.render(t, self.style, self.blocks) for t in with_notes_once(tables)]
        if closing and self.style == "table":
            rendered.append("".join(f"{line}\n" for c in closing for line in text.wrapped(c)))
        elif self.style == "markdown":
            rendered += [f"{text.prose_for_markdown(sentence)}\n" for sentence in closing]
        self.write("\n".join(rendered))
        if self.style in formats.DATA_FORMATS:
            self.remarks(tables[0].notes)
        if self.style not in ("table", "markdown"):
            self.remarks(closing)

    @staticmethod
    def remarks(sentences: Sequence[str]) -> None:
        for sentence in sentences:
            remark("\n".join(text.wrapped(sentence)))

    def write(self, content: str) -> None:
        if self.out:
            # Excel reads a CSV as UTF-8 only if it starts with a byte order mark.
            write_file(self.out, content.encode("utf-8-sig" if self.style == "csv" else "utf-8"))
            remark(f"Wrote {self.out}")
        elif self.style == "table" or sys.stdout.isatty():
            lines = text.printable_lines(content) if self.style == "csv" else [content]
            sys.stdout.write("\n".join(lines))
        else:
            # A file or pipe gets UTF-8, whatever the console's code page.
            sys.stdout.flush()
            sys.stdout.buffer.write(content.encode())
