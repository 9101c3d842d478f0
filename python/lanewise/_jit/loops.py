"""The IR of a generated kernel: a main loop of several vectors a turn, and a loop for the rest.

Without masks, the last vector ends where the arrays end, and so overlaps the one before. Its inputs
may have been overwritten there, so those lanes of the outputs keep what they hold.
"""

from __future__ import annotations

from collections.abc import Sequence

from lanewise._dtypes import Type
from lanewise._jit.machine_code import Code, compiled
from lanewise._jit.operations import apply
from lanewise._jit.padding import pad_if_short
from lanewise._jit.schedule import Run, most_live
from lanewise._jit.targets import Target
from lanewise._jit.vectors import Block, Vector, numbered, select

_CONSTANT_BYTES = 8
_CACHE_LINE = 64
_ALIGNED_RUN_BYTES = 4096
# More lanes than this in the last loop would send too many rows of bytes to be copied.
_MOST_UNMASKED_LANES = 16
# Beyond this many, four vectors a turn gain little and take long to compile.
_FEW_STEPS = 32


def compile_runs(runs: Sequence[Run], target: Target) -> Code:
    """The kernels are named kernel0, kernel1 and so on."""
    return compiled(module(runs, target), target)


def module(runs: Sequence[Run], target: Target) -> str:
    declarations: set[str] = set()
    kernels = [_kernel(f"kernel{k}", run, target, declarations) for k, run in enumerate(runs)]
    return "\n".join([*kernels, *sorted(declarations)])


def _kernel(name: str, run: Run, target: Target, declarations: set[str]) -> str:
    lanes = max(1, target.vector_bytes // run.widest)
    main = Block("main", target, lanes * _unrolling(run, target), declarations)
    lanes = lanes if target.has_masks else min(lanes, _MOST_UNMASKED_LANES)
    rest = Block("rest", target, lanes, declarations)

    _write_steps(main, run, "%i", None)
    layout, entry = "", "br label %start"
    if target.has_masks:
        left = rest.write("sub i64 %n, %j")
        _write_steps(rest, run, "%j", _lane_numbers(rest) < _in_each_lane(rest, left))
    elif lanes > 1:
        last = rest.write(f"sub i64 %n, {lanes}")
        start = rest.write(rest.call("i64", "umin.i64", "i64 %j", f"i64 {last}"))
        done = rest.write(f"sub i64 %j, {start}")
        _write_steps(rest, run, start, _lane_numbers(rest) >= _in_each_lane(rest, done))
        sizes = [run.types[value].size for value in run.inputs + run.outputs]
        layout, entry = pad_if_short(name, lanes, len(run.inputs), sizes)

    addresses = "\n".join(
        f"%slot{k} = getelementptr ptr, ptr %arrays, i64 {k}\n%array{k} = load ptr, ptr %slot{k}"
        for k in range(len(run.inputs + run.outputs))
    )
    # Knowing that the constants can be read, LLVM moves their loads out of the loops.
    constant_bytes = _CONSTANT_BYTES * run.constant_count
    readable = f"dereferenceable({constant_bytes})" if constant_bytes else ""
    return f"""
{layout}
define void @{name}(i64 %n, ptr %arrays, ptr align 8 {readable} %constants) #0 {{
entry:
{entry}
start:
{_head(name, run)}
{addresses}
  %length = sub i64 %n, %begin
  %main.length = and i64 %length, -{main.lanes}
  %main.end = add i64 %begin, %main.length
  %has.main = icmp ne i64 %main.length, 0
  br i1 %has.main, label %main, label %between
main:
  %i = phi i64 [%begin, %aligned], [%i.next, %main]
{main}
  %i.next = add nuw i64 %i, {main.lanes}
  %main.again = icmp ult i64 %i.next, %main.end
  br i1 %main.again, label %main, label %between
between:
  %has.rest = icmp ult i64 %main.end, %n
  br i1 %has.rest, label %rest, label %done
rest:
  %j = phi i64 [%main.end, %between], [%j.next, %rest]
{rest}
  %j.next = add nuw i64 %j, {lanes}
  %rest.again = icmp ult i64 %j.next, %n
  br i1 %rest.again, label %rest, label %done
done:
  ret void
}}"""


def _head(name: str, run: Run) -> str:
    """Runs the start of long arrays apart, so that the first output is aligned from %begin on.

    It takes a cache line more than that needs, so as not to be shorter than a vector.
    """
    size = run.types[run.outputs[0]].size
    return f"""
  %first.slot = getelementptr ptr, ptr %arrays, i64 {len(run.inputs)}
  %first = load i64, ptr %first.slot
  %offset = and i64 %first, {_CACHE_LINE - size}
  %is.long = icmp uge i64 %n, {_ALIGNED_RUN_BYTES // size}
  %is.astray = icmp ne i64 %offset, 0
  %has.head = and i1 %is.long, %is.astray
  br i1 %has.head, label %head, label %aligned
head:
  %head.bytes = sub i64 {2 * _CACHE_LINE}, %offset
  %head.length = udiv i64 %head.bytes, {size}
  call void @{name}(i64 %head.length, ptr %arrays, ptr %constants)
  br label %aligned
aligned:
  %begin = phi i64 [0, %start], [%head.length, %head]"""


def _unrolling(run: Run, target: Target) -> int:
    """Two vectors a turn overlap their chains of dependent steps, which pays even for spills."""
    if not target.vector_bytes:
        return 1
    is_small = len(run.steps) <= _FEW_STEPS and 4 * most_live(run.steps) <= target.registers
    return 4 if is_small else 2


def _lane_numbers(block: Block) -> Vector:
    return Vector(block, Type.I32, numbered(range(block.lanes)))


def _in_each_lane(block: Block, count: str) -> Vector:
    return block.splat(block.write(f"trunc i64 {count} to i32"), Type.I32)


def _write_steps(block: Block, run: Run, start: str, mask: Vector | None) -> None:
    """The work on the vectors at index `start`, of which only the lanes in `mask` count."""
    position = {value: k for k, value in enumerate(run.inputs + run.outputs)}

    def stored(type: Type) -> Type:
        return Type.U8 if type is Type.BOOL else type

    def address(value: int) -> str:
        element = f"i{run.types[value].bits}"
        return block.write(f"getelementptr {element}, ptr %array{position[value]}, i64 {start}")

    def constant(index: int, type: Type) -> Vector:
        at = block.write(
            f"getelementptr inbounds i8, ptr %constants, i64 {_CONSTANT_BYTES * index}"
        )
        return block.broadcast(at, stored(type))

    values: dict[int, Vector] = {}
    unloaded, unstored = set(run.inputs), []
    for kernel, inputs, outputs, first_constant, _ in run.steps:
        for value, type in zip(inputs, kernel.input_types, strict=True):
            if value in unloaded:
                unloaded.remove(value)
                values[value] = _load(block, address(value), stored(type), mask)
            elif value not in values:
                values[value] = constant(run.constant_of[value], type)
        constants = [constant(*x) for x in enumerate(kernel.constant_types, first_constant)]
        results = apply(kernel, [*(values[value] for value in inputs), *constants])
        values.update(zip(outputs, results, strict=True))
        unstored += [value for value in outputs if value in position]
        # An output may be one of the inputs.
        while unstored and not unloaded:
            result = values[unstored[0]]
            _store(result.view(stored(result.type)), address(unstored.pop(0)), mask)


def _load(block: Block, address: str, type: Type, mask: Vector | None) -> Vector:
    spelling = block.spelling(type)
    if mask is None or not block.target.has_masks:
        return block.vector(type, f"load {spelling}, ptr {address}, align 1")
    name, zeros = f"masked.load.{block.suffix(type)}.p0", f"{spelling} zeroinitializer"
    return block.vector(type, block.call(spelling, name, f"ptr {address}", "i32 1", mask, zeros))


def _store(x: Vector, address: str, mask: Vector | None) -> None:
    block = x.block
    if mask is not None and block.target.has_masks:
        name = f"masked.store.{block.suffix(x.type)}.p0"
        block.lines.append(block.call("void", name, x, f"ptr {address}", "i32 1", mask))
        return
    if mask is not None:
        # Unless the load is volatile, LLVM makes a masked store of this, which is slow on AMD.
        held = f"load volatile {block.spelling(x.type)}, ptr {address}, align 1"
        x = select(mask, x, block.vector(x.type, held))
    # One register at a time and volatile, since stores are slower out of the order of addresses.
    lanes = min(block.lanes, max(1, block.target.vector_bytes // x.type.size))
    for first in range(0, block.lanes, lanes):
        at = block.write(f"getelementptr i8, ptr {address}, i64 {first * x.type.size}")
        block.lines.append(f"store volatile {x.part(first, lanes)}, ptr {at}, align 1")
