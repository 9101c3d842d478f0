"""Patching NumPy. The work is in modules that are imported only when it is asked for."""

from __future__ import annotations

from contextlib import AbstractContextManager


def patch_numpy() -> AbstractContextManager[None]:
    """Make NumPy's own functions use lanewise, in every thread, until `restore_numpy`.

    The math ufuncs of NumPy and `scipy.special` then give lanewise's bits, large arithmetic uses
    the pool of threads, and large arrays reuse memory. Dtypes, special values, warnings and the
    order of reductions stay NumPy's.

    Calls nest, and the outermost one chooses the variant. The result may be used in a ``with``
    statement, which restores NumPy at its end.

    Raises
    ------
    RuntimeError
        If this version of NumPy cannot be patched. Nothing has changed then.

    Examples
    --------
    >>> x = np.linspace(0, 9, 1000, dtype=np.float32)
    >>> with lw.patch_numpy():
    ...     np.array_equal(np.exp(x), lw.exp(x))
    True
    """
    from lanewise._patching import state

    state.enter()
    return _Restorer()


def restore_numpy() -> None:
    """Undo one `patch_numpy`. If NumPy is not patched, do nothing.

    Examples
    --------
    >>> _ = lw.patch_numpy()
    >>> lw.restore_numpy()
    """
    from lanewise._patching import state

    state.leave()


class _Restorer(AbstractContextManager[None]):
    is_spent = False

    def __enter__(self) -> None:
        if self.is_spent:
            raise RuntimeError("this patch has been used, expected a new call of patch_numpy")
        self.is_spent = True

    def __exit__(self, *exception: object) -> None:
        restore_numpy()
