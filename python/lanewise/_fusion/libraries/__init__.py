"""Fusing on other libraries' arrays.

A fused function gets a `StandIn` for each. An elementwise operation on it goes to its library's
adapter, which keeps the labels or the mask, and passes the operation on to the lazy arrays inside.
Anything else, and whatever the adapter cannot be sure of, is computed and left to the library.
"""
