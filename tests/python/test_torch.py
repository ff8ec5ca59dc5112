"""torch tensors through the Python package. The NumPy route, which is tested against SciPy, is the reference."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import coppice
import numpy as np
import pytest

torch = pytest.importorskip("torch")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])


def batch(device):
    x = torch.randn(4, 50, 8, generator=torch.Generator().manual_seed(0))
    return (x[:, None] - x[:, :, None]).norm(dim=-1).to(device)


def assert_matches_numpy(results, distances):
    for result, expected in zip(results, coppice.ward(distances.detach().cpu().numpy(), 9), strict=True):
        assert result.device == distances.device
        assert result.cpu().numpy().dtype == expected.dtype
        np.testing.assert_allclose(result.cpu().numpy(), expected, rtol=1e-5)


@devices
@pytest.mark.parametrize(
    "convert",
    [lambda d: d, lambda d: d.double(), lambda d: d[::2, 1:, 1:], lambda d: d.requires_grad_(), lambda d: d[:, :1, :1]],
    ids=["dense", "float64", "strided", "in a graph", "one row"],
)
def test_tensors_in_give_tensors_out(device, convert):
    distances = convert(batch(device))
    assert_matches_numpy(coppice.ward(distances, 9), distances)


@devices
def test_a_nan_marks_its_set(device):
    distances = batch(device)
    distances[2, 3, 7] = distances[2, 7, 3] = torch.nan
    assert coppice.ward(distances, 9)[2].tolist() == [9, 9, -1, 9]


@devices
def test_linkage_takes_bfloat16(device):
    x = batch(device)[0, :20].bfloat16()
    np.testing.assert_array_equal(coppice.linkage([x])[0], coppice.linkage(x.float().cpu().numpy()))


@needs_gpu
def test_work_is_queued_on_the_current_stream():
    source = batch("cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        distances = torch.zeros_like(source)
        coppice.ward(distances, 9)  # Loading the kernels waits for the card.
        torch.cuda.synchronize()
        torch.cuda._sleep(500_000_000)
        results = coppice.ward(distances.copy_(source), 9)
        assert not torch.cuda.current_stream().query()
        assert_matches_numpy(results, source)


@needs_gpu
def test_linkage_leaves_the_callers_choice_of_card_alone():
    def context_after_linking():
        coppice.linkage(np.eye(3), backend="cuda")
        context = ctypes.c_void_p()
        assert ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(ctypes.byref(context)) == 0
        return context.value

    with ThreadPoolExecutor(1) as fresh:
        assert fresh.submit(context_after_linking).result() is None
