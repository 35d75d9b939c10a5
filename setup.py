"""Compile the kernels. Everything else about the package is in pyproject.toml.

MISHEARD_KERNELS=compiled makes a failed compilation fatal, and MISHEARD_KERNELS=python skips it.
Unset, the kernels are compiled where a C compiler works and run as Python elsewhere.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

FORM = os.environ.get("MISHEARD_KERNELS", "")
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # C types come from the .pxd alone
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
    "binding": False,
}


class BuildKernels(build_ext):
    def run(self):
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            if FORM == "compiled":
                raise
            # Compiled kernels call each other in C, so it is all of them or none.
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []
            self.warn(f"the kernels were not compiled and will run as Python: {error}")


def kernels():
    if FORM == "python":
        return []
    # A hot loop that straddles two cache lines takes a fifth longer.
    flags = [] if sys.platform == "win32" else ["-O3", "-g0", "-falign-loops=64"]
    extensions = [
        Extension(
            ".".join(types.with_suffix("").parts[1:]),
            [types.with_suffix(".py").as_posix()],
            extra_compile_args=flags,
        )
        for types in sorted(Path("src/misheard/kernels").rglob("*.pxd"))
        if types.stem != "machine"
    ]
    # Cython does not see every .pxd that a kernel depends on, so older C may be stale.
    return cythonize(
        extensions,
        build_dir="build",
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        force=True,
    )


setup(ext_modules=kernels(), cmdclass={"build_ext": BuildKernels})
