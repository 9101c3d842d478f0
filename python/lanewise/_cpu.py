"""The CPU's features, and the variants that they allow."""

from collections.abc import Collection

from lanewise import _core

_LEAF1_ECX = {
    "sse3": 0,
    "ssse3": 9,
    "fma": 12,
    "sse4.1": 19,
    "sse4.2": 20,
    "popcnt": 23,
    "avx": 28,
    "f16c": 29,
}
_LEAF7_EBX = {"avx2": 5, "bmi2": 8, "avx512f": 16, "avx512dq": 17, "avx512bw": 30, "avx512vl": 31}

# The bits of XCR0 by which the operating system says that it saves a feature's registers.
_YMM_STATE = 0b110
_ZMM_STATE = 0b11100110
_STATE = dict.fromkeys(["avx", "avx2", "fma", "f16c"], _YMM_STATE) | dict.fromkeys(
    ["avx512f", "avx512dq", "avx512bw", "avx512vl"], _ZMM_STATE
)

_SSE4 = {"sse3", "ssse3", "sse4.1", "sse4.2", "popcnt"}
_AVX2 = _SSE4 | {"avx", "avx2", "fma", "f16c", "bmi2"}

# What each variant is compiled to use, best first.
REQUIREMENTS = {
    "avx512": _AVX2 | {"avx512f", "avx512dq", "avx512bw", "avx512vl"},
    "avx2": _AVX2,
    "sse4": _SSE4,
    "neon": {"neon"},
    "scalar": set(),
}


def x86_features(leaf1_ecx: int, leaf7_ebx: int, xcr0: int) -> list[str]:
    """The features that CPUID lists and whose registers the operating system has enabled."""
    words = [(leaf1_ecx, _LEAF1_ECX), (leaf7_ebx, _LEAF7_EBX)]
    listed = [name for word, bits in words for name, bit in bits.items() if word >> bit & 1]
    return [name for name in listed if not _STATE.get(name, 0) & ~xcr0]


def features() -> list[str]:
    if "neon" in _core.BUILT_VARIANTS:  # every 64-bit Arm CPU has it
        return ["neon"]
    return x86_features(**_core.x86_registers())


def allowed_variants(present: Collection[str]) -> list[str]:
    return [name for name, needed in REQUIREMENTS.items() if needed.issubset(present)]
