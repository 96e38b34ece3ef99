#include "effects/deposit/record.h"

#include "effects/deposit/ledger.h"
#include "effects/deposit/posed_container.h"
#include "ground/ground.h"
#include "scene/clock.h"
#include "trace/parser.h"

#define NEGLIGIBLE 1e-8 // a share of a discharge that only the rounding of doubles leaves over

static void add_input(const sp_scene *scene, const sp_container_record *container,
                      sp_ledger_input_kind kind) {
    if (!container->is_pond)
        *sp_push(&scene->effects->deposit->inputs) =
            (sp_ledger_input){scene->clock.now, container->number, kind,
                              MAX(container->schedule.fillings.count, 1) - 1};
}

static void note_movement(const sp_scene *scene) {
    sp_deposit_record *record = scene->effects->deposit;
    record->moved_from = fmin(record->moved_from, scene->clock.now);
}

// From here on, material may change the ground that statements see.
static void allow_earthmoving(const sp_scene *scene) {
    scene->ground->catch_up = sp_ledger_catch_up;
}

sp_container_record *sp_first_carried(const sp_scene *scene, const sp_entity *object) {
    const sp_indices *firsts = &scene->effects->deposit->first_carried;
    const uint32_t first = object->id < firsts->count ? firsts->items[object->id] : SP_NO_CONTAINER;
    return first == SP_NO_CONTAINER ? NULL : sp_container_of(scene, first);
}

static void end_containers_on(sp_scene *scene, const sp_entity *object) {
    for (const sp_container_record *container = sp_first_carried(scene, object); container;
         container = sp_next_carried(scene, container)) {
        if (container->scooping != SP_NOT_FOUND)
            sp_discharge_interrupt(scene, container->scooping);
        if (container->unloading != SP_NOT_FOUND &&
            sp_discharge_is_nearly_done(scene, container->unloading))
            sp_discharge_finish(scene, container->unloading);
        sp_lifetimes_end(&scene->effects->deposit->lifetimes, container->number, scene->clock.now);
        add_input(scene, container, SP_CONTAINER_ENDED);
    }
}

void sp_deposit_record_open(sp_scene *scene) {
    scene->effects->deposit = sp_new_zeroed(sp_deposit_record, 1);
    scene->effects->deposit->names = sp_names_create(false);
    scene->effects->deposit->water_from = INFINITY;
    scene->effects->deposit->moved_from = INFINITY;
    scene->entity_destroyed = end_containers_on;
}

static void destroy_details(sp_discharge_details *details) {
    sp_release(&details->later_spans);
    free(details->birth);
    free(details->place);
    free(details);
}

void sp_deposit_record_close(sp_scene *scene) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_each(container, &record->containers) {
        sp_release(&(*container)->schedule.drains);
        sp_release(&(*container)->schedule.fillings);
        sp_release(&(*container)->ratings);
        sp_release(&(*container)->passes);
        free(*container);
    }
    sp_each(discharge, &record->discharges) {
        sp_dispose(&discharge->details, destroy_details);
    }
    sp_each(source, &record->sources) {
        if (!*source)
            continue;
        sp_release(&(*source)->targets);
        sp_release(&(*source)->places);
        sp_release(&(*source)->settings);
        free(*source);
    }
    sp_each(order, &record->pond_orders) {
        free(order->place);
    }
    sp_release(&record->pond_orders);
    sp_release(&record->containers);
    sp_release(&record->first_carried);
    sp_release(&record->capacities);
    sp_release(&record->ponds);
    sp_release(&record->earthworks);
    sp_release(&record->discharges);
    sp_release(&record->sources);
    sp_release(&record->inputs);
    sp_lifetimes_release(&record->lifetimes);
    sp_names_destroy(record->names);
    free(record);
}

static double end_of(const sp_scene *scene, const sp_container_record *container) {
    const sp_id carrier = container->obstacle.carrier;
    return carrier == SP_NO_ID ? INFINITY : scene->entities.items[carrier]->destroyed;
}

bool sp_container_exists(const sp_scene *scene, const sp_container_record *container, double time) {
    return container->created <= time && time < end_of(scene, container);
}

void sp_containers_at(const sp_scene *scene, double time, sp_indices *found) {
    sp_lifetimes_at(&scene->effects->deposit->lifetimes, time, found);
}

sp_container_record *sp_container_find(const sp_scene *scene, sp_slice name) {
    const uint32_t number = sp_names_find(scene->effects->deposit->names, name);
    sp_container_record *container = number == SP_NOT_FOUND ? NULL : sp_container_of(scene, number);
    return container && sp_container_exists(scene, container, scene->clock.now) ? container : NULL;
}

static void add_carried(const sp_scene *scene, sp_container_record *container, sp_id object) {
    sp_indices *firsts = &scene->effects->deposit->first_carried;
    while (firsts->count <= object)
        *sp_push(firsts) = SP_NO_CONTAINER;
    container->next_carried = firsts->items[object];
    firsts->items[object] = container->number;
}

static void measure(const sp_scene *scene, sp_container_record *container,
                    const sp_entity *carrier) {
    const sp_domain *shape = &container->obstacle.domain;
    sp_vec3 stretch = {1, 1, 1};
    if (carrier)
        stretch = sp_pose_at(scene, carrier, SP_AT(scene->clock.now)).stretch;
    if (!(fabs(stretch.x * stretch.y * stretch.z) > 1e-18))
        stretch = (sp_vec3){1, 1, 1};
    const sp_vec3 floor =
        sp_cross(sp_stretch(shape->axes.x, stretch), sp_stretch(shape->axes.y, stretch));
    container->area = sp_length(floor) * (shape->kind == SP_CYLINDER ? SP_PI : 1);
    container->depth = fabs(sp_dot(sp_normalize(floor), sp_stretch(shape->axes.z, stretch)));
}

static sp_container_record *add_account(sp_scene *scene, sp_slice name, sp_domain shape,
                                        const sp_entity *carrier, const sp_material_type *type) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_container_record *container = sp_new(sp_container_record, 1);
    *container =
        (sp_container_record){.obstacle = {shape, SP_CONTAINER, carrier ? carrier->id : SP_NO_ID},
                              .name = sp_intern(scene, name),
                              .number = record->containers.count,
                              .created = scene->clock.now,
                              .pond = SP_NO_POND,
                              .scooping = SP_NOT_FOUND,
                              .unloading = SP_NOT_FOUND,
                              .next_carried = SP_NO_CONTAINER,
                              .material_type = type,
                              .rained_on = INFINITY};
    measure(scene, container, carrier);
    if (sp_names_find(record->names, name) != SP_NOT_FOUND)
        sp_names_remove(record->names, container->name);
    sp_names_add(record->names, container->name, container->number);
    *sp_push(&record->containers) = container;
    sp_lifetimes_begin(&record->lifetimes, container->created);
    allow_earthmoving(scene);
    return container;
}

// An earthwork is not among the containers that exist at any time, which all have walls or water.
void sp_earthwork_add(sp_scene *scene, sp_slice name, sp_vec3 centre,
                      const sp_earthwork_record *earthwork) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_container_record *container =
        add_account(scene, name, sp_point_domain(centre), NULL, sp_material_type_named("DIRT"));
    container->earthwork = sp_arena_copy(&scene->arena, earthwork, sizeof *earthwork);
    sp_lifetimes_end(&record->lifetimes, container->number, container->created);
    *sp_push(&record->earthworks) = container->number;
    add_input(scene, container, SP_EARTHWORK_PLANNED);
}

sp_container_record *sp_container_add(sp_scene *scene, sp_slice name, sp_domain shape,
                                      const sp_entity *carrier, const sp_material_type *type) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_container_record *container = add_account(scene, name, shape, carrier, type);
    container->is_pond = shape.kind == SP_POINT;
    if (carrier)
        add_carried(scene, container, sp_whole_object_of(carrier)->id);
    if (container->is_pond) {
        container->pond = record->ponds.count;
        *sp_push(&record->ponds) = container->number;
    } else if (type == sp_material_type_named("WATER")) {
        sp_container_collect_rain(scene, container);
    }
    return container;
}

sp_container_rating sp_rating_at(const sp_container_record *container, double time) {
    const uint32_t count = sp_count_until(&container->ratings, time);
    const double volume = container->is_pond ? INFINITY : sp_shape_volume(container);
    return count > 0 ? container->ratings.items[count - 1]
                     : (sp_container_rating){container->created, volume, volume, false};
}

double sp_capacity_at(const sp_container_record *container, double time) {
    const double limit = sp_rating_at(container, time).limit;
    return limit < INFINITY ? limit : sp_shape_volume(container);
}

void sp_container_rate(sp_scene *scene, sp_container_record *container,
                       sp_container_rating rating) {
    const sp_container_rating old = sp_rating_at(container, scene->clock.now);
    if (old.limit == rating.limit && old.full == rating.full && old.hidden == rating.hidden)
        return;
    rating.time = scene->clock.now;
    *sp_push(&container->ratings) = rating;
    if (old.limit != rating.limit)
        add_input(scene, container, SP_RATE_CHANGED);
}

void sp_container_stop_filling(sp_scene *scene, sp_container_record *container) {
    const sp_volume_schedule *schedule = &container->schedule;
    if (schedule->fillings.count > 0 && sp_last(&schedule->fillings)->end > scene->clock.now)
        add_input(scene, container, SP_FILL_STOPPED);
}

void sp_container_drain(sp_scene *scene, sp_container_record *container, double rate) {
    if (rate > 0)
        note_movement(scene);
    sp_change_now(&container->schedule.drains, scene->clock.now)->number = rate;
    add_input(scene, container, SP_RATE_CHANGED);
}

void sp_container_fill(sp_scene *scene, sp_container_record *container, double volume,
                       double duration) {
    const double now = scene->clock.now;
    const double end = sp_clock_after(scene, duration);
    if (container->is_pond)
        *sp_push(&scene->effects->deposit->pond_orders) =
            (sp_pond_order){now, end, volume, SP_NO_POND, container->pond, true, NULL};
    else
        *sp_push(&container->schedule.fillings) = (sp_filling){now, end, volume};
    note_movement(scene);
    add_input(scene, container, SP_FILL_STARTED);
}

static sp_location *current_place(const sp_scene *scene) {
    sp_location *place = sp_new(sp_location, 1);
    sp_call_location(scene->current.call, place);
    return place;
}

void sp_order_pumping(sp_scene *scene, const sp_container_record *from,
                      const sp_container_record *into, double volume, double end) {
    const bool is_checked = scene->motion_checker && from && from->is_pond;
    *sp_push(&scene->effects->deposit->pond_orders) =
        (sp_pond_order){.time = scene->clock.now,
                        .end = end,
                        .volume = volume,
                        .from = from ? from->pond : SP_NO_POND,
                        .into = into ? into->pond : SP_NO_POND,
                        .place = is_checked ? current_place(scene) : NULL};
    note_movement(scene);
}

static bool note_work(sp_scene *scene, sp_event *event) {
    scene->clock.last_work = event->time;
    return false;
}

void sp_note_flow_until(sp_scene *scene, double end) {
    scene->clock.has_flowed = true;
    sp_event *event = sp_new(sp_event, 1);
    *event = (sp_event){.time = end, .run = note_work};
    sp_event_queue_add(&scene->event_queue, event);
    sp_clock_note_busy(&scene->clock, end);
}

void sp_container_collect_rain(sp_scene *scene, sp_container_record *container) {
    if (container->rained_on < INFINITY)
        return;
    container->rained_on = scene->clock.now;
    add_input(scene, container, SP_RATE_CHANGED);
}

sp_deposit_source *sp_deposit_source_for(sp_scene *scene, const sp_fluid_record *fluid) {
    sp_deposit_record *record = scene->effects->deposit;
    const uint32_t number = fluid->entity->details->fluid;
    while (record->sources.count <= number)
        *sp_push(&record->sources) = NULL;
    if (!record->sources.items[number]) {
        record->sources.items[number] = sp_new_zeroed(sp_deposit_source, 1);
        record->sources.items[number]->discharge = SP_NOT_FOUND;
    }
    return record->sources.items[number];
}

const sp_deposit_source *sp_deposit_source_of(const sp_scene *scene, const sp_fluid_record *fluid) {
    const sp_deposit_record *record = scene->effects->deposit;
    const uint32_t number = fluid->entity->details->fluid;
    return number < record->sources.count ? record->sources.items[number] : NULL;
}

sp_deposit_setting sp_deposit_setting_at(const sp_scene *scene, const sp_fluid_record *fluid,
                                         double time) {
    const sp_deposit_source *source = sp_deposit_source_of(scene, fluid);
    const uint32_t count = source ? sp_count_until(&source->settings, time) : 0;
    return count > 0 ? source->settings.items[count - 1] : (sp_deposit_setting){0};
}

uint32_t sp_discharge_add(sp_scene *scene, sp_discharge discharge) {
    discharge.ended = INFINITY;
    discharge.left = 1;
    if (discharge.kind == SP_TOP_UP || discharge.kind == SP_TRANSFER)
        note_movement(scene);
    *sp_push(&scene->effects->deposit->discharges) = discharge;
    return scene->effects->deposit->discharges.count - 1;
}

static sp_discharge_details *details_of(sp_discharge *discharge) {
    if (!discharge->details)
        discharge->details = sp_new_zeroed(sp_discharge_details, 1);
    return discharge->details;
}

// How many of a discharge's spans after the first have started by a time.
static uint32_t later_spans_by(const sp_discharge *discharge, double time) {
    return discharge->details ? sp_count_until(&discharge->details->later_spans, time) : 0;
}

// The span in which a discharge flows at a time, or NULL.
static const sp_flow_span *span_at(const sp_discharge *discharge, double time) {
    const uint32_t later = later_spans_by(discharge, time);
    const sp_flow_span *span =
        later > 0 ? &discharge->details->later_spans.items[later - 1] : &discharge->first_span;
    return span->start <= time && time < span->end ? span : NULL;
}

double sp_flow_at(const sp_discharge *discharge, double time) {
    const sp_flow_span *span = span_at(discharge, time);
    return span ? span->flow : 0;
}

double sp_next_flow_change(const sp_discharge *discharge, double time) {
    const sp_flow_span *span = span_at(discharge, time);
    if (span)
        return span->end;
    if (time < discharge->first_span.start)
        return discharge->first_span.start;
    const uint32_t later = later_spans_by(discharge, time);
    return discharge->details && later < discharge->details->later_spans.count
               ? discharge->details->later_spans.items[later].start
               : INFINITY;
}

static sp_flow_span *add_span(sp_discharge *discharge) {
    sp_discharge_details *details = details_of(discharge);
    return sp_push(&details->later_spans);
}

static sp_flow_span *last_span(sp_discharge *discharge) {
    const bool has_later = discharge->details && discharge->details->later_spans.count > 0;
    return has_later ? sp_last(&discharge->details->later_spans) : &discharge->first_span;
}

static double share_left(const sp_discharge *discharge, double now) {
    const sp_flow_span *span = span_at(discharge, now);
    return discharge->left - (span ? span->flow * (now - span->start) : 0);
}

// The ledger follows a discharge that is flowing, so only a start from no flow is an input.
void sp_discharge_set(sp_scene *scene, uint32_t discharge, double flow) {
    sp_discharge *own = sp_discharge_of(scene, discharge);
    const double now = scene->clock.now;
    const double old_flow = sp_flow_at(own, now);
    if (old_flow == flow || own->ended <= now)
        return;
    note_movement(scene);
    own->left = share_left(own, now);
    sp_flow_span *span = last_span(own);
    span->end = fmin(span->end, now);
    if (flow == 0)
        return;
    if (span->start < span->end)
        span = add_span(own);
    *span = (sp_flow_span){now, INFINITY, flow};
    if (old_flow == 0)
        *sp_push(&scene->effects->deposit->inputs) =
            (sp_ledger_input){now, discharge, SP_FLOW_STARTED, 0};
}

void sp_discharge_over(sp_scene *scene, uint32_t discharge, double duration) {
    const double end = sp_clock_after(scene, duration);
    if (end <= scene->clock.now) {
        sp_discharge_finish(scene, discharge);
        return;
    }
    sp_discharge *own = sp_discharge_of(scene, discharge);
    sp_discharge_set(scene, discharge, own->left / (end - scene->clock.now));
    if (span_at(own, scene->clock.now))
        last_span(own)->end = end;
}

double sp_discharge_interrupt(sp_scene *scene, uint32_t discharge) {
    const double rest = last_span(sp_discharge_of(scene, discharge))->end - scene->clock.now;
    if (rest <= 0)
        return 0;
    sp_discharge_set(scene, discharge, 0);
    return rest;
}

void sp_discharge_finish(sp_scene *scene, uint32_t discharge) {
    sp_discharge *own = sp_discharge_of(scene, discharge);
    if (own->ended < INFINITY)
        return;
    sp_discharge_set(scene, discharge, 0);
    own->ended = scene->clock.now;
    if (own->left <= NEGLIGIBLE)
        return;
    if (own->fluid) {
        details_of(own)->birth = sp_new(sp_birth, 1);
        *own->details->birth = own->fluid->birth;
    }
    *sp_push(&scene->effects->deposit->inputs) =
        (sp_ledger_input){scene->clock.now, discharge, SP_REST_MOVED, 0};
}

bool sp_discharge_is_nearly_done(const sp_scene *scene, uint32_t discharge) {
    const sp_discharge *own = sp_discharge_of(scene, discharge);
    return share_left(own, scene->clock.now) <= fmax(own->rounding, 0) + NEGLIGIBLE;
}

void sp_discharge_check(sp_scene *scene, uint32_t discharge) {
    sp_discharge *own = sp_discharge_of(scene, discharge);
    if (!scene->motion_checker || sp_checked_place(own))
        return;
    details_of(own)->place = current_place(scene);
    own->details->keyword = scene->current.call->row->keyword;
}

void sp_set_flow(sp_scene *scene, const sp_fluid_record *fluid, double flow) {
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    source->flow = flow;
    if (source->discharge == SP_NOT_FOUND)
        source->discharge = sp_discharge_add(
            scene,
            (sp_discharge){.fluid = fluid, .into = SP_NO_CONTAINER, .from = SP_NO_CONTAINER});
    sp_discharge_set(scene, source->discharge, source->pours > 0 ? 0 : flow);
}

static bool is_spent(const sp_scene *scene, const sp_fluid_record *fluid,
                     sp_deposit_target target) {
    const double now = scene->clock.now;
    return !sp_container_exists(scene, sp_container_of(scene, target.container), now) ||
           (target.pour != SP_NOT_FOUND &&
            sp_discharge_of(scene, target.pour)->ended + fluid->birth.life < now);
}

static void push_target(const sp_scene *scene, sp_deposit_source *source,
                        sp_deposit_target target) {
    const sp_container_record *container = sp_container_of(scene, target.container);
    sp_target_place place = {SP_EVERYWHERE, NAN};
    if (container->obstacle.carrier == SP_NO_ID) {
        const sp_posed_container posed = sp_pose_container(scene, container, scene->clock.now);
        place = (sp_target_place){
            sp_extent_of(container->obstacle.domain.kind, posed.origin, &posed.axes),
            sp_container_centre(&posed, 0).y};
    }
    *sp_push(&source->targets) = target;
    *sp_push(&source->places) = place;
}

// Earlier physics keep their range, so the targets that are still in use are copied to a new range.
static void drop_spent_targets(const sp_scene *scene, const sp_fluid_record *fluid,
                               sp_deposit_source *source, sp_index_range *range) {
    uint32_t spent = 0;
    for (uint32_t i = range->first; i < range->end; i++)
        spent += is_spent(scene, fluid, source->targets.items[i]);
    if (2 * spent <= range->end - range->first)
        return;
    for (uint32_t i = range->first; i < range->end; i++) {
        const sp_deposit_target target = source->targets.items[i];
        if (!is_spent(scene, fluid, target))
            push_target(scene, source, target);
    }
    *range = (sp_index_range){range->end, source->targets.count};
}

bool sp_has_target(const sp_deposit_source *source, const sp_physics *physics, uint32_t container) {
    for (uint32_t i = physics->targets.first; i < physics->targets.end; i++)
        if (source->targets.items[i].container == container &&
            source->targets.items[i].pour == SP_NOT_FOUND)
            return true;
    return false;
}

void sp_add_target(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_target target) {
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    if (sp_has_target(source, sp_last(&fluid->physics), target.container))
        return;
    sp_index_range *range = &sp_new_physics(scene, fluid)->targets;
    drop_spent_targets(scene, fluid, source, range);
    push_target(scene, source, target);
    range->end = source->targets.count;
}

void sp_set_deposit_mode(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_mode mode,
                         double repose) {
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    *sp_push(&source->settings) = (sp_deposit_setting){scene->clock.now, mode, repose};
    sp_new_physics(scene, fluid)->ground_deposit = mode != SP_VANISHES;
    if (mode == SP_HEAPS)
        allow_earthmoving(scene);
}
