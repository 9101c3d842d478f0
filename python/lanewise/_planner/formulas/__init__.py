"""The formulas of the operations: how each is made of steps."""
