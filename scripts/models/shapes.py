"""Surfaces to build with. Their UVs are metres along a trim, and the share of the way across it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from finishes import IRON, Finish
from mesh import Mesh
from space import Floats, Indices, area, circle, floats, inset, length, lift, oblong, unit
from trims import REPEAT_M, SHEET_PX, TEXEL_M

# A band narrower than this is an edge, and not a face with two edges.
EDGE_M = 0.0036


def _across(widths: Floats, finish: Finish) -> Floats:
    if finish.trim.is_edged:
        # Each broad band crosses the trim the opposite way, so that neighbours share vertices.
        return floats(np.append(0, np.cumsum(widths > EDGE_M)) % 2)
    return floats(np.append(0, np.cumsum(widths)) / widths.sum())


def _along(steps: Floats, finish: Finish, is_ring: bool) -> Floats:
    if is_ring and not finish.trim.is_regular:
        travelled = np.append(0, np.cumsum(steps))
        return floats(np.minimum(travelled, travelled[-1] - travelled))
    steps = steps * max(1, round(steps.sum() / REPEAT_M)) * REPEAT_M / steps.sum()
    along, way = [0.0], 1
    for step in steps:
        # Turning back at the sheet's ends keeps a long strap's UVs within 16 bits.
        if not 0 <= along[-1] + way * step <= SHEET_PX * TEXEL_M:
            way = 1 if along[-1] < step else -1
        along.append(along[-1] + way * step)
    return floats(along)


def _grid(rows: Floats, finish: Finish, across: ArrayLike | None = None) -> Mesh:
    """The trim runs along each row."""
    widths = np.median(length(np.diff(rows, axis=0)), axis=1)
    steps = length(np.diff(rows, axis=1)).max(axis=0)
    along = _along(steps, finish, np.allclose(rows[:, 0], rows[:, -1]))
    shares = _across(widths, finish) if across is None else floats(across)
    if np.allclose(rows[0], rows[-1]) and not (finish.trim.is_regular or finish.trim.is_edged):
        shares = 1 - abs(2 * shares - 1)
    uvs = np.stack(np.meshgrid(along, shares), axis=-1)
    if not finish.trim.is_regular:
        uvs[length(np.ptp(rows, axis=1)) < 1e-9, :, 0] = 0
    uvs = uvs.reshape(-1, 2)
    points = rows.reshape(-1, 3)
    index = np.arange(len(points)).reshape(rows.shape[:2])
    a, b, c, d = (
        it.ravel() for it in (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1])
    )
    faces = np.concatenate([np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)])
    heft = np.tile(length(np.cross(points[c] - points[a], points[d] - points[b])), 2)
    corners = points[faces]
    real = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) > 1e-12
    return Mesh(points, faces[real], uvs[faces[real]], heft[real], finish)


def _ears(ring: Floats) -> Indices:
    """Triangles that fill a nearly flat ring, and wind as it does."""
    centred = ring - ring.mean(axis=0)
    normal = unit(np.cross(centred, np.roll(centred, -1, axis=0)).sum(axis=0))
    left, faces = list(range(len(ring))), []

    def fault(ear: list[int]) -> tuple[bool, float]:
        corners = ring[ear]
        edges = np.roll(corners, -1, axis=0) - corners
        others = ring[[it for it in left if it not in ear]]
        covers = (np.cross(edges, others[:, None] - corners) @ normal > -1e-12).all(axis=1).any()
        is_reflex = np.cross(edges[0], edges[1]) @ normal < 1e-12
        return bool(covers or is_reflex), round(float(length(edges[2])), 7)

    while len(left) > 2:
        ear = min(([left[n - 2], left[n - 1], left[n]] for n in range(len(left))), key=fault)
        faces.append(ear)
        left.remove(ear[1])
    return np.array(faces)


def _capped(mesh: Mesh, ring: Indices, cap_say: float) -> Mesh:
    uvs = np.zeros((len(mesh.points), 2))
    uvs[mesh.faces] = mesh.uvs
    faces = ring[_ears(mesh.points[ring])]
    return replace(
        mesh,
        faces=np.concatenate([mesh.faces, faces]),
        uvs=np.concatenate([mesh.uvs, uvs[faces]]),
        heft=np.append(mesh.heft, np.full(len(faces), mesh.heft.max() * cap_say)),
    )


def _outward(mesh: Mesh) -> Mesh:
    a, b, c = (mesh.points - mesh.points.mean(axis=0))[mesh.faces].transpose(1, 0, 2)
    return mesh if (np.cross(a, b) * c).sum() >= 0 else mesh.flipped()


def loft(
    rings: ArrayLike, finish: Finish, caps: bool = False, across: ArrayLike | None = None
) -> Mesh:
    """A skin over closed rings. The trim runs round them."""
    rows = floats(rings)
    mesh = _grid(np.concatenate([rows, rows[:, :1]], axis=1), finish, across)
    if caps:
        index = np.arange(len(mesh.points)).reshape(len(rows), -1)[:, :-1]
        mesh = _capped(_capped(mesh, index[0, ::-1], 2), index[-1], 2)
    return _outward(mesh)


def lengthwise(rings: ArrayLike, finish: Finish, caps: bool = True) -> Mesh:
    """A skin over closed rings. The trim runs from each to the next."""
    rows = floats(rings).transpose(1, 0, 2)
    mesh = _grid(np.concatenate([rows, rows[:1]]), finish)
    if caps:
        index = np.arange(len(mesh.points)).reshape(len(rows) + 1, -1)[:-1]
        mesh = _capped(_capped(mesh, index[:, 0], 0.02), index[::-1, -1], 0.02)
    return _outward(mesh)


def lathe(profile: ArrayLike, sides: int, finish: Finish) -> Mesh:
    """(radius, height) points, spun round Y. The solid is on their left, as they are walked."""
    rings = floats([lift(circle(radius, sides), 1, y) for radius, y in floats(profile)])
    return _grid(np.concatenate([rings, rings[:, :1]], axis=1), finish).flipped()


def sweep(
    path: ArrayLike, section: Floats, side: ArrayLike, finish: Finish, scales: ArrayLike = 1
) -> Mesh:
    """A section drawn along a path, its first axis towards `side`. A path may end as it began."""
    points = floats(path)
    is_loop = bool(np.allclose(points[0], points[-1]))
    steps = unit(np.diff(points, axis=0))
    ends = (steps[-1:], steps[:1]) if is_loop else (steps[:1], steps[-1:])
    ahead = unit(np.concatenate([ends[0], steps]) + np.concatenate([steps, ends[1]]))
    second = unit(np.cross(ahead, floats(side)))
    first = np.cross(second, ahead)
    offsets = section[:, :1] * first[:, None] + section[:, 1:] * second[:, None]
    rings = points[:, None] + offsets * floats(scales).reshape(-1, 1, 1)
    return lengthwise(rings, finish, caps=not is_loop)


def band(width: float, thickness: float) -> Floats:
    """The section of a strap, with blunt points for its edges."""
    w, t = width / 2, thickness / 2
    return floats([(w, 0), (w - t, t), (t - w, t), (-w, 0), (t - w, -t), (w - t, -t)])


def slab(outline: ArrayLike, thickness: float, chamfer: float, finish: Finish) -> Mesh:
    """An outline of (z, y) points, given a thickness in X. Broad ones wear at their edges."""
    edge = floats(outline)[:, ::-1]
    half = thickness / 2
    steps = [(chamfer, half, 0.0), (0, half - chamfer, 0.0)]
    if abs(area(edge)) > 0.001:
        steps.insert(0, (chamfer + 0.0018, half, 0.5))
    steps += [(by, -x, 1 - share) for by, x, share in reversed(steps)]
    rings = [lift(inset(edge, by), 0, x) for by, x, _ in steps]
    return loft(rings, finish, caps=True, across=[share for _, _, share in steps])


def block(size: ArrayLike, chamfer: float, finish: Finish) -> Mesh:
    x, y, z = floats(size)
    return slab(oblong(z / 2, y / 2, chamfer * 1.8, 2), x, chamfer, finish)


def stud(radius: float, finish: Finish, sides: int = 8) -> Mesh:
    """A domed head, standing on the origin."""
    return lathe(floats([(1, -0.1), (0.72, 0.38), (0, 0.55)]) * radius, sides, finish)


def screw(radius: float, finish: Finish, slot: Finish, degrees: float) -> list[Mesh]:
    head = lathe(floats([(1, -0.1), (0.82, 0.3), (0, 0.3)]) * radius, 8, finish)
    edges = [[(x, 0.34, z) for x in (-0.8, 0.8)] for z in (0.16, -0.16)]
    return [head, _grid(floats(edges) * radius, slot).turned((0, 1, 0), degrees)]


def hull(low: ArrayLike, high: ArrayLike) -> Mesh:
    """A box to collide with."""
    (x0, y0, z0), (x1, y1, z1) = floats(low), floats(high)
    rings = [[(x0, y, z0), (x1, y, z0), (x1, y, z1), (x0, y, z1)] for y in (y0, y1)]
    return loft(rings, IRON, caps=True)


def prism(radius: float, bottom: float, top: float) -> Mesh:
    """An eight-sided column round Y, to collide with."""
    return loft([lift(circle(radius, 8), 1, y) for y in (bottom, top)], IRON, caps=True)
