"""Compile every module that has a .pxd beside it. Without a C compiler they run as Python."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # C types come from the .pxd; annotations are for mypy
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# A fused multiply-add rounds differently, which could flip a tie that the reference tool keeps.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]
JOBS = os.cpu_count() or 1

if __name__ == "__main__":
    sources = [types.with_suffix(".py") for types in sorted(Path("src").rglob("*.pxd"))]
    extensions = cythonize(
        [
            Extension(".".join(path.with_suffix("").parts[1:]), [path.as_posix()])
            for path in sources
        ],
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives=DIRECTIVES,
    )
    for extension in extensions:
        extension.extra_compile_args = FLAGS
        extension.optional = True
    setup(ext_modules=extensions, options={"build_ext": {"parallel": JOBS}})
