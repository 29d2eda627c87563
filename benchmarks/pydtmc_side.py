"""PyDTMC's half of the benchmark. `run` calls this, with a folder for the data and the answers."""

import sys
import time
from pathlib import Path

import numpy as np
from pydtmc import MarkovChain

given = np.load(Path(sys.argv[1], "given.npz"))
matrix = given["matrix"]
names = given["names"].tolist()
steps = given["steps"].tolist()
works = [
    lambda: MarkovChain(matrix, names).mean_first_passage_times_to(),
    lambda: (
        MarkovChain.fit_sequence(
            sequence=steps, possible_states=names, fitting_type="mle", fitting_param=False
        ).p
    ),
]
times = np.zeros((3, len(works)))
answers = {}
for k, j in np.ndindex(times.shape):
    start = time.perf_counter()
    answers[j] = works[j]()
    times[k, j] = time.perf_counter() - start
np.savez(Path(sys.argv[1], "answers.npz"), *answers.values(), times=np.median(times, axis=0))
