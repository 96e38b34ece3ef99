#include "siteplay/frame.h"

#include <stdlib.h>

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
