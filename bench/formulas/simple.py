"""Formulas that are too plain to be recipes. Like the recipes, they are also read as text."""

import numpy as np


def weighted_sum(a, b):
    return 2 * a + 3 * b


def polynomial(x):
    return (((((0.5 * x - 1.5) * x + 2.5) * x - 3.5) * x + 4.5) * x - 5.5) * x + 6.5


def calibrate(counts, dark, gain, valid):
    """Mixed dtypes: int16, uint8, a float and bool."""
    return np.where(valid, (counts - dark) * gain, 0.0)


def standardise(x, mean, deviation, weight):
    """Broadcasts: two columns and a row."""
    return (x - mean) / deviation * weight


def blend(front, back, alpha, tint):
    """Short rows: three channels, one value a pixel and three constants."""
    return alpha * front * tint + (1 - alpha) * back


def damped_waves(time, frequency, decay):
    """Math functions of a column and two rows."""
    return np.exp(-decay * time) * np.sin(frequency * time)
