"""Rules of your own from a Python file, such as "house.py" or "house.py:SnakeEyes"."""

import re
import sys
import traceback
from dataclasses import astuple, dataclass
from types import ModuleType
from typing import Any
from uuid import uuid4

from .._support.text import PathLike
from ..errors import InputError, unknown
from ..io.files import naming, read_bytes
from .questions import Rules

MODULE = "monopoly_rules_"  # how the name of such a file's module starts


@dataclass(frozen=True)
class Source:
    """One reading of a file. Unpickling it makes the module again, in a process that lacks it."""

    module: str
    path: str
    text: bytes

    def run(self) -> ModuleType:
        module = ModuleType(self.module)
        module.__file__ = self.path
        vars(module)["__source__"] = self
        sys.modules[self.module] = module  # where pickle and dataclasses look for it
        try:
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[self.module]
            raise InputError(_at_its_line(error, self.path)) from error
        return module

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, astuple(self)


def _unpickled(module: str, path: str, text: bytes) -> Source:
    source = Source(module, path, text)
    if module not in sys.modules:
        source.run()
    return source


def source_of(rules: Rules) -> Source | None:
    """For rules from a file, what that file held."""
    return getattr(sys.modules.get(type(rules).__module__), "__source__", None)


def split(given: PathLike) -> tuple[str, str]:
    """The file, and the name of a class in it, if there is one."""
    found = re.fullmatch(r"(.*\.py)(?::(\w+))?", str(given), re.IGNORECASE)
    if not found:
        raise InputError(f"rules: {str(given)!r} is not a Python file, such as house.py")
    return found[1], found[2] or ""


def read(given: PathLike) -> Rules:
    """Run the file afresh, and make its one subclass of Rules, or the one that is named."""
    path, name = split(given)
    with naming(path):
        source = read_bytes(path)
    module = Source(MODULE + uuid4().hex, path, source).run()
    classes = {
        each.__name__: each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Rules) and each is not Rules
    }
    if name and name not in classes:
        raise unknown(f"{path}, the class", name, classes)
    if not classes:
        raise InputError(f"{path}: has no class such as `class Ours(mp.Rules):`")
    if not name and len(classes) > 1:
        raise InputError(f"{path}: has {', '.join(classes)}; name one, as in {path}:{max(classes)}")
    name = name or next(iter(classes))
    try:
        return classes[name]()
    except Exception as error:
        raise InputError(_at_its_line(error, path)) from error


def fault(rules: Rules, method: str, error: Exception) -> str:
    """For rules from a file, an error in a method with its line. For other rules, nothing."""
    source = source_of(rules)
    if source is None:
        return ""
    code = getattr(getattr(rules, method), "__code__", None)
    first_line = code.co_firstlineno if code and code.co_filename == source.path else None
    return _at_its_line(error, source.path, first_line)


def _at_its_line(error: BaseException, path: str, line: int | None = None) -> str:
    """`line` serves if the error was raised outside the file, as for an answer that is refused."""
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == path:
            line = frame.lineno
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == path:
        line = error.lineno
        cause = f"{type(error).__name__}: {error.msg}"
    return f"{path}, line {line}: {cause}" if line else f"{path}: {cause}"
