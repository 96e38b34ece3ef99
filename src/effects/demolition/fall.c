#include "effects/demolition/fall.h"

// Crushing its storeys holds a building back, so the building falls at this share of gravity.
#define GRAVITY_SHARE 0.4

// The structure waits for this share of its time of fall, while the charges clear its base.
#define DELAY_SHARE 0.08

// A toppling shaft breaks here, as a share of its height, and its top lags by up to these degrees.
#define BREAK 0.58
#define LAG 14.0

// A piece that has landed skids on at this share of its horizontal speed.
#define SKID 0.45

// At least this share of a resting piece's height is in the pile.
#define EMBEDDED 0.25

// Every piece is released by this share of the collapse, and lands by this share of what is left.
#define LATEST 0.95

static double time_to_crush(const sp_fall *fall) {
    return sqrt(2 * (fall->height + MAX(0, -sp_ground_under(fall->spec, (sp_vec3){0}))) /
                (GRAVITY_SHARE * GRAVITY));
}

// Spare duration goes into a slower sequence of charges from the middle to the ends.
static void plan_implosion(sp_fall *fall) {
    const sp_demolition_spec *spec = fall->spec;
    const double crush = time_to_crush(fall);
    const double width = MIN(MAX(spec->size.x, spec->size.z) / fall->height, 3);
    fall->end_delay = width * CLAMP(spec->duration - 1.5 * crush, 0.15 * crush, 0.32 * crush);
    fall->end = (1 + DELAY_SHARE) * crush + fall->end_delay;
}

// The hinge is near the back of the base, which may be far narrower than the structure's bounds.
static void place_hinge(sp_fall *fall) {
    const sp_vec3 toward = fall->spec->toward;
    double back = INFINITY;
    double front = -INFINITY;
    sp_each(posed, &fall->spec->parts) {
        for (size_t m = 0; m < posed->part->mesh_count; m++)
            for (size_t i = 0; i < posed->part->meshes[m].vertex_count; i++) {
                const sp_vec3 own = sp_vec3_of_floats(posed->part->meshes[m].vertices[i].position);
                const sp_vec3 corner = sp_add(posed->position, sp_apply(&posed->axes, own));
                if (corner.y <= 0.15 * fall->height) {
                    back = MIN(back, sp_dot(corner, toward));
                    front = MAX(front, sp_dot(corner, toward));
                }
            }
    }
    fall->depth = back < front ? front - back : 0;
    fall->hinge = sp_times(toward, back <= front ? back + 0.1 * fall->depth : 0);
    fall->hinge.y = MAX(0, sp_ground_under(fall->spec, fall->hinge));
    fall->axis = sp_cross(UP, toward);
}

// A rod on a hinge: θ″ = (3g/2H)·sin θ. The undercut leaves the weight a little past the hinge.
static void plan_topple(sp_fall *fall) {
    place_hinge(fall);
    const double rate = 1.5 * GRAVITY / fall->height;
    const double lean = 4 + 20 * MIN(fall->depth / fall->height, 1);
    const double step = 5 / sqrt(rate) / SP_TOPPLE_STEPS;
    double speed = 0;
    fall->angles[0] = 0;
    for (int i = 1; i <= SP_TOPPLE_STEPS; i++) {
        const double angle = MIN(fall->angles[i - 1] + lean, 90);
        speed += step * rate * sp_sincos(angle).sine * SP_DEGREES_PER_RADIAN;
        fall->angles[i] = MIN(fall->angles[i - 1] + step * speed, 110);
    }
    fall->end = step * SP_TOPPLE_STEPS;
}

void sp_fall_plan(sp_fall *fall, const sp_demolition_spec *spec) {
    *fall = (sp_fall){.spec = spec, .height = sp_structure_height(spec)};
    if (spec->mode == SP_IMPLOSION)
        plan_implosion(fall);
    else if (spec->mode == SP_TOPPLE)
        plan_topple(fall);
}

// The pieces work loose as the structure moves, so cracks open before any piece is released.
static sp_mat3 loose_rotation(const sp_rubble_piece *piece, sp_vec3 rotation_vector,
                              double degrees) {
    sp_random_stream rng = sp_random_for(piece->key, 'l');
    return sp_rotated_by(sp_add(rotation_vector, sp_times(sp_uniform_vector(&rng), degrees)),
                         &SP_IDENTITY);
}

// The middle fails first, so the two wings sag and lean toward the middle.
static sp_piece_pose implosion_pose(const sp_fall *fall, const sp_rubble_piece *piece,
                                    double time) {
    const sp_vec3 size = fall->spec->size;
    const sp_vec3 along = size.x >= size.z ? (sp_vec3){1, 0, 0} : (sp_vec3){0, 0, 1};
    const double half = MAX(sp_dot(size, along) / 2, 1e-3 * fall->height);
    const double kink = fall->spec->key & 1 ? 0.2 : -0.2;
    const double aside = (sp_dot(piece->home, along) / half - kink) / 1.2;
    const double wait = (fall->end - fall->end_delay) * DELAY_SHARE / (1 + DELAY_SHARE);
    const double falling = MAX(0, time - wait - fall->end_delay * aside * aside);
    const double drop = GRAVITY_SHARE * GRAVITY * falling * falling / 2;
    const double slope =
        GRAVITY_SHARE * GRAVITY * falling * fall->end_delay * 2 * aside / (1.2 * half);
    const double lean = 0.6 * sp_atan2(slope, 1);
    const double progress = sp_saturate(drop / fall->height);
    sp_vec3 position = sp_subtract(piece->home, sp_times(UP, drop));
    const double inward = 0.45 * progress * sp_saturate(piece->home.y / fall->height);
    position = sp_subtract(position, sp_times(along, inward * aside * half));
    return (sp_piece_pose){
        position, loose_rotation(piece, sp_times(sp_cross(along, UP), lean), 26 * progress)};
}

static double topple_angle(const sp_fall *fall, double time) {
    const double place = sp_saturate(time / fall->end) * SP_TOPPLE_STEPS;
    const int step = MIN((int)place, SP_TOPPLE_STEPS - 1);
    return sp_mix(fall->angles[step], fall->angles[step + 1], place - step);
}

static sp_vec3 rotated_about(sp_vec3 place, sp_vec3 hinge, sp_vec3 rotation_vector) {
    const sp_mat3 rotation = sp_rotated_by(rotation_vector, &SP_IDENTITY);
    return sp_add(hinge, sp_apply(&rotation, sp_subtract(place, hinge)));
}

static sp_piece_pose topple_pose(const sp_fall *fall, const sp_rubble_piece *piece, double time) {
    const double angle = topple_angle(fall, time);
    const double strain = sp_saturate((angle - 25) / 65);
    const double lag = piece->home.y > BREAK * fall->height ? LAG * strain : 0;
    const sp_vec3 joint = {fall->hinge.x, BREAK * fall->height, fall->hinge.z};
    const sp_vec3 bent = rotated_about(piece->home, joint, sp_times(fall->axis, -lag));
    return (sp_piece_pose){
        rotated_about(bent, fall->hinge, sp_times(fall->axis, angle)),
        loose_rotation(piece, sp_times(fall->axis, angle - lag), 14 * strain * strain)};
}

// Before the piece is released.
static sp_piece_pose attached_pose(const sp_fall *fall, const sp_rubble_piece *piece, double time) {
    switch (fall->spec->mode) {
    case SP_IMPLOSION: return implosion_pose(fall, piece, time);
    case SP_TOPPLE: return topple_pose(fall, piece, time);
    default: return (sp_piece_pose){piece->home, SP_IDENTITY};
    }
}

static double clearance(const sp_fall *fall, sp_vec3 place) {
    return place.y - sp_ground_under(fall->spec, place);
}

// When the structure has brought the piece down to `height` above the ground, or has stopped.
static double time_down_to(const sp_fall *fall, const sp_rubble_piece *piece, double height) {
    double before = 0;
    double after = fall->end;
    for (int i = 0; i < 12; i++) {
        const double middle = (before + after) / 2;
        const bool stopped = fall->spec->mode == SP_TOPPLE && topple_angle(fall, middle) > 100;
        if (stopped || clearance(fall, attached_pose(fall, piece, middle).position) <= height)
            after = middle;
        else
            before = middle;
    }
    return after;
}

static void release_at(const sp_fall *fall, sp_rubble_piece *piece, double time,
                       double speed_kept) {
    const double interval = 1e-2 * fall->end;
    time = MIN(time, LATEST * fall->spec->span);
    piece->released = time;
    piece->start = attached_pose(fall, piece, time);
    const sp_vec3 before = attached_pose(fall, piece, time - interval).position;
    piece->velocity = sp_times(sp_subtract(piece->start.position, before), speed_kept / interval);
}

// A horizontal vector whose length is 0 on the structure's axis and 1 at the walls.
static sp_vec3 outward_of(const sp_fall *fall, sp_vec3 home) {
    const sp_vec3 size = fall->spec->size;
    const double least = 1e-3 * fall->height;
    const double x = 2 * home.x / MAX(size.x, least);
    const double z = 2 * home.z / MAX(size.z, least);
    return sp_times(sp_normalize((sp_vec3){x * fabs(x), 0, z * fabs(z)}), MAX(fabs(x), fabs(z)));
}

// The bottom storey is blown out. Each higher storey bursts as it nears the top of the growing
// pile, though a few pieces of the outer walls peel off well before that.
static void release_imploding(const sp_fall *fall, sp_rubble_piece *piece, sp_random_stream *rng) {
    const double height = fall->height;
    const double share = sp_saturate(piece->home.y / height);
    const sp_vec3 outward = outward_of(fall, piece->home);
    const double thickness = MIN(height, sp_length_xz(fall->spec->size));
    const double base_speed = sqrt(GRAVITY * thickness);
    const double chance = sp_uniform(rng, 0, 1);
    const bool peels = piece->kind == SP_FRAGMENT && sp_length(outward) > 0.75 && chance > 0.86;
    const double front = height * (0.07 + 0.18 * share) + thickness * 0.12 * chance;
    if (clearance(fall, piece->home) < front) {
        release_at(fall, piece, sp_uniform(rng, 0, 0.06) * fall->end, 0);
        piece->velocity.y = base_speed * sp_uniform(rng, 0, 0.08);
    } else {
        const double early = clearance(fall, piece->home) * sp_uniform(rng, 0.55, 0.85);
        release_at(fall, piece, time_down_to(fall, piece, peels ? MAX(early, front) : front),
                   peels ? 1 : 0.55);
    }
    const double strength = sp_uniform(rng, 0, 1);
    const double push = base_speed * (0.04 + (peels ? 0.16 : 0.45) * strength * strength);
    const sp_vec3 scatter = sp_times(sp_horizontal(sp_uniform_vector(rng)), 0.1 * base_speed);
    piece->velocity = sp_add(piece->velocity, sp_add(sp_times(outward, push), scatter));
}

// A wedge is blown out of the side that faces the fall. The rest bursts on hitting the ground.
static void release_toppling(const sp_fall *fall, sp_rubble_piece *piece, sp_random_stream *rng) {
    const sp_vec3 toward = fall->spec->toward;
    const double thickness = MIN(fall->depth, fall->height);
    const double ahead = sp_dot(sp_subtract(piece->home, fall->hinge), toward);
    const double base_speed = sqrt(GRAVITY * thickness);
    if (piece->home.y - fall->hinge.y < MIN(0.7 * ahead, 0.2 * fall->height)) {
        release_at(fall, piece, sp_uniform(rng, 0, 0.03) * fall->end, 0);
        const double push =
            sqrt(GRAVITY * MIN(thickness, 0.25 * fall->height)) * sp_uniform(rng, 0.2, 0.8);
        piece->velocity = sp_times(sp_add(outward_of(fall, piece->home), sp_times(UP, 0.3)), push);
        return;
    }
    const double front =
        MIN(thickness * sp_uniform(rng, 0.25, 0.8), 0.6 * clearance(fall, piece->home));
    release_at(fall, piece, time_down_to(fall, piece, front), 0.6);
    const double burst = 0.2 * base_speed + 0.36 * sp_length(piece->velocity);
    piece->velocity =
        sp_add(piece->velocity, sp_times(sp_horizontal(sp_uniform_vector(rng)), burst));
}

// Aims a piece that would fall back into the crater at the rim, as far as the blast has the speed.
static void throw_clear(const sp_demolition_spec *spec, sp_rubble_piece *piece, double rise,
                        double beyond) {
    const double seconds = (piece->velocity.y + rise) / GRAVITY;
    const sp_vec3 landing = sp_horizontal(sp_add(piece->home, sp_times(piece->velocity, seconds)));
    const double short_by = beyond * spec->crater - sp_length(landing);
    if (short_by > 0 && seconds > 0)
        piece->velocity = sp_add(
            piece->velocity, sp_times(sp_normalize(landing),
                                      MIN(short_by / seconds, 0.5 * sqrt(GRAVITY * spec->range))));
}

// The shock runs out from the charge. Most of the rock only heaves, and a little flies far.
static void release_blasted(const sp_fall *fall, sp_rubble_piece *piece, sp_random_stream *rng) {
    const sp_demolition_spec *spec = fall->spec;
    const sp_vec3 away = sp_subtract(piece->home, spec->point);
    const double distance = sp_saturate(sp_length(away) / sp_length(spec->size));
    const double chance = sp_uniform(rng, 0, 1);
    const double strength = piece->kind == SP_FRAGMENT ? 0.45 + 0.55 * chance * chance * chance : 1;
    const sp_vec3 direction =
        sp_add(sp_add(sp_normalize(away), sp_times(spec->toward, 1.2)),
               sp_add(sp_times(UP, 1.1), sp_times(sp_uniform_vector(rng), 0.25)));
    piece->released = 0.45 * distance * sqrt(fall->height / GRAVITY);
    piece->start = (sp_piece_pose){piece->home, SP_IDENTITY};
    piece->velocity = sp_times(sp_normalize(direction),
                               sqrt(GRAVITY * spec->range) * strength * (1 - 0.3 * distance));
    // A piece under the ground needs extra speed to reach the surface.
    const double cover = MAX(0, -clearance(fall, piece->home));
    const double rise = MAX(piece->velocity.y, 0);
    if (cover > 0)
        piece->velocity.y = sqrt(rise * rise + 2 * GRAVITY * MIN(cover, fall->height));
    throw_clear(spec, piece, rise, sp_uniform(rng, 1.1, 1.7));
}

void sp_fall_release(const sp_fall *fall, sp_rubble_piece *piece) {
    sp_random_stream rng = sp_random_for(piece->key, 'r');
    const sp_collapse_mode mode = fall->spec->mode;
    piece->in_ground =
        mode != SP_BLAST && piece->kind == SP_FRAGMENT && clearance(fall, piece->home) < 0;
    if (piece->in_ground) {
        piece->start = (sp_piece_pose){piece->home, SP_IDENTITY};
        return;
    }
    (mode == SP_IMPLOSION ? release_imploding
     : mode == SP_TOPPLE  ? release_toppling
                          : release_blasted)(fall, piece, &rng);
    // A piece tumbles forward, and a small piece faster than a large one.
    const double radius = MAX(sp_rubble_radius(piece), 0.01 * fall->height);
    const sp_vec3 forward = sp_normalize(sp_cross(UP, piece->velocity));
    piece->spin = sp_times(sp_add(sp_times(forward, 0.6), sp_uniform_vector(&rng)),
                           (mode == SP_BLAST ? 50 : 32) * sqrt(GRAVITY / radius));
}

double sp_blast_duration(const sp_demolition_spec *spec) {
    const double height = sp_structure_height(spec);
    const double drop = height + MAX(0, -sp_ground_under(spec, (sp_vec3){0}));
    return sp_instant(3.2 * sqrt(spec->range / GRAVITY) + 3 * sqrt(drop / GRAVITY));
}

static sp_vec3 flight_position(const sp_rubble_piece *piece, double seconds) {
    sp_vec3 place = sp_add(piece->start.position, sp_times(piece->velocity, seconds));
    place.y -= GRAVITY * seconds * seconds / 2;
    return place;
}

static sp_piece_pose flight_pose(const sp_rubble_piece *piece, double seconds) {
    return (sp_piece_pose){flight_position(piece, seconds),
                           sp_rotated_by(sp_times(piece->spin, seconds), &piece->start.rotation)};
}

static double flight_clearance(const sp_rubble_piece *piece, const sp_demolition_spec *spec,
                               double seconds) {
    const sp_vec3 place = flight_position(piece, seconds);
    return place.y - 0.35 * sp_rubble_radius(piece) -
           sp_landing_height(spec, piece->has_target ? piece->target : place,
                             piece->released + seconds);
}

// A piece cannot land on the way up. The search steps lengthen, so that any drop is found.
static double time_of_flight(const sp_rubble_piece *piece, const sp_demolition_spec *spec) {
    double before = MAX(piece->velocity.y, 0) / GRAVITY;
    double after = before;
    double step = sqrt(sp_structure_height(spec) / GRAVITY) / 8;
    while (flight_clearance(piece, spec, after) > 0) {
        before = after;
        after += step;
        step *= 1.2;
    }
    for (int i = 0; i < 10 && before < after; i++) {
        const double middle = (before + after) / 2;
        *(flight_clearance(piece, spec, middle) > 0 ? &before : &after) = middle;
    }
    return after;
}

// The pile's upward normal, by central differences over a piece's `size`.
static sp_vec3 normal_under(const sp_demolition_spec *spec, sp_vec3 place, double size,
                            double time) {
    const sp_vec3 x = {size, 0, 0};
    const sp_vec3 z = {0, 0, size};
    return sp_normalize((sp_vec3){sp_landing_height(spec, sp_subtract(place, x), time) -
                                      sp_landing_height(spec, sp_add(place, x), time),
                                  2 * size,
                                  sp_landing_height(spec, sp_subtract(place, z), time) -
                                      sp_landing_height(spec, sp_add(place, z), time)});
}

void sp_rubble_land(sp_rubble_piece *piece, const sp_demolition_spec *spec) {
    piece->touchdown = piece->rest = piece->start;
    if (piece->in_ground)
        return;
    sp_random_stream rng = sp_random_for(piece->key, 'a');
    const double radius = sp_rubble_radius(piece);
    const double time_scale = sqrt(sp_structure_height(spec) / GRAVITY);
    const double seconds =
        MAX(time_of_flight(piece, spec), piece->has_target ? 0.2 * time_scale : 0);
    if (piece->has_target) {
        const sp_vec3 offset = sp_horizontal(sp_subtract(piece->target, piece->start.position));
        piece->velocity = (sp_vec3){offset.x / seconds, piece->velocity.y, offset.z / seconds};
    }
    const double flight = MIN(seconds, LATEST * (spec->span - piece->released));
    piece->pace = flight < seconds ? seconds / flight : 1;
    piece->landed = piece->released + flight;
    piece->touchdown = flight_pose(piece, seconds);

    const double speed = sp_length_xz(piece->velocity);
    const double sliding =
        sp_uniform(&rng, 0.7, 1.2) *
        MIN(0.2 * time_scale + sqrt(radius / GRAVITY) + SKID * speed / GRAVITY, time_scale);
    const sp_vec3 downhill =
        sp_horizontal(normal_under(spec, piece->touchdown.position, radius, piece->landed));
    const sp_vec3 slide = sp_add(sp_times(sp_horizontal(piece->velocity), SKID * sliding / 2),
                                 sp_times(downhill, 0.3 * GRAVITY * sliding * sliding));
    piece->rested = MIN(piece->landed + sliding, spec->span);
    piece->rest.position = sp_add(piece->touchdown.position, sp_times(slide, !piece->has_target));
    const double impact = GRAVITY * seconds - piece->velocity.y;
    const double rebound = MIN(impact * sp_uniform(&rng, 0.05, 0.25), GRAVITY * sliding / 4);
    piece->bounce = rebound * rebound / (2 * GRAVITY);
}

typedef struct clearance_range {
    double least, range;
} clearance_range;

// The heights of a resting piece's vertices above the pile.
static clearance_range vertex_clearances(const sp_rubble_piece *piece,
                                         const sp_demolition_spec *spec, double time) {
    enum { MAX_SAMPLES = 32 };
    const sp_piece_shape *shape = piece->shape;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t m = 0; m < shape->part.mesh_count; m++) {
        const sp_mesh *mesh = &shape->part.meshes[m];
        for (size_t i = 0; i < mesh->vertex_count; i += 1 + mesh->vertex_count / MAX_SAMPLES) {
            const sp_vec3 own =
                sp_subtract(sp_vec3_of_floats(mesh->vertices[i].position), shape->centre);
            const sp_vec3 place = sp_add(
                piece->rest.position, sp_times(sp_apply(&piece->rest.rotation, own), piece->scale));
            const double above = place.y - sp_landing_height(spec, place, time);
            least = MIN(least, above);
            most = MAX(most, above);
        }
    }
    return (clearance_range){least, most - least};
}

// On a slope the pieces lie more jumbled.
static void lay_flat(sp_rubble_piece *piece, const sp_demolition_spec *spec,
                     sp_random_stream *rng) {
    const sp_vec3 normal =
        normal_under(spec, piece->rest.position, sp_rubble_radius(piece), piece->rested);
    const double disorder = sp_saturate(0.12 + 4 * sp_length_xz(normal)) * 0.45;
    const sp_vec3 resting_normal =
        sp_normalize(sp_add(normal, sp_times(sp_horizontal(sp_uniform_vector(rng)), disorder)));
    sp_vec3 flat = sp_apply(&piece->touchdown.rotation, piece->shape->flat);
    flat = sp_times(flat, sp_dot(flat, resting_normal) < 0 ? -1 : 1);
    const sp_vec3 axis = sp_cross(flat, resting_normal);
    piece->roll =
        sp_times(sp_normalize(axis), sp_atan2(sp_length(axis), sp_dot(flat, resting_normal)));
    piece->rest.rotation = sp_rotated_by(piece->roll, &piece->touchdown.rotation);
}

// The piece's centre comes down nearly to the pile, so that the piece never stands on one corner. A
// piece that was buried before it landed stays buried.
static void embed(sp_rubble_piece *piece, const sp_demolition_spec *spec, sp_random_stream *rng) {
    piece->rest_level = sp_landing_height(spec, piece->rest.position, piece->rested);
    const clearance_range own = vertex_clearances(piece, spec, piece->rested);
    const double middle = piece->rest_level + own.range * sp_uniform(rng, 0.03, 0.16);
    const double buried = sp_landing_height(spec, piece->touchdown.position, piece->landed) -
                          piece->touchdown.position.y;
    piece->rest.position.y =
        MIN(piece->rest.position.y - own.least - EMBEDDED * own.range, middle) - MAX(buried, 0);
}

// Dust and fines trickle down between the pieces, so many pieces rise with the growing pile. No
// piece rises out of the pile.
static void set_lift_share(sp_rubble_piece *piece, const sp_demolition_spec *spec,
                           sp_random_stream *rng) {
    const double growth =
        sp_landing_height(spec, piece->rest.position, INFINITY) - piece->rest_level;
    if (growth <= 0)
        return;
    const double wanted = piece->kind == SP_FRAGMENT ? sp_uniform(rng, 0.2, 1.6) : 1;
    const clearance_range own = vertex_clearances(piece, spec, INFINITY);
    piece->lift_share = sp_saturate(MIN(wanted, (-own.least - EMBEDDED * own.range) / growth));
}

void sp_rubble_settle(sp_rubble_piece *piece, const sp_demolition_spec *spec) {
    if (piece->in_ground)
        return;
    sp_random_stream rng = sp_random_for(piece->key, 's');
    lay_flat(piece, spec, &rng);
    embed(piece, spec, &rng);
    set_lift_share(piece, spec, &rng);
}

sp_piece_pose sp_rubble_pose(const sp_rubble_piece *piece, const sp_fall *fall, double time) {
    if (piece->in_ground)
        return piece->start;
    if (time <= piece->released)
        return attached_pose(fall, piece, time);
    if (time < piece->landed)
        return flight_pose(piece, piece->pace * (time - piece->released));
    sp_piece_pose pose = piece->rest;
    if (time >= piece->rested) {
        const double growth =
            sp_landing_height(fall->spec, pose.position, time) - piece->rest_level;
        pose.position.y += piece->lift_share * growth;
        return pose;
    }
    const double share = (time - piece->landed) / (piece->rested - piece->landed);
    const double progress = share * (2 - share);
    pose.position = sp_vec3_mix(piece->touchdown.position, pose.position, progress);
    pose.position.y += piece->bounce * MAX(0, 8 * share * (1 - 2 * share));
    pose.rotation = sp_rotated_by(sp_times(piece->roll, progress), &piece->touchdown.rotation);
    return pose;
}
