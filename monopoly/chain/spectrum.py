"""Eigenvalues, one communicating class at a time.

With a drift, as in a queue, rounding errors are magnified until the eigenvalues are far out. But if
every loop of moves is as likely one way round as the other, rescaling the states makes the matrix
symmetric, with entries sqrt(P[i, j] P[j, i]), and then they are not.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from .numbered import NumberedChain
from .solve import dense


def eigenvalues(chain: NumberedChain) -> np.ndarray:
    """Falling in modulus."""
    matrix = dense(chain.matrix)
    found = []
    for members, _ in chain.classes:
        block = matrix[np.ix_(members, members)]
        if len(block) > 2 and _is_balanced(block):
            found.append(np.linalg.eigvalsh(np.sqrt(block) * np.sqrt(block.T)))
        else:
            found.append(np.linalg.eigvals(block))
    values = np.real_if_close(np.concatenate(found))
    return values[np.lexsort((-values.imag, -values.real, -np.abs(values).round(12)))]


def _is_balanced(block: np.ndarray) -> bool:
    """Whether there are weights w with w[i] P[i, j] = w[j] P[j, i]. A tree of moves fixes them."""
    if ((block > 0) != (block.T > 0)).any():
        return False
    order, parent = breadth_first_order(sparse.csr_array(block > 0), 0)
    logs = np.zeros(len(block))
    (a, b) = block.nonzero()
    for j in order[1:]:
        logs[j] = logs[parent[j]] + np.log(block[parent[j], j]) - np.log(block[j, parent[j]])
    return np.allclose(logs[a] + np.log(block[a, b]), logs[b] + np.log(block[b, a]), 1e-13, 1e-10)
