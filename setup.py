"""Builds the extension modules and the source archive. Everything else is in pyproject.toml."""

import os
import re
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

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

    def get_ext_filename(self, fullname: str) -> str:
        """Python 3.15 prefers `.abi3-x86_64-linux-gnu.so`, which earlier ones cannot import."""
        return re.sub(r"\.abi3-[^.]+\.so$", ".abi3.so", super().get_ext_filename(fullname))


class SourceArchive(sdist):
    """Has the manual, and all that the tests and benchmarks need to run."""

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        found = (path for name in ("benchmarks", "docs", "tests") for path in Path(name).rglob("*"))
        more = {str(path) for path in found if path.is_file() and path.suffix != ".pyc"}
        super().make_release_tree(base_dir, sorted({*files, *more}))


def description() -> str:
    """The README for a package index, where links to the project's own files would be dead."""
    text = re.sub(r"!\[[^]]*\]\([^):]+\)\n*", "", Path("README.md").read_text("utf-8"))
    text = re.sub(r"\[([^]]+)\]\(([^):#]+)[^):]*\)", r"\1 (`\2`)", text)
    return f"{text}\nThe pages named above are in the source archive.\n"


setup(
    ext_modules=[*MODULES, extension(SHARED)],
    long_description=description(),
    long_description_content_type="text/markdown",
    cmdclass={"build_ext": Build, "sdist": SourceArchive},
    options={
        "build_ext": {"parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"} if LIMITED_API else {},
    },
)
