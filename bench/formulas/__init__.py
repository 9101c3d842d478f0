"""Whole formulas, and their translation for each contender."""
