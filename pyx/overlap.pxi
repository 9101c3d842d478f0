# Whether writing one array changes another.
from cpython.memoryview cimport PyMemoryView_Check

from lanewise import _mappings

cdef object mmap = _mappings.mmap


cdef struct Span:
    char *begin
    char *end


cdef inline Span span_of(PyArray *array) noexcept:
    """The bytes from a non-empty array's lowest to its highest."""
    cdef Span span = Span(array_data(array), array_data(array) + array_item_size(array))
    cdef ptrdiff_t reach
    cdef int dim
    for dim in range(array_ndim(array)):
        reach = (array_shape(array)[dim] - 1) * array_strides(array)[dim]
        if reach < 0:
            span.begin += reach
        else:
            span.end += reach
    return span


cdef inline bint spans_meet(Span a, Span b) noexcept:
    return a.begin < b.end and b.begin < a.end


cdef inline bint is_same_view(PyArray *a, PyArray *out) noexcept:
    cdef int back
    if array_data(a) != array_data(out) or array_item_size(a) != array_item_size(out):
        return False
    for back in range(array_ndim(out)):
        if stride_from_end(a, back) != stride_from_end(out, back):
            return False
    return True


cdef inline Overlap overlap_by_address(PyArray *input, PyArray *out, Span written) except *:
    if not spans_meet(written, span_of(input)):
        return APART
    if is_same_view(input, out):
        return SAME_VIEW
    # Interleaved views, such as two channels of one image, are told apart in a few steps.
    return PARTIAL if np.may_share_memory(<object>input, <object>out, 1000) else APART


cdef inline PyObject *lender_of(PyArray *array) noexcept:
    """The object, other than an array, whose memory it is a view of; else NULL."""
    cdef PyObject *base = array_base(array)
    while base != NULL and cnp.PyArray_Check(<object>base):
        base = array_base(<PyArray *>base)
    return base


cdef object mapping_of(PyArray *array):
    """The mmap object that it is a view of, or None."""
    owner = <object>array
    while owner is not None and not isinstance(owner, mmap):
        owner = owner.obj if PyMemoryView_Check(owner) else getattr(owner, "base", None)
    return owner


cdef list images_in_mapping(PyArray **inputs, size_t count, PyArray *out):
    """If `out` and some inputs may be in one mapped file, what `_mappings.images` says."""
    if lender_of(out) == NULL:
        return None
    mapping = mapping_of(out)
    cdef size_t index
    cdef bint has_mapping = mapping is not None
    suspects = {}
    for index in range(count):
        if inputs[index] != NULL and lender_of(inputs[index]) != NULL:
            own = mapping_of(inputs[index])
            has_mapping |= own is not None
            if own is None or own is not mapping:
                suspects[index] = (<object>inputs[index], own)
    if not (suspects and has_mapping):
        return None
    found = _mappings.images(list(suspects.values()), (<object>out, mapping))
    images = [None] * <Py_ssize_t>count
    for index, image in zip(suspects, found):
        images[index] = image
    return images


cdef inline Overlap overlap_through(image, PyArray *input, PyArray *out, Span written) except *:
    if image is None:
        return overlap_by_address(input, out, written)
    if image is NotImplemented:
        return PARTIAL
    return overlap_by_address(<PyArray *>image, out, written)


cdef Overlap overlap(PyArray *input, PyArray *out) except *:
    """For arrays that are not empty."""
    images = images_in_mapping(&input, 1, out)
    return overlap_through(None if images is None else images[0], input, out, span_of(out))


cdef int check_apart(first, second) except -1:
    if array_size(<PyArray *>first) and overlap(<PyArray *>first, <PyArray *>second) != APART:
        raise ValueError("out's two arrays overlap, expected separate memory")
    return 0
