#!/usr/bin/env python3
"""Makes `assets/head` from the MIT KEMAR measurements, which Debian's `libmysofa1` ships.

The measurements include the loudspeaker and the ear canal. Dividing by their mean over all
directions, the diffuse field, takes both out. Each response is then moved to start at the same
sample, so that neighbours can be blended, and how far it was moved is kept beside it.
"""

import argparse
import wave
from pathlib import Path

import h5py
import numpy as np

from dsp import Signal

MEASUREMENTS = Path("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
HZ = 44_100
SIZE = 4096
TAPS = 208
# Each stored response has this many samples before its onset, and fades out over this many.
LEAD = 20
FADE = 48
# Outside these the loudspeaker was too weak to measure with. Below, a head makes no difference.
LOWEST_HZ = 150
HIGHEST_HZ = 17_000
# What a sample of 1 is stored as.
SCALE = 16_384

FREQUENCIES = np.fft.rfftfreq(SIZE, 1 / HZ)
THIRDS_HZ = 1000 * 2 ** (np.arange(-6, 13) / 3)
Spectra = np.typing.NDArray[np.complex128]


def minimum_phase(magnitudes: Signal) -> Spectra:
    cepstrum = np.fft.irfft(np.log(np.maximum(magnitudes, 1e-5)))
    cepstrum[..., 1 : SIZE // 2] *= 2
    cepstrum[..., SIZE // 2 + 1 :] = 0
    return np.asarray(np.exp(np.fft.rfft(cepstrum)))


def equalised(spectra: Spectra, elevations_deg: Signal) -> Spectra:
    """Each direction counts for the area of the sphere that it stands for."""
    top, bottom = (np.sin(np.radians(np.clip(elevations_deg + it, -90, 90))) for it in (5, -5))
    areas = (top - bottom) / np.sum(elevations_deg == elevations_deg[:, None], axis=1)
    diffuse = np.sqrt(np.average(np.abs(spectra) ** 2, axis=0, weights=areas))
    diffuse[FREQUENCIES > HIGHEST_HZ] = np.interp(HIGHEST_HZ, FREQUENCIES, diffuse)
    return spectra / minimum_phase(diffuse)


def delayed(spectra: Spectra, samples: Signal) -> Spectra:
    return np.asarray(spectra * np.exp(-2j * np.pi * samples[:, None] * FREQUENCIES / HZ))


def onsets(spectra: Spectra) -> Signal:
    """In samples: where each is most like its own minimum-phase form, below 8 kHz."""
    fineness = 16
    likeness = spectra * np.conj(minimum_phase(np.abs(spectra))) / (1 + (FREQUENCIES / 8000) ** 8)
    return np.asarray(np.argmax(np.fft.irfft(likeness, SIZE * fineness), axis=1) / fineness)


def without_shared_phase(spectra: Spectra) -> Spectra:
    """The loudspeaker also smeared every measurement in time, all alike."""
    excess = delayed(spectra, -onsets(spectra)) * np.exp(
        -1j * np.angle(minimum_phase(np.abs(spectra)))
    )
    return np.asarray(spectra * np.exp(-1j * np.angle(np.sum(excess, axis=0))))


def third_octaves_db(spectra: Spectra) -> Signal:
    bands = np.digitize(FREQUENCIES, THIRDS_HZ * 2 ** (-1 / 6)) - 1
    bands[THIRDS_HZ[-1] * 2 ** (1 / 6) < FREQUENCIES] = -1
    powers = [np.mean(np.abs(spectra[:, bands == it]) ** 2, axis=1) for it in range(len(THIRDS_HZ))]
    return np.asarray(10 * np.log10(powers))


def shortened(aligned: Spectra) -> Signal:
    """What is cut off counts in the far ear's treble, so each third of an octave is made up."""
    clean = np.clip(FREQUENCIES / (LOWEST_HZ / 2) - 1, 0, 1)
    flat = delayed(np.ones_like(aligned), np.full(len(aligned), float(LEAD)))
    window = np.sin(np.minimum(np.arange(TAPS, 0, -1) / FADE, 1) * np.pi / 2)
    responses = np.fft.irfft(aligned * clean + flat * (1 - clean))[:, :TAPS] * window
    for _ in range(3):
        spectra = np.fft.rfft(responses, SIZE)
        lacks_db = (third_octaves_db(aligned) - third_octaves_db(spectra)).T
        gains_db = np.array([np.interp(FREQUENCIES, THIRDS_HZ, it) for it in lacks_db])
        responses = np.fft.irfft(spectra * minimum_phase(10 ** (gains_db / 20)))[:, :TAPS]
    return np.asarray(responses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path(__file__).parents[2] / "assets")
    folder = parser.parse_args().assets / "head"
    with h5py.File(MEASUREMENTS) as sofa:
        # The right ear's are these, mirrored.
        left, elevations_deg = sofa["Data.IR"][:, 0], sofa["SourcePosition"][:, 1]
    spectra = without_shared_phase(equalised(np.fft.rfft(left, SIZE), elevations_deg))
    starts = onsets(spectra)
    responses = shortened(delayed(spectra, LEAD - starts))
    lost_db = np.abs(third_octaves_db(np.fft.rfft(responses, SIZE)) - third_octaves_db(spectra))
    print(f"shortening changes a third of an octave by at most {lost_db.max():.2f} dB")

    folder.mkdir(exist_ok=True)
    with wave.open(str(folder / "kemar.wav"), "wb") as file:
        file.setparams((1, 2, HZ, 0, "NONE", ""))
        file.writeframes(np.round(responses * SCALE).astype("<i2").tobytes())
    rings = [starts[elevations_deg == it] - starts.min() for it in np.unique(elevations_deg)]
    (folder / "kemar.toml").write_text(
        "# From the KEMAR measurements of Bill Gardner and Keith Martin, MIT Media Lab, 1994.\n"
        "# scripts/audio/head.py writes this file and kemar.wav. docs/sound.md has their format.\n"
        "\ndelays = [\n"
        + "".join(f"  [{', '.join(f'{it:.2f}' for it in ring)}],\n" for ring in rings)
        + "]\n"
    )


if __name__ == "__main__":
    main()
