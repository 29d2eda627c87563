"""Reading and writing whole files, without losing anything of the user's."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

from .._support.text import PathLike
from ..errors import InputError, within
from ..limits import MAX_FILE_BYTES

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def read_bytes(path: PathLike) -> bytes:
    """The file's content, or an error that says why not. `naming` adds the file's name."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path: {path!r} is not the name of a file")
    file = Path(path).expanduser()
    try:
        within("size in bytes", file.stat().st_size, MAX_FILE_BYTES)
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with plain line ends. Without an `encoding`, it is in one of ENCODINGS."""
    allowed = ENCODINGS if encoding is None else [str(encoding)]
    text = from_bytes(data, cp_isolation=allowed, threshold=math.inf).best()
    if text is None:
        tried = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(f'is not text in {tried}; name its encoding, as in encoding="mac_roman"')
    return re.sub("\r\n?", "\n", str(text).strip("\ufeff\x1a"))


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name before the message of an error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_bytes(path: PathLike, data: bytes, overwrite: bool = False) -> Path:
    """Write all of `data` or nothing. A file with other content stays, unless `overwrite`."""
    file = Path(path).expanduser()
    draft = file.parent / f".{uuid4().hex}.part"
    try:
        if file.exists() and not overwrite and file.read_bytes() != data:
            raise InputError(
                f"{path}: exists already; to replace it, pass overwrite=True or --force"
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    return file
