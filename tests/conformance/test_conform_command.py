import json
import sys

import numpy as np
import pytest
from lanewise.cli import main


@pytest.fixture
def conform(capsys):
    def run(line):
        status = main(["conform", *line.split()])
        return status, *capsys.readouterr()

    return run


def test_json_holds_what_an_accuracy_table_needs(conform, monkeypatch):
    monkeypatch.setattr("lanewise.cli.output.SECONDS_BETWEEN_UPDATES", 0)
    status, out, err = conform("sqrt,erf --target NumPy --dtype Float32,f16 --samples 1e3 --json")
    document = json.loads(out)
    single, half = document["results"]
    assert status == 0
    assert "%" in err
    assert [entry["function"] for entry in document["skipped"]] == ["erf", "erf"]
    assert (half["dtype"], half["inputs"], half["exhaustive"]) == ("float16", 65536, True)
    assert (single["function"], single["target"], single["passed"]) == ("sqrt", "numpy", True)
    assert single["bound"] == "correctly rounded"
    x = float.fromhex(single["worst_input"][0])
    root = np.sqrt(np.float32(x))
    error = abs(float(root) - x**0.5) / float(np.spacing(root))
    assert error == pytest.approx(single["max_ulp"], abs=1e-6)


@pytest.fixture
def my_kernels(tmp_path, monkeypatch):
    """The file of a module in the current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    yield tmp_path / "my_kernels.py"
    sys.modules.pop("my_kernels", None)


def test_a_failure_shows_its_input_and_sets_the_status(conform, my_kernels):
    my_kernels.write_text("def root(x):\n    return abs(x) ** 0.5\n")
    status, out, _ = conform("sqrt --target my_kernels:root --samples 100")
    assert status == 1
    assert "FAIL" in out
    assert "wrong zero sign: (-0.0) gave 0.0, expected -0.0" in out


@pytest.mark.parametrize(
    "place",
    [
        "{}",
        "def root(x): {}",
        "def __getattr__(name): {}",
        "class Lazy:\n  def __array__(self, *args, **keywords): {}\nroot = lambda x: Lazy()",
    ],
    ids=["import", "call", "look-up", "result"],
)
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("raise RuntimeError('two\\nlines')", "RuntimeError: two lines"),
        ("sys.exit(0)", "SystemExit: 0"),
        ("sys.exit()", "SystemExit"),
        ("raise BrokenPipeError", "BrokenPipeError"),
        ("raise GeneratorExit", "GeneratorExit"),
        ("raise type('Mute', (Exception,), {'__str__': None})", "Mute"),
        ("1 +", "SyntaxError"),
    ],
)
def test_whatever_the_target_raises_gets_one_line(conform, my_kernels, place, statement, message):
    my_kernels.write_text(f"import sys\n{place.format(statement)}\n")
    status, out, err = conform("sqrt --target my_kernels:root --samples 100")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "my_kernels:root" in err
    assert message in err


def test_an_interrupt_is_not_blamed_on_the_target(conform, my_kernels):
    my_kernels.write_text("def root(x):\n    raise KeyboardInterrupt\n")
    assert conform("sqrt --target my_kernels:root") == (130, "", "lanewise: interrupted\n")


def test_the_report_names_the_target(conform):
    status, out, _ = conform("sqrt --target numpy:sqrt --samples 100 --json")
    assert (status, json.loads(out)["results"][0]["target"]) == (0, "numpy:sqrt")


def test_the_default_target_is_lanewise_in_the_variant_asked_for(conform):
    status, out, _ = conform("floor --variant scalar --samples 100 --json")
    (result,) = json.loads(out)["results"]
    assert (status, result["target"], result["variant"]) == (0, "lanewise", "scalar")


def test_missing_functions_are_named(conform):
    _, out, _ = conform("floor sinpi --target numpy --samples 100")
    assert "skipped, since numpy lacks them: sinpi" in out


def test_plot(conform, tmp_path):
    pytest.importorskip("matplotlib")
    status, _, _ = conform(f"sqrt --target numpy --samples 100 --plot {tmp_path}/errors.png")
    assert status == 0
    assert (tmp_path / "errors.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sine", "did you mean sin"),
        ("exp --dtype float8", "unknown dtype"),
        ("approx.exp --dtype f64", "float32 only"),
        ("--target numpy:exp", "name the one function"),
        ("exp --target no_such_module:exp", "no_such_module"),
        ("exp --target math:exp", "NumPy arrays"),
        ("sinpi --target numpy", "numpy has no sinpi"),
        ("exp --variant mmx", "mmx"),
        ("exp --slack 0", "slack"),
        ("exp --plot no/such/folder.png", "no folder"),
    ],
)
def test_bad_options_get_one_line(conform, line, message):
    status, out, err = conform(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
