// Dynamic lumps. Water takes a stream's whole travel time to pass along it, which gives the right
// volumes and flows in a step of any length.
#include "effects/water/lumps.h"

static bool is_dry(const sp_reach *reach) {
    return reach->water.volume == 0 && reach->waiting.volume == 0 && reach->received == 0;
}

static double pace_of(const sp_reach *reach, double flow) {
    return sp_channel_for(flow, &reach->water.liquid).pace;
}

static double wet_area(const sp_reach *reach) {
    const double length = sp_station_at(reach->course, reach->head).along -
                          sp_station_at(reach->course, reach->tail).along;
    return length * sp_channel_for(reach->flow, &reach->water.liquid).width;
}

static void quench(const sp_water_step *step, sp_reach *reach, sp_parcel *water) {
    const double volume = sp_parcel_take(water, reach->thirst).volume;
    reach->thirst -= volume;
    sp_lose(step, &reach->bed, reach->loss, volume);
}

// The share of its water that passes the mouth in the step.
static double share_leaving(const sp_water_step *step, const sp_reach *reach) {
    const double mouth = sp_effort_at(reach, reach->mouth);
    const double past = reach->head + pace_of(reach, reach->flow) * step->duration - mouth;
    if (reach->water.volume < SP_LEAST_VOLUME)
        return 1;
    return past <= 0                           ? 0
           : past >= reach->head - reach->tail ? 1
                                               : past / (reach->head - reach->tail);
}

// None is handed on until all have been measured, as that may cut one in two.
void sp_drain_streams(const sp_water_step *step) {
    sp_water_state *state = step->state;
    typedef struct outflow {
        sp_reach reach;
        sp_parcel parcel;
    } outflow;
    SP_ARRAY(outflow) outflows = {0};
    sp_each(reach, &state->reaches) {
        if (reach->flow == 0 && reach->water.volume == 0)
            continue;
        const double area = wet_area(reach);
        sp_find_mouth(state, reach);
        reach->loss = sp_loss_of(step, &reach->bed, area, &reach->water.liquid);
        reach->thirst = reach->loss.depth * area;
        quench(step, reach, &reach->water);
        const sp_parcel leaving =
            sp_parcel_take(&reach->water, share_leaving(step, reach) * reach->water.volume);
        *sp_push(&outflows) = (outflow){*reach, leaving};
    }
    sp_each(out, &outflows) {
        sp_hand_on(step, &out->reach, out->parcel);
    }
    sp_release(&outflows);
}

bool sp_feed_streams(const sp_water_step *step) {
    bool fed = false;
    for (uint32_t i = 0; i < step->state->reaches.count; i++) {
        sp_reach *reach = &step->state->reaches.items[i];
        sp_parcel coming = sp_parcel_take(&reach->waiting, INFINITY);
        if (coming.volume == 0)
            continue;
        fed = true;
        if (reach->flow == 0)
            sp_find_mouth(step->state, reach);
        reach->received += coming.volume;
        quench(step, reach, &coming);
        const double flow = fmax(reach->flow, reach->received / step->duration);
        const double travel =
            (sp_effort_at(reach, reach->mouth) - sp_start_of(reach)->effort) / pace_of(reach, flow);
        sp_parcel_add(&reach->water,
                      sp_parcel_take(&coming, coming.volume * travel / step->duration));
        sp_hand_on(step, reach, coming);
    }
    return fed;
}

// Its end advances for as long as the bed leaves it any water, and its tail once no more comes.
static void move_ends(const sp_water_step *step, sp_reach *reach) {
    const double mouth = sp_effort_at(reach, reach->mouth);
    const double inflow = reach->received / step->duration;
    const double run = pace_of(reach, fmax(reach->flow, inflow)) * step->duration;
    reach->head = fmin(reach->head + (reach->water.volume > 0 ? run : 0), mouth);
    reach->tail = inflow > 0 ? sp_start_of(reach)->effort : fmin(reach->tail + run, reach->head);
    const double length = reach->head - reach->tail;
    const double own = length > 0 ? reach->water.volume * run / step->duration / length : 0;
    reach->flow = fmax(inflow, fmin(own, reach->flow));
    reach->farthest = fmax(reach->farthest, reach->head);
    reach->bed.wet = step->to;
}

// A dry one is kept while its stain shows, if there is room.
void sp_close_streams(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const bool crowded = state->reaches.count >= SP_MANY_STREAMS;
    uint32_t kept = 0;
    sp_each(reach, &state->reaches) {
        const bool dry = is_dry(reach);
        if (dry) {
            reach->head = reach->tail = sp_start_of(reach)->effort;
            reach->flow = 0;
        } else {
            move_ends(step, reach);
        }
        reach->received = reach->thirst = 0;
        if (dry && (crowded || step->to - reach->bed.wet >=
                                   sp_drying_time(&reach->water.liquid, step->evaporation)))
            sp_course_drop(reach->course);
        else
            state->reaches.items[kept++] = *reach;
    }
    state->reaches.count = kept;
}
