#include "siteplay/demolition.h"
#include "app/state/describe.h"

void sp_describe_demolition(sp_json *json, const sp_frame *frame, const char *only) {
    sp_json_open(sp_json_key(json, "demolitions"), '{');
    for (size_t i = 0; frame->demolitions && i < frame->demolitions->count; i++) {
        const sp_demolition *demolition = &frame->demolitions->items[i];
        if (!sp_is_wanted(demolition->name, only))
            continue;
        sp_json_open(sp_json_key(json, demolition->name), '{');
        sp_json_double(sp_json_key(json, "fragments"), (double)demolition->fragments);
        sp_json_double(sp_json_key(json, "debris"), (double)demolition->debris);
        sp_json_volume(sp_json_key(json, "volume"), demolition->volume);
        sp_json_length(sp_json_key(json, "top"), demolition->top);
        sp_json_close(json, '}');
    }
    sp_json_close(json, '}');
}
