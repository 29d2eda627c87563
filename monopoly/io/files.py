"""Reading and writing whole files, without losing anything of the user's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from .._support.text import PathLike
from ..errors import InputError, within
from ..limits import MAX_FILE_BYTES

ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1252")  # as UnicodeDammit names them
MARKS = "\ufeff\x1a"  # a byte-order mark, and the end-of-file mark of DOS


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
    """The text, in the `encoding` given. Without one, it must be in one of ENCODINGS."""
    from bs4 import UnicodeDammit

    if not data:
        raise InputError("the file is empty")
    if encoding is not None:
        try:
            return data.decode(str(encoding)).strip(MARKS)
        except (LookupError, ValueError):
            raise InputError(f"is not text in {encoding}") from None
    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = found.unicode_markup or ""
    is_known = found.original_encoding in ENCODINGS and not found.contains_replacement_characters
    if not is_known or "\0" in text:
        raise InputError(
            "is not text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252; save it as UTF-8"
        )
    return text.strip(MARKS)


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
