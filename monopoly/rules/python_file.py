"""Rules of your own from a Python file, such as "house.py" or "house.py:SnakeEyes"."""

import re
import sys
import traceback
from types import ModuleType

from .._support.digest import digest
from .._support.text import PathLike
from ..errors import InputError, unknown
from ..io.files import naming, read_bytes
from .questions import Rules

MODULE = "monopoly_rules_"  # how the name of such a file's module starts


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
    module = ModuleType(MODULE + digest(source))
    module.__file__ = path
    sys.modules[module.__name__] = module  # where pickle and dataclasses look for it
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(_at_its_line(error, path)) from error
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
    module = sys.modules.get(type(rules).__module__)
    if module is None or not module.__name__.startswith(MODULE):
        return ""
    code = getattr(getattr(rules, method), "__code__", None)
    first_line = code.co_firstlineno if code and code.co_filename == module.__file__ else None
    return _at_its_line(error, str(module.__file__), first_line)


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
