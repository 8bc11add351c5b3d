"""`python:PATH:NAME`: run the user's function once over symbolic bits, and keep its circuit."""

import contextlib
import functools
import inspect
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shatterproof.inputs.sketch import Sketch, finished_circuit
from shatterproof.inputs.user_code import load_object
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.coding import Coding
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.families import load_class
from shatterproof_model.terms import Json

OPTION = re.compile(r"\s*(\w+)\s*=\s*([+-]?[0-9]{1,100})\s*")


def read(location: str) -> FunctionClass:
    """`location` is PATH:NAME, and may go on with the function's own keys, as in `,n=5`."""
    file, _, call = location.rpartition(":")
    name, *options = (part.strip() for part in call.split(","))
    if not file or not name.isidentifier():
        raise InputError("a Python class is named by its file and function: python:PATH:NAME")
    keys: dict[str, int] = {}
    for option in filter(None, options):
        if not (match := OPTION.fullmatch(option)) or match[1] in keys:
            raise InputError(f"expected each key once, as key=integer, not {brief(option)}")
        keys[match[1]] = int(match[2])
    with contextlib.redirect_stdout(sys.stderr):  # standard output is for results
        function = load_object(f"{file}:{name}")
        if not callable(function):
            raise InputError(f"{name} in {file} must be a function")
        return _class(function, keys, str(Path(file)))


def python_class(function: Callable[..., Any], **keys: Any) -> FunctionClass:
    """The class that a function over symbolic bits defines. It is called with these keys."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "the class's function")
    cls = _class(function, keys, file)
    options = "".join(f",{key}={value}" for key, value in keys.items())
    cls.source = f"python:{getattr(function, '__name__', 'class')}{options}"
    return cls


def _class(function: Callable[..., Any], keys: dict[str, Any], file: str) -> FunctionClass:
    cls = load_class(_description(function, keys, file))
    declared = list(inspect.signature(function).parameters.values())[1:]
    defaults = {key.name: key.default for key in declared if type(key.default) is int}
    cls.parameters = defaults | keys
    cls.builder = functools.partial(python_class, function)
    return cls


def _description(function: Callable[..., Any], keys: dict[str, Any], file: str) -> dict[str, Json]:
    try:
        sketch = Sketch()
        circuit = finished_circuit(sketch, function(sketch, **keys))
        example = _member(circuit)
    except (Exception, SystemExit) as error:
        reason = " ".join(str(error).split())[:300]
        if not isinstance(error, InputError):
            reason = f"{type(error).__name__}: {reason}".rstrip(": ")
        raise InputError(f"{_place(error, function, file)}: {reason}") from error
    return {
        "family": "python",
        "circuit": {
            "parameters": circuit.parameter_bits,
            "state": circuit.state_bits,
            "gates": [[kind, *reads] for kind, reads in circuit.gates],
            "outputs": list(circuit.outputs),
            "member": circuit.member,
            "classifier": circuit.classifier,
            "example": example,
        },
    }


def _place(error: BaseException, function: Callable[..., Any], file: str) -> str:
    """The last line that the error passed in the user's file, or else the function's own."""
    code = getattr(function, "__code__", None)
    line = code.co_firstlineno if code and code.co_filename == file else None
    for frame, number in traceback.walk_tb(error.__traceback__):
        line = number if frame.f_code.co_filename == file else line
    return f"{file}, line {line}" if line else file


def _member(circuit: Circuit) -> list[int]:
    zeros = [0] * circuit.parameter_bits
    if circuit.evaluate([circuit.member], zeros, [0] * circuit.state_bits) == [1]:
        return zeros

    from shatterproof.engines.solvers.oracle import Oracle

    for member in Oracle(Coding(circuit), lambda: None).members(()):
        return list(member)
    raise InputError("no parameters meet all the requirements, so the class has no members")
