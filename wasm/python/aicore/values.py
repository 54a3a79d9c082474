"""What TIK statements work on. The model checks them; these know only what a script may ask of them."""

import math
import operator

from .platform import get_bit_len
from .shapes import note_subscript
from .trace import Result, Stop, refuse


def _operator(symbol, swapped=False):
    def apply(self, other):
        if isinstance(other, Tensor):
            raise Stop("wrong-type", "a Tensor cannot be part of an expression", "Read its element into a Scalar.")
        if not isinstance(other, (Expr, int, float)):
            return NotImplemented
        return combine(symbol, other, self) if swapped else combine(symbol, self, other)

    return apply


def combine(symbol, left, right):
    recording = (left if isinstance(left, Expr) else right)._recording
    result = Expr(recording, recording.record(symbol, left, right))
    if symbol == "+" and (isinstance(left, int) or isinstance(right, int)):
        base, distance = (right, left) if isinstance(left, int) else (left, right)
        result.follows = base, distance
    return result


class Expr(Result):
    """A number that is known only when the kernel runs."""

    # Of a sum with a number: the other term, and that number.
    follows = None, None

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __truediv__, __rtruediv__ = __floordiv__, __rfloordiv__
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __lshift__, __rlshift__ = _operator("<<"), _operator("<<", True)
    __rshift__, __rrshift__ = _operator(">>"), _operator(">>", True)
    __and__ = __rand__ = _operator("&")
    __or__ = __ror__ = _operator("|")
    __xor__ = __rxor__ = _operator("^")
    __lt__, __gt__ = _operator("<"), _operator("<", True)
    __le__, __ge__ = _operator("<="), _operator("<=", True)
    __eq__, __ne__ = _operator("=="), _operator("!=")
    __hash__ = Result.__hash__

    def __neg__(self):
        return 0 - self

    def __invert__(self):
        return -1 - self

    def __bool__(self):
        raise Stop(
            "wrong-type",
            "Python needs the value of a Scalar or a loop index, which is known only when the kernel runs",
            "Use if_scope for if, for_range for range, and tik.all and tik.any for and and or.",
        )

    __index__ = __bool__


class Scalar(Expr):
    def __init__(self, recording, dtype, name, init_value):
        super().__init__(recording, recording.record("Scalar", dtype, name, init_value))
        self.dtype, self.name = dtype, name

    def set_as(self, value):
        self._recording.record("set_as", self, value)


def _extent(entry, whole):
    """How much of an axis a subscript takes, or None if that depends on a Scalar."""
    if not isinstance(entry, slice):
        return 1
    if isinstance(entry.stop, Expr) and entry.stop.follows[0] is entry.start:
        return entry.stop.follows[1]
    if whole is None or isinstance(entry.start, Expr) or isinstance(entry.stop, Expr):
        return None
    return len(range(whole)[entry])


def _compare_element(relation):
    def apply(self, other):
        if not isinstance(other, (Expr, int, float)):
            return NotImplemented
        return relation(Scalar(self._recording, "uint8" if self.dtype == "bool" else self.dtype, self.name, self), other)

    return apply


class Tensor(Result):
    __iter__ = None
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(
        _compare_element, (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)
    )
    __hash__ = Result.__hash__

    def __init__(self, recording, index, dtype, extents, scope, name, is_atomic_add=False):
        super().__init__(recording, index)
        self.dtype, self._extents, self.scope, self.name = dtype, extents, scope, name
        self.is_atomic_add = is_atomic_add

    def _view(self, method, arguments, extents, dtype=None):
        index = self._recording.record(method, self, *arguments)
        dtype = dtype or self.dtype
        return type(self)(self._recording, index, dtype, extents, self.scope, self.name, self.is_atomic_add)

    def _flat(self):
        return [math.prod(self._extents) if all(isinstance(each, int) for each in self._extents) else None]

    @property
    def shape(self):
        if self._flat() == [None]:
            refuse("the shape of a slice whose ends depend on a Scalar")
        return list(self._extents)

    @property
    def size(self):
        return math.prod(self.shape)

    def __getitem__(self, key):
        entries = key if isinstance(key, tuple) else (key,)
        if any(isinstance(entry, slice) and entry.step not in (None, 1) for entry in entries):
            raise Stop("wrong-type", f"a slice of '{self.name}' has a step, which must be 1")
        note_subscript(self._extents, len(entries))
        ends = [[entry.start, entry.stop] if isinstance(entry, slice) else entry for entry in entries]
        return self._view("[]", [ends], list(map(_extent, entries, self._extents if entries[1:] else self._flat())))

    def __setitem__(self, key, value):
        self[key].set_as(value)

    def set_as(self, value):
        self._recording.record("set_as", self, value)

    def reshape(self, new_shape):
        return self._view("reshape", [new_shape], list(new_shape))

    def flatten(self):
        return self._view("flatten", [], self._flat())

    def reinterpret_cast_to(self, dtype):
        *outer, last = self._extents
        last = last and last * get_bit_len(self.dtype) // get_bit_len(dtype)
        return self._view("reinterpret_cast_to", [dtype], [*outer, last], dtype)
