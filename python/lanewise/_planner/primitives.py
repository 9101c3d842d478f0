"""The kernels that more than one formula uses."""

from lanewise._planner.steps import Binary, Kernels

add = Binary("add", commutative=True)
subtract = Binary("sub")
multiply = Binary("mul", commutative=True)
divide = Binary("div")
minimum = Binary("min", commutative=True)
maximum = Binary("max", commutative=True)
clamped = Kernels("clamp")
fabs = Kernels("fabs")

equal = Binary("eq", commutative=True)
not_equal = Binary("ne", commutative=True)
less = Binary("lt")
isnan = Kernels("isnan")
isfinite = Kernels("isfinite")

bitwise_and = Binary("and", commutative=True)
bitwise_or = Binary("or", commutative=True)
bitwise_xor = Binary("xor", commutative=True)
logical_and = Binary("logical_and")
logical_or = Binary("logical_or")
logical_xor = Binary("logical_xor")
logical_not = Kernels("logical_not")
