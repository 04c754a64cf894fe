"""The wrist instrument's case and strap. The display is at the origin and faces +Z.

The arm is along X. The game shrinks the case to half its size while nobody reads it.
"""

import numpy as np

import finishes as paint
from buckle import buckle
from mesh import Key, Mesh, Model
from shapes import band, hull, lathe, loft, screw, sweep
from space import Floats, X, Y, Z, arc, floats, lift, mm, oblong

ARM = mm((0, 0, -52))
CORNER = mm((73.2, 54.2, 0))
STRAP_RADIUS_M = 0.0368
STRAP_WIDTH_M = 0.017


def _ring(out_mm: float, z_mm: float) -> Floats:
    """This far outside the display, with corners that never cut into it."""
    radius = max(0.6, out_mm * 1.25)
    return lift(mm(oblong(70 + out_mm, 51 + out_mm, radius)), 2, z_mm / 1000)


def _saddle_ring(half_length_mm: float, half_width_mm: float, clear_mm: float) -> Floats:
    """Draped over the sleeve."""
    flat = mm(oblong(half_length_mm, half_width_mm, 14))
    height = np.sqrt((0.033 + clear_mm / 1000) ** 2 - flat[:, 1] ** 2)
    return floats(np.column_stack([flat, height]) + ARM)


def _case() -> list[Mesh]:
    belly = lift(oblong(0.062, 0.041, 0.014), 2, -0.0145)
    bezel = [(0.3, -1.2), (1.2, 1.6), (5.4, 1), (6.6, -0.6)]
    meshes = [
        loft([_ring(0.4, -1), _ring(0.4, -1) * Z], paint.SOOT),
        loft([_ring(*it) for it in bezel], paint.GRADUATED_BRASS).flipped(),
        loft([_ring(6.6, -0.6), _ring(6.6, -4.6), _ring(5.2, -6), _ring(3.5, -6)], paint.BRASS),
        loft([_ring(3.5, -6), _ring(2.5, -8.5), belly], paint.IRON),
        loft([belly, belly * Z], paint.IRON),
    ]
    boss = lathe(mm([(0, -7), (4, -5.5), (4, 1), (3.2, 1.9), (0, 1.9)]), 8, paint.BRASS)
    head = [it.moved(Y * 0.002) for it in screw(0.0026, paint.STEEL, paint.SOOT, 25)]
    meshes += [it.aimed(Z, CORNER).on("screw") for it in (boss, *head)]
    crown = [(2, -1), (5.6, 2.6), (5.6, 8), (4.4, 9.2), (0, 9.8)]
    button = mm([(3, 0), (3, 3), (2.2, 4), (0, 4.2)])
    return [
        *meshes,
        lathe(mm(crown), 12, paint.KNURLED_BRASS).moved(mm((0, 57, -3.5))),
        *(lathe(button, 8, paint.COPPER).moved(mm((x, 57, -3))) for x in (-42, 42)),
    ]


def _strap() -> list[Mesh]:
    """Round the X axis."""
    loop = lift(arc(STRAP_RADIUS_M, 125, 415, 17), 0, 0)
    tail = lift(arc(1, 215, 288, 6) * mm([37, 39.6, 39.6, 39.2, 39.2, 39.8])[:, None], 0, 0)
    keeper = lift(oblong(0.0098, 0.0032, 0.0016, 2)[[*range(8), 0]], 2, 0)
    fittings = [
        *(it.moved(Y * 0.0398).turned(X, 232) for it in buckle(STRAP_WIDTH_M, 0.0014)),
        sweep(keeper, band(0.006, 0.0012), Z, paint.HIDE).moved(Y * 0.0384).turned(X, 268),
    ]
    return [
        sweep(loop, band(STRAP_WIDTH_M, 0.0034), X, paint.STRAP),
        sweep(tail, band(STRAP_WIDTH_M, 0.0026), X, paint.STRAP, (1, 1, 1, 1, 1, 0.55)),
        *fittings,
    ]


def wrist_case() -> Model:
    corners = [Key(shift=CORNER * it) for it in ((-2, 0, 0), (0, -2, 0), (-2, -2, 0))]
    return Model(
        _case(),
        colliders={"case": hull(mm((-76, -57, -15)), mm((76, 57, 0)))},
        copies={"screw": corners},
    )


def wrist_strap() -> Model:
    strap = [it.moved(ARM - X * 0.029).on("strap") for it in _strap()]
    stem = lift(oblong(0.029, 0.018, 0.007), 2, -0.006)
    pad = lift(arc(0.035, 34, 146, 7), 0, 0) + ARM
    saddle = [
        loft([stem, _saddle_ring(36, 22, 6), _saddle_ring(35, 22, 2)], paint.BRASS),
        sweep(pad, band(0.094, 0.005), X, paint.HIDE),
    ]
    return Model(
        [*saddle, *strap],
        colliders={"strap": hull(ARM - mm((40, 36, 36)), ARM + mm((40, 36, 36)))},
        copies={"strap": [Key(shift=X * 0.058)]},
    )
