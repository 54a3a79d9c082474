"""The module `tik`. Each call is recorded for the model, which has the one implementation of TIK."""

import builtins
import contextlib
import functools

from . import platform, values, whole_tensors
from .address_list import TensorAddrList, follow_addresses
from .debug import Debugger
from .platform import scope_ca, scope_cb, scope_cbuf, scope_cbuf_out, scope_cc, scope_gm, scope_ubuf
from .scalar_array import ScalarArray
from .trace import Recording, Run, caller, refuse
from .values import Expr, Scalar, Tensor

# The parameters that may be left out, besides those that the model takes as absent.
_DEFAULTS = {"init_l1out": True, "pad_value": 0, "mask_mode": "normal", "cal_index": False}
_ABSENT = ("bias", "deqscale", "relu", "stride_unit", "base_addr", "rsvd_scalar")


def _join(symbol, plain, conditions):
    if not builtins.any(isinstance(each, Expr) for each in conditions):
        return plain(conditions)
    first = next(each for each in conditions if isinstance(each, Expr))
    return functools.reduce(functools.partial(values.combine, symbol), conditions, first)


def all(*conditions):
    return _join("and", builtins.all, conditions)


def any(*conditions):
    return _join("or", builtins.any, conditions)


def negate(condition):
    return condition == 0


class Dprofile:
    """Describes the chip of the run, whichever one it is asked for."""

    def __init__(self, *_names, **_options):
        pass

    def get_aicore_num(self):
        return platform.get_soc_spec("CORE_NUM")

    def get_unified_buffer_size(self):
        return platform.get_soc_spec("UB_SIZE")

    def get_l1_buffer_size(self):
        return platform.get_soc_spec("L1_SIZE")

    def get_product_name(self):
        return "mini" if platform.get_soc_spec("SOC_VERSION") == "Ascend310" else "cloud"


def _bind(method, parameters, arguments, keywords):
    """The arguments in the model's order, by Python's rules."""
    if len(arguments) > len(parameters):
        raise TypeError(f"{method}() takes {len(parameters)} arguments, but {len(arguments)} were given")
    given = dict(zip(parameters, arguments))
    for name, value in keywords.items():
        if name in given or name not in parameters:
            raise TypeError(f"{method}() got {'a second' if name in given else 'an unexpected'} argument '{name}'")
        given[name] = value
    defaults = _DEFAULTS | dict.fromkeys(_ABSENT)
    if method in ("vec_sel", "vsel"):
        defaults |= {name: 0 for name in parameters if name.endswith("_stride")}
    for name in parameters:
        if name not in given and name not in defaults:
            raise TypeError(f"{method}() is missing the argument '{name}'")
    return [given.get(name, defaults.get(name)) for name in parameters]


def _listed(items):
    return list(items) if isinstance(items, (list, tuple)) else [] if items is None else [items]


class Tik:
    def __init__(self, profiling=None, disable_debug=True, err_msg_level=0, block_size=32):
        if block_size != 32:
            refuse("a block_size other than 32")
        self._recording = Recording()
        self._record = self._recording.record
        self._record("Tik")
        self.tikdb = Debugger(self._recording)
        self.d_profiling = profiling or Dprofile()

    def Tensor(
        self,
        dtype,
        shape,
        scope,
        name,
        enable_buffer_reuse=False,
        no_reuse_list=None,
        reuse_list=None,
        is_workspace=False,
        is_atomic_add=False,
        max_mem_size=None,
        init_value=None,
        start_addr=None,
    ):
        for option, value in (("init_value", init_value), ("start_addr", start_addr), ("reuse_list", reuse_list)):
            if value is not None:
                refuse(f"a Tensor's {option}")
        if scope in (scope_ca, scope_cb, scope_cc):
            refuse(f"a Tensor in {scope}")
        stored = "uint8" if dtype == "bool" else dtype
        index = self._record("Tensor", stored, shape, scope, name, is_workspace, is_atomic_add)
        extents = [None if isinstance(each, Expr) else each for each in shape]
        return Tensor(self._recording, index, dtype, extents, scope, name, bool(is_atomic_add))

    def TensorAddrList(self, size, scope, name):
        index = self._record("Tensor", "uint64", [size], scope, name, False, False)
        return TensorAddrList(self._recording, index, "uint64", [size], scope, name)

    def Scalar(self, dtype="int64", name="reg_buf", init_value=None):
        return Scalar(self._recording, dtype, name, init_value)

    def ScalarArray(self, dtype="int64", length=1, name="reg_buf", init_value=None):
        return ScalarArray(self, dtype, length, name, init_value)

    def InputScalar(self, dtype="int64", name="input_scalar"):
        self._recording.input_scalars.append(self.Scalar(dtype, name, 0))
        return self._recording.input_scalars[-1]

    @contextlib.contextmanager
    def _block(self, method, *arguments):
        at = caller()
        yield Expr(self._recording, self._record(method, *arguments, at=at))
        self._record("end", at=at)

    def for_range(
        self, begint, endt, name="i", thread_num=1, thread_type="whole", block_num=1, dtype="int32", for_type="serial"
    ):
        return self._block("for_range", begint, endt, thread_num, block_num)

    def if_scope(self, cond):
        return self._block("if_scope", cond)

    def elif_scope(self, cond):
        return self._block("elif_scope", cond)

    def else_scope(self):
        return self._block("else_scope")

    def new_stmt_scope(self, disable_sync=False):
        return self._block("new_stmt_scope", bool(disable_sync))

    def tik_break(self):
        self._record("tik_break")

    def tik_continue(self):
        self._record("tik_continue")

    def tik_return(self):
        self._record("tik_return")

    def _choose(self, dst, condition, chosen, otherwise):
        with self.if_scope(condition):
            dst.set_as(chosen)
        with self.else_scope():
            dst.set_as(otherwise)

    def scalar_abs(self, dst, src):
        self._choose(dst, src < 0, -src, src)

    def scalar_max(self, dst, src0, src1):
        self._choose(dst, src0 < src1, src1, src0)

    def scalar_min(self, dst, src0, src1):
        self._choose(dst, src0 < src1, src0, src1)

    h_cmpv, h_sel, h_cast = whole_tensors.compare, whole_tensors.select, whole_tensors.cast

    def fixpipe(self, dst, src, cburst_num, burst_len, dst_stride, src_stride, extend_params=None):
        extend = extend_params or {}
        for key in extend.keys() - {"bias", "quantize_params", "relu"}:
            if extend[key] is not None:
                refuse(f"'{key}' in fixpipe's extend_params")
        quantize = extend.get("quantize_params") or {}
        options = extend.get("bias"), quantize.get("mode"), quantize.get("mode_param"), extend.get("relu", False)
        self._record("fixpipe", dst, src, cburst_num, burst_len, dst_stride, src_stride, *options)

    def __getattr__(self, method):
        if method.startswith("_"):
            raise AttributeError(method)
        parameters = Run.request["methods"].get(method) or refuse(f"TIK's {method}")

        def instruction(*arguments, **keywords):
            # Released scripts pass data_move more, which could mean something only for a move out of L0C.
            if method == "data_move" and arguments[7:] and getattr(arguments[1], "scope", None) != scope_cc:
                arguments = arguments[:7]
            bound = _bind(method, parameters, arguments, keywords)
            if method == "data_move":
                bound[:2] = follow_addresses(*bound[:2])
            self._record(method, *bound)

        return instruction

    def BuildCCE(
        self,
        kernel_name,
        inputs,
        outputs,
        output_files_path=None,
        enable_l2=False,
        config=None,
        flowtable=None,
        evaluates=None,
        extend_params=None,
    ):
        if any(*(isinstance(each, Tensor) for each in _listed(flowtable))):
            refuse("a Tensor in BuildCCE's flowtable")
        inputs = [each for each in _listed(inputs) if not isinstance(each, Scalar)]
        recording = self._recording
        recording.end = self._record("BuildCCE", kernel_name, inputs, _listed(outputs)) + 1
        recording.tensors, recording.input_count = inputs + _listed(outputs), len(inputs)
        return self
