"""From the types of a call's arguments to a plan. This runs once for each kind of call.

An operation's rule (promotion.py) gives the type to compute in. Its formula (in formulas/) builds
immutable values (values.py) from steps (steps.py), and lowering.py lists those for the core.
"""
