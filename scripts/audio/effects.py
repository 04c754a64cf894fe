"""The sounds that timelines play once."""

import numpy as np

from dsp import (
    Dice,
    Signal,
    add,
    band,
    clock,
    curve,
    drift,
    fade,
    noise,
    room,
    samples,
    silence,
    sine,
    wave,
)
from foley import drip, groan, iron, puff, ratchet, slosh, toll, wood
from instruments import HARMONICS, bell, drone, music_box
from score import DORIAN, MAJOR, pitch


def radio(dice: Dice) -> Signal:
    """A key, a rush of static and two pips."""
    track = silence(0.7)
    add(track, 0.01, wood(dice, 900, 0.006))
    add(track, 0.02, puff(dice, 0.6, 500, 3200, 0.01) * (0.3 + drift(dice, 0.6, 40)), 0.45)
    for at_s, degree in ((0.25, 12), (0.39, 15)):
        add(track, at_s, fade(sine(silence(0.09) + pitch(DORIAN, degree)), 0.006, 0.02), 0.16)
    return band(track, 300, 3600, 3)


def _shimmer(dice: Dice, degrees: tuple[int, ...], breath: Signal) -> Signal:
    """Glassy notes with no third among them, so that they suit whatever music is playing."""
    track = silence(2.6)
    add(track, 0, breath, 0.3)
    for count, degree in enumerate(degrees):
        note = music_box(pitch(DORIAN, degree), 0)[: samples(1.1)]
        add(track, 0.05 + count * 0.13, fade(note, 0.05, 1), 0.88**count)
    return room(dice, np.concatenate([track, silence(2)]), 2.2, 0.9)[: len(track)]


def echo_in(dice: Dice) -> Signal:
    return _shimmer(dice, (8, 12, 15, 16, 19), puff(dice, 0.8, 1500, 6000, 0.1)[::-1])


def echo_out(dice: Dice) -> Signal:
    return _shimmer(dice, (19, 15, 12, 11, 8), puff(dice, 1.5, 700, 3500, 0.2))


def log_click(dice: Dice) -> Signal:
    """A switch, and a spool that runs up."""
    track = silence(0.5)
    add(track, 0.005, iron(dice, 1300, 0.012), 0.6)
    add(track, 0.075, wood(dice, 420, 0.018))
    spool = wave(curve(0.38, (0, 60), (0.2, 190), (0.38, 200)), 1 / HARMONICS[:9])
    add(track, 0.1, fade(spool + 0.5 * noise(dice, 0.38, 1500, 5000), 0.08, 0.25), 0.03)
    return track


def hammering(dice: Dice) -> Signal:
    """Four blows, 0.8 s apart, each with its bounce."""
    track = silence(3.6)
    for blow in range(4):
        hz = 830 * dice.uniform(0.99, 1.01)
        add(track, blow * 0.8, iron(dice, hz, 0.14), dice.uniform(0.8, 1))
        add(track, blow * 0.8, wood(dice, 140), 0.5)
        add(track, blow * 0.8 + 0.11, iron(dice, hz, 0.07), 0.18)
    return room(dice, track, 0.9, 0.3)


def banging(dice: Dice) -> Signal:
    """Blows on a door, whose latch rattles."""
    track = silence(3.2)
    for at_s in (0, 0.42, 0.84, 1.7, 2.1):
        add(track, at_s, wood(dice, dice.uniform(82, 94), 0.09), dice.uniform(0.8, 1))
        add(track, at_s, wood(dice, dice.uniform(200, 230)), 0.5)
        for late_s in (0.03, 0.075):
            add(track, at_s + late_s, iron(dice, 1150, 0.02), 0.1)
    return room(dice, track, 0.9, 0.35)


def filing(dice: Dice) -> Signal:
    """Three strokes, a second apart. The file cuts going out, and only brushes coming back."""
    track = silence(3.2)
    for stroke in range(3):
        teeth = 1 + 0.8 * sine(curve(0.5, (0, 70), (0.25, dice.uniform(170, 200)), (0.5, 90)))
        rasp = noise(dice, 0.5, 1400, 5500) + 0.6 * noise(dice, 0.5, 2500, 2650, 16)
        add(track, stroke, fade(rasp * teeth, 0.08, 0.2))
        add(track, stroke + 0.58, fade(noise(dice, 0.3, 1000, 3500), 0.1, 0.15), 0.25)
    return room(dice, track, 0.4, 0.2)


def steam_vent(dice: Dice) -> Signal:
    track = silence(3.2)
    add(track, 0, iron(dice, 380, 0.05), 0.6)
    add(track, 0.03, puff(dice, 2.8, 1600, 7000, 0.05))
    add(track, 0.03, puff(dice, 1.2, 150, 1200, 0.03), 0.6)
    return room(dice, track, 0.9, 0.3)


def engine_start(dice: Dice) -> Signal:
    """A clutch goes in, and the strokes quicken."""
    track = silence(8)
    add(track, 0, iron(dice, 120, 0.3))
    add(track, 0.1, puff(dice, 1.4, 1200, 6000, 0.1), 0.3)
    at_s, gap_s = 0.7, 0.95
    while at_s < 6.8:
        level = min(1, (7.2 - at_s) / 2)
        add(track, at_s, wood(dice, 62, 0.1), 0.8 * level)
        add(track, at_s + 0.03, puff(dice, 0.4, 250, 2200, 0.02), 0.5 * level)
        add(track, at_s + gap_s / 2, iron(dice, 310, 0.04), 0.22 * level)
        at_s, gap_s = at_s + gap_s, max(0.25, gap_s * 0.8)
    flywheel = wave(curve(7, (0, 20), (4, 70), (7, 73.4)), 1 / HARMONICS[:10])
    add(track, 0.3, fade(flywheel, 3.5, 2), 0.09)
    return room(dice, track, 1.6, 0.4)


def gears(dice: Dice) -> Signal:
    track = silence(4.6)
    speed = curve(4, (0, 3), (1.2, 11), (3.2, 11), (3.8, 0))
    add(track, 0, iron(dice, 170, 0.15))
    add(track, 0.1, ratchet(dice, 4, speed, 760), 0.4)
    add(track, 0.1, ratchet(dice, 4, speed / 3, 230), 0.6)
    add(track, 0.1, noise(dice, 4, 60, 320) * fade(speed / 11, 0.3, 0.3), 0.07)
    return room(dice, track, 1, 0.3)


def lamp_ignite(dice: Dice) -> Signal:
    """A striker, the gas catching, and the air's home chord rising out of the roar."""
    track = silence(7)
    for at_s in (0, 0.16):
        add(track, at_s, iron(dice, 1700, 0.015), 0.4)
    add(track, 0.3, puff(dice, 1.6, 40, 260, 0.09))
    add(track, 0.3, puff(dice, 2.2, 300, 2600, 0.25), 0.35)
    add(track, 0.4, fade(noise(dice, 5, 90, 700), 0.5, 4), 0.05)
    for count, degree in enumerate((-6, -2, 1, 3, 5, 8)):
        add(track, 0.5 + count * 0.12, drone(pitch(MAJOR, degree), 3.3), 0.11)
    return room(dice, track, 2.2, 0.5)


def ferry_horn(dice: Dice) -> Signal:
    """One long blast on an open fifth, and its echo off the rock."""
    blast = silence(2.8)
    for degree in (-13, -9):
        hz = pitch(MAJOR, degree) * (1 - 0.07 * np.exp(-clock(2.8) / 0.09))
        blast += wave(hz, HARMONICS**0.3 * np.exp(-HARMONICS * hz[-1] / 330))
    track = silence(6.5)
    add(track, 0, fade(blast, 0.15, 0.4))
    add(track, 1.1, band(fade(blast, 0.3, 0.9), 100, 500), 0.2)
    return room(dice, track, 3, 0.55)


def far_bell(dice: Dice) -> Signal:
    """A buoy, rocked twice."""
    track = silence(7)
    add(track, 0.02, toll(pitch(DORIAN, 1)))
    add(track, 1.6, toll(pitch(DORIAN, 1)), 0.6)
    return band(room(dice, track, 2.5, 0.8), 120, 1400)


def creak(dice: Dice) -> Signal:
    track = silence(1.9)
    add(track, 0, groan(dice, 1.1, 310))
    add(track, 1.05, groan(dice, 0.45, 260), 0.5)
    return room(dice, track, 0.5, 0.25)


def hull_groan(dice: Dice) -> Signal:
    """A ship lifts off the rock, and comes down on it again."""
    track = silence(6)
    add(track, 0, groan(dice, 2.8, 75))
    add(track, 0.9, groan(dice, 2, 140), 0.5)
    add(track, 2.5, iron(dice, 52, 0.5), 0.9)
    add(track, 2.6, slosh(dice, 2.6), 0.4)
    return room(dice, track, 2, 0.5)


def inrush(dice: Dice) -> Signal:
    """The sea comes in through a pipe, and drowns it."""
    flow = curve(8, (0, 0), (0.4, 1), (4, 0.8), (8, 0))
    track = noise(dice, 8, 90, 900) * flow + 0.5 * noise(dice, 8, 900, 4200) * flow**3
    track *= 0.12 * (0.6 + 0.4 * drift(dice, 8, 9))
    for at_s in (0.3, 1.8, 3.2, 4.8):
        add(track, at_s, slosh(dice, 2.6), 0.5)
    return room(dice, track, 1.2, 0.4)


def oars(dice: Dice) -> Signal:
    """Two strokes, 2.5 s apart."""
    track = silence(5.2)
    for at_s in (0, 2.5):
        add(track, at_s, wood(dice, 190), 0.6)
        add(track, at_s + 0.1, slosh(dice, 1.5))
        add(track, at_s + 0.25, groan(dice, 0.7, 380), 0.3)
        add(track, at_s + 1.3, wood(dice, 230), 0.4)
        for _ in range(6):
            add(track, at_s + dice.uniform(1.4, 2.3), drip(dice.uniform(900, 2000)), 0.1)
    return track


def chime(dice: Dice) -> Signal:
    """The rising fifth that opens the air."""
    track = silence(3.4)
    for at_s, degree in ((0, 8), (0.28, 12)):
        add(track, at_s, fade(bell(pitch(DORIAN, degree), 0)[: samples(2.6)], 0.001, 2.4))
    return room(dice, track, 1.2, 0.3)


EFFECTS = (
    radio,
    echo_in,
    echo_out,
    log_click,
    hammering,
    banging,
    filing,
    steam_vent,
    engine_start,
    gears,
    lamp_ignite,
    ferry_horn,
    far_bell,
    creak,
    hull_groan,
    inrush,
    oars,
    chime,
)
