"""Writes rock.glb into the effect's folder: a chipped stone about one unit across, with vertex colours."""

import json
import math
import random
import struct
from pathlib import Path

Point = tuple[float, ...]
Triangle = tuple[Point, Point, Point]


def dot(a: Point, b: Point) -> float:
    return sum(x * y for x, y in zip(a, b))


def unit(point: Point) -> Point:
    return tuple(x / math.hypot(*point) for x in point)


def split(triangle: Triangle) -> list[Triangle]:
    a, b, c = triangle
    ab, bc, ca = (unit(tuple(x + y for x, y in zip(*edge))) for edge in ((a, b), (b, c), (c, a)))
    return [(a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca)]


def ball() -> list[Point]:
    """The corners of 128 triangles on the unit sphere."""
    triangles: list[Triangle] = []
    for x, y, z in ((x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)):
        a, b, c = (x, 0, 0), (0, y, 0), (0, 0, z)
        triangles.append((a, b, c) if x * y * z > 0 else (a, c, b))
    return [corner for whole in triangles for part in split(whole) for piece in split(part) for corner in piece]


def glb(attributes: dict[str, list[Point]]) -> bytes:
    data, views, accessors = b"", [], []
    for index, points in enumerate(attributes.values()):
        axes = list(zip(*points))
        packed = b"".join(struct.pack(f"<{len(axes)}f", *point) for point in points)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        accessors.append({"bufferView": index, "componentType": 5126, "type": f"VEC{len(axes)}", "count": len(points),
                          "min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]})
        data += packed
    document = json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {name: index for index, name in enumerate(attributes)}}]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }).encode()
    document += b" " * (-len(document) % 4)
    chunks = struct.pack("<I4s", len(document), b"JSON") + document + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def main() -> None:
    rng = random.Random(4)
    cuts = [(unit(tuple(rng.gauss(0, 1) for _ in range(3))), rng.uniform(0.33, 0.45)) for _ in range(18)]
    positions: list[Point] = []
    colors: list[Point] = []
    for corner in ball():
        radius = min([0.58] + [depth / dot(corner, normal) for normal, depth in cuts if dot(corner, normal) > 0])
        positions.append(tuple(radius * x for x in corner))
        wear = (radius - 0.3) / 0.28  # the edges are paler than the faces
        colors.append((0.04 + 0.12 * wear, 0.036 + 0.1 * wear, 0.03 + 0.075 * wear))
    uvs: list[Point] = [(0.5 + x + 0.4 * z, 0.5 + y - 0.4 * z) for x, y, z in positions]
    mesh = glb({"POSITION": positions, "COLOR_0": colors, "TEXCOORD_0": uvs})
    Path(__file__).with_name("rock.glb").write_bytes(mesh)


if __name__ == "__main__":
    main()
