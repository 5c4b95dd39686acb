"""Every public name, member and argument is documented."""

import dataclasses
import enum
import inspect
import re

import pytest
from public import CLASSES, FUNCTIONS, assignments, constructor, parameters

import puntobanco as pb


def section(value, title):
    """The names that a section of a Google-style docstring describes."""
    found = re.search(rf"^{title}:\n((?: .*\n?)+)", inspect.cleandoc(value.__doc__), re.MULTILINE)
    return re.findall(r"^    \**(\w+): \S", found[1], re.MULTILINE) if found else []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_documents_its_arguments(name):
    function = FUNCTIONS[name]
    assert function.__doc__
    assert section(function, "Args") == parameters(function)


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_documents_its_arguments_and_fields(name):
    kind = CLASSES[name]
    assert not (kind.__doc__ or f"{name}(").startswith(f"{name}(")  # as `dataclass` would write
    if (made := constructor(kind)) and kind is not pb.Rounds:  # whose arguments are its fields
        assert section(kind, "Args") == parameters(made)
    if dataclasses.is_dataclass(kind):
        fields = {f.name for f in dataclasses.fields(kind) if not f.name.startswith("_")}
        assert set(section(kind, "Attributes")) == fields
    if issubclass(kind, enum.Enum):
        assert section(kind, "Attributes") == list(kind.__members__)


def test_aliases_and_tables_are_documented():
    for name in ["catalogue", "systems", *pb.typing.__all__]:
        if name in assignments():
            assert assignments()[name][1], name
        else:
            assert getattr(pb.typing, name).__doc__, name
