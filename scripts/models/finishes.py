"""The paints, which keep close to those of `assets/look.toml`."""

from dataclasses import dataclass

import numpy as np

import trims
from space import Floats, floats
from trims import Trim


@dataclass(frozen=True)
class Material:
    name: str
    roughness: float
    metallic: float = 0
    glow: str = ""


@dataclass(frozen=True)
class Finish:
    colour: str
    material: Material
    trim: Trim


def srgb(colour: str) -> Floats:
    return floats(list(bytes.fromhex(colour[1:]))) / 255


def linear(colour: str) -> Floats:
    value = srgb(colour)
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


METAL = Material("metal", 0.48, 0.6)
MATT = Material("matt", 0.86)

BRASS = Finish("#b39152", METAL, trims.WORN)
SMOOTH_BRASS = Finish("#b39152", METAL, trims.SMOOTH)
POLISHED_BRASS = Finish("#b39152", METAL, trims.EVEN)
KNURLED_BRASS = Finish("#b39152", METAL, trims.KNURLED)
GRADUATED_BRASS = Finish("#b39152", METAL, trims.GRADUATED)
ENGRAVED_BRASS = Finish("#b39152", METAL, trims.ENGRAVED)
PIERCED_BRASS = Finish("#b39152", METAL, trims.PIERCED)
COPPER = Finish("#a3653f", METAL, trims.EVEN)
IRON = Finish("#4a4f59", METAL, trims.WORN)
STEEL = Finish("#7f8791", METAL, trims.EVEN)
SOOT = Finish("#1b1816", METAL, trims.EVEN)
ENAMEL = Finish("#a8362c", METAL, trims.WORN)

STRAP = Finish("#7a5438", MATT, trims.STITCHED)
TAN_STRAP = Finish("#96693f", MATT, trims.STITCHED)
HIDE = Finish("#6a4a33", MATT, trims.SMOOTH)
TAN_HIDE = Finish("#96693f", MATT, trims.SMOOTH)
LINING = Finish("#33261d", MATT, trims.SMOOTH)
ASH = Finish("#a88c62", MATT, trims.GRAINED)
TIMBER = Finish("#7a573a", MATT, trims.GRAINED)
WALNUT = Finish("#7d5233", MATT, trims.CHEQUERED)
CORD = Finish("#c2b086", MATT, trims.CORDED)
RED_CORD = Finish("#a8362c", MATT, trims.CORDED)
RED_PAPER = Finish("#b03a2e", MATT, trims.BANDED)
CARD = Finish("#d8c9a2", MATT, trims.EVEN)

GLASS = Finish("#ffffff", Material("glass", 0.2, glow="#ffffff"), trims.RIBBED)
BEAD = Finish("#ffa848", Material("bead", 0.4, glow="#ffa848"), trims.SMOOTH)
