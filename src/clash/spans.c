#include "clash/spans.h"

#include "base/random.h"
#include "scene/buoyancy.h"
#include "scene/drape.h"

#define SHORT_TRAVEL 4.0            // metres
#define SHORTEST_SHARE (1.0 / 4096) // of a stage

static void let_go(sp_body_spans *spans) {
    if (--spans->users > 0)
        return;
    sp_release(&spans->all);
    free(spans);
}

void sp_shared_spans_release(sp_shared_spans *shared) {
    for (size_t i = 0; i < SP_COUNT_OF(shared->by_trip); i++)
        sp_dispose(&shared->by_trip[i], let_go);
}

void sp_body_drop_spans(sp_body *body) {
    sp_dispose(&body->spans, let_go);
}

sp_body_span sp_span_of(const sp_swept_mesh *mesh) {
    const sp_sweep *sweep = &mesh->sweep;
    const sp_mesh_box *box = &mesh->tree->root;
    const sp_vec3 stray = {sweep->stray.level, sweep->stray.vertical, sweep->stray.level};
    sp_vec3 centres[2];
    sp_vec3 halves[2];
    for (int end = 0; end < 2; end++) {
        const sp_mat3 *axes = &sweep->ends[end].axes;
        const sp_mat3 spread = {sp_absolute(axes->x), sp_absolute(axes->y), sp_absolute(axes->z)};
        centres[end] = sp_point_in_world(&sweep->ends[end], box->centre);
        halves[end] = sp_add(sp_apply(&spread, box->half), stray);
    }
    const double travel = sp_distance(centres[0], centres[1]) + sp_length(stray);
    return (sp_body_span){
        .low = sp_vec3_min(sp_subtract(centres[0], halves[0]), sp_subtract(centres[1], halves[1])),
        .high = sp_vec3_max(sp_add(centres[0], halves[0]), sp_add(centres[1], halves[1])),
        .travel = travel > SHORT_TRAVEL ? (float)travel : 0};
}

// The path's segment, if a body does nothing else in its stage than go the whole of that.
static const sp_segment *only_trip(const sp_body *body) {
    const sp_entity *object = body->part.object;
    const sp_segment *trip = sp_segment_at(&object->tracks[SP_POSITION], body->stage.from);
    if (body->moving_tracks != 1 || !trip ||
        (trip->flags & (SP_ON_PATH | SP_FOLLOWS)) != SP_ON_PATH)
        return NULL;
    return trip->start == body->stage.from && trip->end == body->stage.to ? trip : NULL;
}

// All that decides where a trip takes a body, however long the trip takes.
static uint64_t digest_of_trip(const sp_scene *scene, const sp_body *body,
                               const sp_part_frame *start) {
    const sp_segment *trip = only_trip(body);
    if (!trip)
        return 0;
    const sp_entity *object = body->part.object;
    const double time = body->stage.from;
    const bool draped = sp_is_draped(scene, object, trip, time);
    const uint64_t route = SP_HASH_VALUES(
        sp_hash_bytes(0, start, sizeof *start), trip->way, trip->flags & ~SP_JUMPS,
        trip->acceleration, trip->from, trip->to, sp_way_of(scene, trip, time).offset,
        sp_guide_point_at(scene, object, time), sp_class_number(scene, object, time),
        draped ? 1.0 + sp_count_until(&scene->terrains, time) : 0,
        sp_follows_sea(scene, object, trip, time) ? sp_sea_level_at(scene, time) : 0);
    return sp_hash_word(sp_hash_word(route, (uint64_t)body->tree->node), body->tree->joined) | 1;
}

static sp_body_spans *make_spans(const sp_swept_mesh *mesh, uint64_t trip) {
    const sp_body_span whole = sp_span_of(mesh);
    const sp_body_spans spans = {{sp_duplicate(&whole, sizeof whole), 1, 1}, trip, .users = 1};
    return sp_duplicate(&spans, sizeof spans);
}

// A trip's own slot among a few, or else the slot that has the fewest users.
static sp_body_spans **slot_for(sp_shared_spans *shared, uint64_t trip) {
    enum { WAYS = 4 };
    sp_body_spans **slots =
        &shared->by_trip[trip / 2 % (SP_COUNT_OF(shared->by_trip) / WAYS) * WAYS];
    sp_body_spans **least = slots;
    for (sp_body_spans **slot = slots; slot < slots + WAYS; slot++) {
        if (!*slot || (*slot)->trip == trip)
            return slot;
        least = (*slot)->users < (*least)->users ? slot : least;
    }
    return least;
}

bool sp_body_take_spans(sp_sweeper *sweeper, sp_shared_spans *shared, sp_body *body) {
    const double since = body->stage.from;
    sp_swept_mesh mesh = sp_body_sweep(sweeper, body, since, (sp_interval){since, since});
    const sp_body_span start = sp_span_of(&mesh);
    if (!mesh.sweep.visible || !isfinite(sp_distance(start.low, start.high)))
        return false;
    const uint64_t trip = digest_of_trip(sweeper->scene, body, &mesh.sweep.ends[0]);
    sp_body_spans **slot = slot_for(shared, trip);
    if (*slot && (*slot)->trip == trip) {
        body->spans = *slot;
        body->spans->users++;
        return true;
    }
    if (body->moving_tracks > 0)
        mesh = sp_body_sweep(sweeper, body, since, body->stage);
    body->spans = make_spans(&mesh, trip);
    if (trip) {
        sp_dispose(slot, let_go);
        *slot = body->spans;
        body->spans->users++;
    }
    return true;
}

// Two halves bound a motion more tightly than their whole did.
static void tighten_spans(sp_body_span *all, uint32_t number) {
    for (sp_body_span *span = &all[number];; span = &all[span->whole]) {
        const sp_body_span *halves = &all[span->halves];
        span->low = sp_vec3_max(span->low, sp_vec3_min(halves[0].low, halves[1].low));
        span->high = sp_vec3_min(span->high, sp_vec3_max(halves[0].high, halves[1].high));
        if (span == all)
            return;
    }
}

void sp_add_span_halves(sp_sweeper *sweeper, const sp_body *body, sp_timed_span span) {
    const double times[] = {span.during.from, (span.during.from + span.during.to) / 2,
                            span.during.to};
    if (times[2] - times[0] < SHORTEST_SHARE * (body->stage.to - body->stage.from))
        return;
    sp_body_spans *spans = body->spans;
    for (int half = 0; half < 2; half++) {
        const sp_swept_mesh mesh = sp_body_sweep(sweeper, body, body->stage.from,
                                                 (sp_interval){times[half], times[half + 1]});
        *sp_push(&spans->all) = sp_span_of(&mesh);
        sp_last(&spans->all)->whole = span.number;
    }
    spans->all.items[span.number].halves = spans->all.count - 2;
    tighten_spans(spans->all.items, span.number);
}
