"""What a variant's generated code may use."""

from __future__ import annotations

from dataclasses import dataclass

from lanewise._cpu import REQUIREMENTS

_VECTOR_BYTES = {"avx512": 64, "avx2": 32, "sse4": 16, "neon": 16, "scalar": 0}


class CannotGenerateError(Exception):
    """Its text is the reason, in one line."""


@dataclass(frozen=True)
class Target:
    is_arm: bool
    features: frozenset[str]  # beyond those of the architecture's first CPU
    vector_bytes: int  # 0 for one element at a time

    @staticmethod
    def of(variant: str, architecture: str) -> Target:
        if architecture not in ("x86_64", "aarch64", "arm64"):
            raise CannotGenerateError(f"code is generated for x86-64 and Arm, not {architecture}")
        features = frozenset(REQUIREMENTS[variant])
        return Target(architecture != "x86_64", features, _VECTOR_BYTES[variant])

    @property
    def has_masks(self) -> bool:
        """Whether it loads and stores part of a vector, for elements of any size."""
        return self.vector_bytes == _VECTOR_BYTES["avx512"]

    @property
    def registers(self) -> int:
        return 32 if self.is_arm or self.has_masks else 16

    def require(self, x86_feature: str) -> None:
        """For want of an instruction LLVM calls a library, and aborts if it cannot find that."""
        if not self.is_arm and x86_feature not in self.features:
            raise CannotGenerateError(f"the variant has no {x86_feature}")
