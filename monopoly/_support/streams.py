"""Random numbers for compiled code: numpy's generator, PCG64, without a call into numpy."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, uint64
from numba.extending import intrinsic

from .compiled import step
from .records import Record, Word, blank

BITS = 53  # in one random number
MULTIPLIER_HIGH = uint64(0x2360ED051FC65DA4)
MULTIPLIER_LOW = uint64(0x4385DF649FCCF645)


class Stream(Record):
    """The generator's state and the increment that it adds: 128 bits each, in halves."""

    high: Word
    low: Word
    add_high: Word
    add_low: Word


def stream_of(rng: np.random.Generator) -> Stream:
    """A stream that gives the numbers which `rng` would give next."""
    state = rng.bit_generator.state["state"]
    stream = blank(Stream)
    stream.high, stream.low = divmod(state["state"], 2**64)
    stream.add_high, stream.add_low = divmod(state["inc"], 2**64)
    return stream


@step
def restart(stream: Stream, key: np.ndarray, number: int) -> None:
    """Make this the `number`th of the unrelated streams that belong to a `key` of four words."""
    stream.high = _split_mix(key[0], number)
    stream.low = _split_mix(key[1], number)
    stream.add_high = key[2] | uint64(1)
    stream.add_low = key[3] | uint64(1)


@step
def _split_mix(word: int, number: int) -> int:
    """SplitMix64, which scrambles a counter."""
    z = word + uint64(0x9E3779B97F4A7C15) * uint64(number + 1)
    z = (z ^ z >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> uint64(27)) * uint64(0x94D049BB133111EB)
    return z ^ z >> uint64(31)


def _wide_multiply(context: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(word, wide) for word in pair))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return uint64(uint64, uint64), build


_high_product = intrinsic(_wide_multiply)  # the upper 64 bits of a product


@step
def random_bits(stream: Stream) -> int:
    """A whole number below 2^53: numpy's `random()`, times 2^53."""
    high = stream.high * MULTIPLIER_LOW + stream.low * MULTIPLIER_HIGH
    high += _high_product(stream.low, MULTIPLIER_LOW)
    low = stream.low * MULTIPLIER_LOW + stream.add_low
    carry = uint64(low < stream.add_low)
    high += stream.add_high + carry
    stream.high = high
    stream.low = low
    mixed = high ^ low
    turn = high >> uint64(58)
    rotated = mixed >> turn | mixed << (-turn & uint64(63))
    return int64(rotated >> uint64(64 - BITS))


@step
def random_share(stream: Stream) -> float:
    """A number from 0 to just below 1."""
    return random_bits(stream) / (1 << BITS)


@step
def random_below(stream: Stream, count: int) -> int:
    """One of 0, 1, ..., count - 1."""
    return int(random_share(stream) * count)
