"""The package's errors, and the checks on a single value that raise them."""

import dataclasses
import re
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral, Rational, Real
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message names the value, its place and the cause.

    >>> mp.Model(jail="stya")
    Traceback (most recent call last):
    monopoly.errors.InputError: jail: 'stya' is not known; did you mean 'stay'? ...
    """

    def _render_traceback_(self) -> list[str]:
        """In a notebook, the message says more than the calls that led to it."""
        return [f"{type(self).__name__}: {self}"]


class NeverSettles(InputError):
    """A ranking that has no settling time, or none that a bound can establish.

    >>> issubclass(mp.NeverSettles, mp.InputError)
    True
    """


def brief(value: object) -> str:
    """A value for a one-line message: itself if it is short, or else its type."""
    text = repr(value)
    return text if len(text) < 100 and "\n" not in text else f"a {type(value).__name__}"


def expect(place: str, value: object, kind: type) -> None:
    """Refuse an object of the wrong kind, such as a Model where a Chain belongs."""
    if not isinstance(value, kind):
        raise InputError(f"{place}: needs a {kind.__name__}, not {brief(value)}")


def unknown(place: str, value: object, choices: Iterable[object]) -> InputError:
    """The error for a value that is not among `choices`, with the nearest of them."""
    names = {str(choice).casefold(): choice for choice in choices}
    text = str(value).casefold()
    near = get_close_matches(text, names, n=1, cutoff=0.6)
    near = [name for name in names if text and name.startswith(text)][:1] or near
    message = f"{place}: {brief(value)} is not known"
    message += f"; did you mean {names[near[0]]!r}?" if near else "."
    if 0 < len(names) <= 16:
        message += f" Choose from {', '.join(map(repr, names.values()))}."
    return InputError(message)


def choice(place: str, value: object, choices: Iterable[str]) -> str:
    """Return the one of `choices` that `value` spells, in any letter case."""
    options = list(choices)
    for option in options:
        if isinstance(value, str) and value.strip().casefold() == option.casefold():
            return option
    raise unknown(place, value, options)


def whole(place: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | Integral):
        hint = ""
        if isinstance(value, str) and value.strip().isdecimal():
            hint = "; leave out the quotes"
        elif isinstance(value, tuple) and len(value) > 1:
            hint = "; leave out the comma"
        raise InputError(f"{place}: {brief(value)} is not a whole number{hint}")
    if not low <= int(value) <= high:
        shown = int(value) if int(value).bit_length() < 300 else "so large a number"
        raise InputError(f"{place}: {shown} is outside the limits, {low:,} to {high:,}")
    return int(value)


def text(place: str, value: object) -> str:
    """Return `value` without stray spaces, if it is text."""
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{place}: needs some text, not {value!r}")
    return " ".join(re.sub(r"[\x00-\x1f]", " ", value).split())


def money(place: str, value: Any, signed: bool = False) -> float:
    """Return `value` if it is an amount of money. Whole amounts become ints."""
    if isinstance(value, bool) or not isinstance(value, Real) or value != value:
        raise InputError(f"{place}: {value!r} is not an amount of money")
    value = value if isinstance(value, Rational) else float(value)
    if abs(value) > sys.float_info.max:
        raise InputError(f"{place}: is not an amount of money, as it is too large to count")
    if value < 0 and not signed:
        raise InputError(f"{place}: {value!r} is negative")
    return int(float(value)) if float(value).is_integer() else float(value)


def refuse_dict(place: str, value: object) -> None:
    """Where a list belongs, a dict would give only its keys."""
    if isinstance(value, Mapping):
        raise InputError(f"{place}: takes a list, and not a dict such as {value!r:.60}")


def listed(place: str, value: object) -> list[Any]:
    """One name, or several, as a list."""
    refuse_dict(place, value)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def flag(place: str, value: object) -> bool:
    """Return `value` if it is true or false, and not merely truthy."""
    if value not in (True, False):
        raise InputError(f"{place}: {value!r} is not true or false")
    return bool(value)


def within(what: str, count: int, limit: int) -> None:
    """Refuse work that is too large, before it starts."""
    if count > limit:
        raise InputError(f"{what}: {count:,} is over the limit of {limit:,}")


@contextmanager
def all_at_once() -> Iterator[Callable[..., Any]]:
    """Gives a way to call checks, whose errors are then all raised together, at the end."""
    messages: list[str] = []

    def attempt(check: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return check(*arguments)
        except InputError as error:
            messages.append(str(error))

    yield attempt
    if messages:
        more = [f"And {len(messages) - 20} more."] if len(messages) > 20 else []
        raise InputError("\n".join(messages[:20] + more))


def replaced(instance: Any, place: str, changes: dict[str, Any]) -> Any:
    """`dataclasses.replace`, which names a field that is not there."""
    names = [field.name for field in dataclasses.fields(instance)]
    if strange := [name for name in changes if name not in names]:
        raise unknown(place, strange[0], names)
    return dataclasses.replace(instance, **changes)


def random_seed(seed: object) -> int:
    """Return a seed that numpy accepts; for None, a fresh one."""
    return secrets.randbits(64) if seed is None else whole("seed", seed, 0, 2**128)
