"""A right-handed keeper's belt. The origin is at the eyes, so it is made to be seen from above."""

import numpy as np
from numpy.typing import ArrayLike

import finishes as paint
from buckle import buckle
from mesh import Mesh, Model
from shapes import band, hull, lathe, loft, stud, sweep
from space import Floats, X, Y, Z, circle, floats, lift, mm, oblong, spline, unit

WAIST = mm((0, -600, 50))
PISTOL = mm((250, -650, 0))
LANTERN = mm((-250, -650, 0))
CLIP = mm((0, -550, -140))
WIDTH_M = 0.048
# The belt sits on the hips and spreads downwards, which turns its face to the eyes.
SPREAD = 0.5


def _outwards(degrees: ArrayLike) -> Floats:
    angle = np.radians(floats(degrees))
    return unit(np.stack([np.sin(angle) / 0.19, 0 * angle, -np.cos(angle) / 0.14], axis=-1))


def _round(degrees: ArrayLike, out_mm: ArrayLike = 0, up_mm: float = 0) -> Floats:
    """A point on the belt. The front is at 0 degrees, and the right hip at 90."""
    angle = np.radians(floats(degrees))
    middle = np.stack([0.19 * np.sin(angle), 0 * angle, -0.14 * np.cos(angle)], axis=-1)
    out = mm(floats(out_mm) - up_mm * SPREAD)[..., None]
    return floats(WAIST + middle + _outwards(degrees) * out + Y * up_mm / 1000)


def _up(degrees: ArrayLike) -> Floats:
    return unit(Y - _outwards(degrees) * SPREAD)


def _fitted(mesh: Mesh, degrees: float, out_mm: float, up_mm: float = 0) -> Mesh:
    """With its Y axis out of the belt's face, and its Z axis along it."""
    x, _, z = _outwards(degrees)
    upright = mesh.turned(Z, 90).turned(Y, -90).turned(X, float(np.degrees(np.arctan(SPREAD))))
    return upright.turned(Y, float(np.degrees(np.arctan2(-x, -z)))).moved(
        _round(degrees, out_mm, up_mm)
    )


def _strap() -> list[Mesh]:
    around, tail = np.linspace(0, 360, 25), np.linspace(-24, -68, 6)
    rise = (1, 7.5, 6, 6, 6, 7)
    keeper = lift(oblong(0.0265, 0.0075, 0.003, 2)[[*range(8), 0]], 2, 0)
    loop = sweep(keeper, circle(1, 4) * mm((8, 2)), Z, paint.TAN_HIDE)
    hole = lathe(mm([(2.6, 0), (0, 0.3)]), 6, paint.SOOT)
    taper = (1, 1, 1, 1, 0.95, 0.45)
    return [
        sweep(_round(around), band(WIDTH_M, 0.006), _up(around), paint.STRAP),
        sweep(_round(tail, rise), band(WIDTH_M, 0.005), _up(tail), paint.STRAP, taper),
        *(_fitted(it, -32, 8) for it in buckle(WIDTH_M, 0.0036)),
        *(_fitted(loop, at, out) for at, out in ((-49, 2.5), (32, -2.5))),
        *(_fitted(hole, at, 8.6) for at in (-42, -56, -62)),
    ]


def _holster_ring(ahead: float, low: float, half_width: float, out: float = 0) -> Floats:
    """In the pistol's frame and millimetres: wide round the drum, and pinched round the guard."""
    half = [(0.35, 108), (0.8, 94), (1, 74), (0.98, 52), (0.6, (low + 46) / 2), (0.32, low)]
    side = floats([(x * half_width + out, y) for x, y in half])
    side[[0, -1], 1] += (out, -out)
    return mm(lift(np.concatenate([side, side[::-1] * (-1, 1)]), 2, -ahead))


def _holster() -> list[Mesh]:
    body = [(52, 1, 32), (86, 2, 31), (112, 26, 27.5), (150, 34, 26), (192, 35, 28), (201, 42, 21)]
    inside = [(45, 1, 32, -1.5), (86, 5, 29, -2), (112, 29, 26, -2)]
    lip = [(45, -1.5), (43, 0.6), (45, 2.6), (66, 2.2), (67.5, -0.5)]
    girth = [(128, 30, 26.5, -1), (129, 30, 26.5, 2.2), (150, 34, 26, 1)]
    welt = spline(mm([(-2, -46), (0, -86), (24, -114), (32, -150), (34, -196)]), 5)
    toe = np.tile(mm((0, 72, -203)), (12, 1))
    meshes = [
        loft([*(_holster_ring(*it) for it in body), toe], paint.TAN_HIDE),
        loft([*(_holster_ring(*it) for it in inside), toe + Z * 0.005], paint.LINING).flipped(),
        loft([_holster_ring(ahead, 1, 32, out) for ahead, out in lip], paint.STRAP),
        loft([_holster_ring(*it) for it in girth], paint.STRAP),
        sweep(lift(welt, 0, 0), band(0.016, 0.008)[:, ::-1], X, paint.STRAP),
        stud(0.006, paint.SMOOTH_BRASS).aimed(X, mm((28.6, 68, -139.5))),
    ]
    fold = [_round(62, -6, 24), _round(62, 4, 27), _round(62, 7, 14), _round(62, 8, -18)]
    drop = mm([(194, -645, -37), (206, -672, -51), (214, -700, -65), (216, -724, -72)])
    hanger = [*fold, *drop, mm((221, -748, -79))]
    # It twists a little at each step, from the belt's line to the holster's side.
    across = [(x, 0, 1) for x in (0.66, 0.66, 0.66, 0.62, 0.44, 0.26, 0.1, 0, 0)]
    return [
        *(it.turned(X, -80).moved(PISTOL) for it in meshes),
        sweep(hanger, band(0.052, 0.0055), across, paint.TAN_STRAP),
        *(_fitted(stud(0.005, paint.SMOOTH_BRASS, 6), at, 10, 2) for at in (57.5, 66.5)),
    ]


def _hook() -> list[Mesh]:
    tab = [_round(-76, -6, 24), _round(-76, 4, 27), _round(-76, 7, 14), _round(-76, 7, -30)]
    bend = mm([(22, 12, 0), (14, -7, 0), (0, -15.5, 0), (-14, -8, 0), (-17, 6, 0), (-22, 17, 0)])
    path = spline([_round(-76, 7, 2), _round(-76, 19, -8), *(LANTERN + bend)], 13)
    ball = mm([(0, -6), (5, -3), (5, 3), (0, 6)])
    return [
        sweep(tab, band(0.036, 0.005), (-0.3, 0, 1), paint.TAN_STRAP),
        _fitted(stud(0.011, paint.SMOOTH_BRASS, 10), -76, 9.5, 1),
        sweep(path, circle(0.004, 5), Z, paint.SMOOTH_BRASS),
        lathe(ball, 6, paint.SMOOTH_BRASS).moved(path[-1]),
    ]


def _pouch() -> list[Mesh]:
    def ring(out: float, y: float) -> Floats:
        return lift(mm(oblong(48 + out, 18 + out, 13 + out)), 1, y / 1000) + CLIP

    floor = np.tile(CLIP - Y * 0.039, (12, 1))
    body = [ring(-2, -54), ring(3.5, -42), ring(2, -14)]
    lip = [ring(1.5, -21), ring(4.6, -20), ring(3.6, -3), ring(1.8, -1), ring(0, -3)]
    hanger = [(-578, -76), (-570, -88), (-574, -118), (-600, -119), (-615, -96)]
    loop = sweep(lift(mm(hanger), 0, 0), band(0.022, 0.004), X, paint.TAN_STRAP)
    rivet = stud(0.004, paint.SMOOTH_BRASS, 6).moved(mm((0, -569.5, -100)))
    return [
        loft([floor - Y * 0.017, *body], paint.TAN_HIDE),
        loft(lip, paint.STRAP),
        loft([ring(0, -3), ring(-2, -39), floor], paint.LINING).flipped(),
        stud(0.005, paint.SMOOTH_BRASS, 6).aimed(-Z, CLIP + mm((0, -11.5, -22))),
        *(it.moved(X * x) for x in (-0.029, 0.029) for it in (loop, rivet)),
    ]


def belt() -> Model:
    meshes = [*_strap(), *_holster(), *_hook(), *_pouch()]
    return Model(meshes, {"waist": hull(WAIST - mm((50, 20, 50)), WAIST + mm((50, 20, 50)))})
