"""Test micro-kernels, lanewise's or your own, bit for bit against independent references."""

from lanewise.testing.tester import KernelTester

__all__ = ["KernelTester"]
