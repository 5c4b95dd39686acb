"""The public names, for the tests that walk them all."""

import ast
import functools
import inspect
import itertools
import re
from pathlib import Path

import puntobanco as pb

PUBLIC = {
    f"{prefix}{name}": getattr(module, name)
    for prefix, module in {"": pb, "reference.": pb.reference, "typing.": pb.typing}.items()
    for name in module.__all__
}


CLASSES = {
    name: value
    for name, value in PUBLIC.items()
    if inspect.isclass(value) and not name.startswith("typing.")
}


def members(kind):
    """The functions behind its public methods and properties, its private bases' included."""
    for base in kind.__mro__:
        if base.__module__.startswith("puntobanco"):
            for name, member in vars(base).items():
                found = (getattr(member, key, None) for key in ("fget", "func", "__func__"))
                function = next(filter(None, found), member)
                if not name.startswith("_") and inspect.isfunction(function):
                    yield name, function


def constructor(kind):
    """One that is written out, and not made by `dataclass` or `Enum`."""
    for name in ("__init__", "__new__"):
        function = vars(kind).get(name) and getattr(kind, name)
        if inspect.isfunction(function) and inspect.getfile(function).startswith(pb.__path__[0]):
            return function
    return None


FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)} | {
    f"{name}.{member}": function
    for name, kind in CLASSES.items()
    for member, function in members(kind)
}


@functools.cache
def modules():
    """The statements of each module that can define a public class or alias."""
    sources = (path.read_text("utf-8") for path in Path(pb.__path__[0]).rglob("*.py"))
    telling = re.compile(
        rf"^(\w+: (TypeAlias|Mapping)|class ({'|'.join(CLASSES)})\b)", re.MULTILINE
    )
    return [ast.parse(source).body for source in sources if telling.search(source)]


@functools.cache
def assignments():
    """By name: the value as written, and whether a docstring follows."""
    return {
        node.target.id: (node.value, isinstance(after, ast.Expr))
        for body in modules()
        for node, after in itertools.zip_longest(body, body[1:])
        if isinstance(node, ast.AnnAssign)
    }


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]
