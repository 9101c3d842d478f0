"""Compile each pyx/*.pyx into a module of its own, and link the C sources into lanewise._core.

Every kernel source is compiled once for each variant and dtype.
"""

import os
import platform
import re
import shlex
import subprocess
import sys
import sysconfig
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import resources
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import PlatformError

# Results must not depend on the compiler, so it may not fuse or reorder floating-point operations.
# CFLAGS overrides the default flags but not the required ones.
DEFAULT_FLAGS = ["-std=gnu11", "-O2", "-g0", "-Wall", "-Wextra", "-fvisibility=hidden"]
REQUIRED_FLAGS = [
    *("-ffp-contract=off", "-fno-fast-math", "-fno-math-errno", "-fno-trapping-math"),
    *("-fwrapv", "-fno-strict-aliasing"),
]
# These are removed, because no later flag undoes them in every compiler. Some change results, and
# some link in code that changes the arithmetic of the whole process, as by flushing subnormals.
INEXACT_FLAG = re.compile(
    r"--?f?(fast-math|unsafe-math-optimizations|single-precision-constant|approx-func)"
    r"|-f(fp-model|fp-eval-method|denormal-fp-math(-f32)?)=.*"
    r"|-m(daz-ftz|pc(32|64|80)|fpmath=.*)"
)
# The x87 unit rounds twice. One-lane vectors would travel in MMX registers, and corrupt its stack.
I386_FLAGS = ["-msse2", "-mfpmath=sse", "-mno-mmx", "-Wno-psabi"]
# Python's headers take any compiler but Microsoft's for a 32-bit one. Zig keeps frame pointers.
WINDOWS_FLAGS = ["-DMS_WIN64=", "-fomit-frame-pointer"]
BINDING_FLAGS = [
    "-Wno-unused-parameter",
    # Cython tells the included files' tracebacks apart only by their lines in C.
    "-DCYTHON_CLINE_IN_TRACEBACK=1",
    # By default, the headers of NumPy 2.0 to 2.2 hide the memory handlers.
    "-DNPY_TARGET_VERSION=NPY_2_0_API_VERSION",
]

AVX2_FLAGS = ["-mavx2", "-mfma", "-mf16c", "-mbmi2"]
SCALAR_FLAGS = ["-fno-tree-vectorize", "-fno-tree-slp-vectorize"]
# By the macro that the compiler defines for the architecture.
VECTOR_VARIANTS = {
    "__x86_64__": {
        "avx512": [*AVX2_FLAGS, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"],
        "avx2": AVX2_FLAGS,
        "sse4": ["-msse4.2"],
    },
    "__AARCH64EL__": {"neon": []},
}

THREADING = "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""

# No variant's flags suit both halves of a fat macOS binary.
if sysconfig.get_platform().endswith("universal2"):
    os.environ["ARCHFLAGS"] = f"-arch {platform.machine()}"

# Without this, ccache would keep nothing that uses a precompiled header.
os.environ.setdefault("CCACHE_SLOPPINESS", "pch_defines,time_macros")


def exact(command: list[str]) -> list[str]:
    """The command without the flags that trade results for speed."""
    kept = (word for word in command if not INEXACT_FLAG.fullmatch(word))
    return ["-O3" if word == "-Ofast" else word for word in kept]


def use_zig(command: build_ext) -> None:
    """Microsoft's compiler lacks GNU C's vectors. Zig's is Clang, and pip can install it."""
    # Only setuptools provides this module.
    from distutils.unixccompiler import UnixCCompiler

    if sysconfig.get_platform() != "win-amd64":
        raise PlatformError(f"lanewise needs x86-64 on Windows, not {sysconfig.get_platform()}")
    zig = [str(resources.files("ziglang") / "zig.exe"), "cc", "-target", "x86_64-windows-gnu"]
    command.compiler = UnixCCompiler()
    command.compiler.set_executables(compiler_so=zig, linker_so=[*zig, "-shared", "-s"])
    command.compiler.set_include_dirs(command.include_dirs)
    command.compiler.set_library_dirs(command.library_dirs)
    command.compiler.add_library(f"python{sysconfig.get_config_var('py_version_nodot')}{THREADING}")
    if THREADING:  # Windows has one pyconfig.h for both kinds of Python
        command.compiler.define_macro("Py_GIL_DISABLED", "1")


def predefined_macros(compiler: list[str]) -> dict[str, str]:
    # Zig looks a source up in its cache, so it is given a real file and not the null device.
    with TemporaryDirectory() as folder:
        (empty := Path(folder, "empty.c")).touch()
        listing = subprocess.check_output([*compiler, "-w", "-dM", "-E", empty], text=True)
    return dict(re.findall(r"^#define (\w+) (.*)$", listing, re.MULTILINE))


def common_flags(compiler: list[str]) -> list[str]:
    flags = [*DEFAULT_FLAGS, *exact(shlex.split(os.environ.get("CFLAGS", ""))), *REQUIRED_FLAGS]
    macros = predefined_macros(compiler)
    if "__i386__" in macros:
        flags += I386_FLAGS
    if "_WIN64" in macros:
        if "__clang__" not in macros:
            raise PlatformError("lanewise needs Clang for Windows, where GCC misaligns AVX vectors")
        flags += WINDOWS_FLAGS
    # 16 differs from 0 only for _Float16.
    method = predefined_macros([*compiler, *flags]).get("__FLT_EVAL_METHOD__", "0")
    if method not in ("0", "16"):
        raise PlatformError(
            f"lanewise needs each float operation rounded to its own type, but FLT_EVAL_METHOD is "
            f"{method}, not 0, with: {shlex.join(compiler)}"
        )
    return flags


def variants(compiler: list[str]) -> dict[str, list[str]]:
    """The flags of each variant of the target; LANEWISE_BUILD_VARIANTS narrows the vector ones."""
    macros = predefined_macros(compiler)
    available = next((found for name, found in VECTOR_VARIANTS.items() if name in macros), {})
    wanted = os.environ.get("LANEWISE_BUILD_VARIANTS", ",".join(available)).split(",")
    chosen = {name: flags for name, flags in available.items() if name in wanted}
    # With this pass, GCC 11 crashes on some comparisons of one-lane vectors.
    workaround = ["-fno-tree-ter"] if macros.get("__GNUC__") == "11" else []
    return chosen | {"scalar": [*SCALAR_FLAGS, *workaround]}


def units(flags_by_variant: dict[str, list[str]]) -> list[tuple[Path, str, list[str]]]:
    """Each compilation of a C source: the source, its object folder and its flags."""
    found = []
    for source in sorted(Path("csrc").rglob("*.c")):
        if source.parent.name == "runtime":
            found.append((source, "runtime", []))
            continue
        listed = re.search(r"^// dtypes: (.*)$", source.read_text("utf-8"), re.MULTILINE)
        if not listed:
            raise ValueError(f"{source} has no line that starts with '// dtypes: '")
        for (variant, flags), dtype in product(flags_by_variant.items(), listed[1].split()):
            macros = [
                *(f"-DVARIANT={variant}", f'-DVARIANT_HEADER="{variant}.h"'),
                *(f"-DDTYPE=LW_{dtype.upper()}", f"-DDTYPE_NAME={dtype}"),
            ]
            found.append((source, f"{variant}/{dtype}", flags + macros))
    return found


def is_current(target: Path, dependencies: Path) -> bool:
    """Whether the target is newer than this script and every file that was read to make it."""
    if not (target.exists() and dependencies.exists()):
        return False
    read = dependencies.read_text().partition(": ")[2].replace("\\\n", " ").split()
    built = target.stat().st_mtime
    return all(
        path.exists() and path.stat().st_mtime < built for path in map(Path, [*read, __file__])
    )


class BuildVariants(build_ext):
    def build_extensions(self) -> None:
        if sys.platform == "win32":
            use_zig(self)
        compiler = exact(self.compiler.compiler_so)
        self.compiler.set_executables(
            compiler_so=compiler, linker_so=exact(self.compiler.linker_so)
        )
        self.flags = common_flags(compiler)
        # pip gives each build a new temporary folder. This one lasts, and is the compiler's own.
        setting = [*compiler, self.get_ext_filename("lanewise._core")]
        self.objects = Path(f"build/objects-{zlib.crc32(shlex.join(setting).encode()):08x}")

        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            # The bindings take longest, so they start first.
            bindings = [pool.submit(self.compile_binding, module) for module in self.extensions]
            flags = {name: self.precompiled(name, own) for name, own in variants(compiler).items()}
            kernels = [pool.submit(self.compile, *unit) for unit in units(flags)]
            for module, binding in zip(self.extensions, bindings, strict=True):
                self.link(module, [binding, *(kernels if module.name == "lanewise._core" else [])])
        finally:
            pool.shutdown(cancel_futures=True)

    def precompiled(self, variant: str, flags: list[str]) -> list[str]:
        """The variant's flags, with <immintrin.h> parsed once: that is most of a compilation."""
        if "-mavx2" not in flags:
            return flags
        header = self.objects / variant / "intrinsics.h"
        if not header.exists():
            header.parent.mkdir(parents=True, exist_ok=True)
            header.write_text("#include <immintrin.h>\n")
        command = [*self.compiler.compiler_so, *self.flags, *flags, "-x", "c-header"]
        subprocess.run([*command, "-c", header, "-o", f"{header}.gch"], check=True)
        return [*flags, "-include", str(header)]

    def compile(self, source: Path, folder: str, flags: list[str]) -> str:
        output = str(self.objects / folder)
        (target,) = self.compiler.object_filenames([str(source)], output_dir=output)
        if self.force or not is_current(Path(target), Path(target).with_suffix(".d")):
            self.compiler.compile(
                [str(source)],
                output_dir=output,
                include_dirs=["csrc", numpy.get_include()],
                extra_postargs=[*self.flags, *flags, "-MMD"],
            )
        return target

    def compile_binding(self, module: Extension) -> str:
        (source,) = module.sources
        translated = Path("build", source).with_suffix(".c")
        if self.force or not is_current(translated, translated.with_suffix(".c.dep")):
            translated.parent.mkdir(parents=True, exist_ok=True)
            translated.unlink(missing_ok=True)
            options = ["--module-name", module.name, "--depfile", "-I", "pyx", "-o", translated]
            subprocess.run([sys.executable, "-m", "cython", *options, source], check=True)
        return self.compile(translated, "binding", BINDING_FLAGS)

    def link(self, module: Extension, objects: list[Future[str]]) -> None:
        # The objects' dates do not show a change of LDFLAGS or of the variants.
        self.compiler.force = True
        # So many names would be too long for a command on Windows.
        listing = self.objects / f"{module.name}.txt"
        listing.write_text("\n".join(Path(compiled.result()).as_posix() for compiled in objects))
        self.compiler.link_shared_object(
            [f"@{listing}"],
            self.get_ext_fullpath(module.name),
            libraries=["m"],
            extra_postargs=["-pthread"],
        )


setup(
    ext_modules=[
        Extension(f"lanewise.{source.stem}", [source.as_posix()])
        for source in sorted(Path("pyx").glob("*.pyx"))
    ],
    cmdclass={"build_ext": BuildVariants},
)
