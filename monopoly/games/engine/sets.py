"""Sets of deeds. Only this file knows that a set is a row of bits, one for each deed.

Up to 64 deeds fit in one word. Going through a set skips the deeds that are not in it, which
makes games nearly three times as fast as asking each deed in turn.
"""

from collections.abc import Iterator

from numba import uint32, uint64

from ..._support.compiled import step, trailing_zeros
from .state import NO_DEED, Deed, DeedSet

WORD = 64  # bits


@step
def include(deeds: DeedSet, deed: Deed, member: bool) -> None:
    """Put a deed in a set if `member` is true, and otherwise take it out."""
    word = deed.number // uint64(WORD)
    bit = uint64(1) << deed.number % uint64(WORD)
    deeds[word] = deeds[word] | bit if member else deeds[word] & ~bit


@step
def add(deeds: DeedSet, deed: Deed) -> None:
    include(deeds, deed, True)


@step
def remove(deeds: DeedSet, deed: Deed) -> None:
    include(deeds, deed, False)


@step
def remove_all(deeds: DeedSet, others: DeedSet) -> None:
    for word in range(len(deeds)):
        deeds[word] &= ~others[word]


@step
def add_difference(deeds: DeedSet, one: DeedSet, other: DeedSet) -> None:
    """Add the deeds that are in `one` and not in `other`."""
    for word in range(len(deeds)):
        deeds[word] |= one[word] & ~other[word]


@step
def overlap(one: DeedSet, other: DeedSet) -> bool:
    """Whether any deed is in both sets."""
    for word in range(len(one)):  # noqa: SIM110 (numba cannot compile a generator expression)
        if one[word] & other[word]:
            return True
    return False


@step
def each(deeds: DeedSet) -> Iterator[int]:
    """The numbers of the deeds in a set, cheapest first."""
    return each_in_both(deeds, deeds)


@step
def each_in_both(one: DeedSet, other: DeedSet) -> Iterator[int]:
    """The numbers of the deeds that are in both sets, cheapest first. The latest may be removed."""
    for word in range(len(one)):
        bits = one[word] & other[word]
        while bits:
            yield uint32(uint64(WORD * word) + trailing_zeros(bits))
            bits &= bits - uint64(1)  # clears the lowest bit


@step
def cheapest(one: DeedSet, other: DeedSet) -> int:
    """The number of the cheapest deed that is in both sets, or NO_DEED."""
    for number in each_in_both(one, other):
        return number
    return NO_DEED
