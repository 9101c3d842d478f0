"""From IR to code that can be called. This is the only module that uses llvmlite.

Numba may be using the same LLVM, so no option of LLVM's is set and no global context is used.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

from lanewise._extras import require
from lanewise._jit.targets import Target
from lanewise._system import hold_across_fork

llvm = require("llvmlite.binding", "jit")
llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
llvm.check_jit_execution()

TRIPLE: str = llvm.get_process_triple()
ARCHITECTURE = TRIPLE.partition("-")[0]

# llvmlite holds this lock during each call into LLVM. A child of `fork` must not inherit it from
# another thread, nor that thread's unfinished work.
hold_across_fork(llvm.ffi.lib._lock.__enter__, llvm.ffi.lib._lock.__exit__)


def _new_machine(target: Target) -> Any:
    features = ",".join(f"+{name}" for name in sorted(target.features))
    cpu = "generic" if target.is_arm else "x86-64"
    return llvm.Target.from_triple(TRIPLE).create_target_machine(cpu, features, opt=2, jit=True)


# A machine's first module takes some milliseconds more than the others.
_machine = cache(_new_machine)


def _parsed(ir: str, target: Target) -> Any:
    """The host's model decides between instructions, but only the target's features allow any."""
    bits = max(128, 8 * target.vector_bytes)
    attributes = (
        f'attributes #0 = {{ nounwind "tune-cpu"="{llvm.get_host_cpu_name()}" '
        f'"prefer-vector-width"="{bits}" "min-legal-vector-width"="{bits}" }}'
    )
    header = f'target triple = "{TRIPLE}"\ntarget datalayout = "{_machine(target).target_data}"'
    module = llvm.parse_assembly(f"{header}\n{ir}\n{attributes}", llvm.create_context())
    module.verify()  # this raises, where the code generator would abort
    return module


def assembly(ir: str, target: Target) -> str:
    with _parsed(ir, target) as module:
        return str(_machine(target).emit_assembly(module))


class Code:
    """A module's machine code, which is freed with this object."""

    def __init__(self, ir: str, target: Target) -> None:
        with _parsed(ir, target) as module:
            binary = _machine(target).emit_object(module)
        # The engine only loads. Given the module, it would keep that and a whole code generator.
        with llvm.parse_assembly("", llvm.create_context()) as empty:
            self._engine = llvm.create_mcjit_compiler(empty, _new_machine(target))
            self._engine.remove_module(empty)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(binary))
        self._engine.finalize_object()

    def address(self, function: str) -> int:
        return int(self._engine.get_function_address(function))


# Plans that differ only in their hand-written steps or their arrays' layout have the same IR.
compiled = lru_cache(maxsize=32)(Code)
