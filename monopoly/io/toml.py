"""TOML files, with errors that name the place."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from .._support.text import PathLike
from ..errors import InputError, unknown
from .files import write_bytes


def as_list(place: str, value: object) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{place}: needs a list in square brackets, not {value!r:.60}")
    return value


def as_table(place: str, table: object, keys: Iterable[str] = ()) -> dict[str, Any]:
    """`table` with its keys in lower case, and checked against any `keys`."""
    if not isinstance(table, dict):
        raise InputError(f"{place}{table!r:.60} is not a table such as {{ key = value }}")
    known = list(keys)
    for key in table:
        if known and key.casefold() not in known:
            raise unknown(f"{place}key", key, known)
    return {key.casefold(): value for key, value in table.items()}


def parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(re.sub("\r\n?", "\n", text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


def write(path: PathLike, text: str, overwrite: bool) -> Path:
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"{path}: this is saved as TOML, so its name must end in .toml")
    return write_bytes(path, text.encode(), overwrite)


def one_line(fields: Mapping[str, object]) -> tomlkit.items.InlineTable:
    """A table that is written as { key = value }."""
    table = tomlkit.inline_table()
    table.update(fields)
    return table
