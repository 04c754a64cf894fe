"""The coarse cage of quads that is smoothed into the glove, in millimetres and texels."""

import numpy as np
from numpy.typing import ArrayLike

from hand_bones import FINGERS, THUMB, Digit, bound
from space import Floats, circle, floats, ramp
from subdivision import Cage

PICTURE_PX = (640, 700)
# Left, top, width and height.
CHARTS = {
    "palm": (4, 4, 440, 250),
    "thumb": (452, 4, 184, 250),
    **{it.name: (4 + 160 * n, 262, 152, 236) for n, it in enumerate(FINGERS)},
    "sleeve": (4, 540, 400, 156),
    "strap": (4, 506, 440, 26),
}
TIP_PX = 30

# Rings from the sleeve to the knuckles. Each runs over the back from the thumb's side, and then
# home across the palm. Here is its Z and its Y at the two sides, and below, the Xs of each half.
PALM = [(90, 29, -29), (70, 28, -28), (54, 30, -32), (30, 38, -42), (2, 42, -45), (-19, 42, -44)]
BACK_X = [
    (9, 19, 24, 26, 26, 26, 24, 19, 9),
    (14, 22, 25, 26, 27, 26, 25, 22, 14),
    (20, 27, 30, 31, 31, 31, 29, 26, 19),
    (27, 34, 36, 37, 37, 36, 34, 31, 25),
    (31, 39, 40, 41, 41, 40, 38, 35, 29),
    (35, 43, 42, 45, 42, 43, 40, 39, 32),
]
FRONT_X = [
    (-8, -16, -21, -23, -23, -23, -21, -16, -8),
    (-3, -10, -13, -14, -14, -14, -13, -10, -3),
    (2, -4, -5, -4, -3, -5, -7, -6, 1),
    (8, 0, 0, 5, 7, 0, -8, -11, -8),
    (13, 7, 10, 15, 18, 18, 15, 10, 13),
    (17, 12, 14, 15, 16, 16, 16, 15, 21),
]
# The knuckles lie on an arch, so the last ring is drawn back at its sides.
ARCH = floats([-1, -2, -4, -5, -4, -2, 1, 5, 6])
# Out of a finger's back, and across it.
SECTION = floats([(0.62, 1), (1.14, 0), (0.62, -1), (-0.62, -1), (-1.14, 0), (-0.62, 1)])
THUMB_COLUMNS = (16, 17, 0)


def forearm_share(z: ArrayLike) -> Floats:
    return ramp(z, 44, 84)


class _Builder:
    def __init__(self) -> None:
        self.values: list[Floats] = []
        self.quads: list[list[int]] = []
        self.uvs: list[Floats] = []

    def ring(self, points: ArrayLike, weights: ArrayLike) -> list[int]:
        places = floats(points)
        shares = np.broadcast_to(floats(weights), (len(places), floats(weights).shape[-1]))
        self.values += list(np.concatenate([places, shares], axis=1))
        return list(range(len(self.values) - len(places), len(self.values)))

    def tube(self, rings: list[list[int]], chart: tuple[int, int, int, int]) -> None:
        left, top, width, height = chart
        points = floats(self.values)[np.array(rings), :3]
        down = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=2).mean(axis=1)))
        girths = np.linalg.norm(np.roll(points, -1, axis=1) - points, axis=2).mean(axis=0)
        u = left + width * np.append(0, np.cumsum(girths)) / girths.sum()
        v = top + height * down / down[-1]
        for row in range(len(rings) - 1):
            for n in range(len(girths)):
                corners = [(row, n), (row, n + 1), (row + 1, n + 1), (row + 1, n)]
                self.quads.append([rings[r][c % len(girths)] for r, c in corners])
                self.uvs.append(floats([(u[c], v[r]) for r, c in corners]))

    def digit(self, digit: Digit, rings: list[list[int]], cap: list[list[int]]) -> None:
        left, top, width, height = CHARTS[digit.name]
        self.tube(rings, (left, top, width, height - TIP_PX - 8))
        for quad in cap:
            flat = digit.local(floats(self.values)[quad, :3])[:, 1:] / digit.radius
            self.quads.append(quad)
            self.uvs.append(flat * TIP_PX * 0.55 + (left + width / 2, top + height - TIP_PX / 2))


def _section(digit: Digit, shape: Floats, along: ArrayLike, girth: float, sag: float = 0) -> Floats:
    local = np.column_stack(
        [np.broadcast_to(floats(along), len(shape)), shape * digit.radius * girth - (sag, 0)]
    )
    return floats(digit.root + local @ digit.axes)


def _palm(builder: _Builder) -> list[list[int]]:
    rings = []
    for n, (z, top, bottom) in enumerate(PALM):
        spacing = floats([0, 0.115, 0.26, 0.385, 0.51, 0.63, 0.76, 0.89, 1])
        y = top + (bottom - top) * spacing
        arch = ARCH * {4: 0.4, 5: 1}.get(n, 0)
        points = np.column_stack(
            [[*BACK_X[n], *FRONT_X[n]], [*y, *y[::-1]], z + np.append(arch, arch[::-1])]
        )
        weights = []
        for column in range(18):
            shares = {"forearm": float(forearm_share(z))}
            if n == 5:
                across = min(column, 17 - column)
                near = [it for k, it in enumerate(FINGERS) if abs(across - 2 * k - 1) <= 1]
                shares |= {it.bones[0]: (0.06 if column < 9 else 0.14) / len(near) for it in near}
            pull = {14: 0.1, 15: 0.3, 16: 0.6, 17: 0.7, 0: 0.35, 1: 0.1}.get(column, 0)
            shares["thumb-1"] = pull * {2: 0.35, 3: 1, 4: 0.4}.get(n, 0)
            weights.append(bound(shares))
        rings.append(builder.ring(points, weights))
    return rings


def _fingers(builder: _Builder) -> list[int]:
    """Returns the ring where they meet the palm."""
    bases: list[list[int]] = []
    for finger in FINGERS:
        first, second, third, _ = finger.bones
        _, middle, last, end = finger.stations
        # The web reaches further along on the palm's side.
        base = builder.ring(
            _section(finger, SECTION, 13 - 4 * SECTION[:, 0], 1.12), bound({first: 0.9})
        )
        if bases:
            for own, shared in ((0, bases[-1][2]), (5, bases[-1][3])):
                builder.values[shared] = (builder.values[shared] + builder.values[base[own]]) / 2
                base[own] = shared
        bases.append(base)
        # Rings lean together over the back of a joint, to keep a bent knuckle full.
        lean = SECTION[:, 0] * 1.6
        steps = [
            (middle * 0.56 - lean, 1.0, 0.3, {first: 1.0}),
            (middle - 6.5 + lean, 1.05, -0.3, {first: 0.95, second: 0.05}),
            (middle + 6.5 - lean, 1.02, -0.2, {first: 0.05, second: 0.95}),
            (last - 5.5 + lean, 0.94, 0, {second: 0.95, third: 0.05}),
            (last + 5.5 - lean, 0.94, 0.2, {second: 0.05, third: 0.95}),
            (end - 7 + 0 * lean, 0.93, 0.4, {third: 1.0}),
            (end + 0.6 + lean * 0.4, 0.56, -0.3, {third: 1.0}),
        ]
        rings = [builder.ring(_section(finger, SECTION, *it[:3]), bound(it[3])) for it in steps]
        a, b, c, d, e, f = rings[-1]
        builder.digit(finger, [base, *rings], [[a, b, e, f], [b, c, d, e]])
    back = [bases[0][0], *(it for base in bases for it in base[1:3])]
    return [*back, bases[-1][3], *(it for base in bases[::-1] for it in base[4:6])]


def _thumb(builder: _Builder, palm: list[list[int]]) -> None:
    hole = palm[3][THUMB_COLUMNS[1]]
    kept = [n for n, quad in enumerate(builder.quads) if hole not in quad]
    builder.quads, builder.uvs = [builder.quads[n] for n in kept], [builder.uvs[n] for n in kept]
    rim = [(2, 0), (2, 1), (2, 2), (3, 2), (4, 2), (4, 1), (4, 0), (3, 0)]
    base = [palm[row][THUMB_COLUMNS[column]] for row, column in rim]
    # The section starts over the rim's first vertex, and turns the same way.
    shape = np.roll(circle(1.08, 8)[::-1], -6, axis=0) * (0.96, 1.06)
    first, second, third, _ = THUMB.bones
    _, middle, last, end = THUMB.stations
    lean = shape[:, 0] * 1.6
    steps = [
        (middle - 12 - 5 * shape[:, 0] - 2 * shape[:, 1], 1.5, 0.5, {first: 0.92}),
        (middle + 2 - 3 * shape[:, 0], 1.2, 0, {first: 0.55, second: 0.45}),
        (middle + 13 - lean, 1.02, 0, {first: 0.03, second: 0.97}),
        (last - 6.5 + lean, 1.03, -0.3, {second: 0.95, third: 0.05}),
        (last + 6.5 - lean, 1.02, 0, {second: 0.05, third: 0.95}),
        (end - 9 + 0 * lean, 0.95, 0.2, {third: 1.0}),
        (end - 1 + lean * 0.5, 0.6, -0.8, {third: 1.0}),
    ]
    rings = [builder.ring(_section(THUMB, shape, *it[:3]), bound(it[3])) for it in steps]
    (tip,) = builder.ring(_section(THUMB, np.zeros((1, 2)), end + 1, 0, -1), bound({third: 1}))
    cap = [[rings[-1][n - 1], rings[-1][n], rings[-1][n + 1], tip] for n in range(0, 8, 2)]
    builder.digit(THUMB, [base, *rings], cap)


def cage() -> Cage:
    """Each vertex's values are its position and then its weights."""
    builder = _Builder()
    palm = _palm(builder)
    builder.tube([*palm, _fingers(builder)], CHARTS["palm"])
    _thumb(builder, palm)
    return Cage(floats(builder.values), np.array(builder.quads), floats(builder.uvs))
