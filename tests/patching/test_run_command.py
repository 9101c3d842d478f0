"""`lanewise run` is `python`, but for the patch."""

import os
import signal
import subprocess
import sys

import pytest
from support.process import IS_WINDOWS

RUN = [sys.executable, "-m", "lanewise", "run"]
REPORT = """
import os, sys
print(sys.argv, sys.path, __name__, __spec__ and __spec__.name, sorted(globals()))
print("numpy" in sys.modules, sys.modules["sitecustomize"].__file__, repr(sys.stdin.read()))
raise ValueError(__file__)
"""
IS_PATCHED = """
import numpy as np
from scipy.special import erfc
x = np.linspace(0.1, 3, 1000)
found = erfc(x)
import lanewise
print(np.array_equal(found, lanewise.erfc(x)), flush=True)
"""


def outcome(command, folder, **variables):
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"} | variables,
        input="typed",
        capture_output=True,
        text=True,
        timeout=200,
    )
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["tools/report.py", "--help", "--", "-m", "", "a b"], 1),
        (["-m", "tools.report", "-h"], 1),
        (["-c", "raise SystemExit(37)"], 37),
        (["-c", "raise KeyboardInterrupt"], 0xC000013A if IS_WINDOWS else -signal.SIGINT),
        (["missing.py"], 2),
    ],
)
def test_a_program_sees_and_does_the_same(words, status, tmp_path):
    for name, text in [("tools/report.py", REPORT), ("site/sitecustomize.py", "")]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    path = os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
    expected = outcome([sys.executable, *words], tmp_path, PYTHONPATH=path)
    assert expected[0] == status
    assert outcome([*RUN, *words], tmp_path, PYTHONPATH=path) == expected


def test_a_signal_reaches_the_program():
    code = "import time; print(flush=True); time.sleep(200)"
    with subprocess.Popen([*RUN, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        assert process.stdout.read() == b""
    assert process.returncode == (1 if IS_WINDOWS else -signal.SIGTERM)


def test_the_program_and_its_children_are_patched_whatever_they_import_first(tmp_path):
    child = f"import lanewise\n{IS_PATCHED}\nlanewise.restore_numpy()\n{IS_PATCHED}"
    start = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    code = f"{IS_PATCHED}\n{start}"
    assert outcome([*RUN, "-c", code], tmp_path) == (0, "True\nTrue\nFalse\n", "")


@pytest.mark.parametrize(
    ("words", "variables", "message"),
    [
        ([], {}, "needs a script"),
        (["-I", "script.py"], {}, "no option -I"),
        (["-c", "print(1)"], {"LANEWISE_VARIANT": "mmx"}, "LANEWISE_VARIANT"),
    ],
)
def test_what_cannot_work_is_refused_in_one_line(words, variables, message, tmp_path):
    status, printed, errors = outcome([*RUN, *words], tmp_path, **variables)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert message in errors
