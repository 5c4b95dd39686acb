"""Writing a file so that it is either whole or as it was."""

import errno
import os
import re
import secrets
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from .checks import flag

if sys.platform != "win32":
    import fcntl

PathLike: TypeAlias = str | os.PathLike[str]
"""The path of a file, as text or as a `pathlib.Path`."""


_PAUSES = (0.01, 0.04, 0.15, 0.3)  # seconds between tries to replace a file


class FileInUseError(PermissionError):
    """A file could not be replaced, as on Windows while a scanner or a viewer has it open."""


def check_target(path: PathLike, *, overwrite: bool) -> None:
    """Refuse early what could not be written later. Only creating a file can tell."""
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
    """A temporary file beside `target`, whose permissions are never wider than the target's."""
    stem = _stem(target)
    _remove_abandoned_drafts(target.parent, stem)
    draft = os.fspath(target.with_name(f"{stem}.{secrets.token_hex(4)}.part"))
    old = target.stat() if target.exists() else None
    try:
        with _locked(draft, 0o600 if old else 0o666) as file:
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


def _stem(target: Path) -> str:
    """How the names of the target's drafts begin. Long names that begin alike are kept apart."""
    name = target.name
    if len(name) > 50:
        return f".{name[:50]}-{zlib.crc32(os.fsencode(name)):08x}"
    return f".{name}"


@contextmanager
def _locked(draft: str, mode: int) -> Iterator[BinaryIO]:
    """A new file, with a lock that lasts until the block ends or the process dies."""
    while True:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file, ExitStack() as stack:
            if sys.platform != "win32":
                lock = os.dup(file.fileno())  # the file itself is closed before it is renamed
                stack.callback(os.close, lock)
                with suppress(OSError):  # where there are no locks, no draft is removed either
                    fcntl.flock(lock, fcntl.LOCK_EX)
            if os.path.lexists(draft):  # or another writer removed it just before it was locked
                yield file
                return


def _remove_abandoned_drafts(folder: Path, stem: str) -> None:
    """Remove what killed processes left of the same target, but no draft that is being written."""
    pattern = re.compile(re.escape(stem) + r"\.[0-9a-f]{8}\.part")
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if pattern.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
                with suppress(OSError):  # it is in use, or belongs to someone else
                    _remove_if_abandoned(Path(entry))


def _remove_if_abandoned(draft: Path) -> None:
    if sys.platform == "win32":
        # Windows refuses to remove an open file. The minute covers one that is about to be renamed.
        if time.time() - draft.stat().st_mtime > 60:
            draft.unlink()
    else:
        with draft.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            # Its writer may have made another draft of this name since it was opened.
            if os.path.samestat(os.fstat(file.fileno()), draft.lstat()):
                draft.unlink()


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
