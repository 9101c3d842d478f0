# The kernels' element types: from and to NumPy's dtypes, and their promotion.

TYPE_NAMES = (
    None, "bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64",
    "float16", "bfloat16", "float32", "float64",
)
SHORT_TYPE_NAMES = (
    None, "bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64",
)

# bfloat16 gets its type number when ml_dtypes is imported, so its dtype is noted when first seen.
cdef list dtypes = [None if name in (None, "bfloat16") else np.dtype(name) for name in TYPE_NAMES]
cdef dict dtype_by_class = {dtype.type: dtype for dtype in dtypes if dtype is not None}
cdef uint8_t type_by_number[32]


cdef void list_builtin_types():
    for character in "?bBhHiIlLqQefd":
        dtype = np.dtype(character)
        type_by_number[dtype.num] = TYPE_NAMES.index(dtype.name)


list_builtin_types()


cdef inline int builtin_type_of(cnp.dtype dtype) noexcept:
    return type_by_number[dtype.type_num] if 0 <= dtype.type_num < 32 else c.LW_NONE


cdef inline int type_of(cnp.dtype dtype) except -1:
    """The element type, or LW_NONE for a dtype that has no kernels."""
    return builtin_type_of(dtype) or other_type_of(dtype)


cdef int other_type_of(cnp.dtype dtype) except -1:
    if dtypes[c.LW_BF16] is None and dtype.name == "bfloat16":
        dtypes[c.LW_BF16] = np.dtype((<object>dtype).type)
    known = dtypes[c.LW_BF16]
    if known is not None and (<cnp.dtype>known).type_num == dtype.type_num:
        return c.LW_BF16
    return c.LW_NONE


cdef inline object parse_dtype(spec):
    return spec if cnp.PyArray_DescrCheck(spec) else parse_other_dtype(spec)


cdef object parse_other_dtype(spec):
    if type(spec) is type and spec in dtype_by_class:
        return dtype_by_class[spec]
    if isinstance(spec, str) and len(spec) > 3:
        spec = spec.strip().lower()
    if spec is not None:
        try:
            return np.dtype(spec)
        except (TypeError, ValueError, SyntaxError):
            pass
    hint = "; import ml_dtypes first" if isinstance(spec, str) and spec == "bfloat16" else ""
    raise TypeError(f"dtype is {spec!r}, expected a NumPy dtype such as float32{hint}")


cdef inline bint is_half(int type) noexcept:
    return type == c.LW_F16 or type == c.LW_BF16


cdef inline int integer_type(int size, bint signed) noexcept:
    return (c.LW_U8 if size == 1 else c.LW_U16 if size == 2 else c.LW_U32 if size == 4
            else c.LW_U64) + signed


cdef inline int64_t lowest_integer(int type) noexcept:
    return -<int64_t>highest_integer(type) - 1 if c.LW_IS_SIGNED(type) else 0


cdef inline uint64_t highest_integer(int type) noexcept:
    return ~<uint64_t>0 >> (64 - 8 * c.LW_SIZE(type) + c.LW_IS_SIGNED(type))


cdef inline int float_holding(int type) noexcept:
    """The type itself if it is a float, else float32 up to 16 bits and float64 above."""
    if c.LW_IS_FLOAT(type):
        return type
    return c.LW_F32 if c.LW_SIZE(type) <= 2 else c.LW_F64


cdef int promote(int a, int b) noexcept:
    if a > b:
        a, b = b, a
    if a <= c.LW_BOOL or a == b:
        return b
    if c.LW_IS_FLOAT(a):
        return max(b, <int>c.LW_F32)
    if c.LW_IS_FLOAT(b):
        return b if c.LW_SIZE(a) == 1 else max(b, float_holding(a))
    if c.LW_IS_SIGNED(a) == c.LW_IS_SIGNED(b) or c.LW_IS_SIGNED(b) and b != a + 1:
        return b
    return c.LW_F64 if c.LW_SIZE(b) == 8 else integer_type(2 * c.LW_SIZE(b), True)


cdef inline int promote_all(unsigned types) noexcept:
    """Promote a bit set of types. Floats go first, as int8, uint8 and float16 give float16."""
    cdef int promoted = c.LW_NONE, highest
    while types:
        highest = 31 - __builtin_clz(types)
        promoted = highest if promoted == c.LW_NONE else promote(promoted, highest)
        types ^= 1u << highest
    return promoted


cdef extern from *:
    int __builtin_clz(unsigned)
