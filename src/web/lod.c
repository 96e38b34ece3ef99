// Until the importer hands over levels of detail, a page draws each mesh whole.
#include "render/lod.h"

sp_lod sp_lod_build(const sp_mesh *mesh, SP_UNUSED float radius) {
    const uint32_t count = (uint32_t)mesh->index_count;
    return (sp_lod){
        .indices = {sp_duplicate(mesh->indices, count * sizeof(uint32_t)), count, count},
        .levels = {{.count = count}},
        .level_count = 1,
        .wires = sp_new_zeroed(sp_wire_vertex, mesh->vertex_count)};
}
