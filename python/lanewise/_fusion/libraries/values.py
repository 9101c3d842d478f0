"""What a stand-in holds: a pending state at first, and the library's object once that is needed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from lanewise import _fuse
from lanewise._fuse import Lazy
from lanewise._fusion.libraries.adapters import Adapter
from lanewise._fusion.libraries.stand_in import StandIn

if TYPE_CHECKING:
    from lanewise._fusion.libraries.session import Session

_DESCRIBED = frozenset({"shape", "ndim", "size", "dtype", "dims", "chunks"})


class Value:
    """With a `parent`, it is something that leads to the parent's data, such as `frame.loc`."""

    __slots__ = ("adapter", "leaves", "parent", "pending", "real", "session", "type")

    def __init__(
        self,
        session: Session,
        adapter: Adapter,
        *,
        real: Any = None,
        pending: Any = None,
        parent: Value | None = None,
    ) -> None:
        self.session, self.adapter, self.parent = session, adapter, parent
        self.real, self.pending = real, pending
        self.type: type = type(real) if pending is None else adapter.type_of(pending)
        # An array that is used twice is one input of its pass.
        self.leaves: dict[int, tuple[Any, Any]] = {}

    def state(self) -> Any:
        """The labels of a real object are read anew each time, since they may have changed."""
        if self.pending is not None or self.parent is not None:
            return self.pending
        return self.adapter.state_of(self.real, self._leaf)

    def _leaf(self, array: Any) -> Any:
        if id(array) not in self.leaves:
            self.leaves[id(array)] = array, self.session.leaf(array)
        return self.leaves[id(array)][1]

    def described(self, name: str) -> Any:
        """An attribute that needs no computing, or None."""
        if self.pending is None or name not in _DESCRIBED:
            return None
        return getattr(self.adapter.description(self.pending), name, None)

    def computed(self) -> Any:
        if self.pending is not None:
            self.real = self.adapter.finished(self.pending, _computed, self.session.trace.log)
            self.pending = None
        return self.real

    def prepare(self, writes: bool) -> bool:
        """Get ready for the library to read or write the data. Says whether any is in memory."""
        if self.parent is not None:
            return self.parent.prepare(writes)
        arrays = self.adapter.arrays(self.computed())
        for array in arrays:
            _fuse.touch(self.session.trace, array, writes)
        if writes:
            self.leaves.clear()
        return bool(arrays)

    def expose(self) -> None:
        """From now on its data may change unseen."""
        if self.prepare(writes=True):
            self.session.distrust_memory()


def _computed(inner: Any) -> Any:
    if type(inner) is StandIn:
        return inner._lanewise.computed()
    return _fuse.read(inner) if type(inner) is Lazy else np.asarray(inner)
