"""Test micro-kernels, lanewise's or your own, against independent references."""

from lanewise.testing.tester import KernelTester

__all__ = ["KernelTester"]
