"""cpu.c as it is compiled for macOS on Intel, with a stand-in for the system's answers."""

import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from lanewise import _cpu

RUNTIME = Path(__file__).parents[2] / "csrc/runtime"
pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64") or not RUNTIME.exists(),
    reason="needs the C sources, and Linux on x86-64",
)

DECLARATION = "int sysctlbyname(const char *name, void *to, size_t *size, void *set, size_t length)"
PROGRAM = f"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "cpu.h"

{DECLARATION} {{
  const char *value = getenv(name);
  if (value == NULL) return -1;
  if (strcmp(name, "kern.osrelease") == 0) snprintf(to, *size, "%s", value);
  else *(int *)to = atoi(value);
  return 0;
}}

int main(void) {{ printf("%u", lw_read_x86_registers().xcr0); }}
"""


@pytest.fixture(scope="module")
def print_xcr0(tmp_path_factory):
    folder = tmp_path_factory.mktemp("macos")
    (folder / "sys").mkdir()
    (folder / "sys/sysctl.h").write_text(f"{DECLARATION};")
    (folder / "main.c").write_text(PROGRAM)
    compiler = shlex.split(os.environ.get("CC", "cc"))
    options = ["-D__APPLE__", "-I", folder, "-I", RUNTIME, "-o", folder / "main"]
    subprocess.run([*compiler, *options, folder / "main.c", RUNTIME / "cpu.c"], check=True)
    return folder / "main"


@pytest.mark.parametrize(
    ("release", "has_avx512", "best"),
    [
        ("21.3.0", "1", "avx512"),
        ("24.0.0", "1", "avx512"),
        ("21.2.0", "1", "avx2"),  # a signal corrupts the mask registers
        ("20.6.0", "1", "avx2"),
        ("24.0.0", "0", "avx2"),
        ("24.0.0", None, "avx2"),
    ],
)
def test_the_system_says_whether_avx512_is_usable(print_xcr0, release, has_avx512, best):
    answers = {"kern.osrelease": release, "hw.optional.avx512f": has_avx512}
    known = {name: answer for name, answer in answers.items() if answer}
    xcr0 = int(subprocess.check_output(print_xcr0, env=known))
    every_feature, avx_state = 2**32 - 1, 0b110
    features = _cpu.x86_features(every_feature, every_feature, xcr0 | avx_state)
    assert _cpu.allowed_variants(features)[0] == best
