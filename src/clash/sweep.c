// Each quantity is a straight line in time, plus a bounded stray. The product of two such
// quantities strays by a quarter of the product of their changes, plus each one's stray times the
// other's size. A rotation through an angle strays from its chord by an eighth of the angle
// squared.
#include "clash/sweep.h"

#include "scene/drape.h"

// Corners and uneven ground have only loose bounds. Over less travel than this, in metres, the
// stray is measured instead: past one corner or step it is at most twice what it is halfway.
#define MEASURED_TRAVEL 2.0
#define STEEPEST_GROUND 4.0 // rise for each metre
#define TILT_RATE 0.5       // radians that uneven ground may tilt an object in a metre
#define TURNING_RADIUS 5.0  // metres from an object's origin to its wheels

// How much a number changes, and how far it strays.
typedef struct variation {
    double change, stray;
} variation;

typedef struct sweep_query {
    sp_sweeper *sweeper;
    const sp_scene *scene;
    double since;
    sp_interval during;
} sweep_query;

// An entity's own motion, in its parent's frame. Angles are in radians.
typedef struct local_motion {
    sp_local ends[2];
    sp_vec3 stray, scale_stray;
    variation heading, lean; // `lean` is pitch and roll together
    const sp_segment *slung; // the position, if that is an offset from a hook
} local_motion;

// The motion of a frame in the world.
typedef struct frame_motion {
    sp_pose ends[2];
    sp_stray stray;
    sp_vec3 stretch_stray;
    variation turn, tilt; // of the whole rotation, and of how it sets heights
} frame_motion;

void sp_sweeper_release(sp_sweeper *sweeper) {
    sp_each(path, &sweeper->paths) {
        free(path->by_point);
    }
    sp_release(&sweeper->paths);
}

static sp_moment moment_at(const sweep_query *query, double time) {
    return (sp_moment){query->since, time - query->since};
}

static sp_moment end_of(const sweep_query *query, int end) {
    return moment_at(query, end ? query->during.to : query->during.from);
}

static void add_variation(variation *sum, variation more, double factor) {
    sum->change += more.change * factor;
    sum->stray += more.stray * factor;
}

// A segment never turns back, and its second derivative bounds its stray.
static variation variation_of(const sweep_query *query, const sp_segment *segment) {
    if (!segment || segment->end <= query->since)
        return (variation){0};
    const sp_interval during = query->during;
    const double change =
        fabs(sp_segment_value(segment, during.to) - sp_segment_value(segment, during.from));
    const double speeding = fabs((double)segment->acceleration) / SP_FULL_ACCELERATION;
    const double bend = segment->flags & SP_EASED
                            ? 6 * (1 + speeding) * (1 + speeding) + 3 * speeding
                            : 2 * speeding;
    const double share = (during.to - during.from) / (segment->end - segment->start);
    return (variation){change,
                       fmin(change, fabs(segment->to - segment->from) * bend * share * share / 8)};
}

static void add_angle(const sweep_query *query, const sp_entity *entity, sp_channel channel,
                      variation *sum) {
    sp_segment step;
    const sp_segment *segment = sp_motion_at(&entity->tracks[channel], query->since, &step);
    add_variation(sum, variation_of(query, segment), 1 / SP_DEGREES_PER_RADIAN);
}

static sp_vec3 stray_on_leg(const sweep_query *query, const sp_segment *segment) {
    const sp_leg *leg = &query->scene->legs.items[segment->way];
    return sp_times(sp_absolute(sp_subtract(leg->to, leg->from)),
                    variation_of(query, segment).stray);
}

static sp_path_turning measure_turning(const sp_polyline *line) {
    sp_path_turning turning = {sp_new_zeroed(double, line->count), true};
    sp_angles before = {0};
    for (uint32_t i = 0; i + 1 < line->count; i++) {
        const sp_vec3 leg = sp_subtract(line->points[i + 1], line->points[i]);
        const sp_angles along = {sp_heading_of(leg), sp_pitch_of(leg), 0};
        const double corner =
            fabs(sp_wrap(along.heading - before.heading)) + fabs(along.pitch - before.pitch);
        turning.by_point[i] = i > 0 ? turning.by_point[i - 1] + corner / SP_DEGREES_PER_RADIAN : 0;
        turning.by_point[i + 1] = turning.by_point[i];
        turning.level &= leg.y == 0;
        before = along;
    }
    return turning;
}

static const sp_path_turning *turning_of(sp_sweeper *sweeper, uint32_t path) {
    while (sweeper->paths.count <= path)
        *sp_push(&sweeper->paths) = (sp_path_turning){0};
    sp_path_turning *turning = &sweeper->paths.items[path];
    if (!turning->by_point)
        *turning = measure_turning(&sweeper->scene->paths.items[path]->line);
    return turning;
}

// The turning between two distances along a way. A smooth way starts to turn a point early.
static double turning_between(const sp_path_turning *turning, const sp_way *way, double from,
                              double to) {
    const sp_polyline *line = way->line;
    const double ends[] = {way->reversed ? line->length - to : from,
                           way->reversed ? line->length - from : to};
    double turned[2];
    for (int end = 0; end < 2; end++) {
        const int64_t passed =
            sp_array_count_until(line->distances, line->count, sizeof(double), ends[end]);
        const int64_t point = passed - 1 + (int64_t)line->smooth * (2 * end - 1);
        turned[end] = turning->by_point[CLAMP(point, 0, line->count - 1)];
    }
    return turned[1] - turned[0];
}

// What corners and uneven ground may add to a motion.
typedef struct unevenness {
    double travel, turning, offset;
    bool climbs, on_terrain;
} unevenness;

static unevenness follow_way(const sweep_query *query, const sp_entity *entity,
                             const sp_segment *position, local_motion *motion) {
    const sp_scene *scene = query->scene;
    const sp_segment *lead = position;
    while (lead->flags & SP_FOLLOWS)
        lead = sp_leader_travel(scene, lead, query->since);
    const variation travel = variation_of(query, lead);
    if (travel.change == 0)
        return (unevenness){0};
    const sp_way way = sp_way_of(scene, position, query->since);
    const sp_path_turning *turning = turning_of(query->sweeper, position->way);
    const double from = fmin(sp_travel_at(scene, position, end_of(query, 0)),
                             sp_travel_at(scene, position, end_of(query, 1)));
    const double margin = sp_guide_point_at(scene, entity, query->since) + 3 * fabs(way.offset);
    const double turned =
        turning_between(turning, &way, from - margin, from + travel.change + margin);
    const sp_vec3 chord = sp_subtract(motion->ends[1].position, motion->ends[0].position);
    motion->stray = sp_times(sp_absolute(chord), travel.stray / travel.change);
    return (unevenness){travel.change, turned > 1e-9 ? turned : 0, fabs(way.offset),
                        !turning->level, false};
}

static variation measured_angle(double first, double middle, double last) {
    const double change = sp_wrap(last - first);
    return (variation){fabs(change), 2 * fabs(sp_wrap(middle - first) - change / 2)};
}

static void measure_unevenness(const sweep_query *query, const sp_entity *entity,
                               local_motion *motion) {
    const double halfway = (query->during.from + query->during.to) / 2;
    const sp_local middle = sp_local_at(query->scene, entity, moment_at(query, halfway));
    const sp_local *ends = motion->ends;
    const sp_vec3 aside =
        sp_subtract(middle.position, sp_vec3_mix(ends[0].position, ends[1].position, 0.5));
    motion->stray = sp_add(motion->stray, sp_times(sp_absolute(aside), 2));
    const sp_angles a = ends[0].angles;
    const sp_angles b = middle.angles;
    const sp_angles c = ends[1].angles;
    const double radians = 1 / SP_DEGREES_PER_RADIAN;
    add_variation(&motion->heading, measured_angle(a.heading, b.heading, c.heading), radians);
    add_variation(&motion->lean, measured_angle(a.pitch, b.pitch, c.pitch), radians);
    add_variation(&motion->lean, measured_angle(a.roll, b.roll, c.roll), radians);
}

static void bound_unevenness(const unevenness *uneven, local_motion *motion) {
    const double aside = uneven->travel * fmin(uneven->turning / 4, 0.5) +
                         uneven->offset * fmin(2 * uneven->turning, 4);
    const double rough = uneven->on_terrain ? uneven->travel : 0;
    const double rise = (uneven->climbs ? aside : 0) + rough * STEEPEST_GROUND / 2;
    const double tilt = (uneven->climbs ? uneven->turning : 0) + fmin(rough * TILT_RATE, 1);
    motion->stray = sp_add(motion->stray, (sp_vec3){aside / SP_SQRT2, rise, aside / SP_SQRT2});
    add_variation(&motion->heading, (variation){1, 1}, uneven->turning);
    add_variation(&motion->lean, (variation){1, 1}, tilt);
}

static void add_blending(const sweep_query *query, const sp_entity *entity, local_motion *motion) {
    const sp_segment *blend = sp_segment_at(sp_track_of(entity, SP_BLEND), query->since);
    const sp_leg *offsets = &query->scene->legs.items[blend->way];
    const variation left = variation_of(query, blend);
    const sp_vec3 turn = sp_times(sp_absolute(offsets->to), 1 / SP_DEGREES_PER_RADIAN);
    motion->stray = sp_add(motion->stray, sp_times(sp_absolute(offsets->from), 2 * left.stray));
    add_variation(&motion->heading, left, turn.x);
    add_variation(&motion->lean, left, turn.y + turn.z);
}

static void add_travel(const sweep_query *query, const sp_entity *entity,
                       const sp_segment *position, local_motion *motion) {
    unevenness uneven = {0};
    if (position->flags & SP_ON_PATH) {
        uneven = follow_way(query, entity, position, motion);
    } else {
        motion->stray = stray_on_leg(query, position);
        uneven.travel = sp_distance(motion->ends[0].position, motion->ends[1].position);
    }
    uneven.on_terrain = sp_is_draped(query->scene, entity, position, query->since) &&
                        sp_terrain_at(query->scene, query->since);
    uneven.travel += uneven.on_terrain ? TURNING_RADIUS * motion->heading.change : 0;
    if (position->flags & SP_BLENDED)
        add_blending(query, entity, motion);
    if (uneven.travel == 0 || (uneven.turning == 0 && !uneven.on_terrain))
        return;
    if (uneven.travel <= MEASURED_TRAVEL)
        measure_unevenness(query, entity, motion);
    else
        bound_unevenness(&uneven, motion);
}

// `entity` is NULL for a part that no statement has named.
static local_motion local_motion_of(const sweep_query *query, const sp_entity *entity) {
    static const sp_local rest = {.scale = {1, 1, 1}, .parent = SP_NO_ID};
    local_motion motion = {.ends = {rest, rest}};
    if (!entity)
        return motion;
    for (int end = 0; end < 2; end++)
        motion.ends[end] = sp_local_at(query->scene, entity, end_of(query, end));
    add_angle(query, entity, SP_HEADING, &motion.heading);
    add_angle(query, entity, SP_PITCH, &motion.lean);
    add_angle(query, entity, SP_ROLL, &motion.lean);
    const sp_segment *scale = sp_segment_at(sp_track_of(entity, SP_SCALE), query->since);
    if (scale)
        motion.scale_stray = stray_on_leg(query, scale);
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], query->since);
    if (position)
        add_travel(query, entity, position, &motion);
    motion.slung = position && position->flags & SP_SLUNG ? position : NULL;
    return motion;
}

static bool stays_upright(const frame_motion *frame) {
    return frame->tilt.change == 0 && frame->ends[0].rotation.y.y > 1 - 1e-12;
}

// The variation of a rotation after one more turn. No two rotations differ by more than 2.
static variation turned_by(variation outer, variation angle) {
    const double own = angle.stray + angle.change * angle.change / 8;
    return (variation){fmin(outer.change + angle.change, 2),
                       fmin(outer.stray + own + outer.change * angle.change / 4, 2)};
}

static void turn_within(frame_motion *frame, const frame_motion *parent, const local_motion *own) {
    variation whole = own->heading;
    add_variation(&whole, own->lean, 1);
    frame->turn = turned_by(parent->turn, whole);
    frame->tilt = turned_by(parent->tilt, stays_upright(parent) ? own->lean : whole);
}

// A vector that goes from `ends[0]` to `ends[1]`.
typedef struct moving_vector {
    sp_vec3 ends[2], stray;
} moving_vector;

static sp_vec3 largest_of(const moving_vector *v) {
    return sp_add(sp_vec3_max(sp_absolute(v->ends[0]), sp_absolute(v->ends[1])), v->stray);
}

static moving_vector product_of(const moving_vector *a, const moving_vector *b) {
    const sp_vec3 changes = sp_absolute(
        sp_stretch(sp_subtract(a->ends[1], a->ends[0]), sp_subtract(b->ends[1], b->ends[0])));
    const sp_vec3 strays =
        sp_add(sp_stretch(a->stray, largest_of(b)), sp_stretch(b->stray, largest_of(a)));
    return (moving_vector){{sp_stretch(a->ends[0], b->ends[0]), sp_stretch(a->ends[1], b->ends[1])},
                           sp_add(strays, sp_times(changes, 0.25))};
}

static moving_vector stretch_of(const frame_motion *frame) {
    return (moving_vector){{frame->ends[0].stretch, frame->ends[1].stretch}, frame->stretch_stray};
}

// The stray of a point that is `offset` metres along a frame's axes, from an origin that strays.
static sp_stray stray_at(const frame_motion *frame, sp_stray origin, const moving_vector *offset) {
    const sp_vec3 largest = largest_of(offset);
    const sp_vec3 change = sp_subtract(offset->ends[1], offset->ends[0]);
    if (stays_upright(frame))
        return (sp_stray){origin.level + frame->turn.stray * sp_length_xz(largest) +
                              frame->turn.change * sp_length_xz(change) / 4 +
                              sp_length_xz(offset->stray),
                          origin.vertical + offset->stray.y};
    const double reach = sp_length(largest);
    const double shift = sp_length(change) / 4;
    const double own = sp_length(offset->stray);
    return (sp_stray){origin.level + frame->turn.stray * reach + frame->turn.change * shift + own,
                      origin.vertical + frame->tilt.stray * reach + frame->tilt.change * shift +
                          own};
}

static moving_vector position_of(const local_motion *own, sp_vec3 at_rest) {
    return (moving_vector){
        {sp_add(own->ends[0].position, at_rest), sp_add(own->ends[1].position, at_rest)},
        own->stray};
}

static void move_within(frame_motion *frame, const frame_motion *parent, const local_motion *own,
                        sp_vec3 at_rest) {
    const moving_vector stretch = stretch_of(parent);
    const moving_vector position = position_of(own, at_rest);
    const moving_vector offset = product_of(&stretch, &position);
    turn_within(frame, parent, own);
    frame->stray = stray_at(parent, parent->stray, &offset);
}

static frame_motion entity_motion(const sweep_query *query, sp_id id);

// A slung load goes with its hook, and turns only within its `usual` frame.
static void hang_from_hook(const sweep_query *query, frame_motion *frame, const frame_motion *usual,
                           const local_motion *own) {
    const sp_leg *leg = &query->scene->legs.items[own->slung->way];
    moving_vector offset = {.stray = own->stray};
    offset.ends[0] =
        sp_vec3_mix(leg->from, leg->to, sp_segment_value(own->slung, query->during.from));
    offset.ends[1] =
        sp_vec3_mix(leg->from, leg->to, sp_segment_value(own->slung, query->during.to));
    const bool has_hook =
        sp_exists_at(query->scene->entities.items[own->slung->parent], query->since);
    turn_within(frame, usual, own);
    frame->stray = stray_at(
        frame, has_hook ? entity_motion(query, own->slung->parent).stray : (sp_stray){0}, &offset);
}

// An object with no parent is not posed twice. Its pose here says nothing of hiding.
static sp_pose pose_from(const sweep_query *query, const sp_entity *object, const sp_local *local,
                         int end) {
    if (local->parent != SP_NO_ID)
        return sp_pose_at(query->scene, object, end_of(query, end));
    return (sp_pose){.position = local->position,
                     .rotation = sp_rotation(local->angles),
                     .angles = local->angles,
                     .scale = local->scale,
                     .stretch = local->scale};
}

static frame_motion object_motion(const sweep_query *query, const sp_entity *object) {
    static const frame_motion world = {.ends = {{.rotation.y.y = 1}}};
    const local_motion own = local_motion_of(query, object);
    frame_motion frame = {.stretch_stray = own.scale_stray};
    for (int end = 0; end < 2; end++)
        frame.ends[end] = pose_from(query, object, &own.ends[end], end);
    if (own.slung) {
        hang_from_hook(query, &frame, &world, &own);
    } else if (own.ends[0].parent == SP_NO_ID) {
        turn_within(&frame, &world, &own);
        frame.stray = (sp_stray){sp_length_xz(own.stray), own.stray.y};
    } else {
        const frame_motion parent = entity_motion(query, own.ends[0].parent);
        move_within(&frame, &parent, &own, (sp_vec3){0});
    }
    return frame;
}

static frame_motion node_motion(const sweep_query *query, sp_object_node part,
                                const sp_model *model, const frame_motion *whole) {
    if (part.node == 0)
        return *whole;
    const sp_part *shape = &model->parts[part.node];
    const frame_motion above =
        node_motion(query, (sp_object_node){part.object, shape->parent}, model, whole);
    const sp_entity *record = sp_part_record(part.object, shape->name);
    const local_motion own = local_motion_of(query, record);
    const moving_vector scale = {{own.ends[0].scale, own.ends[1].scale}, own.scale_stray};
    const moving_vector outer = stretch_of(whole);
    frame_motion frame = {.stretch_stray = product_of(&scale, &outer).stray};
    for (int end = 0; end < 2; end++)
        frame.ends[end] = sp_part_pose(query->scene, model, part.node, &whole->ends[end],
                                       &above.ends[end], record, end_of(query, end));
    const sp_vec3 at_rest =
        sp_subtract(sp_vec3_load(shape->pivot), sp_vec3_load(model->parts[shape->parent].pivot));
    if (own.slung)
        hang_from_hook(query, &frame, &above, &own);
    else
        move_within(&frame, &above, &own, at_rest);
    return frame;
}

static frame_motion part_motion(const sweep_query *query, sp_object_node part) {
    const frame_motion whole = object_motion(query, part.object);
    if (part.node == 0)
        return whole;
    return node_motion(query, part, sp_class_at(query->scene, part.object, query->since)->model,
                       &whole);
}

static frame_motion entity_motion(const sweep_query *query, sp_id id) {
    return part_motion(query,
                       sp_node_of(query->scene, query->scene->entities.items[id], query->since));
}

sp_object_node sp_node_of(const sp_scene *scene, const sp_entity *entity, double time) {
    if (entity->kind != SP_PART)
        return (sp_object_node){entity, 0};
    const sp_entity *owner = entity->details->owner;
    const int node = sp_find_node(sp_class_at(scene, owner, time)->model,
                                  sp_slice_of(entity->details->part_name));
    return (sp_object_node){owner, MAX(node, 0)};
}

static sp_sweep sweep_between(const sp_pose *first, const sp_pose *last, sp_stray stray) {
    return (sp_sweep){{{first->position, sp_axes_of(first)}, {last->position, sp_axes_of(last)}},
                      first->rotation,
                      stray,
                      first->placed && !first->hidden};
}

sp_sweep sp_sweep_of(sp_sweeper *sweeper, sp_object_node part, sp_vec3 extent, double since,
                     sp_interval during) {
    const sweep_query query = {sweeper, sweeper->scene, since, during};
    if (during.from == during.to) {
        const sp_pose whole = sp_pose_at(query.scene, part.object, end_of(&query, 0));
        const sp_pose pose =
            sp_node_pose(query.scene, part.object, &whole, part.node, end_of(&query, 0));
        return sweep_between(&pose, &pose, (sp_stray){0});
    }
    const frame_motion frame = part_motion(&query, part);
    const moving_vector stretch = stretch_of(&frame);
    const moving_vector corner = product_of(&stretch, &(moving_vector){.ends = {extent, extent}});
    return sweep_between(&frame.ends[0], &frame.ends[1], stray_at(&frame, frame.stray, &corner));
}
