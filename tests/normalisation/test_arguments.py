"""Types, shapes, `out`, refusals and resources."""

import array

import lanewise as lw
import numpy as np
import pytest
from normalisation.rows import FUNCTIONS, name_of, on_last_axis
from support.arrays import BFLOAT16, INTEGERS, assert_same
from support.process import needs_resource, run

each_function = pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)


@each_function
def test_integers_are_taken_as_the_math_functions_take_them(function, rng):
    for dtype in [*INTEGERS, np.dtype(bool)]:
        x = rng.integers(9, size=(9, 21)).astype(dtype)
        floats = x.astype(lw.exp(x).dtype)
        assert_same(on_last_axis(function, x), on_last_axis(function, floats), str(dtype))


@pytest.mark.parametrize(
    ("x", "weight", "bias", "result"),
    [
        ("f2", "f2", "f2", "f2"),
        ("f2", "f4", "f2", "f4"),
        ("f2", "f2", BFLOAT16, "f4"),
        ("f4", "i1", "f8", "f8"),
        ("u1", "f2", "?", "f4"),
    ],
)
def test_the_weight_and_the_bias_promote(x, weight, bias, result):
    arrays = [np.array([1, 0, 5]).astype(dtype) for dtype in (x, weight, bias)]
    assert_same(lw.layer_norm(*arrays), lw.layer_norm(*(x.astype(result) for x in arrays)))


def test_single_weights_and_biases(rng):
    x = rng.random((3, 9000), np.float32)
    expected = lw.layer_norm(x, np.full(9000, 2, "f4"), np.full((1, 9000), 0.5, "f4"))
    assert_same(lw.layer_norm(x, 2, 0.5), expected)
    assert_same(lw.layer_norm(x, np.float32([2]), np.float16(0.5)), expected)


def test_arrays_without_elements_or_axes():
    empty = np.ones((3, 0), np.float32)
    for function in set(FUNCTIONS) - {lw.logsumexp}:
        assert_same(on_last_axis(function, empty), empty)
        assert_same(on_last_axis(function, empty.T), empty.T)
    assert_same(lw.logsumexp(empty, 1), np.full(3, -np.inf, np.float32))
    assert_same(lw.logsumexp(empty, 0), empty[0])
    assert_same(lw.softmax([3, 4], ()), np.ones(2))
    for result, expected in [(lw.softmax(3, None), 1), (lw.logsumexp([[3]]), 3)]:
        assert (type(result), result) == (np.float64, expected)


def test_a_result_is_laid_out_like_its_input():
    assert lw.softmax(np.ones((5, 7), order="F"), 1).flags.f_contiguous


@each_function
def test_out_may_overlap_in_any_way(function, rng):
    for view in [np.transpose, np.flipud, np.fliplr, lambda x: x.base[3:-2].reshape(x.shape)]:
        x = rng.random(70 * 70 + 5)[:-5].reshape(70, 70)
        expected = on_last_axis(function, x)
        out = view(x)[0] if function is lw.logsumexp else view(x)
        assert on_last_axis(function, x, out=out) is out
        assert_same(out, expected)


def test_out_may_hold_the_weight_and_the_bias(rng):
    x = rng.random((70, 70))
    expected = lw.layer_norm(x, x[0], x[1])
    assert_same(lw.layer_norm(x, x[0], x[1], out=x), expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("softmax(x, out=out)", TypeError, "axis"),
        ("softmax(x, 2, out=out)", np.exceptions.AxisError, "axis 2"),
        ("softmax(x, (0, -2), out=out)", ValueError, "each axis at most once"),
        ("softmax(x, 1.0, out=out)", TypeError, "axis has 1.0"),
        ("softmax(None, 0, out=out)", TypeError, "x is None"),
        ("softmax(x * 1j, 0, out=out)", TypeError, "x has dtype complex128"),
        ("softmax(x.astype('f4'), 0, out=out)", TypeError, "out has dtype float64"),
        ("logsumexp(x, 0, out=out)", ValueError, r"out has shape \(2, 3\), expected \(3,\)"),
        ("layer_norm(1.5)", ValueError, "at least one axis"),
        ("layer_norm(x, [1, 2], out=out)", ValueError, r"weight has shape \(2,\), expected \(3,\)"),
        ("layer_norm(x, bias=x, out=out)", ValueError, r"bias has shape \(2, 3\)"),
        ("layer_norm(x, x[0, :, None], out=out)", ValueError, r"weight has shape \(3, 1\)"),
        ("rms_norm(x, 'a', out=out)", TypeError, "weight has dtype"),
        ("rms_norm(x, eps=-1, out=out)", ValueError, "eps is -1"),
        ("rms_norm(x, eps=np.nan, out=out)", ValueError, "eps is nan"),
        ("rms_norm(x, eps='1', out=out)", TypeError, "eps is of type str"),
    ],
)
def test_refusals_leave_out_alone(call, error, message):
    out = np.full((2, 3), 7.0)
    with pytest.raises(error, match=message):
        eval(f"lw.{call}", {"lw": lw, "np": np, "x": np.ones((2, 3)), "out": out})
    assert (out == 7).all()


def test_buffers_are_read_and_written():
    x, weight, out = (array.array("f", [1, 2, 4]) for _ in range(3))
    assert lw.rms_norm(x, weight, out=out) is out
    assert_same(np.array(out), lw.rms_norm(np.array(x), np.array(weight)))


def test_a_mask_is_never_ignored():
    masked = np.ma.masked_equal([1.0, 2.0], 2)
    assert lw.layer_norm([masked]).tolist() == [[0, None]]
    with pytest.raises(ValueError, match="weight has missing values"):
        lw.layer_norm([1, 2], masked)


@needs_resource
def test_a_small_stack_and_little_memory():
    code = """
    import resource, threading

    def work():
        weight = x[0, ::-1]
        for array, out in [(x, y), (x.reshape(-1, 64).T, y.reshape(-1, 64).T)]:
            lw.softmax(array, -1, out=out)
            lw.logsumexp(array)
        lw.layer_norm(x, weight, 1, out=y)
        done.append(True)

    x, y, done = np.ones((3, 1 << 21), "f2"), np.ones((3, 1 << 21), "f2"), []
    lw.set_num_threads(2)
    lw.softmax(x[:, :9], 1)
    try:
        threading.stack_size(32768)
    except ValueError:  # this system's least is larger
        pass
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    print(done, grown / before < 0.05)  # a row of float32 would add over a tenth
    """
    assert run(code) == "[True] True"
