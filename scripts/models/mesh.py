"""What a model is made of."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from finishes import Finish
from space import UNTURNED, Floats, Indices, floats, rotate, turn, unit

# Faces that meet at less than this share their normals, so that a chamfer costs no extra vertices.
CREASE_DEG = 100


@dataclass(frozen=True)
class Mesh:
    points: Floats
    faces: Indices
    uvs: Floats
    """For each corner of each face."""
    heft: Floats
    """Each face's say in the normals. Broad faces stay flat, and the chamfers do the bending."""
    finish: Finish
    joint: str = ""
    tints: Floats | None = None
    """Of each point."""
    weights: Floats | None = None
    """Of each point, for each of the model's joints."""

    def moved(self, by: ArrayLike) -> "Mesh":
        return replace(self, points=self.points + floats(by))

    def turned(self, axis: ArrayLike, degrees: float) -> "Mesh":
        return replace(self, points=rotate(turn(axis, degrees), self.points))

    def scaled(self, by: ArrayLike) -> "Mesh":
        scaled = replace(self, points=self.points * floats(by))
        return scaled.flipped() if np.prod(floats(by)) < 0 else scaled

    def aimed(self, towards: ArrayLike, at: ArrayLike) -> "Mesh":
        """With its Y axis along `towards`, and its origin at `at`."""
        x, y, z = unit(towards)
        axis = (z, 0, -x) if abs(y) < 1 - 1e-9 else (1, 0, 0)
        return self.turned(axis, float(np.degrees(np.arccos(y)))).moved(at)

    def flipped(self) -> "Mesh":
        return replace(self, faces=self.faces[:, ::-1], uvs=self.uvs[:, ::-1])

    def on(self, joint: str) -> "Mesh":
        return replace(self, joint=joint)

    def normals(self) -> Floats:
        """For each corner of each face."""
        corners = self.points[self.faces]
        ahead = unit(np.roll(corners, -1, axis=1) - corners)
        angles = np.arccos(np.clip(-(ahead * np.roll(ahead, 1, axis=1)).sum(axis=2), -1, 1))
        flat = np.repeat(unit(np.cross(ahead[:, 0], ahead[:, 1])), 3, axis=0)
        say = flat * (angles * self.heft[:, None]).reshape(-1, 1)
        limit = np.cos(np.radians(CREASE_DEG)) if self.weights is None else -1
        places = np.unique(corners.reshape(-1, 3).round(7), axis=0, return_inverse=True)[1]
        normals = np.zeros_like(flat)
        for place in range(places.max() + 1):
            here = np.flatnonzero(places == place)
            normals[here] = (flat[here] @ flat[here].T >= limit) @ say[here]
        return unit(normals).reshape(-1, 3, 3)


@dataclass(frozen=True)
class Joint:
    """At rest it is not turned, and `at` is in the model's frame, as its meshes are."""

    name: str
    at: Floats
    parent: str = ""


@dataclass(frozen=True)
class Key:
    rotation: Floats = field(default_factory=UNTURNED.copy)
    shift: Floats | None = None
    """From where it rests."""


Pose = dict[str, Key]


@dataclass(frozen=True)
class Model:
    meshes: list[Mesh]
    colliders: dict[str, Mesh]
    joints: list[Joint] = field(default_factory=list)
    poses: dict[str, Pose] = field(default_factory=dict)
    copies: dict[str, list[Key]] = field(default_factory=dict)
    """Where else the meshes that are `on` each of these names appear. They are stored only once."""
    picture: Floats | None = None
    """An sRGB texture that the meshes are unwrapped onto, in place of their finishes' trims."""
