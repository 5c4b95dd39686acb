"""The pictures of systems and roads in the docs are those that the pages' commands draw today.

To remake them, run `python tests/test_doc_pictures.py`.

Pixels differ between versions of Matplotlib, so each file holds a digest of what was drawn in it
(the words, the lines and the bars), and the test compares that.
"""

import contextlib
import hashlib
import re
import shlex
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, PngImagePlugin

from puntobanco._cli.main import app

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "pictures"
PAGES = [DOCS / "player.md", DOCS / "systems.md"]


def commands():
    """By the name of each picture that a page shows, the command on that page which draws it."""
    found = {}
    for page in PAGES:
        text = page.read_text("utf-8")
        for name in re.findall(r"\]\(pictures/(.+?)\)", text):
            line = rf"^\$ puntobanco (.* --plot {re.escape(name)}.*)$"
            (command,) = re.findall(line, text, re.MULTILINE)
            found[name] = shlex.split(command)
    return found


def draw(words, save):
    """Run the command, with `save` in place of `Figure.savefig`. Returns the figure."""
    with mock.patch.object(Figure, "savefig", autospec=True, side_effect=save) as savefig:
        app(words, standalone_mode=False)
    return savefig.call_args.args[0]


def digest(figure):
    def rounded(numbers):
        return [f"{number:.5g}" for number in np.ravel(numbers)]

    drawn = [rounded(figure.get_size_inches()), figure.get_suptitle()]
    for axes in figure.axes:
        legend = axes.get_legend()
        texts = [*axes.texts, *([legend.get_title(), *legend.texts] if legend else [])]
        drawn += [axes.get_title(), axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel()]
        drawn += [text.get_text() for text in texts]
        drawn += [
            (rounded(line.get_xydata()), line.get_color(), line.get_linestyle(), line.get_marker())
            for line in axes.lines
        ]
        drawn += [list(map(rounded, bars.get_data()[:2])) for bars in axes.patches]
    return hashlib.sha256(repr(drawn).encode()).hexdigest()


def test_every_picture_is_on_a_page():
    text = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    shown = set(re.findall(r"\]\(pictures/(.+?)\)", text))
    assert {path.name for path in PICTURES.iterdir()} == shown


@pytest.mark.parametrize("name", commands())
def test_a_picture_is_what_its_command_draws(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Image.open(PICTURES / name) as picture:
        stored = picture.info["digest"]
    assert stored == digest(draw(commands()[name], None)), "run python tests/test_doc_pictures.py"


def remake():
    for name, words in commands().items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            notes = PngImagePlugin.PngInfo()
            notes.add_text("digest", digest(draw(words, Figure.savefig)))
            with Image.open(name) as picture:
                small = picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
        small.save(PICTURES / name, optimize=True, pnginfo=notes)


if __name__ == "__main__":
    remake()
