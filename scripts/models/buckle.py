"""A brass buckle, for the belt and the wrist straps."""

import finishes as paint
from mesh import Mesh
from shapes import sweep
from space import X, Y, circle, floats, lift, oblong


def buckle(width: float, wire: float) -> list[Mesh]:
    """It lies on the plane y = 0, across a strap of this width that runs along Z."""
    half_length = width * 0.42
    outline = oblong(width / 2 + wire, half_length, wire * 2.4)
    frame = lift(outline[[*range(len(outline)), 0]], 1, wire * 0.6)
    prong = floats([(0, 0, -0.25), (0, 1.5, 0.1), (0, 1.9, 0.8), (0, 1.5, 1.15)])
    return [
        sweep(frame, circle(wire, 4), Y, paint.SMOOTH_BRASS),
        sweep(prong * (1, wire, half_length), circle(wire * 0.7, 4), X, paint.SMOOTH_BRASS),
    ]
