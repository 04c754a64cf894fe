"""Cartridges for the pistol: three in a clip, and one that has been fired."""

import finishes as paint
from mesh import Key, Model
from shapes import hull, lathe, loft, prism, sweep
from space import Y, lift, mm, oblong

SIDES = 10


def flare_case() -> Model:
    head = [(3.4, 0), (12, 0), (12, 2), (11, 2.6), (10.6, 16)]
    meshes = [
        lathe(mm([(0, 0.4), (3.4, 0)]), SIDES, paint.COPPER),
        lathe(mm(head), SIDES, paint.BRASS),
        lathe(mm([(10.6, 16), (10.6, 54), (11.4, 60)]), SIDES, paint.RED_PAPER),
        lathe(mm([(11.4, 60), (10.2, 60), (9.4, 12), (0, 12)]), SIDES, paint.LINING),
    ]
    return Model(meshes, {"case": prism(0.012, 0, 0.06)})


def flare_clip() -> Model:
    cartridge = [
        lathe(mm([(11, 0), (11, 16), (10.5, 16.6)]), SIDES, paint.BRASS),
        lathe(mm([(10.6, 16), (10.6, 63), (9.4, 65), (7.8, 63)]), SIDES, paint.RED_PAPER),
        lathe(mm([(7.8, 63), (0, 63.4)]), SIDES, paint.CARD),
    ]
    meshes = [
        it.scaled((1.12, 1.12, 1.12)).moved(mm((0, -35.5, 0))).on("flare") for it in cartridge
    ]
    steps = [(-1.2, -37.5), (0, -36.3), (0, -27), (-1.4, -26)]
    tray = [lift(mm(oblong(45 + out, 15.5 + out, 13 + out, 4)), 1, y / 1000) for out, y in steps]
    girdle = lift(oblong(0.0412, 0.0127, 0.0123, 4)[[*range(16), 0]], 1, -0.008)
    meshes += [
        loft(tray, paint.IRON, caps=True),
        sweep(girdle, oblong(0.004, 0.0007, 0.0003, 1), Y, paint.BRASS),
    ]
    return Model(
        meshes,
        colliders={"clip": hull(mm((-45, -37.5, -15)), mm((45, 37.5, 15)))},
        copies={"flare": [Key(shift=mm((x, 0, 0))) for x in (-28.5, 28.5)]},
    )
