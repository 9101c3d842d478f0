// Operations on bools. Any byte but 0 is true, and results are 0 or 1.
// dtypes: bool
#include "loop.h"

INLINE vec truth(vec x) { return v_lesser(x, 1); }
INLINE vec opposite(vec x) { return truth(x) ^ 1; }
INLINE vec both(vec a, vec b) { return truth(v_lesser(a, b)); }
INLINE vec either(vec a, vec b) { return truth(a | b); }
INLINE vec just_one(vec a, vec b) { return truth(a) ^ truth(b); }

UNARY(cast_bool, truth, 4)
UNARY(logical_not, opposite, 4)
BINARY(logical_and, both, 4)
BINARY(logical_or, either, 4)
BINARY(logical_xor, just_one, 4)
