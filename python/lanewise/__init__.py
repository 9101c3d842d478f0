"""SIMD micro-kernels for NumPy arrays: fast, below 1 ULP, and the same bits on every CPU."""

import builtins as _builtins
import typing as _typing

from lanewise import approx as approx
from lanewise._dispatch import get_variant as get_variant
from lanewise._dispatch import use_variant as use_variant
from lanewise._dispatch import variants as variants
from lanewise._functions.activations import *
from lanewise._functions.arithmetic import *
from lanewise._functions.bits import *
from lanewise._functions.comparison import *
from lanewise._functions.convert import *
from lanewise._functions.division import *
from lanewise._functions.exponential import *
from lanewise._functions.floating_point import *
from lanewise._functions.fusion import *
from lanewise._functions.normalisation import *
from lanewise._functions.reductions import *
from lanewise._functions.roll import *
from lanewise._functions.signs import *
from lanewise._functions.trigonometric import *
from lanewise._interop import threadpoolctl as _threadpoolctl
from lanewise._kernels import kernels as kernels
from lanewise._memory import get_cache_limit as get_cache_limit
from lanewise._memory import set_cache_limit as set_cache_limit
from lanewise._patching import patch_numpy as patch_numpy
from lanewise._patching import restore_numpy as restore_numpy
from lanewise._threads import get_num_threads as get_num_threads
from lanewise._threads import set_num_threads as set_num_threads

__version__ = "0.1.0"

_threadpoolctl.register_when_imported(__version__)

if not _typing.TYPE_CHECKING:  # type checkers read the imports, and cannot follow this
    # `import *` leaves Python's own abs, round and so on alone. It has always brought pow.
    __all__ = [
        name
        for name in dir()
        if not name.startswith("_") and (name == "pow" or not hasattr(_builtins, name))
    ]

    def __getattr__(name):
        from difflib import get_close_matches

        public = [known for known in globals() if not known.startswith("_")]
        nearest = [] if name.startswith("_") else get_close_matches(name.lower(), public, 1)
        hint = f"; the nearest name is {nearest[0]!r}" if nearest else ""
        raise AttributeError(f"module 'lanewise' has no attribute {name!r}{hint}")
