"""A closed pipe as BrokenPipeError, on Windows too."""

import errno
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


@contextmanager
def closed_pipes_named() -> Iterator[None]:
    """Windows reports a write to a closed pipe as EINVAL, "Invalid argument".

    That error has other causes too, so it is renamed only where standard output or standard error
    raises it.
    """
    out: Any = sys.stdout and _Stream(sys.stdout)  # None where a process has no such stream
    err: Any = sys.stderr and _Stream(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        yield


class _Stream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> Any:
        return _renaming(self._stream.write, text)

    def flush(self) -> None:
        _renaming(self._stream.flush)


def _renaming(operation: Callable[..., object], *arguments: str) -> object:
    try:
        return operation(*arguments)
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, "the pipe is closed") from error
        raise
