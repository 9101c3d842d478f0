"""Without masks, a kernel runs on longer copies of arrays that are shorter than one vector."""

from __future__ import annotations

from lanewise._jit.machine_code import ARCHITECTURE, Code
from lanewise._jit.targets import Target


def _copy_loop(label: str, size: int) -> str:
    return f"""{label}:
  %{label}.i = phi i64 [0, %array], [%{label}.next, %{label}]
  %{label}.from = getelementptr i8, ptr %source, i64 %{label}.i
  %{label}.to = getelementptr i8, ptr %target, i64 %{label}.i
  %{label}.value = load i{8 * size}, ptr %{label}.from, align 1
  store i{8 * size} %{label}.value, ptr %{label}.to, align 1
  %{label}.next = add i64 %{label}.i, {size}
  %{label}.again = icmp ult i64 %{label}.next, %bytes
  br i1 %{label}.again, label %{label}, label %test"""


# Each copy has 64 bytes of the stack. The bytes of a layout are the kernel's lanes, the number of
# its inputs and of all its arrays, and the size of each array's elements.
_PADDED = f"""
define void @padded(i64 %n, ptr %arrays, ptr %constants, ptr %kernel, ptr %layout) nounwind {{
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
}}

define private void @copy(ptr %to, ptr %from, ptr %sizes, i64 %n, i64 %first, i64 %end) nounwind {{
entry:
  br label %test
test:
  %k = phi i64 [%first, %entry], [%k.next, %word], [%k.next, %byte]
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
  %is.wide = icmp uge i64 %size, 4
  br i1 %is.wide, label %word, label %byte
{_copy_loop("word", 4)}
{_copy_loop("byte", 1)}
done:
  ret void
}}
"""
# All kernels share this code, for as long as the process lives.
_CODE = Code(_PADDED, Target.of("scalar", ARCHITECTURE))


def pad_if_short(kernel: str, lanes: int, inputs: int, sizes: list[int]) -> tuple[str, str]:
    """The IR before a kernel, and that at its entry, which goes on to the label `start`."""
    numbers = [f"i8 {number}" for number in (lanes, inputs, len(sizes), *sizes)]
    layout = f"@{kernel}.layout = private constant [{len(numbers)} x i8] [{', '.join(numbers)}]"
    entry = f"""
  %is.short = icmp ult i64 %n, {lanes}
  br i1 %is.short, label %short, label %start
short:
  %padded = inttoptr i64 {_CODE.address("padded")} to ptr
  tail call void %padded(i64 %n, ptr %arrays, ptr %constants, ptr @{kernel}, ptr @{kernel}.layout)
  ret void"""
    return layout, entry
