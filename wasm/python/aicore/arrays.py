"""What `import numpy` gives: enough to feed start_debug and check its results. The rest is refused by name."""

import builtins
import math
import operator
import struct
from random import Random

from .trace import refuse

_ADVICE = "NumPy is not included, only a small stand-in for it. docs/python.md lists what that has."
_CODES = dict(zip("int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 bool".split(), "bBhHiIqQefd?"))


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return dtype(name) if name in _CODES else refuse(f"numpy.{name}", _ADVICE)


class dtype(str):
    def __new__(cls, name):
        name = {int: "int64", float: "float64", bool: "bool", "half": "float16", "float": "float64"}.get(name, name)
        return super().__new__(cls, name if name in _CODES else refuse(f"the NumPy type {name}", _ADVICE))

    def __call__(self, value):
        code, bits = _CODES[self], 8 * self.itemsize
        if code == "?":
            return bool(value)
        if code not in "efd":
            lowest = 0 if code.isupper() else -(1 << (bits - 1))
            return (int(value) - lowest) % (1 << bits) + lowest
        try:
            return struct.unpack(code, struct.pack(code, value))[0]
        except OverflowError:
            return math.copysign(math.inf, value)

    name = property(str)
    itemsize = property(lambda self: struct.calcsize(_CODES[self]))


def _shape(shape):
    return (shape,) if isinstance(shape, int) else tuple(shape)


def _elementwise(function, result=None):
    def apply(self, other):
        if isinstance(other, (int, float)):
            kind = self.dtype if "float" in self.dtype or isinstance(other, int) else dtype(float)
            other = full(self.shape, other, kind)
        other = array(other)
        if other.shape != self.shape:
            refuse("NumPy's broadcasting", _ADVICE)
        kind = other.dtype
        if kind != self.dtype and not result:
            if "float" not in kind or ("float" not in self.dtype and kind != "float64"):
                refuse(f"NumPy arithmetic between {self.dtype} and {kind}", "Convert one side with astype.")
            kind = builtins.max(kind, self.dtype, key=lambda each: (each.itemsize, "float" in each))
        if function is _divide and "float" not in kind:
            kind = float
        return ndarray(map(function, self._items, other._items), self.shape, result or kind)

    return apply


def _divide(left, right):
    return left / right if right else left * math.copysign(math.inf, right)


class ndarray:
    """It cannot be changed, so a copy serves where NumPy has a view."""

    def __init__(self, items, shape, kind):
        self.dtype, self.shape = dtype(kind), _shape(shape)
        self._items = [self.dtype(item) for item in items]
        self.size, self.ndim = len(self._items), len(self.shape)
        if self.size != math.prod(self.shape):
            raise ValueError(f"an array of size {self.size} cannot have the shape {self.shape}")

    __add__ = __radd__ = _elementwise(operator.add)
    __mul__ = __rmul__ = _elementwise(operator.mul)
    __sub__, __truediv__ = _elementwise(operator.sub), _elementwise(_divide)
    __eq__, __ne__ = _elementwise(operator.eq, bool), _elementwise(operator.ne, bool)

    def astype(self, dtype):
        return ndarray(self._items, self.shape, dtype)

    def reshape(self, *shape):
        shape = shape if shape[1:] else _shape(shape[0])
        return ndarray(self._items, [self.size // -math.prod(shape) if n == -1 else n for n in shape], self.dtype)

    def flatten(self):
        return self.reshape(self.size)

    def tolist(self):
        return self._items[:] if self.ndim == 1 else [row.tolist() for row in self] if self.shape else self._items[0]

    def tobytes(self):
        return struct.pack(f"<{self.size}{_CODES[self.dtype]}", *self._items)

    def all(self):
        return builtins.all(self._items)

    def any(self):
        return builtins.any(self._items)

    def __bool__(self):
        if self.size != 1:
            raise ValueError("the truth of an array is ambiguous: use any() or all()")
        return self.all()

    def __len__(self):
        return self.shape[0]

    def __getitem__(self, key):
        if not isinstance(key, (int, slice)):
            refuse("a NumPy subscript of more than one axis", _ADVICE)
        rows, inner = range(len(self))[key], self.shape[1:]
        width = math.prod(inner)
        if isinstance(key, int):
            return ndarray(self._items[rows * width : (rows + 1) * width], inner, self.dtype) if inner else self._items[rows]
        return ndarray((self._items[row * width + i] for row in rows for i in range(width)), (len(rows), *inner), self.dtype)

    def __setitem__(self, key, value):
        refuse("changing an element of a NumPy array", _ADVICE)

    def __repr__(self):
        return str(self.tolist())

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"numpy.ndarray.{name}", _ADVICE)


def array(values, dtype=None):
    if isinstance(values, ndarray):
        return values.astype(dtype) if dtype else values
    shape, items = [], [values]
    while items and hasattr(items[0], "__len__"):
        shape.append(len(items[0]))
        items = [item for row in items for item in row]
    return ndarray(items, shape, dtype or (int if builtins.all(isinstance(item, int) for item in items) else float))


def full(shape, fill_value, dtype=None):
    return ndarray([fill_value] * math.prod(_shape(shape)), shape, dtype or type(fill_value))


def zeros(shape, dtype=float):
    return full(shape, 0, dtype)


def ones(shape, dtype=float):
    return full(shape, 1, dtype)


def arange(*bounds, dtype=int):
    if not builtins.all(isinstance(bound, int) for bound in bounds):
        refuse("numpy.arange with fractions", _ADVICE)
    return array(range(*bounds), dtype)


def frombuffer(buffer, dtype=float):
    kind = ndarray([], 0, dtype).dtype
    return array([item for (item,) in struct.iter_unpack(f"<{_CODES[kind]}", buffer)], kind)


def _mapping(function, gives_reals=True):
    def apply(values):
        if not hasattr(values, "__len__"):
            return float(function(values)) if gives_reals else function(values)
        values = array(values)
        kind = float if gives_reals and "float" not in values.dtype else values.dtype
        return ndarray(map(function, values._items), values.shape, kind)

    return apply


ceil, floor, exp, sqrt = map(_mapping, (math.ceil, math.floor, math.exp, math.sqrt))
abs = _mapping(builtins.abs, gives_reals=False)
asarray = array


def prod(values):
    return math.prod(array(values)._items)


def array_equal(left, right):
    return array(left).shape == array(right).shape and (array(left) == right).all()


def allclose(a, b, rtol=1e-5, atol=1e-8):
    return _elementwise(lambda x, y: x == y or builtins.abs(x - y) <= atol + rtol * builtins.abs(y), bool)(array(a), b).all()


class _Random:
    """MT19937 with its reference seeding, which is the generator behind NumPy's functions of these names."""

    def __init__(self):
        self._source = Random()

    def seed(self, seed=0):
        state = [seed or 0]
        for index in range(1, 624):
            state.append((1812433253 * (state[-1] ^ (state[-1] >> 30)) + index) & 0xFFFFFFFF)
        self._source.setstate((3, (*state, 624), None))

    def _fill(self, draw, size, kind):
        return draw() if size is None else ndarray((draw() for _ in range(math.prod(_shape(size)))), size, kind)

    def uniform(self, low=0.0, high=1.0, size=None):
        return self._fill(lambda: low + (high - low) * self._source.random(), size, float)

    def random(self, size=None):
        return self.uniform(size=size)

    def rand(self, *shape):
        return self.uniform(size=shape or None)

    def randint(self, low, high=None, size=None, dtype=int):
        return self._fill(lambda: self._source.randrange(*((low,) if high is None else (low, high))), size, dtype)

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"numpy.random.{name}", _ADVICE)


random = _Random()
