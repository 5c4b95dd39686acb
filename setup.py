"""Builds the extension modules. Everything else is in pyproject.toml."""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/puntobanco/_core")
CHECKED = os.environ.get("PUNTOBANCO_CHECKED") == "1"  # bounds checks, for sanitizer runs
LIMITED_API = not sysconfig.get_config_var("Py_GIL_DISABLED")  # free-threaded Python has none


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in CORE.glob(pattern))


# A user's CFLAGS replace Python's, so -O3 is asked for here. Fused multiply-add would round
# expectations differently from one kernel to the next. Python's -fwrapv slows index
# arithmetic, and nothing here relies on it. There is no -march: each kernel names
# its own instruction set, and one is chosen at run time.
OPTIMISE = ["-O2"] if CHECKED else ["-O3", "-g0"]
GNU_FLAGS = [*OPTIMISE, "-ffp-contract=off", "-fno-wrapv"]  # gcc, clang and MinGW
MSVC_FLAGS = ["/O2", "/std:c11"]

SHARED = "puntobanco._core._cython"  # Cython's own support code, compiled once for all


def extension(name: str, *sources: str) -> Extension:
    return Extension(
        name,
        sources=files(*sources),
        depends=files("*.pxd", "kernels/*.h"),
        include_dirs=[(CORE / "kernels").as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if LIMITED_API else [],
        py_limited_api=LIMITED_API,
    )


# The kernels are linked into the dealer, and the other modules reach them through it.
MODULES = [
    extension(
        f"puntobanco._core.{path.stem}", path.name, *["kernels/*.c"] * (path.stem == "dealer")
    )
    for path in sorted(CORE.glob("*.pyx"))
]


class Build(build_ext):
    """Runs Cython only to build: an installer runs this file twice more, just for metadata."""

    def build_extensions(self) -> None:
        translated = cythonize(
            self.extensions,
            shared_utility_qualified_name=SHARED,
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
        )
        sources = {module.name: module.sources for module in translated}
        flags = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else GNU_FLAGS
        for module in self.extensions:
            module.sources, module.extra_compile_args = sources[module.name], flags
        super().build_extensions()


setup(
    ext_modules=[*MODULES, extension(SHARED)],
    cmdclass={"build_ext": Build},
    options={
        "build_ext": {"parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"} if LIMITED_API else {},
    },
)
