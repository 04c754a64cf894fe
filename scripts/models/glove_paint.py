"""The glove's panels, seams and creases, in millimetres."""

from itertools import pairwise

import numpy as np

from canvas import Canvas, Mask
from hand_bones import DIGITS, FINGERS, THUMB, Digit
from hand_cage import CHARTS
from space import Floats, bump, floats, length, ramp, spline

TAN = "#946c48"
BROWN = "#664935"
SUEDE = "#735842"
THREAD = "#e2cfa4"
OILSKIN = "#a08334"
OILSKIN_THREAD = "#6a5424"
INSIDE = "#241e16"

STRAP_Z = 68.5
# Outlines of (y, z).
KNUCKLE_PAD = [(38, -23), (35, -35), (20, -36), (8, -39), (-12, -36), (-26, -31), (-37, -27)]
KNUCKLE_PAD += [(-39, -14), (-30, -8), (-10, -13), (10, -16), (31, -14)]
PALM_PATCH = [(36, -24), (30, -33), (8, -36), (-14, -33), (-34, -25), (-39, -6), (-37, 24)]
PALM_PATCH += [(-27, 47), (-13, 47), (-6, 28), (4, 8), (20, -4), (34, -10)]
PALM_LINES = [
    [(-38, -9), (-15, -12), (6, -19), (17, -30)],
    [(33, -15), (10, -9), (-12, 1), (-28, 14)],
]
POINTS = [
    [(20, -6), (16, 16), (12, 40)],
    [(-1, -6), (-1, 16), (-1, 43)],
    [(-21, -2), (-17, 18), (-13, 40)],
]


def _to_line(flat: Floats, line: Floats) -> Floats:
    nearest = np.full(len(flat), np.inf)
    for start, step in zip(line, np.diff(line, axis=0), strict=False):
        share = np.clip((flat - start) @ step / (step @ step), 0, 1)
        nearest = np.minimum(nearest, length(flat - start - share[:, None] * step))
    return nearest


def _to_outline(flat: Floats, knots: list[tuple[int, int]]) -> Floats:
    """Negative inside."""
    loop = spline([knots[-1], *knots, *knots[:2]], 4 * len(knots) + 9)[4:-4]
    inside = np.zeros(len(flat), dtype=np.bool_)
    for (x0, y0), (x1, y1) in pairwise(loop):
        spans = (y0 > flat[:, 1]) != (y1 > flat[:, 1])
        inside ^= spans & (
            ((flat[:, 0] - x0) * (y1 - y0) < (x1 - x0) * (flat[:, 1] - y0)) == (y1 > y0)
        )
    return _to_line(flat, loop) * np.where(inside, -1, 1)


def _to_pill(along: Floats, across: Floats, half_length: float, half_width: float) -> Floats:
    corner = min(half_length, half_width) * 0.8
    beyond = np.stack([abs(along) - half_length, abs(across) - half_width], axis=1) + corner
    return floats(length(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=1), 0) - corner)


def padding(points: Floats, normals: Floats) -> Floats:
    """How far the knuckle pad stands out of the hand."""
    domes = np.sum([bump(length(points[:, 1:] - it.root[1:]), 9) for it in FINGERS], axis=0)
    pad = ramp(_to_outline(points[:, 1:], KNUCKLE_PAD), 2, -4)
    return floats(pad * ramp(normals[:, 0], 0, 0.5) * (0.9 + 1.8 * domes))


def wear(points: Floats, normals: Floats) -> Floats:
    """A tint that is paler where the leather is rubbed. It is too gradual for a palette."""
    rubbed = np.zeros(len(points))
    for digit in DIGITS:
        for along in digit.stations[1:]:
            near = bump(length(points - digit.root - digit.axes[0] * along), 15)
            rubbed += 1.5 * near * ramp(normals @ digit.axes[1], 0.1, 0.9)
    waves = np.random.default_rng(0).normal(0, 0.13, (3, 16))
    mottle = np.sin(points @ waves + np.arange(16)).sum(axis=1) * 0.022
    return floats(np.minimum(0.76 + mottle[:, None] + rubbed[:, None] * (0.2, 0.24, 0.3), 1))


def _digit(canvas: Canvas, digit: Digit, where: Mask) -> None:
    along, back, across = digit.local(canvas.points).T
    _, middle, last, end = digit.stations
    angle = np.arctan2(across, back)
    top, under = ramp(abs(angle), 1.25, 0.5), ramp(abs(angle), 1.7, 2.4)
    start = middle + 6 if digit is THUMB else 0
    seam = back - 2.6
    for offset, bow in ((-2.6, -0.035), (0.3, 0), (3.2, 0.035)):
        canvas.crease(where, along - last - offset + bow * across**2, 0.15 * top)
    if digit is THUMB:
        canvas.crease(where & (along > start), seam, 0.36 * ramp(along, start, start + 6))
        canvas.stitch(where & (along > start + 3), seam - 1.9, THREAD)
    else:
        canvas.shade(where, -0.07 * ramp(seam, 0.3, -0.3) * ramp(along, 10, 22))
        canvas.crease(where, seam, 0.36 * ramp(along, 8, 14))
        canvas.stitch(where & (along > 14), seam - 1.9, THREAD)
        pad = _to_pill(along - middle * 0.68, angle * digit.radius, middle * 0.25, 6.4)
        canvas.panel(where, pad, BROWN, THREAD)
        for offset, bow in ((0.8, 0), (4, 0.04)):
            canvas.crease(where, along - middle - offset + bow * across**2, 0.17 * top)
    round_under = np.arctan2(across, -back) * digit.radius
    reach = (end - last) / 2
    grip = _to_pill(along - last - reach - 0.5, round_under, reach - 2.5, digit.radius * 0.82)
    canvas.panel(where, grip, SUEDE, THREAD)
    for at in (middle - 1.3, middle + 1.3, last, *(() if digit is THUMB else (21,))):
        canvas.crease(where, along - at + 0.012 * across**2, 0.24 * under)


def _hand(canvas: Canvas, where: Mask) -> None:
    x, y, z = canvas.points.T
    flat = canvas.points[:, 1:]
    thumb_along, *thumb_across = THUMB.local(canvas.points).T
    on_thumb = canvas.chart(CHARTS["thumb"])
    back = where & ~on_thumb & (x > np.interp(z, (-20, 30, 70), (27, 20, 6)))
    front = where & ~on_thumb & ~back
    for knots in POINTS:
        rib = _to_line(flat, spline(knots, 9))
        canvas.shade(back, 0.16 * bump(rib, 0.9) - 0.26 * bump(rib - 1.7, 0.7))
        canvas.stitch(back, rib - 2.9, THREAD)
    for at in (47, 52, 56.5):
        wander = z - at - 1.6 * np.sin(np.arctan2(y, x - 9) * 3 + at)
        canvas.crease(
            where, wander, 0.12 * ramp(np.sin(np.arctan2(y, x - 9) * 2 + at * 2), -0.4, 0.6), 0.8
        )
    side = x - np.interp(z, (-25, 30, 70), (28.5, 19, 7))
    canvas.crease(where & (y < -20) & (z > -34), side, 0.36)
    canvas.stitch(where & (y < -20) & (z > -34), side - 1.9, THREAD)
    # The thumb is a separate piece, set into a keyhole.
    keyhole = thumb_along - 25 + 0.5 * thumb_across[0] + 0.3 * thumb_across[1]
    near_thumb = where & (np.hypot(*thumb_across) < 22) & ~canvas.chart(CHARTS["index"])
    canvas.crease(near_thumb, keyhole - 4, 0.36)
    canvas.stitch(near_thumb, keyhole - 6.2, THREAD)

    pad = _to_outline(flat, KNUCKLE_PAD)
    canvas.panel(back, pad, BROWN, THREAD)
    for finger in FINGERS:
        rubbed = bump(length(flat - finger.root[1:] - (0, 2)), 6.5)
        canvas.shade(back & (pad < -3), 0.2 * rubbed)
    for one, other in pairwise(FINGERS):
        canvas.crease(back & (pad < -3), y - (one.root[1] + other.root[1]) / 2, 0.3, 0.7)
    patch = _to_outline(flat, PALM_PATCH)
    canvas.panel(front, patch, SUEDE, THREAD)
    for knots in PALM_LINES:
        canvas.crease(front, _to_line(flat, spline(knots, 13)), 0.2 * ramp(patch, -3, -8), 0.7)


def _sleeve(canvas: Canvas, where: Mask) -> None:
    x, y, z = canvas.points.T
    angle = np.arctan2(y, x)
    canvas.dye(where, OILSKIN)
    for n, at in enumerate((104, 113, 121, 130, 139, 148)):
        fold = z - at - 5 * np.sin(angle + n * 2.1) - 1.5 * np.sin(3 * angle + n)
        strength = ramp(np.sin(2 * angle + n * 1.7), -0.3, 0.8)
        canvas.shade(where, strength * (0.11 * bump(fold + 1.6, 1.6) - 0.15 * bump(fold - 1, 1.8)))
    for at, towards in ((94, -1), (161, 1)):
        canvas.crease(where, z - at, 0.3, 0.9)
        canvas.stitch(where, z - at - towards * 3, OILSKIN_THREAD)
    underneath = where & (y < 0) & (z > 94) & (z < 161)
    canvas.crease(underneath, x + 8, 0.3, 0.8)
    canvas.stitch(underneath, x + 11, OILSKIN_THREAD)
    radius, end = np.hypot(x / 0.97, y), where & (z > 165)
    canvas.shade(end, -0.2 * ramp(radius, 33, 25) * ramp(np.sin(angle * 18), 0, 1))
    canvas.shade(end, -0.5 * ramp(radius, 25, 22))
    within = end & (radius < 21.8)
    canvas.dye(within, INSIDE)
    canvas.tone[within] = 1


def paint(canvas: Canvas) -> Floats:
    sleeve, strap = canvas.chart(CHARTS["sleeve"]), canvas.chart(CHARTS["strap"])
    for digit in DIGITS:
        _digit(canvas, digit, canvas.chart(CHARTS[digit.name]))
    _hand(canvas, ~sleeve & ~strap)
    canvas.panel(strap, abs(canvas.points[:, 2] - STRAP_Z) - 7.05, BROWN, THREAD)
    _sleeve(canvas, sleeve)
    return canvas.picture()
