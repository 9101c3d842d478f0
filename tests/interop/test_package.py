"""What the package looks like from outside: its import, threadpoolctl and type checkers."""

import os
import subprocess
import sys
from pathlib import Path

import lanewise as lw
import pytest
from interop.calls import CALLS
from support.process import run


def test_importing_and_calling_load_no_other_library():
    code = """
        before = set(sys.modules)
        import lanewise as lw
        lw.add(lw.exp([1.0]), memoryview(b"a"))
        print(*{name.partition(".")[0] for name in set(sys.modules) - before})
        print("numpy.ma" in set(sys.modules) - before)
    """
    packages, masked = run(code, imports="import sys, numpy").splitlines()
    assert set(packages.split()) - sys.stdlib_module_names <= {
        "lanewise",
        "numpy",
        *(name for name in packages.split() if "cython" in name),
    }
    assert masked == "False"


@pytest.mark.parametrize(
    "imports",
    [
        "import threadpoolctl, lanewise as lw",
        "import lanewise as lw, threadpoolctl",
        "import lanewise as lw, importlib.util as util\n"
        "util.find_spec('threadpoolctl')\n"
        "import threadpoolctl",
    ],
)
def test_threadpoolctl_sees_and_limits_the_pool(imports):
    code = """
        (ours,) = [x for x in threadpoolctl.threadpool_info() if x["user_api"] == "lanewise"]
        print(ours["num_threads"], ours["version"], type(threadpoolctl.__loader__).__name__)
        with threadpoolctl.threadpool_limits(2):
            print(lw.get_num_threads())
        print(lw.get_num_threads())
    """
    printed = run(code, imports=imports, LANEWISE_NUM_THREADS="5")
    assert printed.split() == ["5", lw.__version__, "SourceFileLoader", "2", "5"]


def test_threadpoolctl_takes_no_other_package_s_core_for_ours():
    import scipy.optimize  # noqa: F401  (it loads a library named _core)
    import threadpoolctl

    found = threadpoolctl.ThreadpoolController().select(user_api="lanewise").info()
    assert [Path(x["filepath"]) for x in found] == [Path(lw._core.__file__).resolve()]


def test_a_missing_threadpoolctl_is_still_an_import_error():
    error = run("import sys; sys.path.clear(); import threadpoolctl", succeeds=False)
    assert error == "ModuleNotFoundError: No module named 'threadpoolctl'"


def test_a_strictly_typed_program_sees_the_public_names(tmp_path):
    pytest.importorskip("mypy")
    names = {*map(str, CALLS), *(f"lanewise.{name}" for name in lw.__all__)}
    lines = [
        "import lanewise",
        *sorted(names),
        "sine, cosine = lanewise.sincos([1.0])",
        "import numpy, numpy.typing",
        "Floats = numpy.typing.NDArray[numpy.float32]",
        "def decay(x: Floats) -> Floats: return lanewise.exp(lanewise.multiply(-2, x))",
        "def least(x: Floats) -> Floats: return lanewise.fuse(decay)(lanewise.min_n([x, x]))",
        "lanewise.add([1], 2, clamp=(0, None))",
        "lanewise.add([1], 2, clmap=(0, 1))",
        "lanewise.roll([1], 1.5)",
    ]
    (tmp_path / "program.py").write_text("\n".join(lines))
    # On the interpreter's path, mypy treats the package as installed, and requires py.typed.
    report = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "program.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(lw.__file__).parents[1])},
        capture_output=True,
        text=True,
    ).stdout
    faulty = [int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line]
    assert faulty == [len(lines) - 1, len(lines)], report
