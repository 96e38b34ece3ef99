#include "siteplay/water.h"
#include "app/state/describe.h"

void sp_describe_water(sp_json *json, const sp_frame *frame, const char *only) {
    (void)json;
    (void)frame;
    (void)only;
}
