"""How much of the sky each point of a model can see."""

import numpy as np

from space import Floats, floats, length, unit

DIRECTIONS = 96
CELLS = 150


def _dust(triangles: Floats, spacing: float) -> Floats:
    """Points scattered over the surface, thickly enough to cast its shadow."""
    dice = np.random.default_rng(0)
    edges = triangles[:, 1:] - triangles[:, :1]
    counts = np.ceil(length(np.cross(edges[:, 0], edges[:, 1])) * 2 / spacing**2).astype(np.int64)
    owner = np.repeat(np.arange(len(triangles)), counts)
    shares = dice.random((len(owner), 2))
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    return floats(triangles[owner, 0] + (edges[owner] * shares[..., None]).sum(axis=1))


def openness(triangles: Floats, points: Floats, normals: Floats) -> Floats:
    """From 0 in a closed crack to 1 in the open, by a depth map from each of many directions."""
    cell = min(float(np.ptp(triangles.reshape(-1, 3), axis=0).max()) / CELLS, 0.003)
    dust = _dust(triangles, cell)
    everything = np.concatenate([points + normals * cell * 1.2, dust])
    seen, whole = np.zeros(len(points)), np.zeros(len(points))
    for n in range(DIRECTIONS):
        y, angle = 1 - (2 * n + 1) / DIRECTIONS, n * np.pi * (3 - 5**0.5)
        towards = floats([np.cos(angle), 0, np.sin(angle)]) * (1 - y * y) ** 0.5 + (0, y, 0)
        right = unit(np.cross(towards, (0, 1, 0)))
        across, up, height = np.stack([right, np.cross(towards, right), towards]) @ everything.T
        column, row = (((it - it.min()) / cell).astype(np.int64) for it in (across, up))
        cells = row * (column.max() + 1) + column
        tops = np.full(cells.max() + 1, -np.inf)
        np.maximum.at(tops, cells[len(points) :], height[len(points) :])
        share = np.maximum(normals @ towards, 0)
        seen += share * (tops[cells[: len(points)]] < height[: len(points)] + cell * 0.5)
        whole += share
    return seen / whole
