#include "siteplay/deposit.h"
#include "app/state/describe.h"

#include <math.h>

static void describe_container(sp_json *json, const sp_container *container) {
    sp_json_open(sp_json_key(json, container->name), '{');
    sp_json_volume(sp_json_key(json, "volume"), container->volume);
    sp_json_length(sp_json_key(json, "level"), container->level);
    sp_json_volume(sp_json_key(json, "capacity"), container->capacity);
    sp_json_volume(sp_json_key(json, "overflowed"), container->overflowed);
    sp_json_close(json, '}');
}

static void describe_heaps(sp_json *json, const sp_deposits *deposits) {
    double top = -INFINITY;
    for (size_t i = 0; i < deposits->cone_count; i++)
        top = fmax(top, deposits->cones[i].apex[1]);
    sp_json_open(sp_json_key(json, "heaps"), '{');
    sp_json_volume(sp_json_key(json, "volume"), deposits->heaped);
    sp_json_length(sp_json_key(json, "top"), top);
    sp_json_close(json, '}');
}

void sp_describe_deposit(sp_json *json, const sp_frame *frame, const char *only) {
    const sp_deposits *deposits = frame->deposits;
    sp_json_open(sp_json_key(json, "containers"), '{');
    for (size_t i = 0; deposits && i < deposits->container_count; i++)
        if (sp_is_wanted(deposits->containers[i].name, only))
            describe_container(json, &deposits->containers[i]);
    sp_json_close(json, '}');
    if (deposits && deposits->cone_count > 0 && sp_is_wanted("heaps", only))
        describe_heaps(json, deposits);
}
