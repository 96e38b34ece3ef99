#include "scene/layout.h"

#include "scene/drape.h"

// Past this many boxes, each object or terrain adds only its bounds, so that loading stays quick.
enum { DETAILED_BOXES = 8192 };

// Parked objects are left out when the rest of the site is this many metres away, and this many
// times the size of both groups.
static const double least_gap = 500, least_gap_in_sizes = 8;

struct sp_site_layout {
    sp_site_boxes boxes; // of what never moves, and of objects in the instants that are over
    sp_indices subjects; // the objects that statements have named at `instant`
    double instant;
    sp_site_summary opening;
    uint64_t revision; // of the recording when `opening` was worked out; 0 for never
};

sp_site_layout *sp_layout_create(void) {
    return sp_new_zeroed(sp_site_layout, 1);
}

void sp_layout_destroy(sp_site_layout *layout) {
    sp_release(&layout->boxes);
    sp_release(&layout->subjects);
    free(layout);
}

void sp_layout_box(sp_scene *scene, sp_vec3 low, sp_vec3 high) {
    const sp_vec3 half = sp_times(sp_subtract(high, low), 0.5);
    if (sp_layout_is_open(scene))
        *sp_push(&scene->layout->boxes) = (sp_site_box){
            .centre = sp_add(low, half), .half = {.x.x = half.x, .y.y = half.y, .z.z = half.z}};
}

void sp_layout_count_earthwork(sp_scene *scene) {
    scene->layout->opening.earthworks += sp_layout_is_open(scene);
}

void sp_layout_point(sp_scene *scene, sp_vec3 point) {
    sp_layout_box(scene, point, point);
}

void sp_layout_polyline(sp_scene *scene, const sp_polyline *line) {
    for (uint32_t i = 0; i < line->count; i++)
        sp_layout_point(scene, line->points[i]);
}

void sp_layout_ground(sp_scene *scene, const sp_terrain *terrain, sp_vec3 low, sp_vec3 high) {
    enum { STEPS = 24 };
    if (!sp_layout_is_open(scene) || scene->layout->boxes.count > DETAILED_BOXES) {
        sp_layout_box(scene, low, high);
        return;
    }
    for (int row = 0; row <= STEPS; row++)
        for (int column = 0; column <= STEPS; column++) {
            const double x = sp_mix(low.x, high.x, (double)column / STEPS);
            const double z = sp_mix(low.z, high.z, (double)row / STEPS);
            sp_layout_point(scene, (sp_vec3){x, sp_terrain_height(terrain, x, z), z});
        }
}

enum { TURN_STEPS = 8 };

// In metres. An object is parked if it stands at the origin, has its shape near there too, and is
// not on a journey of a length that a site could hold.
static const double at_origin = 1, near_origin = 200, longest_journey = 5e4;

typedef struct box_collector {
    sp_site_boxes *boxes;
    const sp_scene *scene;
    sp_moment moment;
    bool parked;
    int children_left; // how many more attached objects may be visited
} box_collector;

static void add_box(const box_collector *collector, const sp_pose *pose, sp_vec3 low,
                    sp_vec3 high) {
    const sp_vec3 half = sp_times(sp_subtract(high, low), 0.5);
    const sp_mat3 axes = sp_axes_of(pose);
    const sp_vec3 centre = sp_to_world(pose, sp_vec3_mix(low, high, 0.5));
    *sp_push(collector->boxes) = (sp_site_box){
        centre,
        {sp_times(axes.x, half.x), sp_times(axes.y, half.y), sp_times(axes.z, half.z)},
        collector->parked && sp_length_xz(centre) < near_origin};
}

static void add_parts(const box_collector *collector, const sp_entity *object,
                      const sp_model *model, const sp_pose *whole) {
    SP_ARRAY(sp_pose) poses = {0};
    sp_reserve(&poses, model->part_count);
    for (size_t node = 0; node < model->part_count; node++) {
        const sp_part *part = &model->parts[node];
        sp_pose *pose = &poses.items[node];
        *pose = node == 0 ? *whole
                          : sp_part_pose(collector->scene, model, (int)node, whole,
                                         &poses.items[part->parent],
                                         sp_part_record(object, part->name), collector->moment);
        if (part->mesh_count > 0 && !pose->hidden)
            add_box(collector, pose, (sp_vec3){part->low[0], part->low[1], part->low[2]},
                    (sp_vec3){part->high[0], part->high[1], part->high[2]});
    }
    sp_release(&poses);
}

// Particles that fall are taken to stop at the ground.
static void add_spray(const box_collector *collector, sp_vec3 source, sp_vec3 reach) {
    const sp_pose upright = {.position = source, .rotation = SP_IDENTITY, .stretch = {1, 1, 1}};
    const double ground = sp_terrain_height(sp_terrain_at(collector->scene, collector->moment.time),
                                            source.x, source.z);
    const double drop = fmin(reach.x, fmax(source.y - ground, 0));
    add_box(collector, &upright, (sp_vec3){-reach.z, -drop, -reach.z},
            (sp_vec3){reach.z, reach.y, reach.z});
}

static bool is_transparent(const sp_entity *object, sp_moment moment) {
    const sp_segment *fade = sp_segment_at(sp_track_of(object, SP_OPACITY), moment.time);
    return fade && sp_segment_value(fade, moment.time + moment.lead) <= 0;
}

static void add_shape(const box_collector *collector, const sp_entity *object,
                      const sp_pose *pose) {
    const sp_class *class = sp_class_at(collector->scene, object, collector->moment.time);
    if (!class)
        add_spray(collector, pose->position, object->live->reach);
    else if (is_transparent(object, collector->moment))
        return;
    else if (collector->boxes->count + class->model->part_count <= DETAILED_BOXES)
        add_parts(collector, object, class->model, pose);
    else
        add_box(collector, pose, sp_vec3_load(class->model->low), sp_vec3_load(class->model->high));
}

// Adds an object, at its pose, and all that is attached to the object or to its parts.
static void add_subtree(box_collector *collector, const sp_entity *object, const sp_pose *pose) {
    if (!pose->placed || pose->hidden)
        return;
    add_shape(collector, object, pose);
    const uint32_t parts = object->details ? object->details->parts.count : 0;
    for (uint32_t i = 0; i <= parts; i++) {
        const sp_entity *parent = i == 0 ? object : object->details->parts.items[i - 1];
        for (const sp_entity *child = parent->live->first_child;
             child && collector->children_left-- > 0; child = child->live->next_sibling) {
            const sp_pose attached = sp_pose_at(collector->scene, child, collector->moment);
            add_subtree(collector, child, &attached);
        }
    }
}

static bool is_parked(const sp_scene *scene, const sp_entity *object, sp_vec3 position,
                      sp_moment moment) {
    const sp_entity *root = object;
    while (root->live->parent)
        root = sp_whole_object_of(root->live->parent);
    if (sp_length_xz(root == object ? position : sp_pose_at(scene, root, moment).position) >=
        at_origin)
        return false;
    const sp_vec3 from = sp_pose_at(scene, root, SP_AT(moment.time)).position;
    const sp_vec3 to = sp_pose_at(scene, root, (sp_moment){moment.time, INFINITY}).position;
    const double journey = sp_length_xz(sp_subtract(to, from));
    return journey < at_origin || journey > longest_journey;
}

static void add_object_at(sp_site_boxes *boxes, const sp_scene *scene, const sp_entity *object,
                          sp_moment moment) {
    const sp_pose pose = sp_pose_at(scene, object, moment);
    box_collector collector = {boxes, scene, moment,
                               is_parked(scene, object, pose.position, moment),
                               DETAILED_BOXES - (int)MIN(boxes->count, DETAILED_BOXES)};
    add_subtree(&collector, object, &pose);
}

// Adds an object and its attachments, as they are at `time` and as their motions will take them.
static void add_object(sp_site_boxes *boxes, const sp_scene *scene, const sp_entity *object,
                       double time) {
    add_object_at(boxes, scene, object, SP_AT(time));
    if (object->live->parent || sp_end_of_motions(object, time, 0, SP_CHANNELS - 1) > time)
        add_object_at(boxes, scene, object, (sp_moment){time, INFINITY});
    // A jib that slews reaches farther on the way than at either end.
    const double turn = sp_end_of_motions(object, time, SP_HEADING, SP_ROLL) - time;
    for (int step = 1; turn > 0 && step < TURN_STEPS && boxes->count < DETAILED_BOXES; step++)
        add_object_at(boxes, scene, object, (sp_moment){time, turn * step / TURN_STEPS});
}

// Adds each leg, with the greatest width that the path has had.
static void add_path(sp_site_boxes *boxes, const sp_scene *scene, const sp_path *path) {
    const sp_terrain *terrain = sp_terrain_at(scene, scene->clock.now);
    const bool draped = sp_number_at(&path->draped, scene->clock.now, 0) != 0;
    double width = 0;
    sp_each(change, &path->width) {
        width = fmax(width, change->number);
    }
    for (uint32_t i = 1; i < path->line.count; i++) {
        sp_vec3 ends[] = {path->line.points[i - 1], path->line.points[i]};
        for (int end = 0; draped && end < 2; end++)
            ends[end].y = sp_terrain_height(terrain, ends[end].x, ends[end].z);
        const sp_vec3 along = sp_times(sp_subtract(ends[1], ends[0]), 0.5);
        const sp_vec3 across = sp_times(sp_normalize((sp_vec3){-along.z, 0, along.x}), width / 2);
        *sp_push(boxes) =
            (sp_site_box){.centre = sp_add(ends[0], along), .half = {.x = along, .z = across}};
    }
}

static void add_subjects(const sp_scene *scene, sp_site_boxes *boxes) {
    sp_each(id, &scene->layout->subjects) {
        const sp_entity *object = scene->entities.items[*id];
        if (object->live)
            add_object(boxes, scene, object, scene->layout->instant);
    }
}

// A model's objects often wait at the origin until they are sent to survey coordinates.
static void leave_out_parked(sp_site_boxes *boxes) {
    enum { REST, PARKED };
    sp_vec3 low[] = {{INFINITY, 0, INFINITY}, {0, 0, 0}};
    sp_vec3 high[] = {{-INFINITY, 0, -INFINITY}, {0, 0, 0}};
    sp_each(box, boxes) {
        const sp_vec3 reach = sp_site_box_reach(box);
        low[box->parked] = sp_vec3_min(low[box->parked], sp_subtract(box->centre, reach));
        high[box->parked] = sp_vec3_max(high[box->parked], sp_add(box->centre, reach));
    }
    const sp_vec3 nearest = sp_vec3_max(low[REST], sp_vec3_min(high[REST], (sp_vec3){0}));
    const double sizes = sp_length_xz(sp_subtract(high[REST], low[REST])) +
                         sp_length_xz(sp_subtract(high[PARKED], low[PARKED]));
    if (low[REST].x > high[REST].x ||
        sp_length_xz(nearest) < fmax(least_gap, least_gap_in_sizes * sizes))
        return;
    uint32_t kept = 0;
    sp_each(box, boxes) {
        if (!box->parked)
            boxes->items[kept++] = *box;
    }
    boxes->count = kept;
}

// The paths of draped traffic are often written at height 0, far under a terrain at survey heights.
static void raise_buried(sp_site_boxes *boxes, const sp_terrain *terrain) {
    sp_each(box, boxes) {
        const double ground = sp_terrain_height(terrain, box->centre.x, box->centre.z);
        const double reach = sp_site_box_reach(box).y;
        if (box->centre.y + reach < ground - 1)
            box->centre.y = ground + reach;
    }
}

// A part or a fluid object counts as a class of its own, as it does in the legend.
static uint32_t count_classes_with_state(const sp_scene *scene) {
    bool *counted = sp_new_zeroed(bool, scene->classes.count + 1);
    uint32_t count = 0;
    sp_each(id, &scene->story.stated) {
        const sp_class *class = sp_class_at(scene, scene->entities.items[*id], scene->clock.now);
        count += !class || !counted[class - scene->classes.items];
        if (class)
            counted[class - scene->classes.items] = true;
    }
    free(counted);
    return count;
}

static void summarize(const sp_scene *scene, sp_site_summary *opening) {
    sp_site_boxes boxes = {0};
    sp_reserve(&boxes, scene->layout->boxes.count);
    sp_each(box, &scene->layout->boxes) {
        *sp_push(&boxes) = *box;
    }
    add_subjects(scene, &boxes);
    sp_each(path, &scene->paths) {
        add_path(&boxes, scene, *path);
    }
    leave_out_parked(&boxes);
    const sp_terrain *terrain = sp_terrain_at(scene, scene->clock.now);
    if (terrain)
        raise_buried(&boxes, terrain);
    opening->anchor = boxes.count > 0 ? boxes.items[0].centre : (sp_vec3){0};
    sp_outline_make(&opening->outline, &boxes);
    sp_release(&boxes);
    opening->classes_with_state = count_classes_with_state(scene);
    opening->states = scene->story.states.count;
    opening->stats = scene->story.stats.count;
    opening->has_caption = scene->story.captions.count > 0;
}

void sp_layout_before_statement(sp_scene *scene) {
    sp_site_layout *layout = scene->layout;
    if (!sp_layout_is_open(scene) || layout->instant == scene->clock.now)
        return;
    add_subjects(scene, &layout->boxes);
    layout->subjects.count = 0;
    layout->instant = scene->clock.now;
}

void sp_layout_after_statement(sp_scene *scene, const sp_entity *subject) {
    sp_site_layout *layout = scene->layout;
    if (scene->clock.statements > SP_OPENING_STATEMENTS)
        return;
    const sp_id id = subject ? sp_whole_object_of(subject)->id : SP_NO_ID;
    if (subject && (layout->subjects.count == 0 || *sp_last(&layout->subjects) != id))
        *sp_push(&layout->subjects) = id;
    if (sp_layout_is_open(scene))
        return;
    summarize(scene, &layout->opening);
    sp_release(&layout->boxes);
    sp_release(&layout->subjects);
}

const sp_site_summary *sp_layout_summary(sp_scene *scene) {
    sp_site_layout *layout = scene->layout;
    const uint64_t revision = 1 + scene->clock.statements + scene->clock.finished;
    if (sp_layout_is_open(scene) && layout->revision != revision)
        summarize(scene, &layout->opening);
    layout->revision = revision;
    return &layout->opening;
}
