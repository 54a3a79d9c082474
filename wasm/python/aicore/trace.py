"""The record of one run of a script. core/runtime/script_run.cpp replays it."""

import math
import sys

PROJECT = "/project/"
MOST_CALLS = 1_000_000


class Stop(BaseException):
    """Ends the script with a diagnostic. Like SystemExit, it passes through `except Exception`."""

    def __init__(self, code, message, advice=""):
        super().__init__(message)
        self.code, self.advice = code, advice


class Pause(BaseException):
    """Ends the script until the kernel that it has launched has run."""


def refuse(feature, advice=""):
    raise Stop("unsupported", f"{feature} is not modelled", advice)


class Run:
    request = {}
    # Every recording that was begun, and each launch in the form that the trace has.
    recordings, launches = [], []
    calls = 0

    @classmethod
    def begin(cls, request):
        cls.request, cls.recordings, cls.launches, cls.calls = request, [], [], 0


def caller():
    """The innermost line of the project that is running."""
    frame = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith(PROJECT):
        frame = frame.f_back
    return (frame.f_code.co_filename.removeprefix(PROJECT), frame.f_lineno) if frame else (Run.request["script"], 1)


class Result:
    """Stands for what an earlier call returned."""

    def __init__(self, recording, index):
        self._recording, self._index = recording, index


class Recording:
    """The calls of one Tik instance."""

    def __init__(self):
        self.calls = []
        # The inputs and outputs, once BuildCCE has named them.
        self.tensors = None
        self.end = None
        self.input_count = 0
        self.input_scalars = []
        self.is_launched = False
        Run.recordings.append(self)

    def record(self, method, *arguments, at=None):
        Run.calls += 1
        if Run.calls > MOST_CALLS:
            message = f"the script makes more than {MOST_CALLS:,} TIK calls"
            raise Stop("limit", message, "A Python loop records its body on every turn. for_range records it once.")
        self.calls.append([method, *(at or caller()), self.encode(arguments, method)])
        return len(self.calls) - 1

    def encode(self, value, method):
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, int):
            if not -(2**63) <= value < 2**64:
                raise Stop("wrong-type", f"{value}, which is given to {method}, does not fit 64 bits")
            return int(value)
        if isinstance(value, float):
            return value if math.isfinite(value) else {"real": str(value)}
        if isinstance(value, (list, tuple)):
            return [self.encode(item, method) for item in value]
        if not isinstance(value, Result):
            raise Stop("wrong-type", f"{method} cannot take a {type(value).__name__}")
        if value._recording is not self:
            raise Stop("wrong-type", f"{method} is given a value that belongs to another Tik instance")
        return {"call": value._index}

    def launch(self, scalars, **details):
        """Adds a launch to the trace. An InputScalar is a Scalar whose first value is filled in here."""
        calls = self.calls[: self.end]
        for scalar in self.input_scalars:
            if scalar.name not in scalars:
                advice = 'Give it in feed_dict, or under "scalars" in kernel.json.'
                raise Stop("invalid-input", f"the InputScalar '{scalar.name}' has no value", advice)
            value = self.encode(scalars[scalar.name], "InputScalar")
            calls[scalar._index] = [*calls[scalar._index][:3], [scalar.dtype, scalar.name, value]]
        tensors = [{"dtype": each.dtype, "shape": each.shape, "isZeroed": each.is_atomic_add} for each in self.tensors]
        self.is_launched = True
        Run.launches.append({"calls": calls, "tensors": tensors, **details})
