#!/usr/bin/env python3
"""Packs, from git's history, the data files of the releases whose recordings carry none."""

import gzip
import json
import struct
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST, SECOND = "fe2bf72", "328335b"


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout


def assets(commit: str, *extensions: str) -> dict[str, bytes]:
    paths = git("ls-tree", "-r", "--name-only", f"{commit}:assets").decode().splitlines()
    wanted = (
        path for path in paths if path.endswith(extensions) and not path.startswith("protocols/")
    )
    return {path: git("show", f"{commit}:assets/{path}") for path in wanted}


def length_s(ogg: bytes) -> float:
    """The last page's count of samples, over the rate in the Vorbis header."""
    (rate,) = struct.unpack_from("<I", ogg, ogg.index(b"\x01vorbis") + 12)
    (samples,) = struct.unpack_from("<Q", ogg, ogg.rindex(b"OggS") + 6)
    # Rounded as Rust's `Duration::as_secs_f32` does, because old recordings have a digest of these.
    seconds, nanoseconds = divmod(round(samples / rate * 1e9), 10**9)
    return single(seconds + single(single(nanoseconds) / 1e9))


def single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def write(version: str, files: dict[str, bytes], sounds: dict[str, bytes]) -> None:
    pack = {
        "files": [(path, text.decode()) for path, text in files.items()],
        "sound_lengths_s": [(path, length_s(ogg)) for path, ogg in sounds.items()],
    }
    (ROOT / f"src/content/released/{version}.json.gz").write_bytes(
        gzip.compress(json.dumps(pack).encode(), mtime=0)
    )


def main() -> None:
    first, second = (assets(commit, ".toml", ".xml") for commit in (FIRST, SECOND))
    write("0.2.0", second, assets(SECOND, ".ogg"))
    # The other files have only been added to since, and this build needs the additions.
    shown = ("levels/", "prefabs/")
    write(
        "0.1.0",
        {
            path: text
            for path, text in first.items()
            if path.startswith(shown) and text != second[path]
        },
        {},
    )


if __name__ == "__main__":
    main()
