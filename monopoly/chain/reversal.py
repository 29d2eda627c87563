"""A chain in its steady state, with the film run backward."""

import numpy as np
from scipy import sparse

from ..errors import InputError
from .entries import ExactRows
from .numbered import NumberedChain


def reversible(chain: NumberedChain) -> bool:
    """Whether each move is as frequent as its opposite. One out of a transient state is not."""
    if len(chain.transient) or ((chain.sparse > 0) != (chain.sparse.T > 0)).nnz:
        return False
    flows = sparse.diags_array(chain.shares) @ chain.sparse
    return bool((abs(flows - flows.T) - 1e-9 * flows).max() < 1e-290)


def reverse(chain: NumberedChain) -> tuple[NumberedChain, np.ndarray]:
    """The chain of steps back, pi[j] P[j, i] / pi[i], and the states that it is defined on."""
    kept = np.flatnonzero(chain.closed_class >= 0)
    if chain.shares[kept].min() < 1e-290:
        if reversible(chain):
            return chain, kept
        raise InputError("some states are rarer than 1e-290, so floats cannot reverse this chain")
    flows = sparse.csr_array((sparse.diags_array(chain.shares) @ chain.sparse)[kept][:, kept].T)

    def exact() -> ExactRows:
        pi = np.sum([chain.exact_shares(members) for members in chain.closed], axis=0)
        place = {i: k for k, i in enumerate(kept.tolist())}
        rows = ExactRows({} for _ in kept)
        for j, k in place.items():
            for i, p in chain.exact()[j].items():
                rows[place[i]][k] = p * pi[j] / pi[i]
        return rows

    return NumberedChain(
        sparse.csr_array(sparse.diags_array(1 / flows.sum(axis=1)) @ flows), exact
    ), kept
