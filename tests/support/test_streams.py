import numba
import numpy as np
from scipy import stats

from monopoly._support.records import blank
from monopoly._support.streams import Stream, random_bits, restart


def test_the_published_numbers_of_splitmix64():
    """The first three from the seed 1234567, as Vigna's reference code gives them."""
    stream = blank(Stream)
    stream.counter = 1234567
    found = [numba.njit(lambda each: random_bits(each))(stream) for _ in range(3)]
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert found == [number >> 11 for number in published]


def test_neighbouring_streams_are_unrelated():
    @numba.njit
    def first_two(stream, key, shares):
        for number in range(len(shares)):
            restart(stream, key, number)
            shares[number, 0] = random_bits(stream) / 2**53
            shares[number, 1] = random_bits(stream) / 2**53

    shares = np.zeros((20_000, 2))
    first_two(blank(Stream), np.uint64(1), shares)
    assert len(np.unique(shares)) == shares.size  # no stream is another, one step on
    assert stats.kstest(shares[:, 0], "uniform").pvalue > 0.001
    assert abs(np.corrcoef(shares[1:, 0], shares[:-1, 0])[0, 1]) < 0.03
