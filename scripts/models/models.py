"""Builds what the player holds and wears: `python scripts/models/models.py [NAME...]`."""

import argparse
from collections.abc import Callable
from pathlib import Path

import gltf
from belt import belt
from boat_hook import boat_hook
from flares import flare_case, flare_clip
from glove import glove
from hand_lantern import hand_lantern
from mesh import Model
from pistol import pistol
from wrist_case import wrist_case, wrist_strap

PREFABS = Path(__file__).resolve().parents[2] / "assets" / "prefabs"
MODELS: dict[str, Callable[[], Model]] = {
    "belt": belt,
    "boat-hook": boat_hook,
    "flare-case": flare_case,
    "flare-clip": flare_clip,
    "hand": glove,
    "hand-lantern": hand_lantern,
    "pistol": pistol,
    "wrist-case": wrist_case,
    "wrist-strap": wrist_strap,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(MODELS))
    names = parser.parse_args().names or list(MODELS)
    if unknown := [it for it in names if it not in MODELS]:
        parser.error(f"no model is called {unknown[0]}. There are: {', '.join(MODELS)}")
    for name in names:
        model = MODELS[name]()
        size = (PREFABS / f"{name}.glb").write_bytes(gltf.encode(name, model))
        print(f"{name}: {sum(len(it.faces) for it in model.meshes)} triangles, {size} bytes")


if __name__ == "__main__":
    main()
