"""PyTorch tensors on the CPU."""

import lanewise as lw
import numpy as np
import pytest
from interop.calls import CALLS
from support.arrays import BFLOAT16, assert_same

torch = pytest.importorskip("torch")


def test_every_function_reads_and_writes_tensors(rng):
    for call in CALLS:
        operands = call.operands(rng)
        tensors, expected = [torch.from_numpy(x) for x in operands], call(operands)
        outs = tuple(torch.from_numpy(np.zeros_like(x)) for x in expected)
        assert all(a is b for a, b in zip(call(tensors, outs), outs, strict=True))
        for result, out, wanted in zip(call(tensors), outs, expected, strict=True):
            assert type(result) is np.ndarray
            assert_same(result, wanted, str(call))
            assert_same(out.numpy(), wanted, str(call))


def test_a_strided_bfloat16_tensor_is_changed_in_place():
    x = torch.arange(6, dtype=torch.bfloat16).reshape(2, 3)
    assert_same(lw.add(x.T, 0.5), np.array([[0.5, 3.5], [1.5, 4.5], [2.5, 5.5]], BFLOAT16))
    lw.multiply(x[:, ::2], 2.5, out=x[:, ::2])
    assert x.tolist() == [[0, 1, 5], [7.5, 4, 12.5]]
    assert lw.add(x[0, 1], 1) == 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: torch.ones(2, requires_grad=True), "requires gradients"),
        (lambda: torch.ones(2, device="meta"), "on meta, expected one on the CPU"),
        (lambda: torch.ones(2).to_sparse(), "NumPy cannot view"),
        (lambda: torch.ones(2, dtype=torch.float8_e5m2), "NumPy cannot view"),
    ],
)
def test_a_tensor_that_cannot_be_shared_is_explained(make, message):
    with pytest.raises(TypeError, match=f"^b is a tensor.* {message}"):
        lw.add(1, make())
    with pytest.raises(TypeError, match=f"^out is a tensor.* {message}"):
        lw.add(np.float32([1, 2]), 1, out=make())


def test_autograd_notices_that_a_saved_tensor_was_overwritten():
    x = torch.ones(2)
    loss = (torch.ones(2, requires_grad=True) * x).sum()
    lw.add(x, 1, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_tensor_can_still_be_resized():
    for dtype in (torch.float32, torch.bfloat16):
        x = torch.ones(2, dtype=dtype)
        lw.add(x, 1, out=x)
        assert x.resize_(1000)[:2].tolist() == [2, 2]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_tangent_is_never_dropped_or_left_stale():
    forward = torch.autograd.forward_ad
    with forward.dual_level():
        dual = forward.make_dual(torch.ones(2), torch.ones(2))
        for call in (lambda: lw.exp(dual), lambda: lw.exp(torch.ones(2), out=dual)):
            with pytest.raises(TypeError, match="has a tangent"):
                call()
        assert dual.tolist() == lw.sqrt(dual.detach()).tolist() == [1, 1]


def test_an_inference_tensor_is_written_only_in_inference_mode():
    with torch.inference_mode():
        x = torch.ones(2)
        lw.add(x, 1, out=x)
    with pytest.raises(TypeError, match="out is an inference tensor"):
        lw.add(x, 1, out=x)
    assert lw.add(x, 1).tolist() == [3, 3]


def test_a_lazy_negation_is_read_and_not_written():
    x = torch.tensor([1 + 2j, 3 + 4j]).conj().imag
    assert lw.add(x, 0).tolist() == [-2, -4]
    with pytest.raises(TypeError, match="negated lazily"):
        lw.add(x, 0, out=x)


def test_a_bfloat16_result_becomes_a_tensor_as_the_docs_say():
    result = lw.add(torch.ones(2, dtype=torch.bfloat16), 0.5)
    assert torch.from_numpy(result.view(np.int16)).view(torch.bfloat16).tolist() == [1.5, 1.5]
