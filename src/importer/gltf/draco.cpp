#include "importer/gltf/draco.h"

#include <cstdlib>
#include <draco/compression/decode.h>

struct sp_draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

sp_draco_mesh *sp_draco_decode(const char *bytes, size_t length) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, length);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    return result.ok() ? new sp_draco_mesh{std::move(result).value()} : nullptr;
}

void sp_draco_destroy(sp_draco_mesh *mesh) {
    delete mesh;
}

double *sp_draco_indices(const sp_draco_mesh *mesh, size_t *count) {
    const size_t corners = size_t{3} * mesh->decoded->num_faces();
    auto *numbers = static_cast<double *>(calloc(corners, sizeof(double)));
    *count = numbers ? corners : 0;
    for (size_t i = 0; i < *count; i++)
        numbers[i] = mesh->decoded->face(draco::FaceIndex(i / 3))[i % 3].value();
    return numbers;
}

double *sp_draco_attribute(const sp_draco_mesh *mesh, uint32_t id, size_t *count, size_t *width) {
    const draco::PointAttribute *attribute = mesh->decoded->GetAttributeByUniqueId(id);
    if (!attribute)
        return nullptr;
    *count = mesh->decoded->num_points();
    *width = attribute->num_components();
    // Draco would normalize some integers itself, but it is the accessor that says whether to.
    draco::GeometryAttribute plain = *attribute;
    plain.set_normalized(false);
    auto *numbers = static_cast<double *>(calloc(*count * *width, sizeof(double)));
    for (size_t i = 0; numbers && i < *count; i++)
        plain.ConvertValue(attribute->mapped_index(draco::PointIndex(i)), numbers + i * *width);
    return numbers;
}
