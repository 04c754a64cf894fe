"""The storm lantern. It hangs from a bar along Z, with its flame at (0, -0.12, 0)."""

from numpy.typing import ArrayLike

import finishes as paint
from mesh import Joint, Key, Mesh, Model
from shapes import hull, lathe, lengthwise, prism, sweep
from space import X, Y, Z, circle, lift, mm, spline, turn

SIDES = 18
# The base is too shallow for a whole sleeve, so the shutter is two, one inside the other.
SLEEVES = {"shutter": (42.6, 70), "shutter-skirt": (44.2, 34.5)}


def _turned(profile: ArrayLike, finish: paint.Finish, sides: int = SIDES) -> Mesh:
    return lathe(mm(profile), sides, finish)


def _body() -> list[Mesh]:
    foot = [(0, -204), (54.5, -205), (55, -199), (51.5, -195.5), (51.5, -170)]
    fount = [(53.5, -168), (53, -161), (45.5, -158)]
    glass = [(30, -160), (38, -144), (40, -122), (37, -103), (30, -87)]
    hood = [(0, -87), (53, -91), (54, -87.5), (42, -78), (23, -71)]
    cowl = [(0, -59), (30, -61), (30.5, -59), (19, -52), (0, -49.5)]
    return [
        _turned(foot + fount, paint.BRASS),
        _turned([(45.5, -158), (0, -160)], paint.IRON),
        _turned([(51.9, -192), (51.9, -186)], paint.ENAMEL),
        _turned([(51.9, -186), (51.9, -174)], paint.ENGRAVED_BRASS),
        _turned(glass, paint.GLASS),
        _turned(hood, paint.BRASS),
        _turned([(23, -71), (22, -60)], paint.PIERCED_BRASS),
        _turned(cowl, paint.COPPER),
    ]


def _cage() -> list[Mesh]:
    bar = lift(spline(mm([(48.5, -160), (51, -143), (51, -108), (48.5, -89)]), 5), 2, 0)
    upright = sweep(bar, circle(0.0021, 4), Z, paint.SMOOTH_BRASS)
    hoop = lift(circle(0.051, SIDES)[[*range(SIDES), 0]], 1, -0.139)
    wheel = [(1, 0), (7, 5), (7, 9), (0, 10)]
    return [
        *(upright.turned(Y, it).on("side") for it in (-60, 0, 60)),
        sweep(hoop, circle(0.0018, 4), Y, paint.SMOOTH_BRASS),
        _turned(wheel, paint.KNURLED_BRASS, 10).aimed((-1, 0, 1), mm((-36, -177, 36))),
    ]


def _handle() -> list[Mesh]:
    wood = [(9.8, -50), (11.5, -25), (11.5, 25), (9.8, 50)]
    rings = [lift(circle(radius, 10), 2, z) for radius, z in mm(wood)]
    bail = [(0, 52), (-1, 60), (-9, 65), (-35, 65), (-68, 58.5), (-88, 56)]
    arm = [
        sweep(lift(spline(mm(bail), 11), 0, 0), circle(0.0023, 5), X, paint.STEEL),
        _turned([(9.8, 50), (9.8, 54), (8, 56), (0, 56)], paint.BRASS, 10).aimed(Z, (0, 0, 0)),
        _turned([(4, 46), (4.5, 58.5), (0, 61)], paint.BRASS, 8).aimed(Z, mm((0, -87, 0))),
    ]
    return [lengthwise(rings, paint.TIMBER, caps=False), *(it.on("side") for it in arm)]


def _sleeve(name: str, radius: float) -> Mesh:
    profile = [(radius, -195), (radius, -159), (radius - 2.5, -157.5)]
    return _turned(profile, paint.IRON).on(name)


def hand_lantern() -> Model:
    sleeves = [_sleeve(name, radius) for name, (radius, _) in SLEEVES.items()]
    return Model(
        [*_body(), *_cage(), *_handle(), *sleeves],
        colliders={
            "body": prism(0.055, -0.205, -0.075),
            "handle": hull(mm((-11, -75, -60)), mm((11, 11, 60))),
        },
        joints=[Joint(name, mm((0, -160, 0))) for name in SLEEVES],
        copies={"side": [Key(turn(Y, 180))]},
        poses={"shut": {name: Key(shift=mm((0, rise, 0))) for name, (_, rise) in SLEEVES.items()}},
    )
