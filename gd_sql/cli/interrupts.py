"""Ctrl-C: the command stops within a second, and says so in one line."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gd_sql.store import drafts

# Time to unwind and roll back. Leaving sooner is safe too, as a kill is.
_SECONDS_TO_TIDY_UP = 0.5
_STATUS = 128 + signal.SIGINT
_leaving = threading.Lock()


@contextmanager
def stopping_on_ctrl_c(*, may_be_stuck: bool) -> Iterator[None]:
    """A block in which Ctrl-C ends the process.

    `may_be_stuck` is for a command that can spend long inside one DuckDB call. It starts a thread
    to listen, so it does not suit a command that forks.
    """
    process, pressed = os.getpid(), threading.Event()

    def interrupt(*_: object) -> None:
        # A worker has this handler for a moment after it is forked.
        if os.getpid() == process and not pressed.is_set():
            pressed.set()
            # Raised in a finaliser or a fork's hook, it would be ignored, and the work would go on.
            sys.unraisablehook = lambda _: _leave()
            _leave_soon()
            raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # As it is for a background job.
        signal.signal(signal.SIGINT, interrupt)
    if may_be_stuck:
        _listen_in_a_thread()
    try:
        yield
    finally:
        # Libraries turn a KeyboardInterrupt into errors of their own, or swallow it.
        if pressed.is_set():
            _leave()


def _listen_in_a_thread() -> None:
    """Python runs no handler while DuckDB is inside one long function call."""
    import socket

    pair = socket.socketpair()
    pair[1].setblocking(False)
    signal.set_wakeup_fd(pair[1].fileno())

    def listen() -> None:
        if pair[0].recv(1):
            _leave_soon()

    threading.Thread(target=listen, daemon=True).start()


def _leave_soon() -> None:
    threading.Timer(_SECONDS_TO_TIDY_UP, _leave).start()


def _leave() -> None:
    with _leaving:
        try:
            os.write(2, b"Interrupted.\n")
            drafts.remove_all()
        finally:
            os._exit(_STATUS)
