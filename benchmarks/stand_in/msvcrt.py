"""What pybaccarat imports from Windows, so that it installs and runs elsewhere."""

import sys

if "pybaccarat" not in sys.modules:  # the standard library takes this module to mean Windows
    raise ModuleNotFoundError("No module named 'msvcrt'", name="msvcrt")


def getch():
    raise EOFError("the comparison reads no keys")
