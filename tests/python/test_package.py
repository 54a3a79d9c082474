"""The Python package, once it is installed."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import aicore

KERNELS = Path(__file__).parents[2] / "kernels"
add = aicore.load(KERNELS / "add")
x, y = np.random.default_rng(0).uniform(-9, 9, (2, 4096)).astype(np.float16)

COPY = """#include "kernel_operator.h"
__global__ __aicore__ void copy(GM_ADDR x, GM_ADDR y, int bytes) {
  while (bytes < 0) AscendC::PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < bytes; ++i) y[i] = x[i];
}"""


@pytest.fixture(scope="module")
def copier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("我的 kernel")
    tensor = {"type": "type", "shape": "shape"}
    arguments = [
        {"name": "x", "role": "input", "fill": 0, **tensor},
        {"name": "y", "role": "output", **tensor},
        {"name": "count", "value": "bytes"},
    ]
    parameters = {"type": "half", "shape": "4", "bytes": 8}
    manifest = {"version": 1, "sources": ["k.asc"], "kernel": "copy", "parameters": parameters, "arguments": arguments}
    (folder / "kernel.json").write_text(json.dumps(manifest))
    (folder / "k.asc").write_text(COPY)
    return folder


def test_a_kernel_takes_its_length_from_the_arrays():
    result = add.run(x=x, y=y, tileNum=np.int64(4))
    np.testing.assert_array_equal(result.outputs["z"], x + y)
    assert result.outputs["z"].flags.writeable
    assert result.time_us == result.report["launches"][0]["timeUs"] > 0
    assert result.report["outputs"][0]["compared"]


def test_a_fault_raises_with_the_report_of_the_terminal():
    with pytest.raises(aicore.Fault) as raised:
        add.run(tileNum=7)
    command = [sys.executable, "-m", "aicore", "run", KERNELS / "add", "--set", "tileNum=7"]
    assert f"{raised.value}\n" == subprocess.run(command, capture_output=True, text=True).stdout
    assert np.isnan(raised.value.result.outputs["z"]).any()
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"x": x.astype(np.float64)}, "'x', whose elements are float64, but the tensor's are float16"),
        ({"x": x, "y": y[:9]}, r"'y', which has the shape \[9\], but the tensor's is \[4096\]"),
        ({"w": x}, "no tensor 'w'.*\n.*x, y, z"),
        ({"tilenum": 4}, "no parameter 'tilenum'"),
        ({"x": aicore.expect(x)}, "not an output"),
        ({"z": aicore.expect(x, absolute=-1)}, "must not be negative"),
    ],
)
def test_a_wrong_argument_is_named(values, words):
    with pytest.raises(aicore.Invalid, match=words):
        add.run(**values)


def test_what_no_tensor_can_hold_is_a_type_error():
    with pytest.raises(TypeError, match="complex"):
        add.run(x=x.astype(np.complex64))
    with pytest.raises(FileNotFoundError):
        aicore.load(KERNELS / "nothing")


def test_expected_values_take_the_place_of_the_reference():
    off = x + y
    off[5] += 1
    with pytest.raises(aicore.Fault, match="in 1 of 4096 elements: element 5"):
        add.run(x=x, y=y, z=aicore.expect(off))
    result = add.run(x=x, y=y, z=aicore.expect(off, absolute=0, outliers=aicore.Outliers(1e-4, absolute=2)))
    assert result.report["outputs"][0]["outliers"] == 1


TYPES = ["?", "i1", "u2", ">i4", "u8", "f4", "f8", ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2]


@pytest.mark.parametrize("kind", TYPES)
def test_every_type_and_order_comes_back_as_it_went(copier, kind):
    given = np.arange(24).reshape(2, 3, 4).astype(kind).transpose(2, 0, 1)[::-1]
    output = aicore.load(copier).run(x=given, bytes=given.nbytes).outputs["y"]
    assert output.dtype.name == given.dtype.name
    np.testing.assert_array_equal(output.astype(float), given.astype(float), strict=True)


@pytest.mark.parametrize("kind", [ml_dtypes.int4, ml_dtypes.float4_e2m1fn])
def test_four_bit_types_take_half_a_byte(copier, kind):
    given = np.array([1, -3, 4, -6]).astype(kind)
    output = aicore.load(copier).run(x=given, bytes=2).outputs["y"]
    assert (output.dtype, output.astype(int).tolist()) == (given.dtype, [1, -3, 4, -6])


def test_without_ml_dtypes_those_types_go_as_float32(copier):
    program = f"""import sys; sys.modules["ml_dtypes"] = None
import aicore, numpy as np
for kind, size in ("bfloat16", 4), ("float8_e4m3fn", 2), ("hifloat8", 2), ("float4_e2m1fn", 1):
    y = aicore.load({str(copier)!r}).run(x=np.float32([1.001, -3]), type=kind, bytes=size).outputs["y"]
    print(y.dtype, y.tolist())"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "float32 [1.0, -3.0]\n" * 4


def test_a_bare_kernel_needs_no_manifest(tmp_path):
    (tmp_path / "k.asc").write_text(
        "__global__ __aicore__ void k(__gm__ float *x, __gm__ float *out, int n) {"
        " for (int i = 0; i < n; ++i) out[i] = 2 * x[i]; }"
    )
    given = np.arange(6, dtype=np.float32).reshape(2, 3)
    np.testing.assert_array_equal(aicore.load(tmp_path).run(x=given).outputs["out"], 2 * given, strict=True)


def test_threads_and_forks_get_their_own_answers():
    def is_right(length):
        return (add.run(x=x[:length], y=y[:length]).outputs["z"] == (x + y)[:length]).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, [2048, 4096] * 4))
    child = os.fork()
    if child == 0:
        os._exit(0 if is_right(2048) else 1)
    assert is_right(4096)
    assert os.waitpid(child, 0)[1] == 0


def test_the_next_run_works_after_a_timeout_and_after_ctrl_c(copier):
    with pytest.raises(aicore.Fault, match="stopped after 1 s"):
        aicore.load(copier, timeout=1).run(bytes=-1)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        aicore.load(copier).run(bytes=-1)
    np.testing.assert_array_equal(add.run(x=x, y=y).outputs["z"], x + y)


def test_a_missing_node_is_named():
    program = f"import aicore; aicore.load({str(KERNELS / 'add')!r}).run()"
    env = {**os.environ, "AICORE_NODE": "no-such-node"}
    assert (
        "needs Node 20"
        in subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True).stderr
    )
