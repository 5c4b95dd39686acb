import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("options", "most"),
    [("--known Kh,?,6-9 --bet all", 5), ("--peek 1,2,3,4", 5), ("--peek 1,2,3,4,5", 15)],
)
def test_command(fastest, figure, options, most):
    command = [sys.executable, "-m", "puntobanco", "odds", *options.split()]
    seconds, _ = fastest(lambda: subprocess.check_output(command), rounds=3)
    figure(f"puntobanco odds {options}", seconds, "s", most=most)
