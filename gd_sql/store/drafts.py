"""Folders that must not outlive a command, such as those for files that are not yet whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

_in_use: set[Path] = set()


@contextmanager
def removed_afterwards(folder: Path) -> Iterator[Path]:
    _in_use.add(folder)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _in_use.discard(folder)


def scratch_folder() -> AbstractContextManager[Path]:
    """A private folder in the system's temporary one, for files that never leave it."""
    return _new_folder(Path(tempfile.gettempdir()), "gd-sql-", mode=0o700)


def remove_all() -> None:
    """For a process that must end without unwinding."""
    for folder in list(_in_use):
        shutil.rmtree(folder, ignore_errors=True)


def draft_folder(parent: Path, prefix: str) -> AbstractContextManager[Path]:
    """A new folder in `parent`, removed afterwards with whatever is still in it.

    It inherits the parent's permissions. On Windows a folder from `tempfile` is its owner's
    alone, and so is every file that is moved out of it.
    """
    return _new_folder(parent, prefix, mode=0o777)


@contextmanager
def _new_folder(parent: Path, prefix: str, mode: int) -> Iterator[Path]:
    # It is noted before it is made, or Ctrl-C between the two would leave it behind.
    with removed_afterwards(parent / f"{prefix}{os.urandom(8).hex()}") as folder:
        folder.mkdir(mode)
        yield folder
