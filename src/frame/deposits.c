#include "base/angles.h"
#include "siteplay/deposit.h"

#include <string.h>

const sp_container *sp_frame_container(const sp_frame *frame, const char *name) {
    for (size_t i = 0; frame->deposits && i < frame->deposits->container_count; i++)
        if (strcmp(frame->deposits->containers[i].name, name) == 0)
            return &frame->deposits->containers[i];
    return NULL;
}

double sp_heap_height(const sp_frame *frame, double x, double z) {
    double height = sp_terrain_height(frame->terrain, x, z);
    for (size_t i = 0; frame->deposits && i < frame->deposits->cone_count; i++) {
        const sp_cone *cone = &frame->deposits->cones[i];
        const double distance = sp_level_length((sp_vec3){x - cone->apex[0], 0, z - cone->apex[2]});
        if (distance <= cone->reach)
            height = fmax(height, cone->apex[1] - cone->slope * distance);
    }
    return height;
}
