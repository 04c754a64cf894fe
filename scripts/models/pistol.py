"""The flare pistol. Its grip is at the origin, and its muzzle at (0, 0.065, -0.19)."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import finishes as paint
from mesh import Joint, Key, Mesh, Model
from shapes import band, block, hull, lathe, loft, prism, screw, slab, sweep
from space import Floats, X, Y, Z, circle, length, lift, mm, ramp, spline, turn
from trims import TEXEL_M

BORE = mm((0, 65, 0))
HINGE = mm((0, 35, -89))
HAMMER = mm((0, 57, 0))
TRIGGER = mm((0, 39, -47))
SIGHT_LINE_MM = 99
CHAMBERS = mm([(0, 13), (-11.26, -6.5), (11.26, -6.5)])
# Height, the middle's Z, half the depth and half the width, in millimetres.
GRIP = [
    (39, -5, 21, 11.5),
    (30, -7, 18, 13),
    (14, -4, 17, 14),
    (-8, 2, 18.5, 15),
    (-32, 8, 19, 15),
    (-52, 12, 19, 14.5),
    (-64, 14, 21, 15.5),
]


def _side(points: ArrayLike, count: int) -> Floats:
    """A curve through (z, y) points in millimetres, in the pistol's middle plane."""
    return lift(spline(mm(points), count)[:, ::-1], 0, 0)


def _forwards(profile: ArrayLike, sides: int, finish: paint.Finish) -> Mesh:
    """Turned round the bore, from (radius, distance ahead of the grip) in millimetres."""
    return lathe(mm(profile), sides, finish).aimed(-Z, BORE)


def _grip_ring(y: float, z: float, depth: float, width: float) -> Floats:
    around = circle(1, 16)
    along, side = (np.sign(around) * abs(around) ** 0.8).T
    return mm(np.stack([side * width, np.full(16, y), z + along * depth], axis=1))


def _grip() -> list[Mesh]:
    wood = loft([_grip_ring(*it) for it in GRIP], paint.WALNUT)
    wood = replace(wood, uvs=wood.uvs * (384 * TEXEL_M / wood.uvs[..., 0].max(), 1))
    y, z, depth, width = GRIP[-1]
    steps = [(1.5, -1), (1, 1), (-3.2, 1.4), (-6.5, -3)]
    butt = [_grip_ring(y + down, z, depth + out, width + out) for down, out in steps]
    meshes = [wood, loft(butt, paint.BRASS, caps=True)]
    for face in (1, -1):
        strap = [(0, y, z + face * (depth - 0.6)) for y, z, depth, _ in GRIP]
        meshes.append(sweep(mm(strap), band(0.009, 0.0026), X, paint.BRASS))
        medal = screw(0.0042, paint.SMOOTH_BRASS, paint.SOOT, 30)
        meshes += [it.aimed(X * face, mm((14.8 * face, -10, 2.5))) for it in medal]
    ring = lift(circle(0.007, 10)[[*range(10), 0]], 0, 0) + mm((0, -76, 16))
    return [*meshes, sweep(ring, circle(0.0015, 4), X, paint.STEEL)]


def _frame() -> list[Mesh]:
    outline = [
        *[(-86, 33), (-36, 33), (-29, 31), (-25, 26), (-8, 31), (11, 33), (17, 38), (25, 41)],
        *[(26, 44.5), (16, 50), (9, 59), (2, 68), (-8, 75), (-19, 77), (-19, 49), (-86, 47)],
    ]
    guard = [(-27, 19), (-34, 12), (-48, 8.5), (-68, 9), (-80, 18), (-81, 35)]
    shield = [(0, 7), (17, 10.5), (25, 16), (26.4, 17), (26.4, 21.6), (0, 21.6)]
    body = slab(mm(outline), 0.026, 0.0028, paint.BRASS)
    # The tang narrows over the web of the thumb.
    waist = np.interp(body.points[:, 2:], (0, 0.026), (1, 0.55))
    meshes = [
        replace(body, points=body.points * (1 - X + X * waist)),
        sweep(_side([(-21, 22), *guard], 12), band(0.01, 0.0028), X, paint.BRASS),
        _forwards(shield, 16, paint.IRON),
    ]
    plate = [(-76, 37), (-30, 37), (-22, 33), (-6, 35.5), (-2, 43), (-17, 45), (-76, 43.5)]
    meshes.append(slab(mm(plate), 0.0278, 0.0008, paint.IRON))
    knuckle = mm([(0, -14), (8, -13.5), (8, 13.5), (0, 14)])
    meshes.append(lathe(knuckle, 12, paint.IRON).aimed(X, HINGE))
    for side in (1, -1):
        pins = [(HINGE + X * side * 0.001, 4.4, 20), (HAMMER, 3.6, 70)]
        for at, radius, degrees in pins:
            head = screw(radius / 1000, paint.STEEL, paint.SOOT, degrees)
            meshes += [it.aimed(X * side, at + X * side * 0.0128) for it in head]
    return meshes


def _drum_ring(ahead_mm: float, radius_mm: float, flute_mm: float) -> Floats:
    """Three lobes, one over each chamber."""
    angles = np.radians(90 + np.arange(24) * 15)
    radii = radius_mm - flute_mm * (0.5 - 0.5 * np.cos(3 * (angles - np.pi / 2))) ** 1.6
    flat = np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii[:, None]
    return lift(mm(flat), 2, -ahead_mm / 1000) + BORE


def _drum() -> list[Mesh]:
    collar = [(23, 25, 4.5), (24.2, 26.2, 4.5), (35, 26.2, 4.5), (36.2, 25.2, 4.5)]
    steps = [(36.2, 25.2, 4.5), (42, 25.2, 9), (74, 25.2, 9), (80, 25.2, 4.5), (83, 23.5, 4)]
    flutes = loft([_drum_ring(*it) for it in (*steps, (88, 18, 0))], paint.POLISHED_BRASS)
    # No cloth reaches the bottom of a flute.
    ridge = ramp(length((flutes.points - BORE)[:, :2]), 0.015, 0.025)[:, None]
    return [
        loft([_drum_ring(*it) for it in collar], paint.ENGRAVED_BRASS),
        replace(flutes, tints=(0.42, 0.36, 0.3) + ridge * (0.72, 0.78, 0.84)),
    ]


def _breech() -> list[Mesh]:
    """The face of the drum, in three sectors, each pierced by its chamber."""
    rim = _drum_ring(23, 25, 4.5)
    meshes = []
    for n, centre in enumerate(CHAMBERS):
        sector = np.concatenate([rim[(np.arange(-4, 5) + 8 * n) % 24], [BORE - Z * 0.023]])
        sector = np.insert(sector, (9, 10), (sector[[8, 0]] + sector[9]) / 2, axis=0)
        angles = np.radians(90 + 120 * n + np.arange(-4, 8) * 30)
        hole = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        lip, mouth, bottom = (
            lift(centre + hole * radius, 2, z) + BORE
            for radius, z in mm([(10.4, -23), (9.6, -24), (9.6, -75)])
        )
        face = loft([sector, lip, mouth], paint.SMOOTH_BRASS)
        meshes.append(face if face.normals()[..., 2].mean() > 0 else face.flipped())
        tip = np.tile(bottom.mean(axis=0), (12, 1))
        meshes.append(loft([mouth, tip], paint.SOOT).flipped())
    return meshes


def _barrel() -> list[Mesh]:
    tube = [(19.5, 84), (19.5, 94), (17.5, 96), (16.5, 156)]
    bell = [(18.5, 168), (18.8, 178), (22.4, 187.5), (21, 190), (16, 188)]
    rib = [(-26, 89.5), (-26, 93), (-84, 93), (-110, 87), (-176, 86), (-176, 81), (-88, 81)]
    lug = [(-82, 50), (-84, 33), (-95, 31), (-102, 41), (-122, 46), (-124, 51)]
    blade = [(-168, 84), (-178, 96.5), (-184, 97.5), (-185, 84)]
    bead = mm([(0, -2.4), (2, -1.1), (2, 1.1), (0, 2.4)])
    meshes = [
        *_drum(),
        *_breech(),
        _forwards(tube, 16, paint.BRASS),
        _forwards(bell, 16, paint.SMOOTH_BRASS),
        _forwards([(16, 188), (0, 120)], 16, paint.SOOT),
        _forwards([(17.6, 110), (17.5, 120)], 16, paint.ENAMEL),
        _forwards([(16.4, 155), (18.5, 156.5), (18.5, 168)], 16, paint.ENGRAVED_BRASS),
        slab(mm(rib), 0.008, 0.001, paint.IRON),
        slab(mm(lug), 0.013, 0.0015, paint.BRASS),
        slab(mm(blade), 0.003, 0.0007, paint.IRON),
        lathe(bead, 6, paint.BEAD).aimed(Z, mm((0, SIGHT_LINE_MM, -180))),
    ]
    # The bead is on target when it sits level with the tops of the notch.
    notch = [(-8, 91), (8, 91), (7, 99), (2.6, 99), (2, 95), (-2, 95), (-2.6, 99), (-7, 99)]
    meshes.append(slab(mm(notch), 0.005, 0.0005, paint.IRON).turned(Y, 90).moved(mm((0, 0, -30))))
    return [it.on("barrel") for it in meshes]


def _lock() -> list[Mesh]:
    hammer = [(-4, 58), (0, 72), (0, 78), (-4, 81), (-2, 87), (6, 85), (12, 79), (20, 79.5)]
    hammer += [(21, 76), (13, 72), (9, 64), (8, 54)]
    spur = block(mm((11, 3, 11)), 0.0008, paint.IRON).turned(X, -8).moved(mm((0, 79, 17)))
    blade = _side([(-47, 38), (-46, 30), (-46.5, 22), (-50, 15.5), (-54, 13)], 6)
    return [
        slab(mm(hammer), 0.007, 0.001, paint.IRON).on("hammer"),
        spur.on("hammer"),
        sweep(blade, band(0.008, 0.0036), X, paint.STEEL).on("trigger"),
    ]


def pistol() -> Model:
    return Model(
        [*_grip(), *_frame(), *_barrel(), *_lock()],
        colliders={
            "grip": hull(mm((-15, -70, -19)), mm((15, 46, 21))).turned(X, -13),
            "barrel": prism(0.026, -0.008, 0.19).aimed(-Z, BORE),
        },
        joints=[Joint("barrel", HINGE), Joint("hammer", HAMMER), Joint("trigger", TRIGGER)],
        poses={
            "open": {"barrel": Key(turn(X, -50))},
            "fired": {"hammer": Key(turn(X, -24)), "trigger": Key(turn(X, -22))},
        },
    )
