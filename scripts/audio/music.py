"""Nine arrangements of the Keeper's air. Only the last is in the major."""

from dsp import Dice, Signal
from instruments import (
    anvil,
    bell,
    drone,
    drum,
    fiddle,
    harp,
    horn,
    music_box,
    pizzicato,
    reed,
    tick,
)
from score import (
    AEOLIAN,
    AIR,
    ANSWER,
    CALL,
    CLOSE,
    CREST,
    DORIAN,
    DORIAN_ROOTS,
    MAJOR,
    MAJOR_ROOTS,
    MOTTO,
    PHRYGIAN,
    Stave,
)


def home(dice: Dice) -> Signal:
    """The whole air on a music box, and four bars' rest."""
    stave = Stave(dice, DORIAN, bpm=66, bars=20)
    roots = (*DORIAN_ROOTS, 1, 4, 1, 0)
    stave.play(music_box, 0, AIR, -1, octave=1)
    stave.accompany(harp, 0, roots[:8], "1:1 5:2", -6, octave=-1)
    stave.accompany(harp, 8, roots[8:], "1:1 5:1 10:1", -6, octave=-1)
    stave.accompany(drone, 8, roots[8:16], "1:3", -17, octave=-1)
    return stave.heard_in(1.8, 0.35)


def dusk(dice: Dice) -> Signal:
    """A harp calls over an open fifth, and a reed answers from far off."""
    stave = Stave(dice, DORIAN, bpm=58, bars=22, looseness_s=0.015)
    stave.play(drone, 0, "1:18 1:18 0:6 1:24", -14, octave=-2)
    stave.play(drone, 0, "-:3 5:12 5:15 4:12 5:12 5:15", -17, octave=-1)
    stave.play(harp, 1, CALL, -6)
    stave.play(reed, 7, ANSWER, -10)
    stave.play(harp, 12, "0:1 4:1 9:4", -8, octave=-1)
    stave.play(harp, 15, CLOSE, -6)
    stave.play(bell, 5, "8:42 12:3", -15)
    return stave.heard_in(4.2, 0.7)


def works(dice: Dice) -> Signal:
    """Clockwork with a slipped tooth: five beats against a bar of three."""
    stave = Stave(dice, AEOLIAN, bpm=84, bars=30, looseness_s=0.002)
    stave.play(pizzicato, 0, "1:1 5:.5 1:1 2:.5 1:1 0:1 " * 18, -5, octave=-1)
    stave.play(tick, 0, "8:1 5:1 5:1 " * 30, -19, octave=1)
    stave.play(drone, 0, "1:18 1:18 -1:12 0:6 1:18 4:12 5:6", -13, octave=-2)
    stave.play(bell, 2, f"{MOTTO} 5:3", -7)
    stave.play(bell, 8, CALL, -7)
    stave.play(reed, 12, "3:6 2:6 1:3", -13)
    stave.play(reed, 19, CLOSE, -8, octave=-1)
    stave.play(bell, 25, "1:1 5:2 6:6 5:3", -9)
    stave.play(anvil, 0, "-:14 5:1 " * 6, -22)
    return stave.heard_in(3, 0.5)


def ebb(dice: Dice) -> Signal:
    """The air in scraps, on a low reed, with a bell buoy between them."""
    stave = Stave(dice, AEOLIAN, bpm=52, bars=20, looseness_s=0.02)
    stave.play(drone, 0, "1:15 -1:9 0:6 1:15 -2:9 1:6", -13, octave=-2)
    stave.play(bell, 0, "5:7 5:11 5:8 5:13 5:9 5:12", -15, octave=-1)
    stave.play(reed, 2, f"{MOTTO} 5:3", -10, octave=-1)
    stave.play(harp, 6, "8:1 5:1 3:4", -10, octave=-1)
    stave.play(music_box, 9, "1:1 5:2 6:4", -13, octave=1)
    stave.play(reed, 13, CLOSE, -10, octave=-1)
    stave.play(harp, 18, "5:1 2:1 1:4", -11, octave=-1)
    return stave.heard_in(4.6, 0.75)


def flood(dice: Dice) -> Signal:
    """Waves on a harp, each of which breaks a step higher than the last."""
    stave = Stave(dice, AEOLIAN, bpm=112, bars=32, looseness_s=0.004)
    roots = [root for root in (1, 1, 3, 4, 1, 3, 4, 5) for _ in range(4)]
    stave.accompany(harp, 0, roots, "1:.5 5:.5 8:.5 10:.5 8:.5 5:.5", -6, octave=-1)
    stave.accompany(drone, 0, roots, "1:3", -13, octave=-2)
    stave.play(drum, 0, "1:5 1:1 " * 16, -9, octave=-2)
    for bar in (4, 8, 12, 20, 24, 28):
        voice = horn if bar < 16 else fiddle
        stave.play(voice, bar, f"{MOTTO} 5:4", -9, octave=-1, up=roots[bar] - 1)
    stave.play(bell, 0, "8:24 " * 4, -13)
    return stave.heard_in(3, 0.5)


def ascent(dice: Dice) -> Signal:
    """The motto climbs a stair of chords, and reaches the crest of the air."""
    stave = Stave(dice, DORIAN, bpm=76, bars=24)
    roots = (1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 7, 7, 4, 1, 3, 0, 1, 4, 0, 5, 4, 0)
    stave.accompany(harp, 0, roots, "1:.5 5:.5 8:.5 10:1.5", -6, octave=-1)
    stave.accompany(drone, 0, roots, "1:3", -14, octave=-2)
    for step, bar in enumerate((2, 6, 10)):
        stave.play(reed, bar, "1:1 5:2 6:1.5 5:.5 4:1 5:2" if step < 2 else MOTTO, -9, up=2 * step)
    stave.play(fiddle, 14, f"{CREST} {MOTTO} 4:3 5:3", -9)
    stave.play(bell, 0, "8:18 10:12 12:12 15:3", -14)
    return stave.heard_in(3.8, 0.6)


def fight(dice: Dice) -> Signal:
    """The air as a jig, with two bars to each turn of the drum."""
    stave = Stave(dice, DORIAN, bpm=216, bars=64, looseness_s=0.003)
    roots = (*(1, 1, 1, 0) * 2, *DORIAN_ROOTS, *(1, 1, 3, 0) * 2) * 2
    stave.accompany(pizzicato, 0, roots, "1:1 1:.5 8:.5 5:1", -5, octave=-2)
    stave.accompany(drone, 0, roots, "1:3", -14, octave=-1)
    for bar in range(0, 64, 4):
        stave.play(drum, bar, "1:3 1:2 1:1 1:3 1:1.5 1:1.5", -1, octave=-2)
        fill = "8:.5 8:.5 5:.5 5:.5 3:.5 3:.5" if bar % 8 else "-:1 5:1 5:1"
        stave.play(drum, bar, "-:1 5:.5 5:.5 8:1 " * 3 + fill, -9, octave=-2)
    stave.play(tick, 0, "-:1 5:1 8:.5 8:.5 " * 64, -19, octave=1)
    stave.play(fiddle, 8, AIR, -5)
    stave.play(horn, 26, "1:2 5:4 -:3 4:3 5:6", -8, octave=-1)
    stave.play(fiddle, 40, AIR, -6)
    stave.play(horn, 40, AIR, -7, octave=-1)
    stave.play(bell, 0, "8:96 8:72 5:3", -11)
    return stave.heard_in(1.6, 0.3)


def warden(dice: Dice) -> Signal:
    """The air turned grim, on low horns, over a tread that never changes key."""
    stave = Stave(dice, PHRYGIAN, bpm=132, bars=40, looseness_s=0.003)
    stave.play(drum, 0, "-2:1.5 -2:1.5 -2:1 -2:1 -2:1 " * 20, 0, octave=-2)
    for bar in range(0, 40, 4):
        roll = "5:.25 5:.25 5:.25 5:.25 8:.5 5:.5 1:.5 1:.5"
        stave.play(drum, bar, "-:.5 5:.5 1:1 5:.5 5:.5 " * 3 + roll, -8, octave=-2)
    stave.play(pizzicato, 0, "1:.5 1:.5 8:.5 1:.5 2:.5 1:.5 " * 40, -7, octave=-2)
    stave.play(anvil, 0, "-:4 8:2 " * 20, -12)
    stave.play(drone, 0, "1:12 " * 10, -12, octave=-2)
    stave.play(horn, 4, f"{CALL} {ANSWER}", -3, octave=-1)
    stave.play(fiddle, 12, "8:.5 8:.5 8:.5 9:.5 8:.5 5:.5 " * 4, -11)
    stave.play(fiddle, 16, "8:.5 8:.5 8:.5 11:.5 9:.5 8:.5 " * 4, -10)
    stave.play(horn, 20, AIR, -4, octave=-1)
    stave.play(fiddle, 28, f"{CREST} {CLOSE}", -7)
    stave.play(bell, 0, "1:12 " * 10, -9)
    return stave.heard_in(2.6, 0.4)


def homeward(dice: Dice) -> Signal:
    """The air twice through in the major: on a reed, and then with everyone."""
    stave = Stave(dice, MAJOR, bpm=84, bars=32)
    stave.accompany(harp, 0, MAJOR_ROOTS, "1:1 5:1 10:1", -5, octave=-1)
    stave.accompany(harp, 16, MAJOR_ROOTS, "1:.5 5:.5 8:.5 10:.5 8:.5 5:.5", -6, octave=-1)
    stave.accompany(drone, 0, MAJOR_ROOTS * 2, "1:3", -11, octave=-2)
    stave.accompany(drone, 8, (MAJOR_ROOTS * 2)[8:], "3:3", -15, octave=-1)
    stave.accompany(drone, 16, MAJOR_ROOTS, "5:3", -16, octave=-1)
    stave.play(reed, 0, AIR, -4)
    stave.play(fiddle, 16, AIR, -4)
    stave.play(music_box, 16, AIR, -7, octave=1)
    below = "3:3 4:3 3:3 5:3  3:3 4:2 6:1 5:3 3:3  6:3 8:3 7:3 6:3  5:3 4:2 6:1 5:3 3:3"
    stave.play(horn, 16, below, -13, octave=-1)
    stave.play(bell, 0, "8:48 8:12 5:12 8:12 5:9 1:3", -12)
    return stave.heard_in(3, 0.5)


CALM = (home, dusk, works, ebb, flood, ascent)
STIRRING = (fight, warden, homeward)
