"""The report's folder: what a build wrote there, and replacing just that."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock, Timeout

from ..._support.digest import digest
from ...errors import InputError
from ...io.files import write_bytes

MANIFEST = ".monopoly-report.json"


@contextmanager
def reserved(path: Path) -> Iterator["Folder"]:
    """The folder, once no other build of this user's is at work in it."""
    name = digest(bytes(path) + bytes(Path.home()))
    lock = FileLock(Path(gettempdir(), f"monopoly-{name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Another build is writing to {path}; waiting for it.", file=sys.stderr)
        lock.acquire()
    try:
        yield Folder(path)
    finally:
        lock.release()


class Folder:
    """A manifest lists the digests of our files. Any other file, or content, is the user's."""

    def __init__(self, path: Path) -> None:
        self.path = path
        existing = next(parent for parent in [path, *path.parents] if parent.exists())
        if not existing.is_dir():
            raise InputError(f"{existing}: is a file; the report needs a folder")
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            self.digests: dict[str, list[str]] = dict(manifest["files"])
            self.runs: dict[str, Any] = dict(manifest["runs"])
        except (OSError, ValueError, KeyError, TypeError):
            self.digests = {}
            self.runs = {}

    def ours(self, name: str) -> bytes | None:
        """The content of a file that a build wrote and nobody has changed."""
        file = self.path / name
        if name not in self.digests or ".." in Path(name).parts or not file.is_file():
            return None
        data = file.read_bytes()
        return data if digest(data) in self.digests[name] else None

    def check(self, names: list[str]) -> None:
        for name in names:
            if (self.path / name).exists() and self.ours(name) is None:
                raise InputError(
                    f"{self.path / name}: is your own file or has your changes, and the report "
                    "would overwrite it; move it, or choose another folder"
                )

    def publish(self, files: dict[str, bytes], runs: dict[str, Any]) -> None:
        """Replace our files. If one cannot be replaced, those that were are put back."""
        files = self._wanted_by_the_user() | files
        there = {name: data for name, data in files.items() if self._holds(name, data)}
        self.check([name for name in files if name not in there])
        before = {name: self.ours(name) for name in {**self.digests, **files}} | there
        known = self.runs
        fresh = {name: [digest(data)] for name, data in files.items()}
        both = {name: self.digests.get(name, []) + fresh.get(name, []) for name in before}
        # Should the process die now, either version is ours, and each chapter reruns when asked.
        self._record(both, {stem: run | {"key": None} for stem, run in (runs | known).items()})
        changed = []
        try:
            for name in (name for name, data in before.items() if data != files.get(name)):
                self._put(name, files.get(name))
                changed.append(name)
        except (InputError, KeyboardInterrupt):
            for name in changed:
                self._put(name, before[name])
            self._record(both, known)
            raise
        self._record(fresh, runs)

    def _holds(self, name: str, data: bytes) -> bool:
        return (self.path / name).is_file() and (self.path / name).read_bytes() == data

    def _wanted_by_the_user(self) -> dict[str, bytes]:
        """Our copies of boards and rules that are named in a notebook of the user's."""
        notebooks = [path for path in self.path.glob("notebooks/*.ipynb") if path.is_file()]
        theirs = b"".join(
            path.read_bytes()
            for path in notebooks
            if self.ours(path.relative_to(self.path).as_posix()) is None
        )
        copies = [name for name in self.digests if name.endswith((".toml", ".py"))]
        named = [name for name in copies if Path(name).name.encode() in theirs]
        return {name: data for name in named if (data := self.ours(name)) is not None}

    def _put(self, name: str, data: bytes | None) -> None:
        if data is not None:
            write_bytes(self.path / name, data, overwrite=True)
            return
        try:
            (self.path / name).unlink()
        except OSError as error:
            raise InputError(f"{self.path / name}: cannot be removed: {error.strerror}") from None

    def _record(self, digests: dict[str, list[str]], runs: dict[str, Any]) -> None:
        self.digests = digests
        self.runs = runs
        text = json.dumps({"files": digests, "runs": runs}, indent=1)
        write_bytes(self.path / MANIFEST, text.encode(), overwrite=True)
