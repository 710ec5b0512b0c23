"""Draws the pixel art of the coins, the chest, the counter and the glints. Each letter is a colour of the palette."""

import struct
import zlib
from pathlib import Path

PALETTE = {
    ".": "00000000", "#": "3a1f2bff", "W": "ffffffff", "Y": "ffe66bff", "G": "f5a623ff", "D": "c2661cff",
    "b": "a8603fff", "d": "6e3a32ff", "n": "2b3156ff", "s": "66749eff",
}

Picture = list[str]

COIN_FACE = """
....####....
..##YYYY##..
.#YWYGGGGG#.
.#WYGYYDGG#.
#YYGGYGDGGD#
#YGGGYGDGGD#
#YGGGYGDGGD#
#YGGGYGDGGD#
.#GGGDDDGD#.
.#GGGGGGDD#.
..##DDDD##..
....####....
""".split()

COIN_TURNING = """
.....##.....
....#YY#....
...#WYGG#...
...#YYDGD#..
..#YGYDGD#..
..#YGYDGD#..
..#YGYDGD#..
..#YGYDGD#..
...#GDDGD#..
...#GGGD#...
....#DD#....
.....##.....
""".split()

COIN_EDGE = [".....##....."] + ["....#WY#...."] * 3 + ["....#YG#...."] * 4 + ["....#GD#...."] * 3 + [".....##....."]

GLINTS = [
    "........ ........ ........ ...W.... ........ ........ ........ ........",
    "........ ........ ...Y.... ..YWY... ...Y.... ........ ........ ........",
    "...Y.... ...W.... ..YWY... YWWWWWY. ..YWY... ...W.... ...Y.... ........",
    "........ ...G.... ...Y.... .GYWYG.. ...Y.... ...G.... ........ ........",
    "........ ........ ........ ...G.... ........ ........ ........ ........",
]

# These three are left halves.
CHEST_BODY = """
..##############
..#YYYYYYYYYY#YY
..#GDDDDDDDDD#Y#
..#GDbbbbbbbb#G#
..#GDbbbbbbbb#GG
..#GDddddddddd##
..#GDbbbbbbbbbbb
..#GDbbbbbbbbbbb
..#GDddddddddddd
..#GDddddddddddd
..#GGGGGGGGGGGGG
..##############
""".split()

LID_SHUT = """
.....###########
....#YYbbbbbbbbb
...#YGDbbbbbbbbb
..#YGDdddddddddd
..#YGDbbbbbbbbbb
..#GGDbbbbbbbb##
..#GGGGGGGGGG#YW
""".split()

LID_OPEN = """
....############
...#YYYYYYYYYYYY
...#Gddddddddddd
...#Gd##########
...#Gd##########
....#Gd#########
....#Gd#########
....#GGGGGGGGGGG
...######YW###YY
..#G###YYGGYWYGG
..#G#YWGDYYGGDYY
""".split()

DIGITS = [
    "WWW W.W W.W W.W WWW", ".W. WW. .W. .W. WWW", "WWW ..W WWW W.. WWW", "WWW ..W .WW ..W WWW", "W.W W.W WWW ..W ..W",
    "WWW W.. WWW ..W WWW", "WWW W.. WWW W.W WWW", "WWW ..W ..W .W. .W.", "WWW W.W WWW W.W WWW", "WWW W.W WWW ..W WWW",
]


def mirrored(picture: Picture) -> Picture:
    return [row[::-1] for row in picture]


def beside(*pictures: Picture) -> Picture:
    return ["".join(rows) for rows in zip(*pictures)]


def pasted(under: Picture, over: Picture, left: int, top: int) -> Picture:
    rows = [list(row) for row in under]
    for y, row in enumerate(over):
        for x, letter in enumerate(row):
            if letter != ".":
                rows[top + y][left + x] = letter
    return ["".join(row) for row in rows]


def chest(lid: Picture, hop: int = 0) -> Picture:
    half = lid + CHEST_BODY
    return pasted(["." * 32] * 28, beside(half, mirrored(half)), 0, 28 - len(half) - hop)


def counter(count: int) -> Picture:
    edge, rim = ".." + "#" * 36 + "..", ".#" + "s" * 36 + "#."
    plate = [edge, rim] + ["#s" + "n" * 36 + "s#"] * 14 + [rim, edge]
    plate = pasted(plate, COIN_FACE, 3, 3)
    for place, digit in enumerate(f"{count:02}"):
        doubled = ["".join(2 * letter for letter in row) for row in DIGITS[int(digit)].split() for _ in range(2)]
        plate = pasted(plate, doubled, 20 + 8 * place, 4)
    return plate


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def save(name: str, picture: Picture) -> None:
    rows = b"".join(b"\0" + bytes.fromhex("".join(PALETTE[letter] for letter in row)) for row in picture)
    header = struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 6, 0, 0, 0)  # 8 bits of red, green, blue, alpha
    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    Path(__file__).with_name(name).write_bytes(png)


def main() -> None:
    save("coin.png", beside(COIN_FACE, COIN_FACE, COIN_TURNING, COIN_EDGE, mirrored(COIN_TURNING), COIN_FACE))
    save("glint.png", beside(*(glint.split() for glint in GLINTS)))
    save("counter.png", [row for count in range(17) for row in counter(count)])
    frames = [chest(LID_SHUT), chest(LID_SHUT, 2), chest(LID_OPEN, 3), chest(LID_OPEN, 1)]
    frames += [chest(LID_OPEN)] * 12 + [chest(LID_SHUT, 1)] + [chest(LID_SHUT)] * 3
    save("chest.png", [row for first in range(0, 20, 4) for row in beside(*frames[first:first + 4])])


if __name__ == "__main__":
    main()
