"""Writing a file so that it is either whole or as it was."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from .checks import flag

PathLike: TypeAlias = str | os.PathLike[str]


def check_target(path: PathLike, *, overwrite: bool) -> Path:
    """Refuse early what could not be written later. Returns the path, past any links."""
    target, overwrite = Path(path).resolve(), flag("overwrite", overwrite)
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    if target.exists() and not target.is_file():
        raise FileExistsError(errno.EEXIST, "it is not an ordinary file", os.fspath(path))
    if target.exists() and not overwrite:
        cause = "the file exists; replace it with --overwrite (overwrite=True)"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(path))
    return target


@contextmanager
def writing(path: PathLike, *, overwrite: bool) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` only if the block finishes."""
    target = check_target(path, overwrite=overwrite)
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(check_target(path, overwrite=overwrite))  # it may have appeared meanwhile
    except OSError as error:
        if error.errno and error.filename in (None, os.fspath(draft)):
            raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)
