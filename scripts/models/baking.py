"""Turns a model's meshes into the vertices that are drawn, with their shading baked in."""

from dataclasses import dataclass

import numpy as np

from finishes import METAL, Material, linear
from mesh import Mesh, Model
from occlusion import openness
from space import Floats, Indices, floats, ramp
from trims import Sheet

# Shade is warm, as light that has bounced round brass and leather would be.
DEEPEST_SHADE = floats([0.36, 0.3, 0.26])


@dataclass(frozen=True)
class Primitive:
    joint: str
    material: Material
    faces: Indices
    points: Floats
    normals: Floats
    uvs: Floats
    colours: Floats
    weights: Floats


def _corners(mesh: Mesh, sheet: Sheet | None) -> Floats:
    """A row for each corner: its point, normal, UV, colour and any weights."""
    trim = mesh.finish.trim
    colour = linear(mesh.finish.colour) * (trim.peak if sheet else 1)
    columns = [
        mesh.points[mesh.faces],
        mesh.normals(),
        sheet.place(trim, mesh.uvs) if sheet else mesh.uvs,
        colour * (np.ones_like(mesh.points) if mesh.tints is None else mesh.tints)[mesh.faces],
    ]
    if mesh.weights is not None:
        columns.append(mesh.weights[mesh.faces])
    return np.concatenate(columns, axis=2).reshape(mesh.faces.size, -1)


def _shade(material: Material, triangles: Floats, points: Floats, normals: Floats) -> Floats:
    if material.glow:
        return np.ones_like(points)
    open_share = ramp(openness(triangles, points, normals), 0.05, 1.05)[:, None]
    shade = DEEPEST_SHADE + (1 - DEEPEST_SHADE) * open_share
    if material == METAL:
        # The game has no reflections, so metal is given a bright sky and a dark horizon.
        shade *= np.interp(normals[:, 1:2], (-1, -0.35, 0.1, 0.6, 1), (0.85, 0.55, 0.85, 1.2, 1.0))
    return floats(shade)


def bake(model: Model) -> tuple[list[Primitive], Floats]:
    """The primitives, and the picture that they share."""
    trims = Sheet([it.finish.trim for it in model.meshes])
    sheet, picture = (trims, trims.picture) if model.picture is None else (None, model.picture)
    primitives = []
    for joint, material in dict.fromkeys((it.joint, it.finish.material) for it in model.meshes):
        # What moves apart must not leave its shadow behind.
        still = ["", *model.copies]
        together = [it for it in model.meshes if it.joint in (still if joint in still else [joint])]
        triangles = np.concatenate([it.points[it.faces] for it in together])
        own = [it for it in together if (it.joint, it.finish.material) == (joint, material)]
        corners = [_corners(it, sheet) for it in own]
        rows, index = np.unique(np.concatenate(corners).round(6) + 0, axis=0, return_inverse=True)
        points, normals, uvs, colours, weights = np.split(rows, (3, 6, 8, 11), axis=1)
        colours = np.minimum(colours * _shade(material, triangles, points, normals), 1)
        faces = index.reshape(-1, 3)
        primitives.append(Primitive(joint, material, faces, points, normals, uvs, colours, weights))
    return primitives, picture
