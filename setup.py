"""Compile every kernel source once per variant and dtype, and link them into lanewise._core."""

import os
import platform
import re
import shlex
import sysconfig
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# CFLAGS overrides the flags before it but not those after: results must not depend on the compiler,
# so it may not fuse or reorder floating-point operations.
COMMON_FLAGS = [
    *("-std=gnu11", "-O2", "-g0", "-Wall", "-Wextra", "-fvisibility=hidden"),
    *shlex.split(os.environ.get("CFLAGS", "")),
    *("-ffp-contract=off", "-fno-fast-math", "-fno-math-errno", "-fno-trapping-math"),
    *("-fwrapv", "-fno-strict-aliasing"),
]
AVX2_FLAGS = ["-mavx2", "-mfma", "-mf16c", "-mbmi2"]
SCALAR = {"scalar": ["-fno-tree-vectorize", "-fno-tree-slp-vectorize"]}
X86_64 = {
    "avx512": [*AVX2_FLAGS, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"],
    "avx2": AVX2_FLAGS,
    "sse4": ["-msse4.2"],
}
VECTOR_VARIANTS = {"x86_64": X86_64, "aarch64": {"neon": []}, "arm64": {"neon": []}}

ARCHITECTURE = sysconfig.get_platform().rpartition("-")[2]
if ARCHITECTURE == "universal2":  # no variant's flags suit both halves of a fat macOS binary
    ARCHITECTURE = platform.machine()
    os.environ["ARCHFLAGS"] = f"-arch {ARCHITECTURE}"


def variants() -> dict[str, list[str]]:
    """The flags of each variant of the target; LANEWISE_BUILD_VARIANTS narrows the vector ones."""
    available = VECTOR_VARIANTS.get(ARCHITECTURE, {})
    wanted = os.environ.get("LANEWISE_BUILD_VARIANTS", ",".join(available)).split(",")
    return {name: flags for name, flags in available.items() if name in wanted} | SCALAR


def units() -> list[tuple[Path, str, list[str]]]:
    """Each compilation: its source, its object folder and its flags."""
    found = []
    for source in sorted(Path("csrc").rglob("*.c")):
        if source.parent.name == "runtime":
            found.append((source, "runtime", []))
            continue
        listed = re.search(r"^// dtypes: (.*)$", source.read_text(), re.MULTILINE)
        if not listed:
            raise ValueError(f"{source} has no line that starts with '// dtypes: '")
        for (variant, flags), dtype in product(variants().items(), listed[1].split()):
            macros = [
                *(f"-DVARIANT={variant}", f'-DVARIANT_HEADER="{variant}.h"'),
                *(f"-DDTYPE=LW_{dtype.upper()}", f"-DDTYPE_NAME={dtype}"),
            ]
            found.append((source, f"{variant}/{dtype}", flags + macros))
    return found


def is_current(target: Path) -> bool:
    """Whether the object is newer than this script and every file that the compiler read for it."""
    if not target.exists():
        return False
    read = target.with_suffix(".d").read_text().partition(": ")[2].replace("\\\n", " ").split()
    built = target.stat().st_mtime
    return all(
        path.exists() and path.stat().st_mtime < built for path in map(Path, [*read, __file__])
    )


class BuildVariants(build_ext):
    def build_extension(self, extension: Extension) -> None:
        # pip gives each build a new temporary folder. This one lasts, and is the compiler's own.
        setting = [*self.compiler.compiler_so, self.get_ext_filename("lanewise._core")]
        objects_folder = Path(f"build/objects-{zlib.crc32(shlex.join(setting).encode()):08x}")

        def compile_unit(source: Path, folder: str, flags: list[str]) -> str:
            output = str(objects_folder / folder)
            (target,) = self.compiler.object_filenames([str(source)], output_dir=output)
            if self.force or not is_current(Path(target)):
                self.compiler.compile(
                    [str(source)],
                    output_dir=output,
                    include_dirs=extension.include_dirs,
                    extra_postargs=[*COMMON_FLAGS, *flags, "-MMD"],
                )
            return target

        # The binding is the longest compilation, so it starts first and runs beside the kernels.
        # Cython tells the included files' tracebacks apart only by their lines in C.
        flags = ["-Wno-unused-parameter", "-DCYTHON_CLINE_IN_TRACEBACK=1"]
        binding = (Path(extension.sources[0]), "binding", flags)
        kernels = units() if extension.name == "lanewise._core" else []
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(lambda unit: compile_unit(*unit), [binding, *kernels]))
        self.compiler.link_shared_object(
            objects,
            self.get_ext_fullpath(extension.name),
            libraries=["m"],
            extra_postargs=["-pthread"],
        )


modules = [
    Extension(f"lanewise.{source.stem}", [str(source)], include_dirs=["csrc", numpy.get_include()])
    for source in sorted(Path("pyx").glob("*.pyx"))
]
setup(
    ext_modules=cythonize(modules, build_dir="build", include_path=["pyx"]),
    cmdclass={"build_ext": BuildVariants},
)
