"""Writes a picture of few colours as a palette PNG."""

import struct
import zlib

import numpy as np

from space import Floats


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode(picture: Floats) -> bytes:
    height, width, _ = picture.shape
    codes = np.round(picture * 255).astype(np.int64) @ (1 << 16, 1 << 8, 1)
    colours, index = np.unique(codes, return_inverse=True)
    if len(colours) > 256:
        raise ValueError(f"a palette holds 256 colours, and the picture has {len(colours)}")
    rows = index.reshape(height, width).astype(np.uint8)
    above = np.pad(rows, ((1, 0), (0, 0)))[:-1]
    packings = [
        zlib.compress(np.insert(data, 0, method, axis=1).tobytes(), 9)
        for method, data in ((0, rows), (2, rows - above))
    ]
    return (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0))
        + _chunk(b"PLTE", b"".join(int(it).to_bytes(3) for it in colours))
        + _chunk(b"IDAT", min(packings, key=len))
        + _chunk(b"IEND", b"")
    )
