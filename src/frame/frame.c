// Queries on a frame.
#include "siteplay/frame.h"

#include "base/angles.h"
#include "siteplay/deposit.h"

#include <stdlib.h>
#include <string.h>

static int compare_id(const void *key, const void *object) {
    const sp_id wanted = *(const sp_id *)key;
    const sp_id id = ((const sp_object *)object)->id;
    return (wanted > id) - (wanted < id);
}

const sp_object *sp_frame_object(const sp_frame *frame, sp_id id) {
    if (frame->object_count == 0)
        return NULL;
    return bsearch(&id, frame->objects, frame->object_count, sizeof *frame->objects, compare_id);
}

// The only rule for interpolating between the samples of a terrain.
double sp_terrain_slope(const sp_terrain *terrain, double x, double z, double rise[2]) {
    rise[0] = rise[1] = 0;
    if (!terrain)
        return 0;
    const double across = (x - terrain->origin[0]) / terrain->spacing[0];
    const double down = (z - terrain->origin[2]) / terrain->spacing[1];
    if (!(across >= 0 && across < terrain->columns - 1 && down >= 0 && down < terrain->rows - 1))
        return terrain->origin[1];
    const int column = (int)across;
    const int row = (int)down;
    const double u = across - column;
    const double v = down - row;
    const float *near = terrain->heights + (size_t)row * (size_t)terrain->columns + column;
    const float *far = near + terrain->columns;
    const double along_x = u >= v ? (double)near[1] - near[0] : (double)far[1] - far[0];
    const double along_z = u >= v ? (double)far[1] - near[1] : (double)far[0] - near[0];
    rise[0] = along_x / terrain->spacing[0];
    rise[1] = along_z / terrain->spacing[1];
    return terrain->origin[1] + (near[0] + u * along_x + v * along_z);
}

double sp_terrain_height(const sp_terrain *terrain, double x, double z) {
    double rise[2];
    return sp_terrain_slope(terrain, x, z, rise);
}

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
        const double distance = sp_length_xz((sp_vec3){x - cone->apex[0], 0, z - cone->apex[2]});
        if (distance <= cone->reach)
            height = fmax(height, cone->apex[1] - cone->slope * distance);
    }
    return height;
}
