"""The checks that operators make of their arguments. A failure is a RuntimeError, which scripts may catch."""

import functools
import inspect
import math
import re

SHAPE_SIZE_LIMIT = 2**31


class Refusal(RuntimeError):
    pass


def _is_list_of(kind):
    return lambda value: isinstance(value, (list, tuple)) and all(isinstance(item, kind) for item in value)


_ATTRIBUTES = {
    "INT": lambda value: isinstance(value, int),
    "FLOAT": lambda value: isinstance(value, (int, float)),
    "BOOL": lambda value: value in (False, True),
    "STR": lambda value: isinstance(value, str),
    "TYPE": lambda value: isinstance(value, (int, str)),
    "LIST_INT": _is_list_of(int),
    "LIST_FLOAT": _is_list_of((int, float)),
    "LIST_BOOL": _is_list_of(int),
    "LIST_LIST_INT": _is_list_of((list, tuple)),
}
_TESTS = {"KERNEL_NAME": _ATTRIBUTES["STR"], "DYNAMIC_INPUT": _is_list_of(dict), "DYNAMIC_OUTPUT": _is_list_of(dict)}
for _need in ("REQUIRED", "OPTION"):
    _TESTS |= {f"{_need}_{side}": lambda value: isinstance(value, dict) for side in ("INPUT", "OUTPUT")}
    _TESTS |= {f"{_need}_ATTR_{kind}": test for kind, test in _ATTRIBUTES.items()}
globals().update({name: name for name in _TESTS})


def _checking(kinds, suits):
    def decorate(function):
        @functools.wraps(function)
        def checked(*arguments, **keywords):
            given = inspect.signature(function).bind(*arguments, **keywords).arguments
            for name, kind in zip(inspect.signature(function).parameters, kinds):
                if name in given and not suits(given[name], kind):
                    raise Refusal(f"{name} of {function.__name__} is {given[name]!r}, which does not suit {kind}")
            return function(*arguments, **keywords)

        return checked

    return decorate


def check_op_params(*kinds):
    return _checking(kinds, lambda value, kind: _TESTS[kind](value) or (value is None and kind.startswith("OPTION")))


def check_input_type(*types):
    return _checking(types, isinstance)


def _require_within(what, value, lowest, highest):
    if not lowest <= value <= highest:
        raise Refusal(f"{what} is {value}, but must be {lowest} to {highest}")


def check_shape(
    shape, min_dim=0, max_dim=2**31 - 1, min_rank=0, max_rank=8, min_size=0, max_size=SHAPE_SIZE_LIMIT, param_name=""
):
    what = param_name or f"the shape {shape}"
    if not _is_list_of(int)(shape):
        raise Refusal(f"{what} must be a list of integers")
    _require_within(f"the number of axes of {what}", len(shape), min_rank, max_rank)
    for extent in shape:
        _require_within(f"an extent of {what}", extent, min_dim, max_dim)
    _require_within(f"the size of {what}", math.prod(shape), min_size, max_size)


def check_shape_rule(shape, min_dim=1, max_dim=8, max_shape_num=SHAPE_SIZE_LIMIT):
    check_shape(shape, min_dim=1, min_rank=min_dim, max_rank=max_dim, max_size=max_shape_num)


def check_shape_size(shape, limit=SHAPE_SIZE_LIMIT):
    check_shape(shape, max_size=limit)


check_tensor_shape_size = check_shape_size


def _require_among(what, value, choices):
    if choices is not None and value not in choices:
        raise Refusal(f"{what} is {value}, but must be one of {', '.join(choices)}")


def check_dtype(dtype, check_list=None, param_name=""):
    _require_among(f"the dtype of {param_name}" if param_name else "the dtype", dtype.lower(), check_list)


check_dtype_rule = check_dtype


def check_format(data_format, check_list=None, param_name=""):
    _require_among(f"the format of {param_name}" if param_name else "the format", data_format, check_list)


def check_kernel_name(kernel_name):
    if not re.fullmatch(r"[A-Za-z_]\w{0,199}", kernel_name, re.ASCII):
        raise Refusal(f"the kernel's name, '{kernel_name}', must be an identifier of at most 200 characters")
