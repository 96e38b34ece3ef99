#include "scene/layout.h"

#include "scene/drape.h"
#include "scene/sighting.h"

// Parked objects are left out when the rest is this many metres away, and this many times the
// size of both.
static const double least_gap = 500, least_gap_in_sizes = 8;

struct sp_site_layout {
    sp_site_boxes boxes; // of what never moves, and of objects in the instants that are over
    sp_numbers subjects; // the objects that statements have named at `instant`
    double instant;
    sp_opening opening;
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

void sp_layout_point(sp_scene *scene, sp_vec3 point) {
    sp_layout_box(scene, point, point);
}

void sp_layout_polyline(sp_scene *scene, const sp_polyline *line) {
    for (uint32_t i = 0; i < line->count; i++)
        sp_layout_point(scene, line->points[i]);
}

void sp_layout_ground(sp_scene *scene, const sp_terrain *terrain, sp_vec3 low, sp_vec3 high) {
    enum { STEPS = 24 };
    if (!sp_layout_is_open(scene) || scene->layout->boxes.count > SP_DETAILED_BOXES) {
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

static void sight_subjects(const sp_scene *scene, sp_site_boxes *boxes) {
    sp_each(id, &scene->layout->subjects) {
        const sp_entity *object = scene->entities.items[*id];
        if (object->live)
            sp_sight_object(boxes, scene, object, scene->layout->instant);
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
    const double sizes = sp_level_length(sp_subtract(high[REST], low[REST])) +
                         sp_level_length(sp_subtract(high[PARKED], low[PARKED]));
    if (low[REST].x > high[REST].x ||
        sp_level_length(nearest) < fmax(least_gap, least_gap_in_sizes * sizes))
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
static uint32_t count_stated_classes(const sp_scene *scene) {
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

static void work_out_opening(const sp_scene *scene, sp_opening *opening) {
    sp_site_boxes boxes = {0};
    sp_reserve(&boxes, scene->layout->boxes.count);
    sp_each(box, &scene->layout->boxes) {
        *sp_push(&boxes) = *box;
    }
    sight_subjects(scene, &boxes);
    sp_each(path, &scene->paths) {
        sp_sight_path(&boxes, scene, *path);
    }
    leave_out_parked(&boxes);
    const sp_terrain *terrain = sp_terrain_at(scene, scene->clock.now);
    if (terrain)
        raise_buried(&boxes, terrain);
    opening->anchor = boxes.count > 0 ? boxes.items[0].centre : (sp_vec3){0};
    sp_outline_make(&opening->outline, &boxes);
    sp_release(&boxes);
    opening->stated_classes = count_stated_classes(scene);
    opening->states = scene->story.states.count;
    opening->stats = scene->story.stats.count;
    opening->has_caption = scene->story.captions.count > 0;
}

void sp_layout_before_statement(sp_scene *scene) {
    sp_site_layout *layout = scene->layout;
    if (!sp_layout_is_open(scene) || layout->instant == scene->clock.now)
        return;
    sight_subjects(scene, &layout->boxes);
    layout->subjects.count = 0;
    layout->instant = scene->clock.now;
}

void sp_layout_after_statement(sp_scene *scene, const sp_entity *subject) {
    sp_site_layout *layout = scene->layout;
    if (scene->clock.statements > SP_OPENING_STATEMENTS)
        return;
    const sp_id id = subject ? sp_whole_of(subject)->id : SP_NO_ID;
    if (subject && (layout->subjects.count == 0 || *sp_last(&layout->subjects) != id))
        *sp_push(&layout->subjects) = id;
    if (sp_layout_is_open(scene))
        return;
    work_out_opening(scene, &layout->opening);
    sp_release(&layout->boxes);
    sp_release(&layout->subjects);
}

const sp_opening *sp_layout_opening(sp_scene *scene) {
    sp_site_layout *layout = scene->layout;
    const uint64_t revision = 1 + scene->clock.statements + scene->clock.finished;
    if (sp_layout_is_open(scene) && layout->revision != revision)
        work_out_opening(scene, &layout->opening);
    layout->revision = revision;
    return &layout->opening;
}
