#include "effects/deposit/volume_track.h"

#include <math.h>

double sp_volume_at(const sp_volume_track *track, double time) {
    const uint32_t count = sp_count_until(track, time);
    if (count == 0)
        return 0;
    const sp_ramp *ramp = &track->items[count - 1];
    if (time >= ramp->end)
        return ramp->after;
    return (count > 1 ? ramp[-1].after : 0) + ramp->rate * (time - ramp->start);
}

double sp_volume_rate_at(const sp_volume_track *track, double time) {
    const uint32_t count = sp_count_until(track, time);
    return count > 0 && time < track->items[count - 1].end ? track->items[count - 1].rate : 0;
}

double sp_volume_steady_until(const sp_volume_track *track, double time) {
    const uint32_t next = sp_count_until(track, time);
    if (next > 0 && time < track->items[next - 1].end)
        return time;
    return next < track->count ? track->items[next].start : INFINITY;
}

void sp_volume_set(sp_volume_track *track, double now, double volume, double rate) {
    if (track->count > 0 && sp_last(track)->start == now && sp_last(track)->end > now)
        track->count--;
    if (track->count > 0 && sp_last(track)->end >= now) {
        sp_last(track)->end = now;
        sp_last(track)->after = volume;
    } else if (volume != (track->count > 0 ? sp_last(track)->after : 0)) {
        *sp_push(track) = (sp_ramp){now, now, 0, volume};
    }
    if (rate != 0)
        *sp_push(track) = (sp_ramp){now, INFINITY, rate, 0};
}

void sp_volume_rewind(sp_volume_track *track, double time) {
    track->count = sp_count_until(track, time);
    if (track->count > 0 && sp_last(track)->end > time)
        sp_last(track)->end = INFINITY;
}
