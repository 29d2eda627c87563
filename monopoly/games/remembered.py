"""Keeping what has been worked out for a model, since many games are played with the same one."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from ..model import Model

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Cache a function whose first argument is a model.

    Rules of a user's own share nothing with those of another model, even an equal one, since the
    two might yet differ under the other jail policy.
    """

    @lru_cache(8)
    def cached(answers: object, *arguments: Any) -> Any:
        return function(*arguments)

    @wraps(function)
    def look_up(model: Model, *arguments: Any) -> Any:
        return cached(model.moves.answers, model, *arguments)

    return cast(Function, look_up)
