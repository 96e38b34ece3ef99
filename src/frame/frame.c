// Queries on a frame.
#include "siteplay/frame.h"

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

const sp_container *sp_frame_container(const sp_frame *frame, const char *name) {
    for (size_t i = 0; frame->deposits && i < frame->deposits->container_count; i++)
        if (strcmp(frame->deposits->containers[i].name, name) == 0)
            return &frame->deposits->containers[i];
    return NULL;
}

double sp_heap_height(const sp_frame *frame, double x, double z) {
    return sp_terrain_height(frame->terrain, x, z);
}
