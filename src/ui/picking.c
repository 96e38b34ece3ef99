#include "ui/picking.h"

#include "base/macros.h"
#include "render/magnify.h"

static const double farthest_ground = 1e6; // metres

typedef struct ray_hit {
    sp_id object;
    double distance;
} ray_hit;

static sp_vec3 widened(const float v[3]) {
    return (sp_vec3){v[0], v[1], v[2]};
}

static sp_vec3 in_axes(const sp_instance *instance, sp_vec3 v, double growth) {
    double local[3];
    for (int i = 0; i < 3; i++) {
        const sp_vec3 axis = widened(instance->axes[i]);
        local[i] = sp_dot(v, axis) / (fmax(sp_dot(axis, axis), 1e-18) * growth);
    }
    return sp_vec3_load(local);
}

// An object that is drawn larger than life has grown about its anchor.
typedef struct enlargement {
    sp_vec3 anchor;
    double growth;
} enlargement;

static const enlargement life_size = {.growth = 1};

static enlargement enlargement_of(const sp_frame *frame, const sp_instance *instance,
                                  const sp_view *view, sp_size size) {
    if (instance->magnifier < 0)
        return life_size;
    const sp_magnifier *magnifier = &frame->magnifiers[instance->magnifier];
    const sp_vec3 anchor = sp_vec3_load(magnifier->anchor);
    const double density = sp_view_pixels_per_metre(view, size, anchor);
    return (enlargement){anchor, sp_magnification(magnifier, size, density)};
}

// The ray in the part's own frame. Distances along it are still those of the world.
static sp_ray local_ray(const sp_instance *instance, enlargement drawn, sp_ray ray) {
    const double growth = drawn.growth;
    const sp_vec3 position = sp_vec3_mix(drawn.anchor, sp_vec3_load(instance->position), growth);
    return (sp_ray){in_axes(instance, sp_subtract(ray.origin, position), growth),
                    in_axes(instance, ray.direction, growth)};
}

// Where the ray enters the part's bounds: 0 from inside, INFINITY for a miss.
static double box_distance(const sp_part *part, sp_ray ray) {
    double origin[3];
    double direction[3];
    sp_vec3_store(origin, ray.origin);
    sp_vec3_store(direction, ray.direction);
    double enters = 0;
    double leaves = INFINITY;
    for (int i = 0; i < 3; i++) {
        const double one = (part->low[i] - origin[i]) / direction[i];
        const double other = (part->high[i] - origin[i]) / direction[i];
        enters = fmax(enters, fmin(one, other));
        leaves = fmin(leaves, fmax(one, other));
    }
    return enters <= leaves ? enters : INFINITY;
}

// Solves origin + t·direction = a + u·(b − a) + v·(c − a) by Cramer's rule.
static double triangle_distance(const sp_mesh *mesh, const uint32_t corners[3], sp_ray ray) {
    const sp_vec3 a = widened(mesh->vertices[corners[0]].position);
    const sp_vec3 ab = sp_subtract(widened(mesh->vertices[corners[1]].position), a);
    const sp_vec3 ac = sp_subtract(widened(mesh->vertices[corners[2]].position), a);
    const sp_vec3 normal = sp_cross(ab, ac);
    const double determinant = -sp_dot(ray.direction, normal);
    const sp_vec3 from_a = sp_subtract(ray.origin, a);
    const sp_vec3 across = sp_cross(from_a, ray.direction);
    const double u = sp_dot(ac, across) / determinant;
    const double v = -sp_dot(ab, across) / determinant;
    const double t = sp_dot(from_a, normal) / determinant;
    return u >= 0 && v >= 0 && u + v <= 1 && t > 0 ? t : INFINITY;
}

static double part_distance(const sp_part *part, sp_ray ray) {
    double nearest = INFINITY;
    for (const sp_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count; mesh++)
        for (size_t i = 0; i + 2 < mesh->index_count; i += 3)
            nearest = fmin(nearest, triangle_distance(mesh, &mesh->indices[i], ray));
    return nearest;
}

static ray_hit nearer(ray_hit best, sp_id object, double distance) {
    return distance < best.distance ? (ray_hit){object, distance} : best;
}

// Rain and snow are fluid objects that stand nowhere.
static bool is_weather(const sp_frame *frame, sp_id id) {
    for (size_t i = 0; i < frame->fluid_count; i++)
        if (frame->fluids[i].id == id)
            return frame->fluids[i].tile > 0;
    return false;
}

static sp_id nearest_centre(const sp_frame *frame, const sp_view *view, sp_size size, double x,
                            double y, double slack) {
    ray_hit best = {SP_NO_ID, slack};
    for (size_t i = 0; i < frame->object_count; i++) {
        const sp_object *object = &frame->objects[i];
        double at_x = 0;
        double at_y = 0;
        if (object->visible && !object->is_part &&
            sp_view_project(view, size, sp_vec3_load(object->centre), &at_x, &at_y) &&
            hypot(at_x - x, at_y - y) < best.distance && !is_weather(frame, object->id))
            best = (ray_hit){object->id, hypot(at_x - x, at_y - y)};
    }
    return best.object;
}

static sp_vec3 point_on(sp_ray ray, double distance) {
    return sp_add(ray.origin, sp_times(ray.direction, distance));
}

static double clearance(const sp_terrain *terrain, sp_ray ray, double distance) {
    const sp_vec3 at = point_on(ray, distance);
    return at.y - sp_terrain_height(terrain, at.x, at.z);
}

// Where the ray meets the ground, between a distance above the ground and a distance below.
static double crossing(const sp_terrain *terrain, sp_ray ray, double above, double below) {
    for (int halving = 0; halving < 32; halving++) {
        const double middle = (above + below) / 2;
        *(clearance(terrain, ray, middle) > 0 ? &above : &below) = middle;
    }
    return below;
}

// Where the ray first goes into the ground, or INFINITY. Steps grow with the distance, as pixels
// do.
static double ground_distance(const sp_terrain *terrain, sp_ray ray) {
    if (!terrain) {
        const double level = -ray.origin.y / ray.direction.y;
        return level > 0 && level < farthest_ground ? level : INFINITY;
    }
    double near = 0;
    double above = clearance(terrain, ray, near);
    while (near < farthest_ground) {
        const double far = near + 0.05 + near / 500;
        const double below = clearance(terrain, ray, far);
        if (above > 0 && below <= 0)
            return crossing(terrain, ray, near, far);
        near = far;
        above = below;
    }
    return INFINITY;
}

// Where the ray meets a straight piece of road, which is level from side to side; or INFINITY.
static double leg_distance(sp_vec3 from, sp_vec3 to, double width, sp_ray ray) {
    const sp_vec3 along = sp_subtract(to, from);
    const sp_vec3 normal = sp_cross(along, (sp_vec3){along.z, 0, -along.x});
    const double distance =
        sp_dot(sp_subtract(from, ray.origin), normal) / sp_dot(ray.direction, normal);
    if (!isfinite(distance) || distance <= 0)
        return INFINITY;
    const sp_vec3 at = point_on(ray, distance);
    const double share = sp_dot(sp_subtract(at, from), along) / sp_dot(along, along);
    return sp_distance(at, sp_vec3_mix(from, to, CLAMP(share, 0, 1))) <= width / 2 ? distance
                                                                                   : INFINITY;
}

// The nearest road that has heights of its own, on a bank or in a cutting; or INFINITY.
static double road_distance(const sp_frame *frame, sp_ray ray) {
    double nearest = INFINITY;
    for (size_t i = 0; i < frame->road_count; i++) {
        const sp_road *road = &frame->roads[i];
        for (size_t leg = 1; !road->draped && leg < road->point_count; leg++)
            nearest =
                fmin(nearest, leg_distance(sp_vec3_load(road->points[leg - 1]),
                                           sp_vec3_load(road->points[leg]), road->width, ray));
    }
    return nearest;
}

// A hill hides a road behind it, but level ground opens to show a road below it.
static double ground_or_road_distance(const sp_frame *frame, sp_ray ray) {
    const double road = road_distance(frame, ray);
    return isfinite(road) && !frame->terrain ? road
                                             : fmin(road, ground_distance(frame->terrain, ray));
}

// Near the horizon the ground is too far off to steer by.
static double background_distance(const sp_view *view, double ground) {
    const double target = sp_distance(view->eye, view->target);
    return isfinite(ground) ? fmin(ground, 4 * target) : target;
}

// What an effect makes, such as a load or rubble, is no part of the object's model.
static const char *element_of(const sp_frame *frame, const sp_instance *hit) {
    if (!hit || hit->object == SP_NO_ID || !hit->part->name || !*hit->part->name ||
        hit->part->parent < 0 || hit->part->meshes->digest != 0)
        return NULL;
    for (size_t i = 0; i < frame->instance_count; i++) {
        const sp_part *part = frame->instances[i].part;
        if (frame->instances[i].object == hit->object &&
            (part->wheel_radius > 0 || part->joint.kind || part->linkage.kind))
            return NULL;
    }
    return hit->part->name;
}

sp_pick sp_pick_at(const sp_frame *frame, const sp_view *view, sp_size size, double x, double y,
                   double slack) {
    const sp_ray ray = sp_view_ray(view, size, x, y);
    const double ground = ground_or_road_distance(frame, ray);
    ray_hit solid = {SP_NO_ID, frame->terrain ? ground : INFINITY}; // a hill hides what is behind
    ray_hit boxed = solid;
    const sp_instance *hit = NULL;
    sp_surface_point surface = {isfinite(ground), point_on(ray, isfinite(ground) ? ground : 0)};
    for (size_t i = 0; i < frame->instance_count; i++) {
        const sp_instance *instance = &frame->instances[i];
        const enlargement drawn = enlargement_of(frame, instance, view, size);
        const sp_ray local = local_ray(instance, drawn, ray);
        const double entry = box_distance(instance->part, local);
        if (entry >= solid.distance || instance->opacity <= 0 || instance->part->mesh_count == 0)
            continue;
        const double distance = part_distance(instance->part, local);
        if (distance < fmin(solid.distance, ground))
            surface = (sp_surface_point){
                true, sp_vec3_mix(drawn.anchor, point_on(ray, distance), 1 / drawn.growth)};
        hit = distance < solid.distance ? instance : hit;
        solid = nearer(solid, instance->object, distance);
        if (instance->object != SP_NO_ID && entry > 0)
            boxed = nearer(boxed, instance->object, entry);
    }
    if (solid.object == SP_NO_ID) {
        // What belongs to no object, such as rubble, is ground.
        const sp_id near = nearest_centre(frame, view, size, x, y, slack);
        const sp_id around = boxed.distance < solid.distance ? boxed.object : SP_NO_ID;
        solid = (ray_hit){near != SP_NO_ID ? near : around,
                          background_distance(view, fmin(ground, solid.distance))};
    }
    const sp_object *object = sp_frame_object(frame, solid.object);
    return (sp_pick){object && object->is_part ? object->parent : solid.object,
                     point_on(ray, solid.distance), surface, element_of(frame, hit)};
}
