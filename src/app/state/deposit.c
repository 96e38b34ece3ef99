#include "siteplay/deposit.h"
#include "app/state/describe.h"

void sp_describe_deposit(sp_json *json, const sp_frame *frame, const char *only) {
    (void)json;
    (void)frame;
    (void)only;
}
