#include "app/export/meter.h"

#include "base/instant.h"
#include "base/memory.h"
#include "base/os/descriptors.h"

#include <inttypes.h>
#include <stdio.h>

enum { REDRAW_MICROSECONDS = 100000 };

static const char bar[] = "##############################";

sp_meter sp_meter_start(uint64_t total) {
    return (sp_meter){.visible = total > 1 && sp_is_terminal(SP_STANDARD_ERROR),
                      .total = total,
                      .started = sp_wall_microseconds()};
}

void sp_meter_show(sp_meter *meter, uint64_t done) {
    const int64_t now = sp_wall_microseconds();
    if (!meter->visible || (done < meter->total && now - meter->shown < REDRAW_MICROSECONDS))
        return;
    meter->shown = now;
    const double share = (double)done / (double)meter->total;
    const int64_t left = (int64_t)((double)(now - meter->started) / 1e6 * (1 - share) / share);
    const int width = (int)strlen(bar);
    fprintf(stderr,
            "\r[%-*.*s] %3d%%  frame %" PRIu64 " of %" PRIu64 ", %" PRId64 ":%02d left\033[K",
            width, (int)(share * width), bar, (int)(share * 100), done, meter->total, left / 60,
            (int)(left % 60));
}

void sp_meter_stop(const sp_meter *meter) {
    if (meter->shown)
        fputc('\n', stderr);
}
