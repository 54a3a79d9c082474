"""Runs a project's script once, and gives its trace."""

import contextlib
import inspect
import io
import json
import os
import random
import runpy
import sys
import traceback

from . import arrays, modules, shapes
from .para_check import Refusal
from .trace import PROJECT, Pause, Run, Stop

MOST_PLACES = 4
MOST_OUTPUT = 4 << 20

modules.install()
# A search for shapes imports the same modules many times.
sys.dont_write_bytecode, sys.pycache_prefix = False, "/tmp/bytecode"
_LIBRARY_PATH = sys.path[:]


class _Output(io.StringIO):
    def write(self, text):
        room = MOST_OUTPUT - self.tell()
        if len(text) <= room:
            super().write(text)
        elif room >= 0:
            super().write(f"{text[:room]}\n[output past {MOST_OUTPUT >> 20} MiB is dropped]\n")
        return len(text)


def _reset(script):
    """Makes every run of the script start alike."""
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith(PROJECT) or modules.is_vendor_package(name):
            del sys.modules[name]
    folder = os.path.dirname(PROJECT + script)
    sys.path[:] = [folder, *_LIBRARY_PATH, PROJECT, *([os.path.dirname(folder)] if "/" in script else [])]
    sys.argv = [script]
    os.chdir(PROJECT)
    os.environ["SOC_VERSION"] = Run.request["chip"]["SOC_VERSION"]
    random.seed(0)
    arrays.random.seed(0)


def _call_entry(names, request):
    name, arguments = request["function"], request["arguments"][:]
    if not callable(names.get(name)):
        raise Stop("invalid-input", f"{request['script']} has no function {name}")
    signature = inspect.signature(names[name])
    # An attribute that has no value leaves the function its own default.
    for index, parameter in zip(range(len(arguments)), signature.parameters.values()):
        if arguments[index] is None and parameter.default is not parameter.empty:
            arguments[index] = parameter.default
    unfilled = list(signature.parameters)[len(arguments) :]
    keywords = {"kernel_name": name} if "kernel_name" in unfilled else {}
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        message = f"{name}{signature} cannot take the project's {len(arguments)} arguments: {error}"
        raise Stop("invalid-input", message, "It is given each tensor as a dict, and each value, in order.") from None
    names[name](*arguments, **keywords)
    built = [each for each in Run.recordings if each.tensors is not None]
    if not built:
        raise Stop("invalid-input", f"{name} does not call BuildCCE")
    built[-1].launch(request["scalars"])


def _run_script(request):
    name = "__main__" if not request["function"] else os.path.basename(request["script"]).removesuffix(".py")
    names = runpy.run_path(PROJECT + request["script"], run_name=name)
    if request["function"]:
        return _call_entry(names, request)
    if not Run.launches:
        advice = 'Call tikdb.start_debug, or add a kernel.json that names the function as "tik" and gives its tensors.'
        if not Run.recordings:
            raise Stop("invalid-input", "the script builds no kernel when it is run", advice)
        return {"code": "unused-data", "isNote": True, "message": "the kernel was built, but not run", "help": advice}
    return None


def _describe(error):
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(PROJECT)]
    places = [[each.filename.removeprefix(PROJECT), each.lineno, f"in {each.name}"] for each in reversed(frames)]
    code, message = "trap", f"the script raises {type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, Stop):
        code, message = error.code, str(error)
    elif isinstance(error, SyntaxError) and error.filename and error.filename.startswith(PROJECT):
        code, message, places = "compile", error.msg, [[error.filename.removeprefix(PROJECT), error.lineno or 1, ""]]
    elif isinstance(error, Refusal):
        code, message = "invalid-input", str(error)
    elif isinstance(error, (NameError, ImportError)):
        code = "compile"
    elif isinstance(error, (RecursionError, MemoryError)):
        code = "limit"
    elif isinstance(error, AssertionError):
        code = "assertion"
    return {"code": code, "message": message, "help": getattr(error, "advice", ""), "locations": places[:MOST_PLACES]}


def run(request_text):
    """Returns a JSON list of the trace's text and what the script printed."""
    Run.begin(json.loads(request_text))
    _reset(Run.request["script"])
    trace, output, watch = {}, _Output(), shapes.Watch()
    if Run.request["watchesShapes"]:
        watch.wrap(Run.request["arguments"])
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            if note := _run_script(Run.request):
                trace["diagnostic"] = note | {"locations": []}
    except Pause:
        trace["isPaused"] = True
    except BaseException as error:
        watch.learn(error)
        if not isinstance(error, SystemExit) or error.code or Run.request["function"]:
            trace["diagnostic"] = _describe(error)
    trace["reads"] = watch.summary(Run.calls)
    if output.tell() > MOST_OUTPUT:
        note = {"code": "limit", "isNote": True, "message": "the program prints more than is kept", "locations": []}
        trace.setdefault("diagnostic", note)
    # What was never launched is still checked, and a fault in it comes before any that it led to in Python.
    unlaunched = [{"calls": each.calls[: each.end]} for each in Run.recordings if not each.is_launched]
    trace["kernels"] = Run.launches + ([] if "isPaused" in trace else unlaunched)
    return json.dumps([json.dumps(trace), output.getvalue()])
