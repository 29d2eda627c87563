"""Drawing from a row of chances in constant time, by Walker's alias method.

Each row is cut into equally likely bins, a power of two of them. A bin holds two outcomes and the
threshold between them. The low bits of one random number pick the bin, and the rest the outcome.
"""

from typing import Annotated, NamedTuple

import numpy as np
from scipy import sparse

from .._support.compiled import compiled, step
from .._support.records import Index, Record, blanks
from .._support.streams import BITS, Stream, random_bits

BIN_BITS = 16  # enough to pick among the bins of the longest row, of MAX_STATES entries
CERTAIN = 1 << (BITS - BIN_BITS)  # a threshold that the other bits never reach


class Row(Record):
    first_bin: Index
    last_offset: Index  # one less than its number of bins, so all ones in binary


class Bin(Record):
    threshold: int
    outcomes: Annotated[list[Index], 2]  # below the threshold, and from it up


class Alias(NamedTuple):
    rows: np.ndarray  # of Row
    bins: np.ndarray  # of Bin


def alias_of(matrix: sparse.csr_array) -> Alias:
    """The tables from which `draw` samples the rows of `matrix`."""
    widths = 2 ** np.ceil(np.log2(np.diff(matrix.indptr))).astype(np.int64)
    alias = Alias(blanks(Row, len(widths)), blanks(Bin, widths.sum()))
    alias.rows["first_bin"] = widths.cumsum() - widths
    alias.rows["last_offset"] = widths - 1
    _fill(alias, matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data)
    return alias


@compiled()
def _fill(alias: Alias, starts: np.ndarray, columns: np.ndarray, chances: np.ndarray) -> None:
    """Start each outcome in a bin of its own. Then top up each light bin from a heavy one."""
    for i, row in enumerate(alias.rows):
        width = row.last_offset + 1
        bins = alias.bins[row.first_bin : row.first_bin + width]
        weights = np.zeros(width)  # 1 fills a bin
        for k in range(starts[i + 1] - starts[i]):
            weights[k] = chances[starts[i] + k] * width
            bins[k].outcomes[0] = columns[starts[i] + k]
            bins[k].threshold = CERTAIN
        light = [k for k in range(width) if weights[k] < 1]
        heavy = [k for k in range(width) if weights[k] >= 1]
        while light and heavy:
            k = light.pop()
            donor = heavy[-1]
            bins[k].threshold = np.rint(weights[k] * CERTAIN)
            bins[k].outcomes[1] = bins[donor].outcomes[0]
            weights[donor] -= 1 - weights[k]
            if weights[donor] < 1:
                light.append(heavy.pop())


@step
def draw(alias: Alias, row_number: int, stream: Stream) -> int:
    """A random column, with the chances of that row."""
    bits = random_bits(stream)
    row: Row = alias.rows[row_number]
    chosen: Bin = alias.bins[np.uint64(row.first_bin + (bits & row.last_offset))]
    return chosen.outcomes[int(bits >> BIN_BITS >= chosen.threshold)]
