"""Writes a model as binary glTF 2.0."""

import json
import math
import struct
from collections import defaultdict
from typing import Any, Sequence

from kit.palette import Material
from kit.shape import ORIGIN, Model, Part, Shape, Vector, Vertex, subtract

Json = dict[str, Any]
FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963


def _snapped(vector: Vector) -> Vector:
    """On a binary grid, so that the last bit of a sine cannot change the file."""
    x, y, z = (round(value * 8192) / 8192 for value in vector)
    return x, y, z


def _linear(byte: int) -> float:
    value = byte / 255
    linear = value / 12.92 if value <= 0.04045 else math.pow((value + 0.055) / 1.055, 2.4)
    return round(linear, 5)


class _Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.buffer = bytearray()
        self.views: dict[bytes, int] = {}

    def index(self, kind: str, entry: Json) -> int:
        """Equal entries are stored once, so a truck's axles share one mesh."""
        entries = self.lists[kind]
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

    def view(self, data: bytes, target: int) -> int:
        if data not in self.views:
            self.views[data] = self.index("bufferViews", {
                "buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data),
                "target": target})
            self.buffer += data + bytes(-len(data) % 4)
        return self.views[data]

    def vectors(self, vectors: Sequence[Vector]) -> int:
        data = b"".join(struct.pack("<3f", *vector) for vector in vectors)
        return self.index("accessors", {
            "bufferView": self.view(data, VERTEX_BUFFER), "componentType": FLOAT,
            "count": len(vectors), "type": "VEC3",
            "min": [min(axis) for axis in zip(*vectors)],
            "max": [max(axis) for axis in zip(*vectors)]})

    def indices(self, indices: Sequence[int]) -> int:
        data = struct.pack(f"<{len(indices)}H", *indices)
        return self.index("accessors", {
            "bufferView": self.view(data, INDEX_BUFFER), "componentType": UNSIGNED_SHORT,
            "count": len(indices), "type": "SCALAR"})

    def material(self, material: Material) -> int:
        color = [_linear(byte) for byte in material.srgb.to_bytes(3, "big")]
        return self.index("materials", {"name": material.name, "pbrMetallicRoughness": {
            "baseColorFactor": [*color, 1], "roughnessFactor": material.roughness,
            "metallicFactor": material.metallic}})

    def primitive(self, material: Material, corners: Sequence[Vertex]) -> Json:
        numbers = {vertex: i for i, vertex in enumerate(dict.fromkeys(corners))}
        return {"attributes": {"POSITION": self.vectors([v.position for v in numbers]),
                               "NORMAL": self.vectors([v.normal for v in numbers])},
                "indices": self.indices([numbers[vertex] for vertex in corners]),
                "material": self.material(material)}

    def mesh(self, shape: Shape, pivot: Vector) -> int:
        groups: dict[Material, list[Vertex]] = defaultdict(list)
        for material, corners in shape.triangles:
            groups[material] += [Vertex(_snapped(subtract(position, pivot)), _snapped(normal))
                                 for position, normal in corners]
        return self.index("meshes", {"primitives": [self.primitive(*g) for g in groups.items()]})

    def node(self, part: Part, parent_pivot: Vector) -> int:
        node: Json = {}
        if part.name:
            node["name"] = part.name
            node["translation"] = _snapped(subtract(part.pivot, parent_pivot))
        if part.joint:
            node["extras"] = {"joint": part.joint}
        if part.shape.triangles:
            node["mesh"] = self.mesh(part.shape, part.pivot)
        if part.children:
            node["children"] = [self.node(child, part.pivot) for child in part.children]
        return self.index("nodes", node)


def _chunk(kind: bytes, data: bytes, padding: bytes) -> bytes:
    data += padding * (-len(data) % 4)
    return struct.pack("<I", len(data)) + kind + data


def encode(model: Model) -> bytes:
    document = _Document()
    root = document.node(Part("", ORIGIN, model.body, model.parts), ORIGIN)
    text = json.dumps({"asset": {"version": "2.0", "generator": "siteplay"},
                       "scene": 0, "scenes": [{"nodes": [root]}],
                       "buffers": [{"byteLength": len(document.buffer)}], **document.lists},
                      separators=(",", ":"))
    chunks = _chunk(b"JSON", text.encode(), b" ") + _chunk(b"BIN\0", bytes(document.buffer), b"\0")
    return b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks
