"""TSPLIB's distances between towns, each rounded as its specification says."""

from collections.abc import Callable

import numpy as np

from antler.formats.arrays import Array

PI = 3.141592  # the published optima depend on these digits
EARTH_RADIUS = 6378.388


def _nearest(x: Array) -> Array:
    return np.floor(x + 0.5)


def _squared(a: Array, b: Array) -> Array:
    return np.asarray(((a - b) ** 2).sum(axis=-1))


def _euclidean(a: Array, b: Array) -> Array:
    return _nearest(np.sqrt(_squared(a, b)))


def _manhattan(a: Array, b: Array) -> Array:
    return _nearest(np.abs(a - b).sum(axis=-1))


def _maximum(a: Array, b: Array) -> Array:
    return _nearest(np.abs(a - b).max(axis=-1))


def _radians(x: Array) -> Array:
    """From degrees, with minutes after the point."""
    degrees = np.trunc(x)
    return np.asarray(PI * (degrees + 5 * (x - degrees) / 3) / 180)


def _geographical(a: Array, b: Array) -> Array:
    a, b = _radians(a), _radians(b)
    q1 = np.cos(a[..., 1] - b[..., 1])
    q2 = np.cos(a[..., 0] - b[..., 0])
    q3 = np.cos(a[..., 0] + b[..., 0])
    cosine = np.clip(((1 + q1) * q2 - (1 - q1) * q3) / 2, -1, 1)
    return np.asarray(np.trunc(EARTH_RADIUS * np.arccos(cosine) + 1))


# By EDGE_WEIGHT_TYPE: a town's number of coordinates, and the distance.
METRICS: dict[str, tuple[int, Callable[[Array, Array], Array]]] = {
    "EUC_2D": (2, _euclidean),
    "EUC_3D": (3, _euclidean),
    "MAN_2D": (2, _manhattan),
    "MAN_3D": (3, _manhattan),
    "MAX_2D": (2, _maximum),
    "MAX_3D": (3, _maximum),
    "CEIL_2D": (2, lambda a, b: np.ceil(np.sqrt(_squared(a, b)))),
    "ATT": (2, lambda a, b: np.ceil(np.sqrt(_squared(a, b) / 10))),
    "GEO": (2, _geographical),
}
