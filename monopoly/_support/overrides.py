"""Checking a user's subclass, in which a misspelt method would otherwise never be called."""

from collections.abc import Sequence
from difflib import get_close_matches

from ..errors import InputError


def overridden(instance: object, base: type, methods: Sequence[str]) -> list[str]:
    """Those of the base class's `methods` that an instance has its own version of."""
    return [
        name
        for name in methods
        if name in vars(instance) or getattr(type(instance), name) is not getattr(base, name)
    ]


def check_spelling(instance: object, base: type, methods: Sequence[str]) -> None:
    """Refuse a method whose name is nearly one of `methods`. Others may be helpers.

    If none of `methods` is overridden, nothing could call a helper, so that is refused too.
    """
    kind = type(instance)
    own = overridden(instance, base, methods)
    left_alone = [name for name in methods if name not in own]
    for name in dir(kind):
        if name.startswith("_") or hasattr(base, name) or not callable(getattr(kind, name)):
            continue
        near = get_close_matches(name.casefold(), left_alone, 1, 0.7)
        if near or not own:
            advice = f"did you mean {near[0]!r}?" if near else f"it calls {', '.join(methods)}."
            raise InputError(
                f"{kind.__name__}.{name}: the game never calls a method of that name; {advice} "
                "If it is a helper, start its name with _"
            )
