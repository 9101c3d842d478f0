"""The command line: info, bench, and how any command fails. conform has its own tests."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import lanewise as lw
import pytest
from lanewise import _core
from lanewise.cli import bench, info, main, options, output, workloads


@pytest.fixture(autouse=True)
def _one_call_per_timing(monkeypatch):
    monkeypatch.setattr(bench, "ROUNDS", 1)
    monkeypatch.setattr(bench, "SECONDS_PER_RUN", 1e-9)
    monkeypatch.setattr(output, "SECONDS_BETWEEN_UPDATES", float("inf"))


@pytest.fixture
def run(capsys):
    def status_and_output(*argv):
        try:
            status = main(argv)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return status_and_output


def child(*argv, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "lanewise", *argv]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    )


def test_version(run):
    assert run("--version") == (0, f"lanewise {lw.__version__}\n", "")


def test_info(run):
    with lw.use_variant("scalar"):
        facts = json.loads(run("info", "--json")[1])
        lines = [line.split() for line in run("info")[1].splitlines()]
    assert (facts["variants"], facts["variant"]) == (lw.variants(), "scalar")
    assert ["variants", *lw.variants()] in lines
    assert ["variant", "scalar"] in lines


def test_the_default_bench_shows_clamped_float32_from_64_to_64_ki(run):
    status, table, _ = run("bench")
    rows = [" ".join(line.split()) for line in table.splitlines()]
    assert status == 0
    for size in ("64", "64 Ki"):
        assert any(row.startswith(f"add(a, 3, clamp) float32 {size} ") for row in rows)


def test_every_function_agrees_with_numpy_in_every_dtype(run):
    status, text, errors = run("bench", "all", "--dtype", "all", "--size", "35", "--json")
    assert (status, errors) == (0, "")
    public = {value.__name__ for value in vars(lw).values() if isinstance(value, _core.Function)}
    public |= {f"approx.{name}" for name in lw.approx.__all__}
    assert {result["function"] for result in json.loads(text)["results"]} == public


def test_bench_figures(run, monkeypatch, restore_threads):
    monkeypatch.setattr(bench, "best_times", lambda timers: [1e-6, 3e-6])
    argv = "bench", "Clip", "--dtypes", "F64,", "u8", "--sizes", "1k", "--variant", "all"
    report = json.loads(run(*argv, "--threads", "3", "--json")[1])
    assert report["info"]["threads"] == 3
    assert [
        (r["dtype"], r["variant"], r["size"], *map(round, (r["ns"], r["gb_per_s"], r["speedup"])))
        for r in report["results"]
        if r["call"] == "clip(a, 2, 4)"
    ] == [
        (dtype, variant, 1000, 1, gb_per_s, 3)
        for dtype, gb_per_s in [("float64", 16), ("uint8", 2)]
        for variant in lw.variants()
    ]


def test_a_result_unlike_numpys_fails_the_bench(run, monkeypatch):
    monkeypatch.setitem(workloads._FORMULAS, "squared_difference", "a - b")
    status, _, errors = run("bench", "squared_difference", "--size", "8")
    assert status == 1
    assert "differ from the peer's: squared_difference(a, b) in float32" in errors


def test_scipy_is_the_peer_where_numpy_lacks_the_function(run, monkeypatch):
    def peers():
        text = run("bench", "exp2", "erf", "sinpi", "--size", "8", "--json")[1]
        return [(r["peer"], r["numpy_form"], r["agrees"]) for r in json.loads(text)["results"]]

    numpy, nobody = ("NumPy", "np.exp2(a)", True), (None, None, None)
    assert peers() == [numpy, ("SciPy", "special.erf(a)", True), nobody]
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert peers() == [numpy, nobody, nobody]


def test_plot(run, tmp_path):
    status, _, _ = run("bench", "exp", "sinpi", "--size", "8,64", "--plot", f"{tmp_path}/a.svg")
    assert status == 0
    assert "sinpi(a), float32" in (tmp_path / "a.svg").read_text()


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, table, errors = run("bench", "--plot", "a.png")
    assert (status, table) == (2, "")
    assert "lanewise[plot]" in errors


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["64,256", " 1_000 "], [64, 256, 1000]),
        (["1e6", "1M", "2.5E3"], [2500, 10**6]),
        (["4k, 4Ki", "64", "Ki", "1.5mi"], [4000, 4096, 65536, 3 << 19]),
        (["2^10", "2**11"], [1024, 2048]),
    ],
)
def test_sizes(texts, expected):
    assert options.sizes("--size", texts) == expected


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("", "required"),
        ("benchmark", "invalid choice"),
        ("info --fast", "--fast"),
        ("bench sub", "did you mean subtract?"),
        ("bench ,", "NAME is empty"),
        ("bench --size 1,000", "a comma separates sizes"),
        ("bench --size 0", "'0'"),
        ("bench --size -5", "'-5'"),
        ("bench --size 1.5", "'1.5'"),
        ("bench --size 4KB", "'4kb'"),
        ("bench --size 1e30", "has memory for"),
        ("bench --dtype float31", "'float31'"),
        ("bench approx.exp --dtype f64", "float32 only"),
        ("bench --variant mmx", "--variant is 'mmx'"),
        ("bench --threads 0", "--threads is 0"),
        ("bench --threads two", "'two'"),
        ("bench --plot a.doc", ".png"),
        ("bench --plot no/such/folder/a.png", "no folder"),
    ],
)
def test_bad_options_get_one_line(run, argv, message):
    status, table, errors = run(*argv.split())
    assert (status, table) == (2, "")
    (line,) = errors.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (KeyboardInterrupt(), 130, "interrupted"),
        (MemoryError(), 2, "MemoryError"),
        (OverflowError("too\nlarge"), 2, "too large"),
        (OSError("disk full"), 2, "disk full"),
    ],
)
def test_an_escaping_error_replaces_the_progress_line(run, monkeypatch, error, status, line):
    def fail(args):
        for _ in output.progress([0], "work"):
            raise error

    monkeypatch.setattr(output, "SECONDS_BETWEEN_UPDATES", 0)
    monkeypatch.setattr(info, "run", fail)
    assert run("info") == (status, "", f"\rwork   0%\r{'':9}\rlanewise: {line}\n")


def test_a_bad_variant_in_the_environment():
    finished = child("info", LANEWISE_VARIANT="mmx")
    (line,) = finished.stderr.splitlines()
    assert finished.returncode == 2
    assert "LANEWISE_VARIANT is 'mmx'" in line


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    finished = child("info", stdout=writer)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, "")


def test_the_tour(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples/tour.py"), run_name="__main__")
    assert "Every result equals NumPy's." in capsys.readouterr().out
