"""A circuit's kernel as a function. One from the disk cache loads without importing Numba."""

import ctypes
import re
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

from llvmlite import binding as llvm

from dtengine.grid.stepping import disk_cache
from dtengine.grid.stepping.circuit import Circuit

# Numba puts two pointers before the arguments, for the result and for an exception.
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 4, *[ctypes.c_int64] * 8)
_UNUSED = ctypes.create_string_buffer(64)
_loaded: dict[str, Any] = {}  # the linkers, which own the code's memory
_compiling = Lock()  # LLVM serves one thread at a time


def is_compiled(circuit: Circuit) -> bool:
    return disk_cache.read(_key(circuit)) is not None


def kernel_of(circuit: Circuit) -> Any:
    """The function `run` of `kernel.py`. Other threads can run during a call."""
    with _compiling:
        if (key := _key(circuit)) not in _loaded:
            if not (code := disk_cache.read(key)):
                disk_cache.write(key, code := _compiled(circuit))
            _loaded[key] = _linked(code)
    run = _SIGNATURE(_loaded[key].get_function_address("run"))
    return partial(run, _UNUSED, _UNUSED)


def _linked(code: bytes) -> Any:
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    return linker


def _compiled(circuit: Circuit) -> bytes:
    from dtengine.grid.stepping.kernel import compile_kernel

    text, name = compile_kernel(circuit)
    # Vectors that do not fit in registers go on the stack, which is slow unless it is aligned.
    text = re.sub(r"(?m)^(define .*) \{$", r'\1 alignstack(32) "stackrealign" {', text)
    module = llvm.parse_assembly(text)
    # Numba's C wrapper needs Numba, to report errors. It is left out, and we call what it wraps.
    module.get_function(name).linkage = "available_externally"
    module.get_function(name.removeprefix("cfunc.")).name = "run"
    return bytes(_machine().emit_object(module))


def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*_processor(), opt=3, jit=True)


def _processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # on some systems LLVM cannot list the features
        return llvm.get_host_cpu_name(), ""


def _key(circuit: Circuit) -> str:
    """All that the code depends on."""
    if not find_spec("numba"):  # code in the cache outlives the extra, but is not used without it
        raise ImportError("numba")
    stages = [(stage.gates, stage.outputs) for stage in (circuit.row, circuit.cell)]
    return f"{circuit.states} {stages} {_compiler()}"


@cache
def _compiler() -> str:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py*"))]
    versions = version("numba"), version("llvmlite")
    return f"{versions} {llvm.get_process_triple()} {_processor()} {sources}"
