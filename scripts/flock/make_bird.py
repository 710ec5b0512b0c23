"""Writes bird.glb into the effect's folder: a bird that spans one unit, faces +Z, and has its wings raised."""

import json
import struct
from pathlib import Path

Point = tuple[float, float, float]

BEAK, BACK, BELLY, FLANK, RUMP = (0, 0, 0.3), (0, 0.04, 0.08), (0, -0.07, 0.06), (0.065, 0, 0.08), (0, 0, -0.22)
SHOULDER, WRIST, TIP = (0.03, 0.01, 0.15), (0.25, 0.17, 0.17), (0.5, 0.3, -0.13)
ELBOW, HIP = (0.22, 0.15, -0.05), (0.02, 0.01, -0.08)

# Its left half. The other is its mirror image.
HALF: list[tuple[Point, Point, Point]] = [
    (BEAK, FLANK, BACK), (BEAK, BELLY, FLANK), (RUMP, BACK, FLANK), (RUMP, FLANK, BELLY),
    (SHOULDER, WRIST, ELBOW), (SHOULDER, ELBOW, HIP), (WRIST, TIP, ELBOW),
    ((0, 0, -0.08), (0.085, 0, -0.36), (0, 0, -0.33)),
]


def glb(corners: list[Point]) -> bytes:
    data = b"".join(struct.pack("<3f", *corner) for corner in corners)
    axes = list(zip(*corners))
    document = json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"doubleSided": True}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(corners),
                       "min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }).encode()
    document += b" " * (-len(document) % 4)
    chunks = struct.pack("<I4s", len(document), b"JSON") + document + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def main() -> None:
    left = [corner for triangle in HALF for corner in triangle]
    right = [(-x, y, z) for x, y, z in reversed(left)]
    Path(__file__).with_name("bird.glb").write_bytes(glb(left + right))


if __name__ == "__main__":
    main()
