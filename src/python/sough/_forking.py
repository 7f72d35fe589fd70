"""Keeps the compiled half sound in a forked worker."""

import os
import secrets
import sys

from . import _core


def watch_forks() -> None:
    """Has each fork wait for a safe moment, and its child draw seeds of its own."""
    if sys.platform != "win32":
        os.register_at_fork(
            before=_core.before_fork,
            after_in_parent=_core.after_fork_in_parent,
            after_in_child=lambda: _core.after_fork_in_child(secrets.randbits(64)),
        )
