#!/usr/bin/python3
"""The ground of the road-cut and reclamation demos. Run it to write their height images."""
import math
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

BLACK, WHITE = -8, 56  # the heights that an image spans


def swell(at: float, half_width: float) -> float:
    return math.cos(math.pi / 2 * min(abs(at) / half_width, 1)) ** 2


def ridge(x: float, z: float) -> float:
    """A ridge and a valley, which both cross the line z = 0 and die away to a plain."""
    bend = 14 * math.sin(z / 60) ** 3
    spur = 6.2 * swell(x + 56 - bend, 44) * swell(z + 10, 150)
    summit = 19 * swell(x + 70, 110) * swell(z + 92, 80)
    valley = 4 * swell(x - 68 + bend, 48) * swell(z, 170)
    return spur + summit - valley


def coast(x: float, z: float) -> float:
    """A bay with a beach, under hills to the north. The sea bed is 3 m below the sea."""
    headlands = 130 * swell(x + 300, 220) + 45 * swell(x - 420, 200) + 20 * swell(x + 34, 40)
    inland = -z - 62 + headlands + 4 * math.sin(x / 23)
    hills = 34 + 12 * math.sin(x / 70 + 1) + 6 * math.sin(x / 31 + z / 45)
    land = 2.2 * math.tanh(inland / 22) + hills * swell(min(inland - 230, 0), 205)
    return max(land if inland > 0 else inland / 9, -3)


def image(height: Callable[[float, float], float], xs: range, zs: range) -> bytes:
    """A PNG of 16 bits."""
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    def grey(x: float, z: float) -> int:
        return round((height(x, z) - BLACK) / (WHITE - BLACK) * 65535)

    rows = (struct.pack(f">x{len(xs)}H", *(grey(x, z) for x in xs)) for z in zs)
    return (b"\x89PNG\r\n\x1a\n" + chunk(struct.pack(">4sIIB4x", b"IHDR", len(xs), len(zs), 16))
            + chunk(b"IDAT" + zlib.compress(b"".join(rows), 9)) + chunk(b"IEND"))


def main() -> None:
    folder = Path(__file__).with_name("common")
    (folder / "ridge.png").write_bytes(image(ridge, range(-200, 201, 2), range(-180, 181, 2)))
    (folder / "coast.png").write_bytes(image(coast, range(-600, 601, 5), range(-400, 121, 5)))


if __name__ == "__main__":
    main()
