"""Every example in the README, the docs and the public docstrings runs and says what it shows."""

import builtins
import doctest
import inspect
import pydoc
import re
import textwrap
from copy import deepcopy
from importlib import import_module
from pathlib import Path

import lanewise as lw
import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^( *)```(?:python|pycon)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
PUBLIC = {
    f"{module.__name__}.{name}": item
    for module in [lw, lw.approx, *map(import_module, ["lanewise.testing", "lanewise.conformance"])]
    for name in sorted({*module.__all__, *vars(builtins)})
    if callable(item := vars(module).get(name)) and item.__name__ == name
}
FUNCTIONS = {name: item for name, item in PUBLIC.items() if not inspect.isclass(item)}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch, restore_threads):
    monkeypatch.chdir(tmp_path)


def run_doctest(test):
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)


def run_page(page):
    """Run a page's blocks in order, and return the names that they share."""
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__", "lw": lw, "np": np}
    for block in BLOCK.finditer(text):
        code, line = textwrap.dedent(block[2]), text.count("\n", 0, block.start(2))
        if re.search("^>>>", code, re.MULTILINE):
            test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), line)
            test.globs = names
            run_doctest(test)
        else:
            exec(compile("\n" * line + code, page, "exec"), names)
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page):
    run_page(page)


def test_a_wrong_example_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nx = 1\n```\n\n- a list\n  ```pycon\n  >>> x + 1\n  3\n  ```\n")
    with pytest.raises(AssertionError, match=r"line 7(?s:.*)Got:\s+2"):
        run_page(page)


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_of_a_docstring(name):
    names = {"lw": lw, "np": np, name.rpartition(".")[2]: PUBLIC[name]}
    for test in doctest.DocTestFinder().find(PUBLIC[name], name, False, names):
        run_doctest(test)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_shows_the_signature_and_an_example(name):
    shown = pydoc.render_doc(FUNCTIONS[name], renderer=pydoc.plaintext)
    short_name = name.rpartition(".")[2]
    heading = re.search(rf"^{short_name}\((.*?)\) ->", shown, re.MULTILINE | re.DOTALL)
    assert heading, shown
    assert all(
        parameter in heading[1] for parameter in inspect.signature(FUNCTIONS[name]).parameters
    )
    assert re.search(rf"(>>>|\.\.\.) .*\b{short_name}\(", shown), "no example calls it"


def test_the_recipes_give_what_their_numpy_forms_give(rng):
    recipes = run_page(ROOT / "docs/recipes.md")
    image = rng.integers(256, size=(37, 53, 3), dtype=np.uint8)
    rasters = rng.integers(-500, 9000, (30, 20, 31), np.int16)
    rasters[rng.random(rasters.shape) < 0.9] = recipes["NO_DATA"]
    sound = rng.integers(-32768, 32768, 256, np.int16)
    # The arguments, and the difference allowed because NumPy rounds more often.
    trials = {
        "normalise": ([image, np.float16], 2e-3),
        "normalise_to_planes": ([image], 1e-6),
        "to_display": ([rng.integers(6000, size=(37, 53), dtype=np.uint16), 1000, 5001], 0),
        "amplify": ([sound, 1.75, np.empty_like(sound)], 0),
        "erode": ([image[..., 0]], 0),
        "composite": ([rasters], 0),
        "stream": ([rng.random((9, 13, 17))], 0),
        "fftshift": ([rng.random((6, 7)) + 1j], 0),
    }
    assert {f"{name}_numpy" for name in trials} == {x for x in recipes if x.endswith("_numpy")}
    for name, (arguments, tolerance) in trials.items():
        actual, expected = (recipes[form](*deepcopy(arguments)) for form in (name, f"{name}_numpy"))
        np.testing.assert_allclose(actual, expected, 0, tolerance, err_msg=name, strict=True)


def test_the_fused_recipes_give_what_their_plain_forms_give(rng):
    page = ROOT / "docs/recipes.md"
    recipes = run_page(page)

    def uniform(*ranges, shape=(37, 53), dtype=np.float64):
        return [rng.uniform(low, high, shape).astype(dtype) for low, high in ranges]

    bands = uniform((1500, 6000), (200, 2000), (100, 1000), dtype=np.uint16)
    # The arguments, and the difference allowed because NumPy's math functions are not lanewise's.
    trials = {
        "black_scholes": ([*uniform((50, 150), (50, 150), (0.1, 2), (0.1, 0.5)), 0.03], 1e-11),
        "haversine": (uniform((-90, 90), (-180, 180), (-90, 90), (-180, 180)), 1e-8),
        "heat_index": (uniform((60, 115), (5, 100), dtype=np.float32), 0),
        "evi": ([*bands, rng.random((37, 53)) < 0.2], 0),
        "tone_map": ([np.arange(256, dtype=np.uint8).repeat(9), 4.0, np.float64], 0),
        "adam_step": ([*uniform((-1, 1), (-1, 1), (-1, 1), (0, 1), dtype=np.float32), 10], 0),
        "gray_scott": (uniform((0, 1), (0, 0.5), dtype=np.float32), 0),
        "lattice_step": ([*uniform((0.05, 0.15), (0, 1), shape=(9, 13, 17)), 1.7], 0),
        "erode_inside": (uniform((0, 256), (0, 256), dtype=np.uint8), 0),
    }
    assert list(trials) == re.findall(r"@lw.fuse\ndef (\w+)", page.read_text(encoding="utf-8"))
    for name, (arguments, tolerance) in trials.items():
        ours, plain = deepcopy(arguments), deepcopy(arguments)
        actual, expected = recipes[name](*ours), recipes[name].__wrapped__(*plain)
        assert type(actual) is type(expected), name
        if expected is not None:
            np.testing.assert_allclose(actual, expected, 0, tolerance, err_msg=name, strict=True)
        for argument, plain_argument in zip(ours, plain, strict=True):
            np.testing.assert_array_equal(argument, plain_argument, name, strict=True)


def rows_of_names():
    table = (ROOT / "docs/names.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(lw\..*?)` \|(.*)\|(.*)\|$", table, re.MULTILINE)
    return [[cell.strip(" `") for cell in row] for row in rows]


@pytest.mark.parametrize("library", ["scipy", "torch"])
@pytest.mark.parametrize("row", rows_of_names(), ids=lambda row: row[0])
def test_the_table_of_names(row, library, rng):
    arrays = dict(zip("xyz", rng.uniform(0.1, 2, (3, 4, 5)), strict=True))
    ours = eval(row[0], {"lw": lw, "np": np, **arrays})
    if library == "torch":
        torch = pytest.importorskip("torch")
        arrays = {name: torch.from_numpy(x) for name, x in arrays.items()}
        code, names = row[2], {"torch": torch, "F": torch.nn.functional}
    else:
        code, names = row[1], {"np": np, "special": import_module("scipy.special")}
    if not code:
        pytest.skip("the library has no such function")
    np.testing.assert_allclose(ours, np.asarray(eval(code, names | arrays)), rtol=1e-12)
