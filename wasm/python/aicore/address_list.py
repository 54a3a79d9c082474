"""TensorAddrList: a tensor of addresses in GM, which data_move can follow."""

from typing import Any

from .trace import Recording
from .values import Expr, Scalar, Tensor


class Address:
    """The `value` of an entry. An offset counts the elements of the move's other operand."""

    def __init__(self, recording: Recording, pointer: Scalar, offset: int | Expr = 0) -> None:
        self._recording, self._pointer, self._offset = recording, pointer, offset

    def __add__(self, elements: int | Expr) -> "Address":
        return Address(self._recording, self._pointer, self._offset + elements)

    __radd__ = __add__

    def as_tensor(self, dtype: str) -> Tensor:
        index = self._recording.record("TensorAddrList", dtype, self._pointer, self._offset)
        return Tensor(self._recording, index, dtype, [None], "global", self._pointer.name)


class TensorAddrList(Tensor):
    @property
    def value(self) -> Address:
        return Address(self._recording, Scalar(self._recording, "uint64", self.name, self))


def follow_addresses(dst: Any, src: Any) -> tuple[Any, Any]:
    """The operands of a move, with a tensor in place of an address."""
    if isinstance(dst, Address) and isinstance(src, Tensor):
        return dst.as_tensor(src.dtype), src
    if isinstance(src, Address) and isinstance(dst, Tensor):
        return dst, src.as_tensor(dst.dtype)
    return dst, src
