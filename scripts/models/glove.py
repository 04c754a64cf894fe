"""The keeper's right glove and cuff. What the fist holds is at the origin."""

from dataclasses import replace

import numpy as np

import glove_paint
import trims
from canvas import Canvas
from finishes import SMOOTH_BRASS, Finish, Material
from glove_poses import POSES
from hand_bones import JOINTS, bound
from hand_cage import CHARTS, PICTURE_PX, cage, forearm_share
from mesh import Mesh, Model
from shapes import hull, lathe, loft
from space import Floats, circle, floats, length, lift, mm, unit
from subdivision import subdivide

LEATHER = Finish("#ffffff", Material("leather", 0.76), trims.GRAINED)
SIDES = 18
# Radius, Z, and how much it is rumpled.
SLEEVE: list[tuple[float, float, float]] = [
    (0, 86, 0),
    (31, 78, 0),
    (34.4, 81, 0),
    (34.8, 92, 0),
    (33.6, 97, 0.3),
]
SLEEVE += [(35, 113, 1), (34.2, 126, -1), (35, 140, 1), (34, 159, 0), (35.2, 164, 0)]
SLEEVE += [(34, 171.5, 0), (29, 175, 0), (23, 173.5, 0), (21, 169, 0), (0, 167, 0)]


def _hand() -> Mesh:
    smooth = subdivide(cage())
    halves = ([0, 1, 2], [0, 2, 3])
    faces = np.concatenate([smooth.quads[:, it] for it in halves])
    uvs = np.concatenate([smooth.uvs[:, it] for it in halves])
    points, weights = smooth.values[:, :3], smooth.values[:, 3:]
    mesh = Mesh(mm(points), faces, uvs, np.ones(len(faces)), LEATHER, weights=weights)
    normals = np.zeros_like(points)
    normals[faces] = mesh.normals()
    padded = mesh.moved(mm(normals * glove_paint.padding(points, normals)[:, None]))
    return replace(padded, tints=glove_paint.wear(points, normals))


def _charted(mesh: Mesh, chart: str) -> Mesh:
    left, top, width, height = CHARTS[chart]
    return replace(mesh, uvs=mesh.uvs / mesh.uvs.max(axis=(0, 1)) * (width, height) + (left, top))


def _on_wrist(mesh: Mesh) -> Mesh:
    shares = forearm_share(mesh.points[:, 2] * 1000)
    return replace(mesh, weights=floats([bound({"forearm": it}) for it in shares]))


def _sleeve() -> Mesh:
    around = circle(1, SIDES)
    angles = np.arctan2(around[:, 1], around[:, 0])[:, None]
    rings = [
        lift(around * (0.97, 1) * (radius + rumple * np.sin(2 * angles + z)), 2, z)
        for radius, z, rumple in SLEEVE
    ]
    mesh = _charted(loft(mm(rings), LEATHER), "sleeve")
    return replace(mesh, weights=np.tile(bound({"forearm": 1}), (len(mesh.points), 1)))


def _wrist_ring(hand: Mesh, z_mm: float, out_mm: float) -> Floats:
    """Where a plane across the wrist cuts the glove, moved outwards."""
    start, end = hand.points[hand.faces], hand.points[np.roll(hand.faces, 1, axis=1)]
    cut = (start[..., 2] < z_mm / 1000) & (end[..., 2] >= z_mm / 1000)
    start, step = start[cut], (end - start)[cut]
    flat = (start + step * ((z_mm / 1000 - start[:, 2]) / step[:, 2])[:, None])[:, :2]
    centre = (flat.min(axis=0) + flat.max(axis=0)) / 2
    around = circle(1, SIDES)
    angles, wanted = (np.arctan2(it[:, 1], it[:, 0]) for it in (flat - centre, around))
    radii = np.interp(wanted, angles, length(flat - centre), period=2 * np.pi)
    return lift(centre + around * (radii[:, None] + out_mm / 1000), 2, z_mm / 1000)


def _strap(hand: Mesh) -> Mesh:
    steps = [(-7, -0.8), (-6, 2.2), (6, 2), (7, -0.8)]
    rings = [_wrist_ring(hand, glove_paint.STRAP_Z + along, out) for along, out in steps]
    return _on_wrist(_charted(loft(rings, LEATHER), "strap"))


def _stud(hand: Mesh) -> Mesh:
    ring = _wrist_ring(hand, glove_paint.STRAP_Z, 1.6)
    profile = mm([(5.8, 0), (5.4, 1.7), (4, 1.3), (2.8, 2.7), (0, 3.3)])
    facing = unit(np.cross(ring[4] - ring[2], (0, 0, 1)))
    stud = lathe(profile, 10, SMOOTH_BRASS).aimed(facing, ring[3])
    return _on_wrist(replace(stud, uvs=np.zeros_like(stud.uvs) + np.subtract(PICTURE_PX, 8)))


def glove() -> Model:
    hand = _hand()
    painted = [hand, _sleeve(), _strap(hand)]
    picture = glove_paint.paint(Canvas(PICTURE_PX, painted, glove_paint.TAN))
    # The stud's paint is in its vertices, so it takes its texel from a white corner.
    picture[-16:, -16:] = 1
    return Model(
        [replace(it, uvs=it.uvs / PICTURE_PX) for it in (*painted, _stud(hand))],
        colliders={"palm": hull(mm((12, -45, -35)), mm((42, 42, 60)))},
        joints=JOINTS,
        poses=POSES,
        picture=picture,
    )
