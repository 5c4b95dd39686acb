"""The C baseline, and what every benchmark records about the machine."""

import functools
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

COMPILER = os.environ.get("CC", "cc")


@functools.cache
def _baseline_program():
    folder = tempfile.TemporaryDirectory()
    program = Path(folder.name) / "baseline"
    source = Path(__file__).with_name("baseline.c")
    subprocess.run([COMPILER, "-O3", "-march=native", source, "-o", program], check=True)
    return program, folder  # the folder lasts as long as the cache


def run_baseline(shoes=300_000):
    """The fastest of three runs of baseline.c, as the JSON that it prints."""
    command = [_baseline_program()[0], str(shoes)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(3)]
    return max(runs, key=lambda run: run["rounds_per_second"])


def describe():
    """The CPU, the compiler and the Python."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    cpu = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    name = cpu.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in cpu:
        name += f" (family {cpu['cpu family']}, model {cpu['model']})"
    compiler = subprocess.check_output([COMPILER, "--version"], text=True).splitlines()[0]
    return f"{os.cpu_count()} cores of {name}, {compiler}, Python {platform.python_version()}"


def peak_megabytes(code):
    """The peak resident memory of a fresh Python that runs `code`. Linux only."""
    report = "\nprint([l.split()[1] for l in open('/proc/self/status') if 'VmHWM' in l][0])"
    output = subprocess.check_output([sys.executable, "-c", code + report])
    return int(output.split()[-1]) * 1024 / 1e6
