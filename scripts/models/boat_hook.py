"""The boat hook. It is held at the origin, with its head along -Z."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import finishes as paint
from mesh import Mesh, Model
from shapes import hull, lathe, lengthwise, prism, stud, sweep
from space import X, Z, circle, lift, mm, spline


def _turned(profile: ArrayLike, finish: paint.Finish) -> Mesh:
    """From (radius, distance ahead of the hand) in millimetres."""
    return lathe(mm(profile), 12, finish).aimed(-Z, (0, 0, 0))


def _wrapped(profile: ArrayLike, finish: paint.Finish) -> Mesh:
    rings = [lift(circle(radius, 12), 2, -ahead) for radius, ahead in mm(profile)]
    return lengthwise(rings, finish, caps=False)


def _whipping(start: float, end: float, radius: float, finish: paint.Finish) -> Mesh:
    return _wrapped([(15, start), (radius, start + 2), (radius, end - 2), (15, end)], finish)


def _head() -> list[Mesh]:
    socket = [(15, 820), (18, 821), (16.8, 830), (13, 922), (15.5, 926)]
    spike = [(15.5, 926), (12.5, 934), (12.5, 958), (8.5, 985), (4, 1040)]
    crook = [(-3, -942), (26, -962), (52, -972), (77, -964), (92, -942), (94, -915), (99, -896)]
    path = lift(spline(mm(crook), 13), 0, 0)
    girth = np.interp(np.arange(13), (0, 2, 6, 12), (0.9, 1, 0.8, 0.45))
    ball = mm([(0, -7), (5, -5), (7, 0), (5, 5), (0, 7)])
    return [
        _turned(socket, paint.BRASS),
        _turned([(17.6, 826), (17, 837), (16, 838)], paint.ENGRAVED_BRASS),
        _turned([*spike, (0, 1050)], paint.SMOOTH_BRASS),
        sweep(path, circle(1, 8) * mm((8.5, 11)), X, paint.SMOOTH_BRASS, girth),
        lathe(ball, 8, paint.SMOOTH_BRASS).aimed(path[-1] - path[-2], path[-1]),
        *(
            stud(0.004, paint.COPPER, 6).aimed(X * side, mm((side * radius, 0, -ahead)))
            for side in (1, -1)
            for radius, ahead in ((15.4, 860),)
        ),
    ]


def boat_hook() -> Model:
    shaft = _wrapped([(15.5, -200), (16, 0), (16, 270), (16, 540), (15.5, 822)], paint.ASH)
    # The grain is drawn out, so that its repeat does not show.
    shaft = replace(shaft, uvs=shaft.uvs * (0.3, 1))
    ferrule = [(0, -220), (13, -220), (17, -216.5), (17, -193), (15, -190)]
    meshes = [
        shaft,
        _turned(ferrule, paint.BRASS),
        _wrapped([(17, -88), (17, 88)], paint.CORD),
        _whipping(-100, -85, 19, paint.RED_CORD),
        _whipping(85, 100, 19, paint.RED_CORD),
        _wrapped([(15, 778), (17.2, 780), (17.2, 822)], paint.CORD),
        *(_turned([(16.2, at), (16.2, at + 14)], paint.ENAMEL) for at in (600, 622)),
        *_head(),
    ]
    colliders = {
        "shaft": prism(0.017, -0.22, 1.05).aimed(-Z, (0, 0, 0)),
        "crook": hull(mm((-8, 0, -980)), mm((8, 95, -950))),
        "crook-tip": hull(mm((-7, 84, -955)), mm((7, 104, -890))),
    }
    return Model(meshes, colliders)
