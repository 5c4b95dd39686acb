"""What tells one function from another in a checkpoint, which stores no code."""

import dis
import functools
import hashlib
import inspect
import itertools
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..._game.procedure import Procedure, pack_procedure
from .answers import Answer, Statistic

_SCALARS = (bool, float, complex, str, bytes, type(None), type(...))
_DEEPEST, _DEEPEST_QUOTED = 40, 8
_MAX_OBJECTS = 20_000  # a library that no installer recorded can lead on almost without end


def fingerprint(function: Statistic, trial: Callable[[], Answer]) -> dict[str, str]:
    """Digests, by name, of the function's code, each value that it reads, and its `trial` answer.

    Two functions differ if a part that both have differs. Left out is whatever the trial changes,
    such as a counter or a cache. Bytecode is named for its version of Python.
    """
    before, result = _FunctionReader(function).parts, {"version": "2"}
    with suppress(TypeError, ValueError):  # the run itself reports a fault, on its own shoes
        result["result on the first block"] = _digest(_rounded_answer(trial()))
    after = _FunctionReader(function).parts
    return {name: part for name, part in before.items() if after.get(name) == part} | result


def changed_part(
    saved: dict[str, str], today: dict[str, str], function: Statistic | None
) -> str | None:
    """The first part in which two fingerprints differ. `function` is `today`'s, if it is at hand.

    Version 1 looked into libraries outside site-packages, and at the line numbers of inner classes.
    So the function is read again in that way before a checkpoint of that version is refused.
    """
    changed = [name for name, part in saved.items() if today.get(name, part) != part]
    if changed and function is not None and "version" not in saved:
        with suppress(Exception):  # then version 1 cannot have saved this function
            earlier = _FunctionReader(function, version=1).parts
            changed = [name for name in changed if earlier.get(name) != saved[name]]
    return changed[0] if changed else None


def _digest(description: object) -> str:
    content = description if isinstance(description, bytes) else ascii(description).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def _rounded_answer(answer: Answer) -> list[str]:
    """Floats to six digits, since two machines may round a sum or a logarithm differently."""
    return sorted(
        ascii((name, value.shape, [_rounded(cell) for cell in value.ravel().tolist()]))
        for name, value in answer.items()
    )


def _rounded(number: Any) -> str:
    return hex(number) if isinstance(number, int) else f"{float(number):.6g}"


def _is_library(module: str | None, version: int) -> bool:
    """Whether the module is installed. A fingerprint has only the name of such a module."""
    if module == "__main__" or module not in sys.modules:
        return False
    file = getattr(sys.modules[module], "__file__", None)
    homes = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    package = module.partition(".")[0]
    if package == "puntobanco" or file is None or any(map(Path(file).is_relative_to, homes)):
        return True
    return version > 1 and _is_installed_elsewhere(Path(file), package)


def _is_installed_elsewhere(file: Path, package: str) -> bool:
    """Whether an installer put the package where it is, as `pip install --target` and Nix do."""
    tops = [path for path in (file, *file.parents) if path.name.partition(".")[0] == package]
    return any(top.name in _installed_in(top.parent) for top in tops)


@functools.cache
def _installed_in(folder: Path) -> set[str]:
    """The names in a folder that the records of its installed distributions list."""
    from importlib.metadata import distributions  # slow to import

    records = (found.read_text("RECORD") or "" for found in distributions(path=[str(folder)]))
    return {row.split(",")[0].split("/")[0] for record in records for row in record.splitlines()}


def _without_line_number(class_body: CodeType) -> Iterator[tuple[str, object]]:
    """The instructions, but for the one that loads `__firstlineno__`, from Python 3.13 on."""
    steps = [step for step in dis.get_instructions(class_body) if step.opname != "EXTENDED_ARG"]
    for step, following in itertools.pairwise(steps):
        if (following.opname, following.argval) != ("STORE_NAME", "__firstlineno__"):
            yield step.opname, step.argval


def _mentions(code: CodeType) -> Iterator[dis.Instruction]:
    """The instructions that name a global or an attribute, those of inner functions included."""
    yield from (step for step in dis.get_instructions(code) if step.opcode in dis.hasname)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _mentions(constant)


class _FunctionReader:
    """Describes a function and all that it leads to, with no address, path or line number."""

    def __init__(self, function: Statistic, version: int = 2) -> None:
        self._version = version
        self.parts: dict[str, str] = {}
        self._enclosing_ids: list[int] = []
        self._objects = 0
        self._classes: dict[int, object] = {}  # the classes read so far, by id: each is read once
        self._functions: dict[FunctionType, str] = {}
        self._part("function", function, ())

    def _part(self, path: str, value: object, names: tuple[str, ...]) -> None:
        description = self._describe(value, path, names)
        if self._objects <= _MAX_OBJECTS or type(value) in (int, *_SCALARS):  # it was read whole
            self.parts[path] = _digest(description)

    def _describe(self, value: Any, path: str, names: tuple[str, ...]) -> object:
        """`names` are the globals and attributes that the code at hand mentions."""
        if type(value) is int:
            return hex(value)
        if type(value) in _SCALARS:
            return value
        if id(value) in self._enclosing_ids or len(self._enclosing_ids) > _DEEPEST:
            return "..."
        if self._version > 1 and type(value) not in (list, tuple):
            self._objects += 1
            if self._objects > _MAX_OBJECTS:
                return "..."
        self._enclosing_ids.append(id(value))
        try:
            return self._look_into(value, path, names)
        except Exception:  # any object may refuse to be read, as `np.ma.masked` does
            if self._version == 1:
                raise
            return type(value).__name__
        finally:
            self._enclosing_ids.pop()

    def _look_into(self, value: Any, path: str, names: tuple[str, ...]) -> object:
        def each(items: Any) -> list[object]:
            return [self._describe(item, f"{path}[{n}]", names) for n, item in enumerate(items)]

        if isinstance(value, CodeType):
            if self._version > 1 and "__firstlineno__" in value.co_names:
                return each(_without_line_number(value))
            layout = value.co_argcount, value.co_names, value.co_exceptiontable
            return value.co_code, layout, each(value.co_consts)
        if isinstance(value, FunctionType) and (
            path == "function" or not _is_library(value.__globals__.get("__name__"), self._version)
        ):
            return self._function(value, path)
        if isinstance(value, ModuleType | type):
            return self._namespace(value, path, names)
        if wrapped := inspect.getattr_static(value, "__wrapped__", None):  # Numba's, or a cache
            return self._describe(getattr(value, "__func__", wrapped), path, names)
        if isinstance(value, property):
            return self._describe(value.fget, path, names)
        if isinstance(value, FunctionType):
            return value.__module__, value.__qualname__
        if isinstance(value, np.ndarray | np.generic):
            cells = each(value.flat) if value.dtype == object else _digest(value.tobytes())
            return value.dtype.str, value.shape, cells
        if type(value) in (list, tuple):
            return each(value)
        if isinstance(value, set | frozenset | Mapping):
            items = value.items() if isinstance(value, Mapping) else value
            # Text quoted within text doubles its backslashes at each level, so hash deep items.
            deep = self._version > 1 and len(self._enclosing_ids) > _DEEPEST_QUOTED
            return sorted(map(_digest if deep else ascii, each(items)))
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # it has no state to store, as a lock or an open file has none
            return type(value).__name__, getattr(value, "__name__", None)
        if isinstance(reduced, str):
            return reduced
        if isinstance(value, Procedure):  # as it is stored, so that a new field changes no digest
            reduced = (*reduced[:2], pack_procedure(value), *reduced[3:])
        return each(list(part) if isinstance(part, Iterator) else part for part in reduced)

    def _function(self, function: FunctionType, path: str) -> str:
        if function not in self._functions:
            self._functions[function] = path
            code, space = function.__code__, function.__globals__
            mentions = list(_mentions(code))
            names = tuple(step.argval for step in mentions)
            self._part(f"code of {path} in {sys.implementation.cache_tag}", code, ())
            read = {
                step.argval: space[step.argval]
                for step in mentions
                if step.opname == "LOAD_GLOBAL" and step.argval in space
            }
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                with suppress(ValueError):  # a variable that has no value yet
                    read[name] = cell.cell_contents
            read.pop("__classdict__", None)  # for Python 3.14's annotations; it has a line number
            read |= function.__kwdefaults__ or {}
            arguments = reversed(code.co_varnames[: code.co_argcount])
            read |= zip(arguments, reversed(function.__defaults__ or ()), strict=False)
            for name, value in read.items():
                self._part(f"{path}.{name}", value, names)
        return self._functions[function]

    def _namespace(self, space: ModuleType | type, path: str, names: tuple[str, ...]) -> object:
        is_class = isinstance(space, type)
        if _is_library(space.__module__ if is_class else space.__name__, self._version):
            return space.__name__
        if is_class and self._version > 1:
            if id(space) in self._classes:
                return "class"
            self._classes[id(space)] = space
        for name in sorted({*dir(space)} if is_class else {*names} & {*vars(space)}):
            member = inspect.getattr_static(space, name, None)
            if isinstance(member, FunctionType) or not name.startswith("__"):
                self._part(f"{path}.{name}", member, names)
        return "class" if is_class else "module"
