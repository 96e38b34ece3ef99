"""The materials that all the models share."""

from typing import NamedTuple


class Material(NamedTuple):
    name: str
    srgb: int
    roughness: float = 0.6
    metallic: float = 0.0


# The COLOR statement replaces a material whose name starts with "paint".
YELLOW_PAINT = Material("paint-yellow", 0xF2B01E, 0.4)
ORANGE_PAINT = Material("paint-orange", 0xE8691F, 0.4)
RED_PAINT = Material("paint-red", 0xC4352B, 0.4)
BLUE_PAINT = Material("paint-blue", 0x2A6CB0, 0.4)
GREEN_PAINT = Material("paint-green", 0x2F7D5B, 0.4)
BRICK_PAINT = Material("paint-brick", 0xB4694A, 0.9)
VEST_PAINT = Material("paint-vest", 0xFF7A14, 0.8)
RUST_PAINT = Material("paint-rust", 0x8A5236, 0.85)
EARTH_PAINT = Material("paint-earth", 0x7D5C3E, 1.0)
WATER_PAINT = Material("paint-water", 0x24464F, 0.05)
LEAF_PAINT = Material("paint-leaf", 0x5C8A3A, 0.9)

WHITE = Material("white", 0xE9EAE6, 0.4)
RED = Material("red", 0xC4352B, 0.4)
SAFETY_YELLOW = Material("safety-yellow", 0xF2C31E, 0.5)
CHARCOAL = Material("charcoal", 0x3A3D42)
STEEL = Material("steel", 0x8A9096, 0.5, 0.3)
WORN_STEEL = Material("worn-steel", 0x5B5854, 0.7, 0.2)
CHROME = Material("chrome", 0xD5D9DC, 0.2, 0.7)
RUBBER = Material("rubber", 0x252628, 0.9)
GLASS = Material("glass", 0x35566B, 0.1)
HEADLAMP = Material("headlamp", 0xFFF6D8, 0.2)
TAIL_LAMP = Material("tail-lamp", 0xD0211C, 0.2)
AMBER = Material("amber", 0xFF9A1A, 0.3)

CONCRETE = Material("concrete", 0xBDBAB2, 0.9)
PLYWOOD = Material("plywood", 0xC99A5B, 0.8)
TIMBER = Material("timber", 0xE0BC7C, 0.8)
RUST = Material("rust", 0x7A4630, 0.9)
LIMESTONE = Material("limestone", 0xB3A894, 1.0)
SHALE = Material("shale", 0x9A9081, 1.0)
BARK = Material("bark", 0x5E4633, 0.95)
DARK_LEAF = Material("dark-leaf", 0x477334, 0.9)
DENIM = Material("denim", 0x2C3E5C, 0.9)
SKIN = Material("skin", 0xC68F6A, 0.7)
GREEN_RUBBER = Material("green-rubber", 0x2E7A3C, 0.45)
LEATHER = Material("leather", 0xB98A52, 0.85)
CANVAS = Material("canvas", 0x7C8288, 0.95)
VISOR = Material("visor", 0x9CCBE0, 0.1)
