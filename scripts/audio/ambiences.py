"""The loops that are heard in each place."""

from collections.abc import Callable

import numpy as np

from dsp import Dice, Signal, add, at_rms, band, clock, drift, noise, room, silence
from foley import drip, groan, iron, puff, slosh, wood

# Each steady beat and hum below fits into this a whole number of times.
LOOP_S = 28


def _scatter(dice: Dice, count: int, make: Callable[[], Signal]) -> Signal:
    """Sounds at uneven times and strengths, spread round the loop."""
    track = silence(LOOP_S)
    for slot in range(count):
        add(track, (slot + dice.random()) * LOOP_S / count, make(), dice.uniform(0.5, 1) ** 2)
    return track


def _beat(count: int, make: Callable[[int], Signal]) -> Signal:
    track = silence(LOOP_S)
    for beat in range(count):
        add(track, (beat + 0.5) * LOOP_S / count, make(beat))
    return track


def _sea(dice: Dice, high_hz: float) -> Signal:
    swell = drift(dice, LOOP_S, 0.18)
    rumble = noise(dice, LOOP_S, 45, high_hz / 3) * (0.5 + 0.5 * swell)
    return at_rms(rumble + 0.7 * noise(dice, LOOP_S, 120, high_hz) * swell**2)


def _howl(dice: Dice, gust: Signal, hz: float) -> Signal:
    """Wind across an edge. Each strength of gust sounds a higher band."""
    track = silence(LOOP_S)
    for strength in np.linspace(0.2, 1, 9):
        middle = hz * (1 + 0.8 * strength)
        share = np.exp(-(((gust - strength) / 0.09) ** 2))
        track += noise(dice, LOOP_S, middle * 0.98, middle * 1.02, 24) * share * strength
    return at_rms(track)


def boathouse(dice: Dice) -> Signal:
    """Water under the boards, and a boat at her ropes."""
    water = at_rms(_scatter(dice, 17, lambda: slosh(dice, dice.uniform(1.5, 2.8))))
    ropes = _scatter(dice, 4, lambda: groan(dice, dice.uniform(0.8, 1.5), dice.uniform(170, 280)))
    bumps = _scatter(dice, 5, lambda: wood(dice, dice.uniform(85, 120), 0.07))
    return room(dice, 0.8 * _sea(dice, 380) + 0.8 * water + 4 * ropes + 4 * bumps, 0.8, 0.4)


def cottage(dice: Dice) -> Signal:
    """A clock, embers, and wind in the chimney."""
    ticks = _beat(28, lambda beat: wood(dice, (820, 660)[beat % 2], 0.012))
    embers = _scatter(dice, 60, lambda: puff(dice, 0.012, 1200, 5000, 0.0005) * dice.random() ** 3)
    chimney = _howl(dice, drift(dice, LOOP_S, 0.2), 190)
    return room(dice, _sea(dice, 300) + 0.3 * chimney + 5 * ticks + 4 * embers, 0.4, 0.3)


def engine_hall(dice: Dice) -> Signal:
    """A banked boiler, a slow pump, drips and cooling iron."""
    time = clock(LOOP_S)
    hum = silence(LOOP_S)
    for hz, strength in ((73.5, 1), (73.25, 0.4), (110, 0.45), (146.75, 0.35), (220.25, 0.12)):
        hum += strength * np.sin(2 * np.pi * hz * time)
    pump = _beat(
        20, lambda beat: puff(dice, 1, 300, 1800, 0.2) if beat % 2 else wood(dice, 66, 0.14)
    )
    leak = noise(dice, LOOP_S, 2200, 6000) * drift(dice, LOOP_S, 0.15) ** 2
    drips = _scatter(dice, 11, lambda: drip(dice.uniform(900, 1600)))
    pipes = _scatter(dice, 6, lambda: iron(dice, dice.uniform(180, 520), 0.16))
    steady = 0.7 * noise(dice, LOOP_S, 45, 240) + 0.5 * hum + 0.12 * leak
    return steady + room(dice, 3 * pump + 2 * drips + 3 * pipes, 2.8, 0.9)


def below_decks(dice: Dice) -> Signal:
    """Swell against iron plates, frames that work, and water where it should not be."""
    swell = at_rms(_scatter(dice, 7, lambda: puff(dice, 3.2, 40, 170, 1.1)))
    bilge = at_rms(_scatter(dice, 11, lambda: slosh(dice, dice.uniform(1.6, 3))))
    frames = _scatter(dice, 5, lambda: groan(dice, dice.uniform(1.6, 3), dice.uniform(70, 130)))
    plates = _scatter(dice, 4, lambda: iron(dice, dice.uniform(60, 110), 0.35))
    drips = _scatter(dice, 23, lambda: drip(dice.uniform(700, 1900)))
    inside = 0.35 * bilge + 5 * frames + 3 * plates + 2.5 * drips
    return 0.5 * _sea(dice, 240) + 0.7 * swell + room(dice, inside, 1.6, 0.8)


def tower(dice: Dice) -> Signal:
    """Wind in a stone flue, and a chain that swings somewhere above."""
    gust = drift(dice, LOOP_S, 0.22)
    wind = 0.55 * _howl(dice, gust, 147) + 0.2 * _howl(dice, gust, 370)
    chain = _scatter(dice, 16, lambda: iron(dice, dice.uniform(900, 1300), 0.05)) * gust**2
    strain = _scatter(dice, 2, lambda: groan(dice, 2, 120))
    return room(dice, 0.8 * _sea(dice, 420) + wind + 3 * chain + 3 * strain, 3.6, 0.9)


def gale(dice: Dice) -> Signal:
    """Open air, high up, with the rail singing."""
    gust = 0.85 * drift(dice, LOOP_S, 0.25) + 0.15 * drift(dice, LOOP_S, 1.5)
    rush = noise(dice, LOOP_S, 150, 900) * (0.3 + gust)
    spray = noise(dice, LOOP_S, 900, 3800) * gust**3
    buffet = noise(dice, LOOP_S, 40, 130) * gust * drift(dice, LOOP_S, 5)
    rail = 0.35 * _howl(dice, gust, 420) + 0.1 * _howl(dice, gust, 930)
    return band(0.5 * _sea(dice, 900) + rush + 0.6 * spray + 1.5 * buffet + rail, 35, 7000)


AMBIENCES = (boathouse, cottage, engine_hall, below_decks, tower, gale)
