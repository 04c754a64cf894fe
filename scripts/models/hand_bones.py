"""A right hand's skeleton, in millimetres. The palm faces -X, and the thumb is towards +Y."""

from dataclasses import dataclass

import numpy as np

from mesh import Joint
from space import Floats, floats, mm, unit

FOREARM = (0, 0, 125)
WRIST = (9, 0, 60)
PAD_INSIDE_TIP = 8


@dataclass(frozen=True)
class Digit:
    """It is straight at rest."""

    name: str
    root: tuple[float, float, float]
    pointing: tuple[float, float, float]
    lengths: tuple[float, float, float]
    radius: float
    nail: tuple[float, float, float] = (1, 0, 0)

    @property
    def axes(self) -> Floats:
        """Along it, out of its back, and the axis that it curls round."""
        along = unit(self.pointing)
        hinge = unit(np.cross(self.nail, along))
        return np.stack([along, np.cross(along, hinge), hinge])

    @property
    def stations(self) -> Floats:
        """How far along it each joint is, and its end."""
        return floats(np.cumsum([0, *self.lengths]))

    @property
    def bones(self) -> list[str]:
        return [f"{self.name}-{it}" for it in ("1", "2", "3", "tip")]

    def local(self, points: Floats) -> Floats:
        return floats((points - self.root) @ self.axes.T)


THUMB = Digit("thumb", (9, 17, 43), (-0.3, 0.62, -0.72), (44, 33, 29), 11.4, (-0.35, 0.7, 0.6))
FINGERS = [
    Digit("index", (29, 29, -28), (-0.09, 0.03, -1), (43, 26, 25), 10.1),
    Digit("middle", (30.5, 8.5, -31), (-0.09, -0.04, -1), (46, 29, 26), 10.2),
    Digit("ring", (29, -12, -28), (-0.09, -0.11, -1), (43, 27, 25), 9.8),
    Digit("little", (26, -31.5, -21), (-0.09, -0.21, -1), (35, 21, 23), 9.1),
]
DIGITS = [THUMB, *FINGERS]


def _joints() -> list[Joint]:
    joints = [Joint("forearm", mm(FOREARM)), Joint("hand", mm(WRIST), "forearm")]
    for digit in DIGITS:
        stations = digit.stations - (0, 0, 0, PAD_INSIDE_TIP)
        for name, parent, along in zip(digit.bones, ["hand", *digit.bones], stations, strict=False):
            joints.append(Joint(name, mm(digit.root + digit.axes[0] * along), parent))
    return joints


JOINTS = _joints()


def bound(shares: dict[str, float]) -> Floats:
    """Weights for every joint. The hand takes whatever is left."""
    shares = shares | {"hand": 1 - sum(shares.values())}
    return floats([shares.get(it.name, 0) for it in JOINTS])
