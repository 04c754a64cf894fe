"""Vectors, rotations and curves. Metres, Y up, -Z forward. A quaternion is (x, y, z, w)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

X, Y, Z = np.eye(3)
UNTURNED = np.array([0.0, 0.0, 0.0, 1.0])


def floats(values: ArrayLike) -> Floats:
    return np.array(values, dtype=np.float64)


def mm(values: ArrayLike) -> Floats:
    return floats(values) / 1000


def length(vectors: ArrayLike) -> Floats:
    return floats(np.linalg.norm(floats(vectors), axis=-1))


def unit(vectors: ArrayLike) -> Floats:
    return floats(vectors) / np.maximum(length(vectors), 1e-15)[..., None]


def ramp(values: ArrayLike, start: float, end: float) -> Floats:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the lower of the two."""
    share = np.clip((floats(values) - start) / (end - start), 0, 1)
    return floats(share * share * (3 - 2 * share))


def bump(values: ArrayLike, width: float) -> Floats:
    return floats(np.exp(-((floats(values) / width) ** 2)))


def turn(axis: ArrayLike, degrees: float) -> Floats:
    half = np.radians(degrees) / 2
    return floats([*unit(axis) * np.sin(half), np.cos(half)])


def compose(*turns: Floats) -> Floats:
    """The last is applied first."""
    a = UNTURNED
    for b in turns:
        vector = a[3] * b[:3] + b[3] * a[:3] + np.cross(a[:3], b[:3])
        a = floats([*vector, a[3] * b[3] - a[:3] @ b[:3]])
    return a


def rotate(rotation: Floats, points: ArrayLike) -> Floats:
    twice = 2 * np.cross(rotation[:3], floats(points))
    return floats(floats(points) + rotation[3] * twice + np.cross(rotation[:3], twice))


def circle(radius: float, sides: int) -> Floats:
    return arc(radius, 0, 360, sides + 1)[:-1]


def arc(radius: float, from_deg: float, to_deg: float, count: int) -> Floats:
    angles = np.radians(np.linspace(from_deg, to_deg, count))
    return floats(radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def oblong(half_width: float, half_height: float, radius: float, steps: int = 3) -> Floats:
    """A rectangle with `steps` points round each corner."""
    centres = floats([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (
        half_width - radius,
        half_height - radius,
    )
    return np.concatenate(
        [centre + arc(radius, 90 * n, 90 * n + 90, steps) for n, centre in enumerate(centres)]
    )


def spline(knots: ArrayLike, count: int) -> Floats:
    """A Catmull-Rom curve through the knots."""
    given = floats(knots)
    padded = np.concatenate([[2 * given[0] - given[1]], given, [2 * given[-1] - given[-2]]])
    along = np.linspace(0, len(given) - 1, count)
    span = np.minimum(along.astype(np.int64), len(given) - 2)
    t = (along - span)[:, None]
    a, b, c, d = (padded[span + n] for n in range(4))
    return floats(b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2)


def inset(outline: Floats, distance: float) -> Floats:
    """A closed outline, moved inwards."""
    ahead = unit(np.roll(outline, -1, axis=0) - outline)
    behind = np.roll(ahead, 1, axis=0)
    mitre = (ahead + behind) / np.maximum(1 + (ahead * behind).sum(axis=1), 0.6)[:, None]
    return floats(outline + mitre[:, ::-1] * (-1, 1) * distance * np.sign(area(outline)))


def area(outline: Floats) -> float:
    """Positive if the outline runs anticlockwise."""
    after = np.roll(outline, -1, axis=0)
    return float((outline[:, 0] * after[:, 1] - outline[:, 1] * after[:, 0]).sum() / 2)


def lift(outline: Floats, axis: int, level: float) -> Floats:
    """A flat outline, laid across an axis. Its two coordinates become the other two, in order."""
    return np.insert(outline, axis, level, axis=-1)
