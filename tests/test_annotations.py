"""Every type in a public annotation can be imported from a public module."""

import ast
import inspect
import itertools
import re
import textwrap
import typing

import numpy as np
from public import CLASSES, FUNCTIONS, PUBLIC, assignments, constructor, modules, parameters

import puntobanco as pb
from puntobanco._game.conditions import ATTRIBUTES


def classes_in(hint):
    if isinstance(hint, list):
        return [kind for each in hint for kind in classes_in(each)]
    origin = typing.get_origin(hint) or hint
    return [origin] * inspect.isclass(origin) + classes_in(list(typing.get_args(hint)))


def public_hints():
    # Matplotlib is an extra, so `plot` names its figure without importing it.
    constructors = {name: constructor(kind) for name, kind in CLASSES.items()}
    for name, function in (FUNCTIONS | constructors).items():
        if function:
            hints = typing.get_type_hints(function, localns={"Figure": object})
            assert hints.keys() == {*parameters(function), "return"}, name
            yield from ((f"{name}({key})", hint) for key, hint in hints.items())
    for name, kind in CLASSES.items():
        hints = typing.get_type_hints(kind).items()
        yield from ((f"{name}.{key}", hint) for key, hint in hints if not key.startswith("_"))


def test_every_class_in_a_public_annotation_is_public():
    private = [
        (where, kind)
        for where, hint in public_hints()
        for kind in classes_in(hint)
        if kind.__module__.startswith("puntobanco") and kind not in PUBLIC.values()
    ]
    assert private == []


def test_every_alias_in_a_public_annotation_is_public():
    """An alias is gone by the time that a hint is made, so this reads the source."""
    written = [assignments()[name][0] for name in pb.typing.__all__ if name in assignments()]
    for function in filter(None, [*FUNCTIONS.values(), *map(constructor, CLASSES.values())]):
        (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
        written += [node.args, node.returns]
    public_docstrings = set(map(inspect.getdoc, CLASSES.values()))  # a name may be used twice
    for node in itertools.chain(*modules()):
        if isinstance(node, ast.ClassDef) and ast.get_docstring(node) in public_docstrings:
            fields = (each for each in node.body if isinstance(each, ast.AnnAssign))
            written += [f.annotation for f in fields if not f.target.id.startswith("_")]
    used = {node.id for tree in written for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert {"Number", "FaultKind"} <= used
    assert used & assignments().keys() <= set(pb.typing.__all__)


def test_the_columns_of_rounds_have_the_types_that_they_declare():
    rounds, hints = next(pb.blocks(shoes=1, seed=1)), typing.get_type_hints(pb.Rounds)
    assert hints.keys() | {"size", "natural"} >= ATTRIBUTES.keys()
    for name, hint in hints.items():
        (scalar,) = (kind for kind in classes_in(hint) if issubclass(kind, np.generic))
        assert getattr(rounds, name).dtype.type is scalar, name
        assert re.search(rf"\b{name}\b", pb.Rounds.__doc__)


def test_a_star_import_leaves_the_standard_typing_alone():
    assert "typing" not in pb.__all__
