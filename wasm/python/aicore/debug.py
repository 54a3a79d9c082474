"""`tikdb`. To launch a kernel, the script is stopped, and run again with the kernel's results at hand."""

from . import arrays
from .trace import Pause, Run, Stop, refuse

MOST_LAUNCHES = 32


def _bytes_for(tensor, feed_dict):
    if tensor.name not in feed_dict:
        raise Stop("invalid-input", f"feed_dict has nothing for the input '{tensor.name}'")
    given = feed_dict[tensor.name]
    array = given if isinstance(given, arrays.ndarray) else arrays.array(given, tensor.dtype)
    if array.dtype != tensor.dtype or list(array.shape) != tensor.shape:
        found, wanted = f"{array.dtype} {list(array.shape)}", f"{tensor.dtype} {tensor.shape}"
        raise Stop("invalid-input", f"feed_dict gives {found} for '{tensor.name}', which is {wanted}")
    return array.tobytes()


class Debugger:
    def __init__(self, recording):
        self._recording = recording

    def start_debug(self, feed_dict, interactive=True):
        recording, turn = self._recording, len(Run.launches)
        if recording.tensors is None:
            raise Stop("invalid-input", "start_debug comes before BuildCCE")
        if turn == MOST_LAUNCHES:
            raise Stop("limit", f"the script calls start_debug more than {MOST_LAUNCHES} times")
        inputs, outputs = recording.tensors[: recording.input_count], recording.tensors[recording.input_count :]
        recording.launch(feed_dict, feeds=[_bytes_for(tensor, feed_dict).hex() for tensor in inputs])
        if turn == len(Run.request["results"]):
            raise Pause
        results = zip(outputs, Run.request["results"][turn])
        return [arrays.frombuffer(bytes.fromhex(data), tensor.dtype).reshape(tensor.shape) for tensor, data in results]

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"tikdb.{name}")
