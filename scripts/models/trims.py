"""Strips of grey detail that repeat along a surface. A model's texture is a stack of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from space import Floats, bump, floats, ramp

TEXEL_M = 0.0003
TILE_PX = 128
# Regular patterns fit into this, so they meet themselves round a ring.
REPEAT_M = 32 * TEXEL_M
# Repeats cost a PNG almost nothing, and keep most UVs under 1, where 16 bits can hold them.
SHEET_PX = 8 * TILE_PX
MARGIN_PX = 4
GREY_STEP = 5


@dataclass(frozen=True)
class Trim:
    draw: Callable[[Floats, Floats], Floats]
    """Linear brightness, from texels along and the share across. The paint itself is 1."""
    height_px: int
    peak: float = 1.5
    is_edged: bool = False
    """Whether it is laid afresh across each face, with its sides on the face's edges."""
    is_regular: bool = True
    """If not, it can be laid out and back again, which leaves no seam to split vertices."""


def _noise(x: Floats, v: Floats, along: int, across: float, seed: int) -> Floats:
    dice = np.random.default_rng(seed)
    waves = [
        np.sin(
            2
            * np.pi
            * (dice.integers(1, along + 1) * x / TILE_PX + dice.uniform(-1, 1) * across * v)
            + dice.uniform(0, 7)
        )
        for _ in range(12)
    ]
    return floats(np.sum(waves, axis=0) / 2.5)


def _edge(v: Floats) -> Floats:
    return floats(np.minimum(v, 1 - v))


def _worn(x: Floats, v: Floats) -> Floats:
    # The sides and the middle are even, because caps stretch those rows over a whole face.
    free = np.sin(2 * np.pi * v) ** 2
    rubbed = ramp(_edge(v) + 0.014 * free * _noise(x, v, 7, 2, 1), 0.13, 0.02)
    tarnish = bump(_edge(v) - 0.22, 0.14) * (0.17 + 0.015 * free * _noise(x, v, 3, 3, 5))
    return floats(0.92 + 0.58 * rubbed - tarnish)


def _smooth(x: Floats, v: Floats) -> Floats:
    return 1 + 0.03 * _noise(x, v, 2, 4, 2)


def _knurled(x: Floats, v: Floats) -> Floats:
    ridges = 0.95 + 0.5 * np.sin(2 * np.pi * x * 6 / 32)
    return floats(1.35 + (ridges - 1.35) * ramp(_edge(v), 0.08, 0.2))


def _graduated(x: Floats, v: Floats) -> Floats:
    minor = bump((x + 4) % 8 - 4.5, 1.1) * (abs(v - 0.4) < 0.17)
    major = bump((x + 16) % 32 - 16.5, 1.2) * (abs(v - 0.5) < 0.3)
    return floats((1 + 0.45 * ramp(_edge(v), 0.14, 0.04)) * (1 - 0.8 * np.maximum(minor, major)))


def _engraved(x: Floats, v: Floats) -> Floats:
    """A running wave between two rules."""
    y = (v - 0.5) * 36
    swell = y - 7.5 * np.sin(2 * np.pi * x / 32)
    wave = swell / np.hypot(1, 1.47 * np.cos(2 * np.pi * x / 32))
    side = np.where(x % 32 < 16, 1, -1)
    eye = np.hypot(x % 16 - 8, y + 3.5 * side)
    cuts = np.max([bump(wave, 1.1), bump(eye - 2.4, 0.9), bump(abs(y) - 13, 0.9)], axis=0)
    return floats((1.08 + 0.4 * ramp(_edge(v), 0.1, 0.03)) * (1 - 0.72 * cuts))


def _stitched(x: Floats, v: Floats) -> Floats:
    line = _edge(v) - 0.15
    phase = x % 16 - 8
    thread = ramp(abs(line + phase * 0.002), 0.03, 0.012) * ramp(abs(phase), 6.5, 4.5)
    hide = 1 + 0.05 * _noise(x, v, 6, 4, 3) + 0.55 * ramp(_edge(v), 0.07, 0.0)
    hide *= 1 - 0.45 * bump(line, 0.04)
    return floats(hide + (3 - hide) * thread)


def _grained(x: Floats, v: Floats) -> Floats:
    wander = v + 0.012 * _noise(x, v, 1, 3, 4)
    lines = np.sin(2 * np.pi * (wander * 11 + 0.5 * np.sin(2 * np.pi * 3 * wander)))
    return floats(1.08 - 0.34 * ramp(lines, 0.3, 1) + 0.08 * np.sin(2 * np.pi * 4 * wander))


def _corded(x: Floats, v: Floats) -> Floats:
    turns = abs(np.sin(np.pi * x / 16)) ** 0.7
    lay = abs(np.sin(np.pi * (v * 12 + x / 16))) ** 0.6
    return floats(0.3 + turns * (0.55 + 0.45 * lay))


def _chequered(x: Floats, v: Floats) -> Floats:
    """Two panels of diamonds, for a surface that the sheet's first 384 texels wrap round."""
    y = v * 192
    panel = (abs((x % 192 - 96) / 66) ** 4 + abs((v - 0.46) / 0.38) ** 4) ** 0.25
    rise, fall = (x / 12 + y / 12) % 1, (x / 12 - y / 12) % 1
    cut = np.minimum(_edge(rise), _edge(fall))
    diamonds = 0.42 + 0.9 * ramp(cut, 0.02, 0.3)
    wood = 1.08 + 0.1 * np.sin(2 * np.pi * x / 16 + 2 * np.sin(2 * np.pi * x / 96))
    return floats(np.where(panel < 0.94, diamonds, wood) * (1 - 0.65 * bump(panel - 0.97, 0.025)))


def _pierced(x: Floats, v: Floats) -> Floats:
    slot = np.hypot((x % 32 - 16) / 7.5, np.maximum(abs(v - 0.5) - 0.12, 0) / 0.2)
    return floats((1 + 0.45 * bump(slot - 1.25, 0.25)) * (0.03 + 0.97 * ramp(slot, 0.8, 1.05)))


def _ribbed(x: Floats, v: Floats) -> Floats:
    return floats(0.86 + 0.14 * np.cos(2 * np.pi * 9 * v) + 0 * x)


def _banded(x: Floats, v: Floats) -> Floats:
    stripes = np.maximum(ramp(abs(v - 0.62), 0.05, 0.035), ramp(abs(v - 0.72), 0.02, 0.008))
    return floats(1 - 0.72 * stripes + 0.4 * ramp(v, 0.8, 0.9) + 0 * x)


EVEN = Trim(lambda x, _: np.ones_like(x), 2, is_regular=False)
WORN = Trim(_worn, 32, is_edged=True, is_regular=False)
SMOOTH = Trim(_smooth, 32, is_regular=False)
KNURLED = Trim(_knurled, 8, is_edged=True)
GRADUATED = Trim(_graduated, 16, is_edged=True)
ENGRAVED = Trim(_engraved, 36, is_edged=True)
STITCHED = Trim(_stitched, 56, peak=3, is_edged=True)
GRAINED = Trim(_grained, 88)
CORDED = Trim(_corded, 72)
CHEQUERED = Trim(_chequered, 192)
PIERCED = Trim(_pierced, 24, is_edged=True)
RIBBED = Trim(_ribbed, 56, peak=1, is_regular=False)
BANDED = Trim(_banded, 56, is_regular=False)


class Sheet:
    def __init__(self, trims: list[Trim]) -> None:
        self._tops: dict[Trim, int] = {}
        strips: list[Floats] = []
        for trim in dict.fromkeys(trims):
            self._tops[trim] = sum(len(it) for it in strips) + MARGIN_PX
            x, v = np.meshgrid(np.arange(SHEET_PX) + 0.5, np.linspace(0, 1, trim.height_px))
            strip = np.clip(trim.draw(x, v) / trim.peak, 0, 1) ** (1 / 2.2)
            strips.append(np.pad(strip, ((MARGIN_PX, MARGIN_PX), (0, 0)), mode="edge"))
        grey = np.round(np.concatenate(strips) * 255 / GREY_STEP) * GREY_STEP / 255
        self.picture: Floats = np.repeat(np.minimum(grey, 1)[..., None], 3, axis=2)

    def place(self, trim: Trim, uvs: Floats) -> Floats:
        rows = self._tops[trim] + 0.5 + uvs[..., 1] * (trim.height_px - 1)
        return np.stack([uvs[..., 0] / TEXEL_M / SHEET_PX, rows / len(self.picture)], axis=-1)
