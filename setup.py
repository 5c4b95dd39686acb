"""Builds the one extension module. Everything else is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("src/puntobanco/_core")
CHECKED = os.environ.get("PUNTOBANCO_CHECKED") == "1"  # bounds checks, for sanitizer runs


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in CORE.glob(pattern))


# A user's CFLAGS replace Python's, so -O3 is asked for here. Fused multiply-add would round
# expectations differently from one kernel to the next. Python's -fwrapv slows index
# arithmetic, and nothing here relies on it. There is no -march: each kernel names
# its own instruction set, and one is chosen at run time.
OPTIMISE = ["-O1"] if CHECKED else ["-O3", "-g0"]
FLAGS = (
    ["/O2", "/std:c11"]
    if sys.platform == "win32"
    else [*OPTIMISE, "-ffp-contract=off", "-fno-wrapv"]
)

native = Extension(
    "puntobanco._core.native",
    sources=files("native.pyx", "kernels/*.c"),
    depends=files("*.pyx", "*.pxd", "*.pxi", "kernels/*.h"),
    include_dirs=[(CORE / "kernels").as_posix()],
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
    extra_compile_args=FLAGS,
)

setup(
    ext_modules=cythonize(
        [native],
        build_dir="build/cython",
        force=True,  # a changed directive regenerates nothing otherwise
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
        },
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
