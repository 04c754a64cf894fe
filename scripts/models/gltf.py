"""Writes a model as binary glTF 2.0, in the smallest forms that need no extension."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

import png
from baking import Primitive, bake
from finishes import Material, linear
from mesh import Key, Mesh, Model, Pose
from space import Floats

Json = dict[str, Any]

COMPONENTS = {"u1": 5121, "u2": 5123, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


class _File:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self._views: dict[tuple[int, int], bytearray] = defaultdict(bytearray)
        self._accessors: dict[tuple[bytes, str], int] = {}

    def add(self, kind: str, item: Json) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, target: int = 0, stride: int = 0) -> tuple[int, int]:
        """The view that the data joins, and its offset there."""
        view = self._views[target, stride]
        offset = len(view)
        view += data + bytes(-len(data) % 4)
        return list(self._views).index((target, stride)), offset

    def accessor(self, values: NDArray[Any], form: str, target: int = 0, **more: Any) -> int:
        if more.get("normalized"):
            values = np.round(values * np.iinfo(form).max)
        rows = values.astype("<" + form).reshape(len(values), -1)
        key = (rows.tobytes(), f"{form} {rows.shape} {target}")
        if key not in self._accessors:
            # The format keeps a skin's matrices out of the view that animations use.
            is_apart = target == VERTICES or rows.shape[1] == 16
            view, offset = self.view(key[0], target, rows[0].nbytes if is_apart else 0)
            item = {"bufferView": view, "byteOffset": offset, "count": len(rows)}
            form_of = {"componentType": COMPONENTS[form], "type": TYPES[rows.shape[1]]}
            self._accessors[key] = self.add("accessors", item | form_of | more)
        return self._accessors[key]

    def positions(self, points: Floats) -> int:
        stored = points.astype(np.float32)
        # By way of text, a bound keeps the few digits of its 32 bits.
        low, high = ([float(str(it)) for it in end] for end in (stored.min(0), stored.max(0)))
        return self.accessor(stored, "f4", VERTICES, min=low, max=high)

    def encode(self, roots: list[int], picture: bytes) -> bytes:
        data = bytearray()
        for (target, stride), view in self._views.items():
            extra = {"target": target, "byteStride": stride if target else 0}
            place = {"buffer": 0, "byteOffset": len(data), "byteLength": len(view)}
            self.add("bufferViews", place | {key: it for key, it in extra.items() if it})
            data += view
        place = {"buffer": 0, "byteOffset": len(data), "byteLength": len(picture)}
        self.add("images", {"bufferView": self.add("bufferViews", place), "mimeType": "image/png"})
        sampler = self.add("samplers", {"magFilter": 9729, "minFilter": 9987})
        self.add("textures", {"source": 0, "sampler": sampler})
        data += picture + bytes(-len(picture) % 4)
        self.add("buffers", {"byteLength": len(data)})
        self.add("scenes", {"nodes": roots})
        head = {"asset": {"version": "2.0", "generator": "scripts/models"}, "scene": 0}
        text = json.dumps(head | self.lists, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(data), b"BIN") + data
        return struct.pack("<4sII", b"glTF", 2, len(body) + 12) + body


def _material(material: Material) -> Json:
    surface = {
        "baseColorTexture": {"index": 0},
        "roughnessFactor": material.roughness,
        "metallicFactor": material.metallic,
    }
    glow = {"emissiveFactor": linear(material.glow).round(4).tolist()} if material.glow else {}
    return {"name": material.name, "pbrMetallicRoughness": surface} | glow


def _influences(file: _File, weights: Floats) -> Json:
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    kept = np.take_along_axis(weights, joints, axis=1)
    shares = np.round(255 * kept / kept.sum(axis=1, keepdims=True))
    # The format asks for weights that sum to exactly one.
    shares[:, 0] += 255 - shares.sum(axis=1)
    return {
        "JOINTS_0": file.accessor(joints * (shares > 0), "u1", VERTICES),
        "WEIGHTS_0": file.accessor(shares / 255, "u1", VERTICES, normalized=True),
    }


def _primitive(file: _File, primitive: Primitive, origin: Floats, material: int) -> Json:
    colours = np.insert(primitive.colours, 3, 1, axis=1)
    attributes = {
        "POSITION": file.positions(primitive.points - origin),
        "NORMAL": file.accessor(primitive.normals, "f4", VERTICES),
        "TEXCOORD_0": file.accessor(primitive.uvs, "u2", VERTICES, normalized=True)
        if primitive.uvs.min() >= 0 and primitive.uvs.max() <= 1
        else file.accessor(primitive.uvs, "f4", VERTICES),
        "COLOR_0": file.accessor(colours, "u1", VERTICES, normalized=True),
    }
    if primitive.weights.size:
        attributes |= _influences(file, primitive.weights)
    indices = file.accessor(primitive.faces.ravel(), "u2", INDICES)
    return {"attributes": attributes, "indices": indices, "material": material}


def _collider(file: _File, name: str, mesh: Mesh) -> int:
    corners = mesh.points[mesh.faces].reshape(-1, 3).round(6) + 0
    points, index = np.unique(corners, axis=0, return_inverse=True)
    primitive = {
        "attributes": {"POSITION": file.positions(points)},
        "indices": file.accessor(index.ravel(), "u2", INDICES),
    }
    shape = file.add("meshes", {"primitives": [primitive]})
    return file.add("nodes", {"name": f"UCX_{name}", "mesh": shape})


def _copy(name: str, shape: int, place: Key) -> Json:
    node = {"name": name, "mesh": shape, "rotation": place.rotation.round(7).tolist()}
    return node if place.shift is None else node | {"translation": place.shift.round(7).tolist()}


def _animation(file: _File, name: str, pose: Pose, nodes: dict[str, int]) -> Json:
    time = file.accessor(np.zeros(1), "f4", min=[0], max=[0])
    samplers: list[Json] = []
    channels = []
    for joint, key in pose.items():
        paths = {"rotation": key.rotation}
        if key.shift is not None:
            paths["translation"] = key.shift + file.lists["nodes"][nodes[joint]]["translation"]
        for path, value in paths.items():
            sampler = {"input": time, "output": file.accessor(value[None].round(7) + 0, "f4")}
            if sampler not in samplers:
                samplers.append(sampler)
            target = {"node": nodes[joint], "path": path}
            channels.append({"sampler": samplers.index(sampler), "target": target})
    return {"name": name, "samplers": samplers, "channels": channels}


def encode(name: str, model: Model) -> bytes:
    file = _File()
    primitives, picture = bake(model)
    materials = {
        it: file.add("materials", _material(it))
        for it in dict.fromkeys(primitive.material for primitive in primitives)
    }
    origins = {"": np.zeros(3)} | {it.name: it.at for it in model.joints}
    nodes = {"": file.add("nodes", {"name": name})}
    roots = [nodes[""]]
    for joint in model.joints:
        offset = (joint.at - origins[joint.parent]).round(7).tolist()
        nodes[joint.name] = file.add("nodes", {"name": joint.name, "translation": offset})
        parent = file.lists["nodes"][nodes[joint.parent]]
        (parent.setdefault("children", []) if joint.parent else roots).append(nodes[joint.name])
    for owner in dict.fromkeys(it.joint for it in primitives):
        own, origin = (
            [it for it in primitives if it.joint == owner],
            origins.get(owner, np.zeros(3)),
        )
        drawn = [_primitive(file, it, origin, materials[it.material]) for it in own]
        shape = file.add("meshes", {"primitives": drawn})
        if owner in nodes:
            file.lists["nodes"][nodes[owner]]["mesh"] = shape
        else:
            for n, place in enumerate([Key(), *model.copies[owner]]):
                roots.append(file.add("nodes", _copy(f"{owner}-{n + 1}", shape, place)))
    if primitives[0].weights.size:
        unbind = np.tile(np.eye(4), (len(model.joints), 1, 1))
        unbind[:, 3, :3] = [-it.at for it in model.joints]
        skin = {
            "joints": [nodes[it.name] for it in model.joints],
            "inverseBindMatrices": file.accessor(unbind, "f4"),
        }
        file.lists["nodes"][nodes[""]]["skin"] = file.add("skins", skin)
    roots += [_collider(file, *it) for it in model.colliders.items()]
    for pose_name, pose in model.poses.items():
        file.add("animations", _animation(file, pose_name, pose, nodes))
    return file.encode(roots, png.encode(picture))
