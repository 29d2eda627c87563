"""Dice, and the throws that they make."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

from .._support.text import parse_number
from ..errors import InputError, text, whole, within
from ..limits import MAX_DICE, MAX_FACE, MAX_FACES, MAX_TOTALS

Face = int | str  # a word has only the meaning that rules give it
Faces = tuple[Face, ...]
Die = int | Faces


class Throw(NamedTuple):
    """All the ways to roll one total, as a double or not; or under a user's rules, some `faces`."""

    total: int
    double: bool
    chance: Fraction
    faces: Faces = ()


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
            die = tuple(_face(f"dice: a face of die {k}", face) for face in die)
        checked.append(die if _is_list(die) and die != tuple(faces(sides)) else sides)
    plain = [die for die in checked if isinstance(die, int)]
    if len(plain) == len(checked) and len(set(plain)) > 1 and (1 in plain or len(plain) > 3):
        warnings.warn(
            f"dice: {plain} is {len(plain)} dice, with those numbers of sides. For one die with "
            f"those faces, write [{plain}]",
            stacklevel=3,
        )
    return tuple(checked)


def _face(place: str, face: object) -> Face:
    if isinstance(face, str) and parse_number(face) is None:
        return text(place, face)
    return whole(place, face, 0, MAX_FACE)


def _from_text(text: str) -> list[int]:
    """Such as "2d6", "d6", "6,6" or "1d4 + 1d8"."""
    dice = []
    for part in re.split("[,+]", text.strip("() ")):
        if not (found := re.fullmatch(r"\s*(?:(\d{0,4})[dD])?(\d{1,9})\s*", part)):
            raise InputError(f'dice: {text!r} is not such as "2d6", "d6" or "6,6"')
        dice += [int(found[2])] * int(found[1] or 1)
    return dice


def _is_list(value: object) -> bool:
    is_sized = hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0
    return is_sized and not isinstance(value, str | Mapping)


def faces(die: Die) -> Sequence[Face]:
    return range(1, die + 1) if isinstance(die, int) else die


def is_double(shown: Sequence[Face]) -> bool:
    """Two or more dice, all equal."""
    return len(shown) > 1 and len(set(shown)) == 1


def total(shown: Sequence[Face]) -> int:
    """The sum of the faces that are numbers."""
    return sum(face for face in shown if not isinstance(face, str))


def refuse_words(shown: Sequence[Face], place: str = "") -> None:
    for face in shown:
        if isinstance(face, str):
            raise InputError(
                f"{place}the face {face!r} is a word with no meaning; "
                "the `move` of your own mp.Rules can give it one"
            )


def every_showing(dice: Sequence[Die]) -> Iterator[tuple[Faces, Fraction]]:
    """Each different tuple of faces, and its chance."""
    counts = [Counter(faces(die)) for die in dice]
    ways = math.prod(count.total() for count in counts)
    for shown in product(*counts):
        copies = (count[face] for count, face in zip(counts, shown, strict=True))
        yield shown, Fraction(math.prod(copies), ways)


def throws(dice: Sequence[Die]) -> list[Throw]:
    """Every throw under the usual rules, by rising total."""
    for die in dice:
        refuse_words(faces(die), "dice: ")
    counts = [Counter(map(int, faces(die))) for die in dice]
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


def find_throw(every: list[Throw], dice: Sequence[Die], shown: Any, place: str) -> int:
    """The number, among `every` throw, of the one that the faces `shown` make."""
    shown = tuple(shown) if _is_list(shown) else (shown,)
    if len(shown) != len(dice) or any(f not in faces(d) for f, d in zip(shown, dice, strict=True)):
        raise InputError(f"{place}: the dice {tuple(dice)} cannot show {shown}")
    if every[0].faces:
        return [throw.faces for throw in every].index(shown)
    return [throw[:2] for throw in every].index((total(shown), is_double(shown)))
