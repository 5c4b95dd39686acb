"""Writing a file so that it is either whole or as it was."""

import errno
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from .checks import flag

PathLike: TypeAlias = str | os.PathLike[str]
"""The path of a file, as text or as a `pathlib.Path`."""


_PAUSES = (0.01, 0.04, 0.15, 0.3)  # seconds between tries to replace a file


class FileInUseError(PermissionError):
    """A file could not be replaced, as on Windows while a scanner or a viewer has it open."""


def check_target(path: PathLike, *, overwrite: bool) -> None:
    """Refuse early what could not be written later. Only trying can tell."""
    with _draft(path, _target(path, overwrite)):
        pass


@contextmanager
def writing(path: PathLike, *, overwrite: bool) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` only if the block finishes."""
    with _draft(path, _target(path, overwrite)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()
        _replace(Path(file.name), _target(path, overwrite))  # it may have appeared meanwhile


def _target(path: PathLike, overwrite: bool) -> Path:
    """The path past any links, if a file may be put there."""
    target, overwrite = Path(os.path.realpath(path)), flag("overwrite", overwrite)
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    if os.path.lexists(target) and not target.is_file():
        raise FileExistsError(errno.EEXIST, "it is not an ordinary file", os.fspath(path))
    if target.exists() and not overwrite:
        cause = "the file exists; replace it with --overwrite (overwrite=True)"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(path))
    return target


@contextmanager
def _draft(path: PathLike, target: Path) -> Iterator[BinaryIO]:
    """A passing file beside `target`, and at no moment more open to others than that is."""
    draft = os.fspath(target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part"))
    old = target.stat() if target.exists() else None
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
            if old and sys.platform != "win32":
                for owner, group in (-1, old.st_gid), (old.st_uid, -1):
                    with suppress(OSError):  # not everyone may give a file away
                        os.fchown(file.fileno(), owner, group)
                with suppress(OSError):  # some file systems have no modes
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            yield file
    except OSError as error:
        if error.errno and error.filename in (None, draft):
            raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):  # it has taken the target's place, or was never made
            Path(draft).unlink()


def _replace(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    try:
        draft.replace(target)
    except PermissionError as error:
        cause = "it cannot be replaced; does another program have it open?"
        raise FileInUseError(errno.EACCES, cause) from error
