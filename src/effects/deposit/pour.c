#include "effects/deposit/pour.h"

#include "scene/statements.h"

#define USUAL_RATE 1500.0 // particles a second, if none has ever been set

typedef struct pour {
    sp_event event;
    sp_fluid_record *fluid;
    uint32_t feed;
    double flow;
    bool running;
} pour;

double sp_pouring_rate(const sp_scene *scene, const sp_fluid_record *fluid, double flow) {
    const sp_outlet *outlet = sp_outlet_of(scene, fluid);
    const double size = (fluid->birth.size + fluid->birth.largest_size) / 2;
    if (fluid->rate > 0)
        return fluid->rate;
    if (fluid->birth.paste > 0)
        return flow / (size * size * size);
    return outlet && outlet->rate > 0 ? outlet->rate : USUAL_RATE;
}

static void hold(sp_scene *scene, sp_event *event, bool held) {
    pour *self = (pour *)event;
    sp_fluid_record *fluid = self->fluid;
    if (self->running != held)
        return;
    self->running = !held;
    sp_feed_set(scene, self->feed, held ? 0 : self->flow);
    sp_outlet *outlet = sp_outlet_for(scene, fluid);
    outlet->rate = sp_pouring_rate(scene, fluid, self->flow);
    outlet->pours = held ? outlet->pours - 1 : outlet->pours + 1;
    sp_set_flow(scene, fluid, outlet->flow);
    const double rate = outlet->pours > 0 ? outlet->rate : 0;
    if (fluid->entity->live && fluid->rate != rate)
        sp_fluid_emit(scene, fluid, rate, &fluid->birth);
}

static bool finish(sp_scene *scene, sp_event *event) {
    hold(scene, event, true);
    scene->effects->deposit->feeds.items[((pour *)event)->feed].ended = scene->clock.now;
    scene->clock.last_work = scene->clock.now;
    return false;
}

void sp_start_pour(sp_scene *scene, sp_fluid_record *fluid, double volume, double duration,
                   uint32_t into, uint32_t from) {
    const double end = sp_clock_after(scene, duration);
    pour *self = sp_new(pour, 1);
    *self = (pour){.event = {.time = end, .run = finish, .set_paused = hold},
                   .fluid = fluid,
                   .feed = sp_feed_add(scene, fluid, into, from),
                   .flow = volume / (end - scene->clock.now)};
    if (into != SP_NO_VESSEL)
        sp_add_target(scene, fluid, (sp_target){into, self->feed});
    sp_event_set_subject(&self->event, fluid->entity);
    sp_event_queue_add(&scene->event_queue, &self->event);
    hold(scene, &self->event, false);
}
