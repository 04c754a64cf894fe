"""The glove's poses. A tool's pose is fitted to that tool's surface, so they change together."""

from dataclasses import dataclass

from hand_bones import DIGITS, FOREARM, THUMB, WRIST, Digit
from mesh import Key, Pose
from space import X, Y, Z, compose, floats, mm, rotate, turn

Angles = tuple[float, ...]


@dataclass(frozen=True)
class Grasp:
    """In degrees and millimetres."""

    thumb: Angles
    """Its spread, its roll about itself, and the curl of each joint."""
    fingers: tuple[Angles, ...]
    """Each one's spread towards the thumb, and the curl of each joint."""
    hand: Angles = (0, 0, 0)
    """Its pitch, yaw and roll about the wrist."""
    forearm: Angles = (0, 0, 0)
    """The same, in the glove's frame as the hand's are."""
    shift: Angles = (0, 0, 0)
    """Of the wrist."""


GRASPS = {
    "open": Grasp(
        thumb=(-22, -8, -8, 6, 10),
        fingers=((4, 3, 7, 4), (1, 3, 8, 5), (0, 4, 9, 5), (0, 5, 10, 6)),
    ),
    "fist": Grasp(
        thumb=(22, 21, -10, 46, 58),
        fingers=((-1, 72, 104, 71), (1, 80, 99, 62), (2, 86, 99, 61), (4, 92, 91, 56)),
    ),
    "pistol": Grasp(
        thumb=(22, -2, 2, 31, 25),
        fingers=((4, -9, 72, 43), (-3, 62, 76, 45), (-1, 62, 73, 43), (3, 54, 64, 38)),
        hand=(-1, -3, 0),
        forearm=(4, 0, 0),
        shift=(0, -9, 17),
    ),
    "pistol-fired": Grasp(
        thumb=(22, -2, 2, 31, 25),
        fingers=((5, -9, 80, 48), (-3, 62, 76, 45), (-1, 62, 73, 43), (3, 54, 64, 38)),
        hand=(-1, -3, 0),
        forearm=(4, 0, 0),
        shift=(0, -9, 17),
    ),
    "hook": Grasp(
        thumb=(6, 9, -4, 16, 17),
        fingers=((-7, 30, 70, 40), (-7, 60, 69, 40), (-6, 76, 53, 37), (-4, 85, 27, 29)),
        hand=(-56, 1, 2),
        forearm=(-31, 0, 0),
        shift=(9, 59, -16),
    ),
    "lantern": Grasp(
        thumb=(7, 9, -7, 32, 29),
        fingers=((-8, 40, 80, 48), (-4, 62, 86, 49), (-5, 75, 79, 48), (-4, 81, 64, 43)),
        hand=(-62, -1, -4),
        forearm=(-34, 0, 0),
        shift=(1, 68, -19),
    ),
    "support": Grasp(
        thumb=(-24, -8, 32, 1, 6),
        fingers=((-2, 33, 51, 35), (-1, 50, 38, 17), (0, 46, 41, 24), (3, 43, 37, 21)),
        hand=(-10, 14, 0),
        forearm=(-2, 32, 0),
        shift=(37, -11, 3),
    ),
}


def _curled(digit: Digit, angles: Angles) -> Pose:
    along, back, hinge = digit.axes
    spread, roll = angles[0], angles[1] if digit is THUMB else 0
    first, second, third = (turn(hinge, it) for it in angles[-3:])
    turns = [compose(first, turn(back, spread), turn(along, roll)), second, third, turn(hinge, 0)]
    return {bone: Key(it) for bone, it in zip(digit.bones, turns, strict=True)}


def pose(grasp: Grasp) -> Pose:
    hand, forearm = (
        compose(turn(X, pitch), turn(Y, yaw), turn(Z, roll))
        for pitch, yaw, roll in (grasp.hand, grasp.forearm)
    )
    # The forearm swings about the wrist, and not about its own joint.
    to_wrist = floats(WRIST) - FOREARM
    keys = {
        "forearm": Key(forearm, mm(to_wrist - rotate(forearm, to_wrist) + grasp.shift)),
        "hand": Key(compose(forearm * (-1, -1, -1, 1), hand)),
    }
    for digit, angles in zip(DIGITS, (grasp.thumb, *grasp.fingers), strict=True):
        keys |= _curled(digit, angles)
    return keys


POSES = {name: pose(it) for name, it in GRASPS.items()}
