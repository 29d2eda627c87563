"""Matching what people call a square or a group to what a board calls it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeVar

from .._support.text import keyword, words

Name = TypeVar("Name")
T = TypeVar("T")
IN_JAIL = "In Jail"
VISITING = "Just Visiting"
SAME_WORD = {"saint": "st", "railway": "railroad"}


def is_called(name: object, label: str) -> bool:
    """Whether `name` is the whole of `label`, in any case and with any punctuation."""
    return isinstance(name, str) and keyword(name) == keyword(label)


def meanings(name: str, labels: Mapping[int, str]) -> list[int]:
    """The squares that a name fits best.

    It fits a label if its words stand together there, each whole or cut short. A better fit is the
    whole label; then, one that cuts fewer words short; then, one from the label's first word.

    >>> meanings("Penn Ave", {15: "Pennsylvania Railroad", 34: "Pennsylvania Avenue"})
    [34]
    """
    given = _words(name)
    if not given or "".join(given).isdecimal():
        return []
    fits = []
    for square, label in labels.items():
        known = _words(label)
        if "".join(known) == "".join(given):
            fits.append(((-1, False, False), square))
        for k in range(len(known) - len(given) + 1):
            pairs = list(zip(given, known[k:], strict=False))
            if all(_is_short_for(short, word) for short, word in pairs):
                cut = sum(short != word for short, word in pairs)
                fits.append(((cut, k > 0, cut > 0 and len(given) < len(known)), square))
    best = min((rank for rank, _ in fits), default=None)
    return sorted({square for rank, square in fits if rank == best})


def _words(name: str) -> list[str]:
    return [SAME_WORD.get(word, word) for word in words(name) if word not in ("and", "the")]


def _is_short_for(short: str, word: str) -> bool:
    """Its start, as "Ave" is of "Avenue"; or some of its consonants, as "Rd" is of "Road"."""
    if not short.isalpha():
        return short == word
    has_no_vowel = not set(short) & set("aeiou")
    return word.startswith(short) or (has_no_vowel and bool(re.match(".*?".join(short), word)))


def group_meant(name: str, groups: Iterable[str]) -> str | None:
    """The group that a name stands for, in the singular or the plural. Dark blue is also blue."""
    known = {keyword(group): group for group in groups}
    for form in (keyword(name), keyword(name).removesuffix("s")):
        for spelling in (form, form.removeprefix("dark"), "dark" + form):
            if spelling and spelling in known:
                return known[spelling]
    return None


def narrowest(names: Iterable[Name], squares_of: Callable[[Name], Collection[T]]) -> dict[T, Name]:
    """For each square that the names cover, the name that covers the fewest others.

    So a street that is named overrides its group.
    """
    groups_first = sorted(names, key=lambda name: len(squares_of(name)), reverse=True)
    return {square: name for name in groups_first for square in squares_of(name)}
