"""Catmull-Clark subdivision of a cage of quads."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from space import Floats, Indices, floats


@dataclass(frozen=True)
class Cage:
    values: Floats
    """A row for each vertex: its position, and whatever else is to be smoothed with it."""
    quads: Indices
    uvs: Floats
    """For each corner of each quad."""


def subdivide(cage: Cage) -> Cage:
    centres = cage.values[cage.quads].mean(axis=1)
    beside: dict[tuple[int, int], list[int]] = defaultdict(list)
    for face, quad in enumerate(cage.quads.tolist()):
        for n in range(4):
            beside[min(quad[n - 1], quad[n]), max(quad[n - 1], quad[n])].append(face)

    used = np.unique(cage.quads).tolist()
    values = []
    for vertex in used:
        edges = [it for it in beside if vertex in it]
        if rim := [it for it in edges if len(beside[it]) == 1]:
            values.append((cage.values[rim].mean(axis=(0, 1)) + cage.values[vertex]) / 2)
            continue
        faces = centres[(cage.quads == vertex).any(axis=1)].mean(axis=0)
        middles = cage.values[edges].mean(axis=(0, 1))
        values.append((faces + 2 * middles + (len(edges) - 3) * cage.values[vertex]) / len(edges))

    splits = {}
    for edge, pair in beside.items():
        splits[edge] = len(values)
        middle = cage.values[list(edge)].mean(axis=0)
        values.append((middle + centres[pair].mean(axis=0)) / 2 if len(pair) == 2 else middle)

    quads, uvs = [], []
    for face, (quad, uv) in enumerate(zip(cage.quads.tolist(), cage.uvs, strict=True)):
        for n in range(4):
            after, before = (n + 1) % 4, n - 1
            ahead, behind = (
                splits[min(quad[n], quad[it]), max(quad[n], quad[it])] for it in (after, before)
            )
            quads.append([used.index(quad[n]), ahead, len(values) + face, behind])
            uvs.append([uv[n], (uv[n] + uv[after]) / 2, uv.mean(axis=0), (uv[n] + uv[before]) / 2])
    return Cage(np.concatenate([values, centres]), np.array(quads), floats(uvs))
