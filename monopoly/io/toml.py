"""TOML as people type it: reading it with errors that name the place, and writing it compactly."""

import json
import re
import tomllib
from collections.abc import Iterable
from typing import Any

from ..errors import InputError, unknown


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
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, ValueError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None


def inline(value: object) -> str:
    """Its strings, numbers and lists are JSON's. TOML writers would spread the tables out."""
    if isinstance(value, dict):
        pairs = (f"{key(name)} = {inline(item)}" for name, item in value.items())
        return "{ " + ", ".join(pairs) + " }"
    text = json.dumps(value, ensure_ascii=False, default=lambda number: number.item())  # numpy's
    return text.replace("\x7f", "\\u007f")


def key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else inline(name)
