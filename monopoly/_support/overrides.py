"""Checking a user's subclass, in which a method that nothing calls would be passed over."""

import inspect
from collections.abc import Sequence
from difflib import get_close_matches
from types import CodeType

from ..errors import InputError


def overridden(instance: object, base: type, methods: Sequence[str]) -> list[str]:
    """Those of the base class's `methods` that an instance has its own version of."""
    return [
        name
        for name in methods
        if name in vars(instance) or getattr(type(instance), name) is not getattr(base, name)
    ]


def check_all_are_called(instance: object, base: type, methods: Sequence[str]) -> None:
    """Refuse a public method that is none of `methods`, and that no other method mentions."""
    kind = type(instance)
    mentioned: set[str] = set()
    for ancestor in set(kind.__mro__) - set(base.__mro__):
        for name, member in vars(ancestor).items():
            function = inspect.unwrap(getattr(member, "fget", member))
            if inspect.isfunction(function):
                mentioned |= _names_in(function.__code__) - {name}
    if "getattr" in mentioned and overridden(instance, base, methods):
        return  # it may call anything
    for name in dir(kind):
        is_new = not name.startswith("_") and not hasattr(base, name)
        if is_new and inspect.isroutine(getattr(kind, name)) and name not in mentioned:
            near = get_close_matches(name.casefold(), methods, 1, 0.7)
            advice = f"did you mean {near[0]!r}?" if near else f"it calls {', '.join(methods)}."
            raise InputError(
                f"{kind.__name__}.{name}: the game never calls a method of that name; {advice} "
                "If it is a helper, start its name with _"
            )


def _names_in(code: CodeType) -> set[str]:
    """The attributes and global names that a function uses, or that one within it does."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return set(code.co_names).union(*map(_names_in, inner))
