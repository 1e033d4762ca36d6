"""The dual problem of ε-SVR, solved by sequential minimal optimisation from any feasible start.

It minimises ½βᵀKβ − yᵀβ + ε‖β‖₁ subject to Σβ = 0 and |β| ≤ C, choosing pairs by second-order
gain (Fan, Chen and Lin, 2005). Unlike libsvm it has one variable a row, can start warm, and has
no branch in an inner loop, so that each compiles to vector instructions.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from geomodels import libraries

ROW = 0xFFF  # the low bits of a key, which hold a row's number
MAX_ROWS = ROW + 1
LOWEST = np.int32(-(2**31))
BLOCKED = 1e30  # keeps a variable at its bound from being chosen
FLAT = np.float32(1e-7)  # stands in for a curvature of 0 or less, as the sigmoid kernel can give
LONG_STRIDE = 1.35  # stepping past each pair's optimum saves about a seventh of the steps
ZERO = np.float32(0)
SIGNATURE = "f8(f4[:, ::1], f4[::1], f8[::1], f4[:, ::1], f8, f8, f8, f8, i8, f8)"


def solve(
    kernel: np.ndarray,
    y: np.ndarray,
    beta: np.ndarray,
    C: float,
    epsilon: float,
    ridge: float,
    tolerance: float,
    max_steps: int,
    stride: float = 1.0,
) -> float:
    """Move ``beta`` to the optimum, in place, and return the intercept.

    ``kernel`` and ``y`` are float32, and ``ridge`` is added to the kernel's diagonal.
    ``tolerance`` is the widest gap left between two rows' demands on the intercept. Each step is
    ``stride`` times the best one for its pair; any stride under 2 leads to the same optimum.
    """
    if not kernel.shape == (len(y), len(beta)) == kernel.shape[::-1] or not 0 < len(y) <= MAX_ROWS:
        raise ValueError(f"The solver takes a square kernel of 1 to {MAX_ROWS} rows.")
    work = np.empty((4, len(y)), np.float32)
    return compiled()(kernel, y, beta, work, C, epsilon, ridge, tolerance, max_steps, stride)


@cache
def compiled() -> Callable[..., float]:
    """The solver as machine code. Numba is imported here, so that predicting never needs it."""
    libraries.require("numba")
    import numba

    options: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        return numba.njit(SIGNATURE, cache=True, **options)(_smo)
    except (RuntimeError, OSError):  # no folder for the cache can be written
        return numba.njit(SIGNATURE, **options)(_smo)


def _smo(
    kernel: np.ndarray,
    y: np.ndarray,
    beta: np.ndarray,
    work: np.ndarray,
    C: float,
    epsilon: float,
    ridge: float,
    tolerance: float,
    max_steps: int,
    stride: float,
) -> float:
    # One function of plain loops, as each further function or NumPy call adds to the compile
    # time that a first run waits for. LLVM vectorises a maximum of integers but not of floats,
    # so each arg-max compares keys: a float's bits, with the row's number in the lowest.
    n = len(y)
    # residual + up is what raising a row's β would gain; residual + down, what lowering it costs.
    residual, up, down, diagonal = work[0], work[1], work[2], work[3]

    dust = 1e-10 * C  # a β that rounding left beside 0 or its bound would pin the intercept

    def slope(b: float) -> float:
        return -BLOCKED if b > C - dust else epsilon if b < -dust else -epsilon

    for k in range(n):
        residual[k] = y[k] - ridge * beta[k]
        diagonal[k] = kernel[k, k]
        up[k], down[k] = slope(beta[k]), -slope(-beta[k])
    for i in range(n):
        weight = np.float32(beta[i])
        if weight != 0:
            for k in range(n):
                residual[k] -= weight * kernel[i, k]

    i = j = 0
    moved = level = ZERO
    for steps in range(max_steps + 1):
        best = LOWEST
        for k in range(n):
            r = residual[k] - moved * (kernel[i, k] - kernel[j, k])
            residual[k] = r
            # Taken from the running intercept, so that the key's few digits are telling ones.
            bits = np.float32(r + up[k] - level).view(np.int32)
            # Negative floats sort backwards. A shift here would widen the vectors to 64 bits.
            bits = np.int32(bits ^ 0x7FFFFFFF) if bits < 0 else bits
            key = np.int32(bits & ~ROW | k)
            best = key if key > best else best
        i = int(best & ROW)
        top = residual[i] + up[i]
        own = diagonal[i] + np.float32(2 * ridge)

        best = widest = LOWEST
        for k in range(n):
            gap = top - (residual[k] + down[k])
            gap = gap if gap > ZERO else ZERO
            curve = own + diagonal[k] - kernel[i, k] - kernel[i, k]
            bits = np.float32(gap * gap / (curve if curve > FLAT else FLAT)).view(np.int32)
            key = np.int32(bits & ~ROW | k)
            best = key if key > best else best
            key = np.float32(gap).view(np.int32)
            widest = key if key > widest else widest
        gap = np.int32(widest).view(np.float32)
        if gap < tolerance or steps == max_steps:
            break
        j = int(best & ROW)
        level = top - gap * np.float32(0.5)

        curve = own + diagonal[j] - kernel[i, j] - kernel[i, j]
        step = np.float64((top - residual[j] - down[j]) / (curve if curve > FLAT else FLAT))
        step *= stride
        room = -beta[i] if beta[i] < -dust else C - beta[i]  # the slope changes at 0
        step = room if room < step else step
        room = beta[j] if beta[j] > dust else C + beta[j]
        step = room if room < step else step
        for k, change in ((i, step), (j, -step)):
            beta[k] += change
            residual[k] -= ridge * change
            up[k], down[k] = slope(beta[k]), -slope(-beta[k])
        moved = np.float32(step)

    bottom = BLOCKED
    for k in range(n):
        cost = residual[k] + down[k]
        bottom = cost if cost < bottom else bottom
    return (top + bottom) / 2
