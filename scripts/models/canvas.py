"""Paints a texture by where each texel lies on the model, in millimetres."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from finishes import srgb
from mesh import Mesh
from space import Floats, bump, floats, length, ramp, unit

Mask = NDArray[np.bool_]

BLEED_PX = 3
STITCH_MM = 3.3
# Few tones make a small file.
TONE_STEP = 0.055


class Canvas:
    """Its arrays have a row for each texel that the meshes, whose UVs are in texels, cover."""

    def __init__(self, size_px: tuple[int, int], meshes: list[Mesh], dye: str) -> None:
        width, height = size_px
        outside = np.full((height, width), float(BLEED_PX))
        found = np.zeros((height, width, 6))
        for mesh in meshes:
            values = np.concatenate([mesh.points[mesh.faces] * 1000, mesh.normals()], axis=2)
            for uv, corners in zip(mesh.uvs, values, strict=True):
                x0, y0 = np.maximum(uv.min(axis=0) - BLEED_PX, 0).astype(int)
                x1, y1 = np.minimum(uv.max(axis=0) + BLEED_PX + 1, size_px).astype(int)
                x, y = np.meshgrid(np.arange(x0, x1) + 0.5, np.arange(y0, y1) + 0.5)
                inverse = np.linalg.inv(np.insert(uv, 2, 1, axis=1))
                shares = np.stack([x, y, np.ones_like(x)], axis=-1) @ inverse
                gap = (-shares / length(inverse[:2].T)).max(axis=-1)
                nearer = gap < outside[y0:y1, x0:x1]
                outside[y0:y1, x0:x1][nearer] = gap[nearer]
                found[y0:y1, x0:x1][nearer] = shares[nearer] @ corners
        self._covered = outside < BLEED_PX
        self._texels = np.argwhere(self._covered)[:, ::-1]
        self._ground = srgb(dye)
        self.points: Floats = found[self._covered, :3]
        self.normals = unit(found[self._covered, 3:])
        self.tone = np.ones(len(self.points))
        self._dye = np.tile(self._ground, (len(self.points), 1))

    def chart(self, rectangle: tuple[int, int, int, int]) -> Mask:
        low = floats(rectangle[:2]) - BLEED_PX - 1
        high = low + rectangle[2:] + 2 * BLEED_PX + 2
        return np.array(((self._texels >= low) & (self._texels < high)).all(axis=1))

    def dye(self, where: Mask, colour: str) -> None:
        self._dye[where] = srgb(colour)

    def shade(self, where: Mask, by: ArrayLike) -> None:
        self.tone *= 1 + floats(by) * where

    def crease(self, where: Mask, distance: Floats, depth: ArrayLike, width: float = 0.55) -> None:
        """A dark fold along the line where `distance` is nought, with rubbed shoulders."""
        profile = 0.3 * bump(distance, width * 4) - 1.3 * bump(distance, width)
        self.shade(where, floats(depth) * profile)

    def stitch(self, where: Mask, distance: Floats, thread: str) -> None:
        near = np.flatnonzero(where & (abs(distance) < 1.2))
        left = self.points[where & (abs(distance) < 0.33)]
        to_hole = np.full(len(near), np.inf)
        hole = self.points[0]
        while len(left):
            hole = left[length(left - hole).round(4).argmin()]
            to_hole = np.minimum(to_hole, length(self.points[near] - hole))
            left = left[length(left - hole) > STITCH_MM]
        cover = ramp(abs(distance[near]), 0.72, 0.1) * ramp(to_hole, 0.3, 1.1)
        self.tone[near] *= 1 - 0.3 * bump(to_hole, 0.7)
        sewn = cover > 0.3
        self._dye[near[sewn]] = srgb(thread)
        self.tone[near[sewn]] = 0.55 + 0.15 * np.round(cover[sewn] * 3)

    def panel(self, where: Mask, distance: Floats, colour: str, thread: str) -> None:
        """A piece sewn on where `distance` is negative. It has a worn edge, and casts a shadow."""
        inside = where & (distance < 0)
        self.dye(inside, colour)
        self.tone[inside] = 1
        self.shade(inside, 0.2 * bump(distance + 0.7, 0.5) - 0.25 * bump(distance, 0.35))
        self.shade(where & ~inside, -0.36 * bump(distance, 0.6) - 0.14 * bump(distance, 2))
        self.stitch(where, distance + 2.1, thread)

    def picture(self) -> Floats:
        tone = 1 + np.round((np.clip(self.tone, 0.45, 1.3) - 1) / TONE_STEP) * TONE_STEP
        picture = np.tile(self._ground, (*self._covered.shape, 1))
        picture[self._covered] = np.minimum(self._dye * tone[:, None], 1)
        return picture
