"""Random numbers for compiled code, by SplitMix64: it scrambles a counter.

numba can use numpy's generators, but one takes longer to set up than a whole game takes to play.
See Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014.
"""

import numpy as np
from numba import int64, uint64

from .compiled import step
from .records import Record, Word, blank

BITS = 53  # in one random number
STRIDE = uint64(0x9E3779B97F4A7C15)  # odd, so that the counter takes every value once


class Stream(Record):
    counter: Word


def stream_of(rng: np.random.Generator) -> Stream:
    """A stream that starts at a random place."""
    stream = blank(Stream)
    stream.counter = rng.bit_generator.random_raw()
    return stream


@step
def restart(stream: Stream, key: int, number: int) -> None:
    """Make this the `number`th of the unrelated streams that belong to a `key`."""
    stream.counter = _scrambled(key + STRIDE * uint64(number))


@step
def _scrambled(word: int) -> int:
    word = (word ^ word >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> uint64(27)) * uint64(0x94D049BB133111EB)
    return word ^ word >> uint64(31)


@step
def random_bits(stream: Stream) -> int:
    """A whole number below 2^53."""
    stream.counter += STRIDE
    return int64(_scrambled(stream.counter) >> uint64(64 - BITS))


@step
def random_below(stream: Stream, count: int) -> int:
    """One of 0, 1, ..., count - 1."""
    return int(random_bits(stream) / (1 << BITS) * count)
