// Operations on bools. Any byte but 0 is true, and results are 0 or 1.
// dtypes: bool
#include "loop.h"

INLINE vec truth(vec x) { return v_lesser(x, 1); }
INLINE vec opposite(vec x) { return truth(x) ^ 1; }
INLINE vec both(vec a, vec b) { return truth(v_lesser(a, b)); }
INLINE vec either(vec a, vec b) { return truth(a | b); }
INLINE vec just_one(vec a, vec b) { return truth(a) ^ truth(b); }
INLINE vec are_alike(vec a, vec b) { return truth(a) ^ opposite(b); }
INLINE vec only_second(vec a, vec b) { return v_lesser(opposite(a), b); }
INLINE vec implies(vec a, vec b) { return opposite(a) | truth(b); }

UNARY(cast_bool, truth, 4)
KERNEL(cast_u8, 4, IN(LW_BOOL), OUT(LW_U8)) { output(at, 0, truth(input(at, 0))); }
KERNEL(cast_i8, 4, IN(LW_BOOL), OUT(LW_I8)) { output(at, 0, truth(input(at, 0))); }
UNARY(logical_not, opposite, 4)
BINARY(logical_and, both, 4)
BINARY(logical_or, either, 4)
BINARY(logical_xor, just_one, 4)
BINARY(eq, are_alike, 4)
BINARY(ne, just_one, 4)
BINARY(lt, only_second, 4)
BINARY(le, implies, 4)
