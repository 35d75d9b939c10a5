"""The few probability functions that the tests need, all from the incomplete beta function."""

from __future__ import annotations

from functools import lru_cache
from math import erfc, exp, lgamma, log, sqrt


def normal_p(z: float) -> float:
    """Two-sided."""
    return erfc(abs(z) / sqrt(2))


def t_p(t: float, freedom: float) -> float:
    """Two-sided, for Student's t."""
    return _incomplete_beta(freedom / (freedom + t * t), freedom / 2, 0.5)


@lru_cache
def t_critical(p: float, freedom: float) -> float:
    low, high = 0.0, 4.0
    while t_p(high, freedom) > p:
        low, high = high, 2 * high
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if t_p(middle, freedom) > p else (low, middle)
    return high


def sign_test_p(wins: int, losses: int) -> float:
    """Two-sided and exact."""
    fewer, more = sorted((wins, losses))
    return min(1.0, 2 * _incomplete_beta(0.5, more, fewer + 1)) if more else 1.0


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """Regularised, by its continued fraction (Lentz's method)."""
    if x <= 0 or x >= 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(1 - x, b, a)
    front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(1 - x)) / a
    tiny = 1e-300
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 20_000):
        m = step // 2
        if step % 2:
            term = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        else:
            term = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        lower = 1 / ((1 + term * lower) or tiny)
        upper = (1 + term / upper) or tiny
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-13:
            break
    return front / fraction
