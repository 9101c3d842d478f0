"""The IR of a generated kernel: a main loop of several vectors a turn, and a loop for the rest.

Without masks, the last vector ends where the arrays end, and so overlaps the one before. Its inputs
may have been overwritten there, so those lanes of the outputs keep what they hold. Arrays that are
shorter than one vector are copied to longer ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from lanewise._dtypes import Type
from lanewise._jit.machine_code import Code, compiled
from lanewise._jit.operations import apply
from lanewise._jit.schedule import Run, most_live
from lanewise._jit.targets import Target
from lanewise._jit.vectors import Block, Vector, select

_CONSTANT_BYTES = 8
# More lanes than this in the last loop would send too many rows of bytes to be copied.
_MOST_UNMASKED_LANES = 16
# Unrolling lets the CPU overlap chains of dependent steps, which long bodies do not need.
_MOST_UNROLLED_STEPS = 96

# Runs a kernel on copies of its arrays, each in 64 bytes of the stack.
_PADDED = """
define void @padded(i64 %n, ptr %arrays, ptr %constants, ptr %kernel, ptr %layout) nounwind {
entry:
  %header = load [3 x i8], ptr %layout
  %lanes.8 = extractvalue [3 x i8] %header, 0
  %inputs.8 = extractvalue [3 x i8] %header, 1
  %count.8 = extractvalue [3 x i8] %header, 2
  %lanes = zext i8 %lanes.8 to i64
  %inputs = zext i8 %inputs.8 to i64
  %count = zext i8 %count.8 to i64
  %sizes = getelementptr i8, ptr %layout, i64 3
  %copies = alloca ptr, i64 %count
  %room = alloca <64 x i8>, i64 %count, align 64
  br label %point
point:
  %k = phi i64 [0, %entry], [%k.next, %point]
  %copy = getelementptr <64 x i8>, ptr %room, i64 %k
  store <64 x i8> zeroinitializer, ptr %copy
  %slot = getelementptr ptr, ptr %copies, i64 %k
  store ptr %copy, ptr %slot
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, %count
  br i1 %more, label %point, label %run
run:
  call void @copy(ptr %copies, ptr %arrays, ptr %sizes, i64 %n, i64 0, i64 %inputs)
  call void %kernel(i64 %lanes, ptr %copies, ptr %constants)
  call void @copy(ptr %arrays, ptr %copies, ptr %sizes, i64 %n, i64 %inputs, i64 %count)
  ret void
}

define private void @copy(ptr %to, ptr %from, ptr %sizes, i64 %n, i64 %first, i64 %end) nounwind {
entry:
  br label %test
test:
  %k = phi i64 [%first, %entry], [%k.next, %byte]
  %more = icmp ult i64 %k, %end
  br i1 %more, label %array, label %done
array:
  %k.next = add i64 %k, 1
  %to.slot = getelementptr ptr, ptr %to, i64 %k
  %from.slot = getelementptr ptr, ptr %from, i64 %k
  %size.slot = getelementptr i8, ptr %sizes, i64 %k
  %target = load ptr, ptr %to.slot
  %source = load ptr, ptr %from.slot
  %size.8 = load i8, ptr %size.slot
  %size = zext i8 %size.8 to i64
  %bytes = mul i64 %size, %n
  br label %byte
byte:
  %i = phi i64 [0, %array], [%i.next, %byte]
  %read = getelementptr i8, ptr %source, i64 %i
  %written = getelementptr i8, ptr %target, i64 %i
  %value = load i8, ptr %read
  store i8 %value, ptr %written
  %i.next = add i64 %i, 1
  %again = icmp ult i64 %i.next, %bytes
  br i1 %again, label %byte, label %test
done:
  ret void
}
"""


@cache
def _padded(is_arm: bool) -> Code:
    """All kernels share it, for as long as the process lives."""
    return Code(_PADDED, Target(is_arm, frozenset(), 0))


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
    arrays = run.inputs + run.outputs

    addresses = "\n".join(
        f"%slot{k} = getelementptr ptr, ptr %arrays, i64 {k}\n%array{k} = load ptr, ptr %slot{k}"
        for k in range(len(arrays))
    )
    _write_steps(main, run, "%i", None)
    if target.has_masks:
        left = rest.write("sub i64 %n, %j")
        _write_steps(rest, run, "%j", _lane_numbers(rest) < _in_each_lane(rest, left))
    elif lanes > 1:
        last = rest.write(f"sub i64 %n, {lanes}")
        start = rest.write(rest.call("i64", "umin.i64", "i64 %j", f"i64 {last}"))
        done = rest.write(f"sub i64 %j, {start}")
        _write_steps(rest, run, start, _lane_numbers(rest) >= _in_each_lane(rest, done))

    layout = [lanes, len(run.inputs), len(arrays), *(run.types[value].size for value in arrays)]
    layout_bytes = ", ".join(f"i8 {number}" for number in layout)
    constant_count = 1 + max(
        [step.first_constant + len(step.kernel.constant_types) - 1 for step in run.steps]
        + list(run.constant_of.values())
    )
    readable = f"dereferenceable({_CONSTANT_BYTES * constant_count})" if constant_count else ""
    main_lines, rest_lines = "\n".join(main.lines), "\n".join(rest.lines)
    return f"""
@{name}.layout = private constant [{len(layout)} x i8] [{layout_bytes}]
define void @{name}(i64 %n, ptr %arrays, ptr align 8 {readable} %constants) #0 {{
entry:
  %is.short = icmp ult i64 %n, {0 if target.has_masks or lanes == 1 else lanes}
  br i1 %is.short, label %short, label %start
short:
  %padded = inttoptr i64 {_padded(target.is_arm).address("padded")} to ptr
  tail call void %padded(i64 %n, ptr %arrays, ptr %constants, ptr @{name}, ptr @{name}.layout)
  ret void
start:
{addresses}
  %main.end = and i64 %n, -{main.lanes}
  %has.main = icmp ne i64 %main.end, 0
  br i1 %has.main, label %main, label %between
main:
  %i = phi i64 [0, %start], [%i.next, %main]
{main_lines}
  %i.next = add nuw i64 %i, {main.lanes}
  %main.again = icmp ult i64 %i.next, %main.end
  br i1 %main.again, label %main, label %between
between:
  %has.rest = icmp ult i64 %main.end, %n
  br i1 %has.rest, label %rest, label %done
rest:
  %j = phi i64 [%main.end, %between], [%j.next, %rest]
{rest_lines}
  %j.next = add nuw i64 %j, {lanes}
  %rest.again = icmp ult i64 %j.next, %n
  br i1 %rest.again, label %rest, label %done
done:
  ret void
}}"""


def _unrolling(run: Run, target: Target) -> int:
    """As many vectors a turn as fit in the registers, with some to spare."""
    live = most_live(run.steps) + 1
    for vectors in (4, 2) if target.vector_bytes else ():
        if vectors * live <= target.registers - 4 and (
            vectors * len(run.steps) <= _MOST_UNROLLED_STEPS
        ):
            return vectors
    return 1


def _lane_numbers(block: Block) -> Vector:
    return Vector(block, Type.I32, f"<{', '.join(f'i32 {k}' for k in range(block.lanes))}>")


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
        x = select(mask, x, _load(block, address, x.type, None))
    block.lines.append(f"store {x}, ptr {address}, align 1")
