"""This checkout beside an earlier commit, in one run: `make bench AGAINST=<commit>`."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .timed import WORKS

REPEATS = 7


def worker(checkout: Path) -> subprocess.Popen[str]:
    """A process that times works with the package in that folder."""
    command = [sys.executable, str(Path(__file__).with_name("timed.py"))]
    environment = os.environ | {"PYTHONPATH": str(checkout), "TQDM_DISABLE": "1"}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True)


def seconds(process: subprocess.Popen[str], work: str) -> float:
    print(work, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main(commit: str) -> None:
    print(f"| work | now | {commit} | now, as a multiple |\n|---|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "monopoly"])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with worker(Path.cwd()) as ours, worker(Path(folder)) as theirs:
            for work in WORKS:
                turns = [(seconds(ours, work), seconds(theirs, work)) for _ in range(1 + REPEATS)]
                now, then = map(median, zip(*turns[1:], strict=True))  # the first turn compiles
                print(f"| {work} | {now:.2f} s | {then:.2f} s | {now / then:.2f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
