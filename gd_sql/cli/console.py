"""Printing, on any console. Results go to standard output, and all else to standard error."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gd_sql.errors import QueryError
from gd_sql.present import formats, text
from gd_sql.present.files import write_file
from gd_sql.store.table import Table

_STYLES: dict[str, formats.Format] = {
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".tex": "latex",
}


def prepare_streams() -> None:
    """A character that the console's code page lacks is escaped rather than fatal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    print(text.printable(message))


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
    style: formats.Format = "table"
    out: Path | None = None

    @classmethod
    def chosen(cls, style: formats.Format | None = None, out: Path | None = None) -> "Printer":
        return cls(style or _STYLES.get(out.suffix.lower() if out else "", "table"), out)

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
        self.tables(*map(build, names))
        if others and not chosen and self.style == "table" and not self.out:
            print(f"\nMore with --part: {', '.join(others)}.")

    def tables(self, *tables: Table) -> None:
        said: set[str] = set()
        rendered = []
        for table in tables:
            notes = [note for note in table.notes if note not in said]
            said.update(notes)
            rendered.append(formats.render(replace(table, notes=notes), self.style, self.blocks))
        self.write("\n".join(rendered))
        if self.style in formats.DATA_FORMATS:
            for note in tables[0].notes:
                remark(formats.wrapped(note))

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
