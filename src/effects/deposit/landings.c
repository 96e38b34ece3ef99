#include "effects/deposit/landings.h"

sp_landings sp_water_landings(G_GNUC_UNUSED const sp_scene *scene, G_GNUC_UNUSED double time) {
    return (sp_landings){0};
}

bool sp_deposits_water(G_GNUC_UNUSED const sp_scene *scene, G_GNUC_UNUSED double time) {
    return false;
}

uint32_t sp_named_pond_count(G_GNUC_UNUSED const sp_scene *scene) {
    return 0;
}

sp_named_pond sp_named_pond_of(G_GNUC_UNUSED const sp_scene *scene, G_GNUC_UNUSED uint32_t pond) {
    return (sp_named_pond){0};
}

void sp_report_pond(G_GNUC_UNUSED const sp_assembly *assembly, G_GNUC_UNUSED uint32_t pond,
                    G_GNUC_UNUSED double volume, G_GNUC_UNUSED double depth) {}

bool sp_bath_at(G_GNUC_UNUSED const sp_scene *scene, G_GNUC_UNUSED sp_vec3 point,
                G_GNUC_UNUSED double time, G_GNUC_UNUSED sp_bath *bath) {
    return false;
}
