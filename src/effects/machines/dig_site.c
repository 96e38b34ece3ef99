#include "effects/machines/dig_site.h"

#include "base/random.h"
#include "ground/ground.h"

#define USEFUL_REACH 0.85  // of a machine's links, laid end to end
#define HOLLOW_DEPTH 0.3   // of its reach, below the ground that an excavator stands on
#define WORKING_RADIUS 0.7 // of its reach
#define LOADER_DEPTH 1.2   // metres
#define MARGIN 0.75        // metres of ground that stay beside a machine, a truck or a road
#define BITE 0.8           // metres that a bucket goes into a face

static double reach_of(const sp_dig_pass *pass) {
    double links = 0;
    for (int i = 0; i < pass->chain->count; i++)
        links += sp_length(pass->chain->joints[i].link);
    return USEFUL_REACH * links * fabs(pass->pose.scale.x);
}

// A site whose limits are being listed.
typedef struct dig_site_draft {
    sp_dig_site site;
    const sp_terrain *terrain;
} dig_site_draft;

static sp_keep_out strip_of(const dig_site_draft *draft, sp_vec3 from, sp_vec3 to, double radius) {
    const sp_vec3 middle = sp_vec3_mix(from, to, 0.5);
    from = sp_subtract(from, draft->site.point);
    to = sp_subtract(to, draft->site.point);
    return (sp_keep_out){{(float)from.x, (float)from.z},
                         {(float)to.x, (float)to.z},
                         (float)radius,
                         (float)sp_ground_point_at(draft->terrain, middle.x, middle.z).firm};
}

static void keep_out(dig_site_draft *draft, sp_vec3 from, sp_vec3 to, double radius) {
    sp_scoop_limits *limits = &draft->site.limits;
    limits->keep_outs[limits->keep_out_count++] = strip_of(draft, from, to, radius + MARGIN);
}

static void keep_under(dig_site_draft *draft, const sp_pose *pose, const sp_wheelbase *base) {
    const double middle = (base->left + base->right) / 2;
    keep_out(draft, sp_to_world(pose, (sp_vec3){base->rear, 0, middle}),
             sp_to_world(pose, (sp_vec3){base->front, 0, middle}),
             fabs(pose->scale.z) * (base->right - base->left) / 2);
}

// The part of a road that lies near a site, as a straight strip that is wide enough for its bends.
typedef struct road_part {
    sp_vec3 from, to;
    double radius, distance;
} road_part;

static road_part part_near(const sp_polyline *line, double width, sp_vec3 point, double range) {
    enum { SAMPLES = 8 };
    const sp_way way = {line, false, 0};
    const double nearest = sp_way_nearest(&way, point);
    const double start = fmax(nearest - range, 0);
    const double end = fmin(nearest + range, line->length);
    road_part part = {sp_way_point(&way, start), sp_way_point(&way, end), 0,
                      sp_length_xz(sp_subtract(sp_way_point(&way, nearest), point)) - width / 2};
    for (int i = 1; i < SAMPLES; i++) {
        const sp_vec3 on_road = sp_way_point(&way, sp_mix(start, end, (double)i / SAMPLES));
        const sp_vec3 on_strip = sp_vec3_mix(part.from, part.to, (double)i / SAMPLES);
        part.radius = fmax(part.radius, sp_length_xz(sp_subtract(on_road, on_strip)));
    }
    part.radius += width / 2;
    return part;
}

// Keeps as many of the nearest roads as there is room for.
static void keep_roads(dig_site_draft *draft, const sp_scene *scene, double range) {
    SP_ARRAY(road_part) parts = {0};
    sp_each(number, &scene->roads) {
        const sp_path *path = scene->paths.items[*number];
        const double width = sp_number_at(&path->width, scene->clock.now, 0);
        const road_part part = part_near(&path->line, width, draft->site.point, range);
        if (width > 0 && part.distance < range)
            *sp_push(&parts) = part;
    }
    while (parts.count > 0 && draft->site.limits.keep_out_count < SP_MOST_KEEP_OUTS) {
        road_part *nearest = parts.items;
        sp_each(part, &parts) {
            nearest = part->distance < nearest->distance ? part : nearest;
        }
        keep_out(draft, nearest->from, nearest->to, nearest->radius);
        *nearest = parts.items[--parts.count];
    }
    sp_release(&parts);
}

// A machine that drives digs a shallow hollow ahead of the way by which it comes.
static sp_dig_site make_site(const sp_dig_pass *pass, sp_vec3 point) {
    sp_scene *scene = pass->call->scene;
    const sp_vec3 machine = pass->pose.position;
    const double reach = reach_of(pass);
    const bool slews = sp_chain_slews(pass->chain);
    const double deepest = machine.y - (slews ? HOLLOW_DEPTH * reach : LOADER_DEPTH);
    dig_site_draft draft = {
        {point, machine, fmin(deepest, point.y - BITE), .limits.keep_out_count = 0},
        sp_ground_now(scene)};
    const sp_vec3 centre = slews ? machine : point;
    const double away = sp_length_xz(sp_subtract(point, machine));
    draft.site.limits.reach =
        strip_of(&draft, centre, centre, slews ? fmax(reach, away + BITE) : reach);
    const sp_wheelbase *base =
        &sp_class_at(scene, scene->current.subject, scene->clock.now)->wheelbase;
    const double half_width = fabs(pass->pose.scale.z) * (base->right - base->left) / 2;
    keep_under(&draft, &pass->pose, base);
    if (!slews && away > half_width + 2 * MARGIN)
        keep_out(&draft, machine, sp_vec3_mix(point, machine, (half_width + 2 * MARGIN) / away),
                 half_width);
    const sp_model *truck = pass->truck_model;
    keep_under(&draft, &pass->truck_pose,
               &(sp_wheelbase){truck->low[0] - truck->low[2], truck->high[0] - truck->high[2],
                               truck->low[2], truck->high[2]});
    keep_roads(&draft, scene, 1.5 * reach);
    return draft.site;
}

const sp_dig_site *sp_dig_site_of(const sp_dig_pass *pass, sp_container_record *bucket,
                                  sp_vec3 point) {
    sp_scene *scene = pass->call->scene;
    const sp_pose *poses[] = {&pass->pose, &pass->truck_pose};
    uint64_t key = SP_HASH_VALUES(0, point.x, point.y, point.z, scene->roads.count,
                                  scene->ground->reshapings.count, pass->truck_model->high[0]);
    for (int i = 0; i < 2; i++)
        key = SP_HASH_VALUES(key, poses[i]->position.x, poses[i]->position.y, poses[i]->position.z,
                             poses[i]->angles.heading, poses[i]->scale.x);
    if (bucket && bucket->last_site && bucket->last_site_key == key)
        return bucket->last_site;
    const sp_dig_site made = make_site(pass, point);
    const sp_dig_site *site = sp_arena_copy(&scene->arena, &made, sizeof made);
    if (bucket) {
        bucket->last_site = site;
        bucket->last_site_key = key;
    }
    return site;
}

// A place on a face, moved on into the face from where the machine stands.
static sp_vec3 into_face(const sp_dig_pass *pass, sp_vec3 face) {
    const sp_vec3 away = sp_subtract(face, pass->pose.position);
    return sp_add(face, sp_times(sp_normalize((sp_vec3){away.x, 0, away.z}), BITE));
}

sp_vec3 sp_aim_at_point(const sp_dig_pass *pass, sp_vec3 point) {
    const sp_terrain *terrain = sp_ground_now(pass->call->scene);
    sp_vec3 toe;
    if (sp_find_heap_face(terrain, point, pass->pose.position, &toe))
        return into_face(pass, toe);
    const sp_ground_point ground = sp_ground_point_at(terrain, point.x, point.z);
    if (sp_chain_slews(pass->chain) && sp_kind_of_cover(ground.cover) == SP_COVER_HOLLOW)
        point.y = fmin(point.y, ground.height);
    return point;
}

// The height at which the lift in hand ends, at or near a point.
static double bottom_at(const sp_lifted_shape *cut, const sp_terrain *terrain, sp_vec3 point) {
    const double level = sp_lift_level(cut, terrain);
    return cut->shape->grid ? level : fmax(level, sp_nearest_on_floor(cut->shape, point).y);
}

sp_vec3 sp_front_for(const sp_dig_pass *pass, const sp_lifted_shape *cut) {
    const sp_terrain *terrain = sp_ground_now(pass->call->scene);
    const sp_vec3 machine = pass->pose.position;
    const double radius = WORKING_RADIUS * reach_of(pass);
    const sp_vec3 ahead = sp_add(machine, sp_times(pass->pose.rotation.x, radius));
    sp_vec3 front;
    if (!sp_find_front(cut, terrain, machine, &front))
        return sp_nearest_on_floor(cut->shape, ahead);
    const bool would_undermine = sp_length_xz(sp_subtract(front, machine)) < radius / 2 &&
                                 machine.y > bottom_at(cut, terrain, machine) + BITE;
    if (would_undermine)
        sp_find_front(cut, terrain, ahead, &front);
    return front;
}

sp_vec3 sp_aim_at_front(const sp_dig_pass *pass, const sp_lifted_shape *cut, sp_vec3 front) {
    const sp_terrain *terrain = sp_ground_now(pass->call->scene);
    sp_vec3 aim = into_face(pass, front);
    const double top = sp_terrain_height(terrain, aim.x, aim.z);
    aim.y = fmin(fmax(top - BITE, bottom_at(cut, terrain, aim)), top);
    return aim;
}
