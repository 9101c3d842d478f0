# The kernels' element types, from and to NumPy's dtypes. lanewise._dtypes has their names.
from lanewise import _dtypes

cdef tuple types = (None, *_dtypes.Type)
# bfloat16 gets its type number when ml_dtypes is imported, so its dtype is noted when first seen.
cdef list dtypes = [None] * c.LW_TYPE_COUNT
cdef uint8_t type_by_number[32]
cdef uint8_t size_of[c.LW_TYPE_COUNT]
cdef dict parsed_dtypes = {}


cdef void list_builtin_types():
    for character in "?bBhHiIlLqQefd":
        dtype = np.dtype(character)
        type_by_number[dtype.num] = _dtypes.Type.named(dtype.name)
        dtypes[type_by_number[dtype.num]] = np.dtype(dtype.name)
    for type in _dtypes.Type:
        size_of[<int>type] = c.LW_SIZE(<int>type)


list_builtin_types()


cdef inline int builtin_type_of(cnp.dtype dtype) noexcept:
    return type_by_number[dtype.type_num] if 0 <= dtype.type_num < 32 else c.LW_NONE


cdef int type_of(cnp.dtype dtype) except -1:
    """The element type, or LW_NONE for a dtype that has no kernels."""
    return builtin_type_of(dtype) or other_type_of(dtype)


cdef inline int type_of_array(PyArray *array) except -1:
    return (builtin_type_of(<cnp.dtype>array_dtype(array))
            or other_type_of(<cnp.dtype>array_dtype(array)))


cdef int other_type_of(cnp.dtype dtype) except -1:
    if dtypes[c.LW_BF16] is None and dtype.name == "bfloat16":
        dtypes[c.LW_BF16] = np.dtype((<object>dtype).type)
    known = dtypes[c.LW_BF16]
    if known is not None and (<cnp.dtype>known).type_num == dtype.type_num:
        return c.LW_BF16
    return c.LW_NONE


cdef object dtype_of(int type):
    if dtypes[type] is None:
        type_of(_dtypes.parse_dtype("bfloat16"))
    return dtypes[type]


cdef inline object parse_dtype(spec):
    if type(spec) is not type and type(spec) is not str:
        return spec if cnp.PyArray_DescrCheck(spec) else _dtypes.parse_dtype(spec)
    with critical_section(parsed_dtypes):
        dtype = parsed_dtypes.get(spec)
    if dtype is None:
        if len(parsed_dtypes) > 100:
            parsed_dtypes.clear()
        dtype = parsed_dtypes[spec] = _dtypes.parse_dtype(spec)
    return dtype


cdef inline int64_t lowest_integer(int type) noexcept:
    return -<int64_t>highest_integer(type) - 1 if c.LW_IS_SIGNED(type) else 0


cdef inline uint64_t highest_integer(int type) noexcept:
    if type == c.LW_BOOL:
        return 1
    return ~<uint64_t>0 >> (64 - 8 * size_of[type] + c.LW_IS_SIGNED(type))
