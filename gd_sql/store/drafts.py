"""A place to write files that get their real names only when whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A new folder in `parent`, removed afterwards with whatever is still in it.

    It inherits the parent's permissions. On Windows a folder from `tempfile` is its owner's
    alone, and so is every file that is moved out of it.
    """
    folder = parent / f"{prefix}{os.urandom(6).hex()}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
