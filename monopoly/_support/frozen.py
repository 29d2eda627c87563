"""Helpers for objects that cannot change."""

from collections.abc import Iterator, Mapping
from typing import Any


def settle(instance: object, **values: object) -> None:
    """Store tidied values in a frozen dataclass."""
    for name, value in values.items():
        object.__setattr__(instance, name, value)


class FrozenMap(Mapping[Any, Any]):
    """Unlike a dict, it cannot change and can be hashed."""

    def __init__(self, items: Mapping[Any, Any]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: Any) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)
