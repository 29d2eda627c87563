"""Dice, and the throws that they make."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

from ..errors import MAX_DICE, MAX_FACE, MAX_FACES, MAX_TOTALS, InputError, whole, within

Die = int | tuple[int, ...]


class Throw(NamedTuple):
    """All the ways to roll one total, as a double or not."""

    total: int
    double: bool
    chance: Fraction


def check_dice(dice: Any) -> tuple[Die, ...]:
    """Dice as a tuple, each a number of sides or a tuple of faces."""
    if getattr(dice, "ndim", 1) == 0 and not isinstance(dice, Real):
        raise InputError(f"dice: {dice!r} is not a list of dice, such as (6, 6)")
    given: Any = _from_text(dice) if isinstance(dice, str) else dice if _is_list(dice) else [dice]
    whole("dice: the number of dice", len(given), 1, MAX_DICE)
    checked: list[Die] = []
    for k, die in enumerate(given, 1):
        sides = whole(f"dice: sides of die {k}", len(die) if _is_list(die) else die, 1, MAX_FACES)
        if _is_list(die):
            die = tuple(whole(f"dice: a face of die {k}", face, 0, MAX_FACE) for face in die)
        checked.append(die if _is_list(die) and die != tuple(faces(sides)) else sides)
    plain = [die for die in checked if isinstance(die, int)]
    if len(plain) == len(checked) and len(set(plain)) > 1 and (1 in plain or len(plain) > 3):
        warnings.warn(
            f"dice: {plain} is {len(plain)} dice, with those numbers of sides. For one die with "
            f"those faces, write [{plain}]",
            stacklevel=3,
        )
    return tuple(checked)


def _from_text(text: str) -> list[int]:
    """Such as "2d6", "d6", "6,6" or "1d4 + 1d8"."""
    dice = []
    for part in re.split("[,+]", text.strip("() ")):
        if not (found := re.fullmatch(r"\s*(?:(\d{0,4})[dD])?(\d{1,9})\s*", part)):
            raise InputError(f'dice: {text!r} is not such as "2d6", "d6" or "6,6"')
        dice += [int(found[2])] * int(found[1] or 1)
    return dice


def _is_list(value: object) -> bool:
    return (
        hasattr(value, "__len__")
        and not isinstance(value, str | dict)
        and getattr(value, "ndim", 1) > 0
    )


def faces(die: Die) -> Sequence[int]:
    return range(1, die + 1) if isinstance(die, int) else die


def is_double(shown: Sequence[int]) -> bool:
    """Two or more dice, all equal."""
    return len(shown) > 1 and len(set(shown)) == 1


def throws(dice: Sequence[Die]) -> list[Throw]:
    """Every throw, by rising total."""
    counts = [Counter(faces(die)) for die in dice]
    ways = Counter({0: 1})
    for count in counts:
        before = ways
        ways = Counter()
        for face, copies in count.items():
            for total, n in before.items():
                ways[total + face] += n * copies
        within("dice: different totals", len(ways), MAX_TOTALS)
    doubles = {
        face * len(dice): math.prod(count[face] for count in counts)
        for face in counts[0]
        if is_double([face] * len(dice))
    }
    return [
        Throw(total, double, Fraction(n, ways.total()))
        for total in sorted(ways)
        for double, n in [(False, ways[total] - doubles.get(total, 0)), (True, doubles.get(total))]
        if n
    ]


def read_throw(dice: Sequence[Die], shown: Any, place: str) -> tuple[int, bool]:
    """The total of the faces `shown`, and whether they are a double."""
    shown = list(shown) if _is_list(shown) else [shown]
    if len(shown) != len(dice) or any(f not in faces(d) for f, d in zip(shown, dice, strict=True)):
        raise InputError(f"{place}: the dice {tuple(dice)} cannot show {tuple(shown)}")
    return sum(shown), is_double(shown)
