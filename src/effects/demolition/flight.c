#include "effects/demolition/flight.h"

#define GRAVITY SP_FALL_GRAVITY

// It skids on at this share of its level speed.
#define SKID 0.45

// At least this share of its height is in the pile when it rests.
#define EMBEDDED 0.25

static sp_vec3 flown(const sp_rubble *rubble, double seconds) {
    sp_vec3 place = sp_add(rubble->start.position, sp_times(rubble->velocity, seconds));
    place.y -= GRAVITY * seconds * seconds / 2;
    return place;
}

static double clearance(const sp_rubble *rubble, const sp_pile *pile, double seconds) {
    const sp_vec3 place = flown(rubble, seconds);
    return place.y - 0.35 * sp_rubble_radius(rubble) -
           sp_pile_level(pile, rubble->aimed ? rubble->aim : place, rubble->released + seconds);
}

// It cannot land on the way up. The strides lengthen, so that any drop is found.
static double time_of_flight(const sp_rubble *rubble, const sp_pile *pile) {
    double before = MAX(rubble->velocity.y, 0) / GRAVITY;
    double after = before;
    double stride = sqrt(sp_charge_height(pile->charge) / GRAVITY) / 8;
    while (clearance(rubble, pile, after) > 0) {
        before = after;
        after += stride;
        stride *= 1.2;
    }
    for (int i = 0; i < 10 && before < after; i++) {
        const double middle = (before + after) / 2;
        *(clearance(rubble, pile, middle) > 0 ? &before : &after) = middle;
    }
    return after;
}

// The pile's upward normal, as something of this size feels it.
static sp_vec3 normal_under(const sp_pile *pile, sp_vec3 place, double size, double time) {
    const sp_vec3 x = {size, 0, 0};
    const sp_vec3 z = {0, 0, size};
    return sp_unit((sp_vec3){sp_pile_level(pile, sp_subtract(place, x), time) -
                                 sp_pile_level(pile, sp_add(place, x), time),
                             2 * size,
                             sp_pile_level(pile, sp_subtract(place, z), time) -
                                 sp_pile_level(pile, sp_add(place, z), time)});
}

void sp_rubble_land(sp_rubble *rubble, const sp_pile *pile) {
    rubble->touchdown = rubble->rest = rubble->start;
    if (rubble->founded)
        return;
    sp_dice dice = sp_dice_for(rubble->key, 'a');
    const double radius = sp_rubble_radius(rubble);
    const double brief = sqrt(sp_charge_height(pile->charge) / GRAVITY);
    const double seconds = MAX(time_of_flight(rubble, pile), rubble->aimed ? 0.2 * brief : 0);
    if (rubble->aimed) {
        const sp_vec3 way = sp_level(sp_subtract(rubble->aim, rubble->start.position));
        rubble->velocity = (sp_vec3){way.x / seconds, rubble->velocity.y, way.z / seconds};
    }
    rubble->landed = rubble->released + seconds;
    rubble->touchdown =
        (sp_stance){flown(rubble, seconds),
                    sp_turned_about(sp_times(rubble->spin, seconds), &rubble->start.turn)};

    const double speed = sp_level_length(rubble->velocity);
    const double sliding =
        sp_roll(&dice, 0.7, 1.2) *
        MIN(0.2 * brief + sqrt(radius / GRAVITY) + SKID * speed / GRAVITY, brief);
    const sp_vec3 downhill =
        sp_level(normal_under(pile, rubble->touchdown.position, radius, rubble->landed));
    const sp_vec3 slide = sp_add(sp_times(sp_level(rubble->velocity), SKID * sliding / 2),
                                 sp_times(downhill, 0.3 * GRAVITY * sliding * sliding));
    rubble->rested = rubble->landed + sliding;
    rubble->rest.position = sp_add(rubble->touchdown.position, sp_times(slide, !rubble->aimed));
    const double impact = GRAVITY * seconds - rubble->velocity.y;
    const double rebound = MIN(impact * sp_roll(&dice, 0.05, 0.25), GRAVITY * sliding / 4);
    rubble->hop = rebound * rebound / (2 * GRAVITY);
}

typedef struct clearances {
    double least, range;
} clearances;

// Of its vertices above the pile, as it rests.
static clearances clearances_of(const sp_rubble *rubble, const sp_pile *pile, double time) {
    enum { ENOUGH_VERTICES = 32 };
    const sp_shard *shard = rubble->shard;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t m = 0; m < shard->part.mesh_count; m++) {
        const sp_mesh *mesh = &shard->part.meshes[m];
        for (size_t i = 0; i < mesh->vertex_count; i += 1 + mesh->vertex_count / ENOUGH_VERTICES) {
            const sp_vec3 own =
                sp_subtract(sp_floats_to_vec3(mesh->vertices[i].position), shard->centre);
            const sp_vec3 place = sp_add(
                rubble->rest.position, sp_times(sp_apply(&rubble->rest.turn, own), rubble->scale));
            const double above = place.y - sp_pile_level(pile, place, time);
            least = MIN(least, above);
            most = MAX(most, above);
        }
    }
    return (clearances){least, most - least};
}

// On a slope the pieces lie more jumbled.
static void lay_flat(sp_rubble *rubble, const sp_pile *pile, sp_dice *dice) {
    const sp_vec3 normal =
        normal_under(pile, rubble->rest.position, sp_rubble_radius(rubble), rubble->rested);
    const double jumble = sp_saturate(0.12 + 4 * sp_level_length(normal)) * 0.45;
    const sp_vec3 lie = sp_unit(sp_add(normal, sp_times(sp_level(sp_roll_vector(dice)), jumble)));
    sp_vec3 flat = sp_apply(&rubble->touchdown.turn, rubble->shard->flat);
    flat = sp_times(flat, sp_dot(flat, lie) < 0 ? -1 : 1);
    const sp_vec3 axis = sp_cross(flat, lie);
    rubble->roll = sp_times(sp_unit(axis), sp_atan2(sp_length(axis), sp_dot(flat, lie)));
    rubble->rest.turn = sp_turned_about(rubble->roll, &rubble->touchdown.turn);
}

// Its middle comes down nearly to the pile, so that it never stands on one leg. What was buried
// before it landed stays so.
static void bed_in(sp_rubble *rubble, const sp_pile *pile, sp_dice *dice) {
    rubble->bed = sp_pile_level(pile, rubble->rest.position, rubble->rested);
    const clearances own = clearances_of(rubble, pile, rubble->rested);
    const double middle = rubble->bed + own.range * sp_roll(dice, 0.03, 0.16);
    const double buried = sp_pile_level(pile, rubble->touchdown.position, rubble->landed) -
                          rubble->touchdown.position.y;
    rubble->rest.position.y =
        MIN(rubble->rest.position.y - own.least - EMBEDDED * own.range, middle) - MAX(buried, 0);
}

// Dust and fines trickle down between the pieces, so many rise with the pile, but none out of it.
static void buoy(sp_rubble *rubble, const sp_pile *pile, sp_dice *dice) {
    const double growth = sp_pile_level(pile, rubble->rest.position, INFINITY) - rubble->bed;
    if (growth <= 0)
        return;
    const double wanted = rubble->kind == SP_FRAGMENT ? sp_roll(dice, 0.2, 1.6) : 1;
    const clearances own = clearances_of(rubble, pile, INFINITY);
    rubble->buoyancy = sp_saturate(MIN(wanted, (-own.least - EMBEDDED * own.range) / growth));
}

void sp_rubble_settle(sp_rubble *rubble, const sp_pile *pile) {
    if (rubble->founded)
        return;
    sp_dice dice = sp_dice_for(rubble->key, 's');
    lay_flat(rubble, pile, &dice);
    bed_in(rubble, pile, &dice);
    buoy(rubble, pile, &dice);
}

sp_stance sp_rubble_stance(const sp_rubble *rubble, const sp_fall *fall, const sp_pile *pile,
                           double time) {
    if (rubble->founded)
        return rubble->start;
    if (time <= rubble->released)
        return sp_fall_stance(fall, rubble, time);
    if (time < rubble->landed) {
        const double seconds = time - rubble->released;
        return (sp_stance){flown(rubble, seconds),
                           sp_turned_about(sp_times(rubble->spin, seconds), &rubble->start.turn)};
    }
    sp_stance stance = rubble->rest;
    if (time >= rubble->rested) {
        const double growth = sp_pile_level(pile, stance.position, time) - rubble->bed;
        stance.position.y += rubble->buoyancy * growth;
        return stance;
    }
    const double share = (time - rubble->landed) / (rubble->rested - rubble->landed);
    const double gone = share * (2 - share);
    stance.position = sp_vec3_mix(rubble->touchdown.position, stance.position, gone);
    stance.position.y += rubble->hop * MAX(0, 8 * share * (1 - 2 * share));
    stance.turn = sp_turned_about(sp_times(rubble->roll, gone), &rubble->touchdown.turn);
    return stance;
}
