#include "effects/demolition/fall.h"

#define GRAVITY SP_FALL_GRAVITY

// Each storey that it crushes holds a building back, so it comes down at this share of gravity.
#define CRUSHING 0.4

// The structure waits for this share of its time of fall, while the charges clear its base.
#define CLEARING 0.08

// A toppling shaft breaks here, as a share of its height, and its top lags by up to these degrees.
#define BREAK 0.58
#define LAG 14.0

static const sp_vec3 up = {0, 1, 0};

static double time_to_crush(const sp_fall *fall) {
    return sqrt(2 * (fall->height + MAX(0, -sp_charge_ground(fall->charge, (sp_vec3){0}))) /
                (CRUSHING * GRAVITY));
}

// Time to spare goes into a slower run of charges from the middle to the ends.
static void plan_implosion(sp_fall *fall) {
    const sp_charge *charge = fall->charge;
    const double crush = time_to_crush(fall);
    const double width = MIN(MAX(charge->size.x, charge->size.z) / fall->height, 3);
    fall->sweep = width * CLAMP(charge->duration - 1.5 * crush, 0.15 * crush, 0.32 * crush);
    fall->end = (1 + CLEARING) * crush + fall->sweep;
}

// Near the back of what it stands on, which may be far less than what it spans.
static void place_hinge(sp_fall *fall, const sp_solid *whole) {
    const sp_vec3 toward = fall->charge->toward;
    double back = INFINITY;
    double front = -INFINITY;
    sp_each(corner, &whole->corners) {
        if (corner->y <= 0.15 * fall->height) {
            back = MIN(back, sp_dot(*corner, toward));
            front = MAX(front, sp_dot(*corner, toward));
        }
    }
    fall->depth = back < front ? front - back : 0;
    fall->hinge = sp_times(toward, back <= front ? back + 0.1 * fall->depth : 0);
    fall->hinge.y = MAX(0, sp_charge_ground(fall->charge, fall->hinge));
    fall->axis = sp_cross(up, toward);
}

// A rod on a hinge: θ″ = (3g/2H)·sin θ. The undercut leaves its weight a little past the hinge.
static void plan_topple(sp_fall *fall, const sp_solid *whole) {
    place_hinge(fall, whole);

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

void sp_fall_plan(sp_fall *fall, const sp_charge *charge, const sp_solid *whole) {
    *fall = (sp_fall){.charge = charge, .height = sp_charge_height(charge)};
    if (charge->manner == SP_IMPLOSION)
        plan_implosion(fall);
    else if (charge->manner == SP_TOPPLE)
        plan_topple(fall, whole);
}

// The pieces work loose as it goes, so cracks open before anything leaves.
static sp_mat3 loosened(const sp_rubble *rubble, sp_vec3 turn, double degrees) {
    sp_dice dice = sp_dice_for(rubble->key, 'l');
    return sp_turned_about(sp_add(turn, sp_times(sp_roll_vector(&dice), degrees)), &SP_IDENTITY);
}

// The middle fails first, so the two wings sag toward it and lean in.
static sp_stance imploding(const sp_fall *fall, const sp_rubble *rubble, double time) {
    const sp_vec3 size = fall->charge->size;
    const sp_vec3 along = size.x >= size.z ? (sp_vec3){1, 0, 0} : (sp_vec3){0, 0, 1};
    const double half = MAX(sp_dot(size, along) / 2, 1e-3 * fall->height);
    const double kink = fall->charge->key & 1 ? 0.2 : -0.2;
    const double aside = (sp_dot(rubble->home, along) / half - kink) / 1.2;
    const double wait = (fall->end - fall->sweep) * CLEARING / (1 + CLEARING);
    const double falling = MAX(0, time - wait - fall->sweep * aside * aside);
    const double drop = CRUSHING * GRAVITY * falling * falling / 2;
    const double slope = CRUSHING * GRAVITY * falling * fall->sweep * 2 * aside / (1.2 * half);
    const double lean = 0.6 * sp_atan2(slope, 1);
    const double gone = sp_saturate(drop / fall->height);
    sp_vec3 position = sp_subtract(rubble->home, sp_times(up, drop));
    const double inward = 0.45 * gone * sp_saturate(rubble->home.y / fall->height);
    position = sp_subtract(position, sp_times(along, inward * aside * half));
    return (sp_stance){position, loosened(rubble, sp_times(sp_cross(along, up), lean), 26 * gone)};
}

static double topple_angle(const sp_fall *fall, double time) {
    const double place = sp_saturate(time / fall->end) * SP_TOPPLE_STEPS;
    const int step = MIN((int)place, SP_TOPPLE_STEPS - 1);
    return sp_mix(fall->angles[step], fall->angles[step + 1], place - step);
}

static sp_vec3 swung(sp_vec3 place, sp_vec3 hinge, sp_vec3 turn) {
    const sp_mat3 rotation = sp_turned_about(turn, &SP_IDENTITY);
    return sp_add(hinge, sp_apply(&rotation, sp_subtract(place, hinge)));
}

static sp_stance toppling(const sp_fall *fall, const sp_rubble *rubble, double time) {
    const double angle = topple_angle(fall, time);
    const double strain = sp_saturate((angle - 25) / 65);
    const double lag = rubble->home.y > BREAK * fall->height ? LAG * strain : 0;
    const sp_vec3 joint = {fall->hinge.x, BREAK * fall->height, fall->hinge.z};
    const sp_vec3 bent = swung(rubble->home, joint, sp_times(fall->axis, -lag));
    return (sp_stance){swung(bent, fall->hinge, sp_times(fall->axis, angle)),
                       loosened(rubble, sp_times(fall->axis, angle - lag), 14 * strain * strain)};
}

sp_stance sp_fall_stance(const sp_fall *fall, const sp_rubble *rubble, double time) {
    switch (fall->charge->manner) {
    case SP_IMPLOSION: return imploding(fall, rubble, time);
    case SP_TOPPLE: return toppling(fall, rubble, time);
    default: return (sp_stance){rubble->home, SP_IDENTITY};
    }
}

static double clearance(const sp_fall *fall, sp_vec3 place) {
    return place.y - sp_charge_ground(fall->charge, place);
}

// When the structure has brought it this near to the ground, or has stopped.
static double time_down_to(const sp_fall *fall, const sp_rubble *rubble, double height) {
    double before = 0;
    double after = fall->end;
    for (int i = 0; i < 12; i++) {
        const double middle = (before + after) / 2;
        const bool stopped = fall->charge->manner == SP_TOPPLE && topple_angle(fall, middle) > 100;
        if (stopped || clearance(fall, sp_fall_stance(fall, rubble, middle).position) <= height)
            after = middle;
        else
            before = middle;
    }
    return after;
}

static void let_go(const sp_fall *fall, sp_rubble *rubble, double time, double speed_kept) {
    const double moment = 1e-2 * fall->end;
    rubble->released = time;
    rubble->start = sp_fall_stance(fall, rubble, time);
    const sp_vec3 before = sp_fall_stance(fall, rubble, time - moment).position;
    rubble->velocity = sp_times(sp_subtract(rubble->start.position, before), speed_kept / moment);
}

// 0 on the axis and 1 long at the walls.
static sp_vec3 outward_of(const sp_fall *fall, sp_vec3 home) {
    const sp_vec3 size = fall->charge->size;
    const double least = 1e-3 * fall->height;
    const double x = 2 * home.x / MAX(size.x, least);
    const double z = 2 * home.z / MAX(size.z, least);
    return sp_times(sp_unit((sp_vec3){x * fabs(x), 0, z * fabs(z)}), MAX(fabs(x), fabs(z)));
}

// The bottom storey is blown out. Each of the rest bursts as it nears the top of the growing pile,
// though a few pieces of the outer walls peel off well before that.
static void release_imploding(const sp_fall *fall, sp_rubble *rubble, sp_dice *dice) {
    const double height = fall->height;
    const double share = sp_saturate(rubble->home.y / height);
    const sp_vec3 outward = outward_of(fall, rubble->home);
    const double girth = MIN(height, sp_level_length(fall->charge->size));
    const double pace = sqrt(GRAVITY * girth);
    const double luck = sp_roll(dice, 0, 1);
    const bool peels = rubble->kind == SP_FRAGMENT && sp_length(outward) > 0.75 && luck > 0.86;
    const double front = height * (0.07 + 0.18 * share) + girth * 0.12 * luck;
    if (clearance(fall, rubble->home) < front) {
        let_go(fall, rubble, sp_roll(dice, 0, 0.06) * fall->end, 0);
        rubble->velocity.y = pace * sp_roll(dice, 0, 0.08);
    } else {
        const double early = clearance(fall, rubble->home) * sp_roll(dice, 0.55, 0.85);
        let_go(fall, rubble, time_down_to(fall, rubble, peels ? MAX(early, front) : front),
               peels ? 1 : 0.55);
    }
    const double vigour = sp_roll(dice, 0, 1);
    const double push = pace * (0.04 + (peels ? 0.16 : 0.45) * vigour * vigour);
    const sp_vec3 scatter = sp_times(sp_level(sp_roll_vector(dice)), 0.1 * pace);
    rubble->velocity = sp_add(rubble->velocity, sp_add(sp_times(outward, push), scatter));
}

// A wedge is blown out of the side that it falls to, and the rest bursts as it strikes.
static void release_toppling(const sp_fall *fall, sp_rubble *rubble, sp_dice *dice) {
    const sp_vec3 toward = fall->charge->toward;
    const double girth = MIN(fall->depth, fall->height);
    const double ahead = sp_dot(sp_subtract(rubble->home, fall->hinge), toward);
    const double pace = sqrt(GRAVITY * girth);
    if (rubble->home.y - fall->hinge.y < MIN(0.7 * ahead, 0.2 * fall->height)) {
        let_go(fall, rubble, sp_roll(dice, 0, 0.03) * fall->end, 0);
        const double push =
            sqrt(GRAVITY * MIN(girth, 0.25 * fall->height)) * sp_roll(dice, 0.2, 0.8);
        rubble->velocity =
            sp_times(sp_add(outward_of(fall, rubble->home), sp_times(up, 0.3)), push);
        return;
    }
    const double front = MIN(girth * sp_roll(dice, 0.25, 0.8), 0.6 * clearance(fall, rubble->home));
    let_go(fall, rubble, time_down_to(fall, rubble, front), 0.6);
    const double burst = 0.2 * pace + 0.36 * sp_length(rubble->velocity);
    rubble->velocity = sp_add(rubble->velocity, sp_times(sp_level(sp_roll_vector(dice)), burst));
}

// The shock runs out from the charge. Most of the rock only heaves, and a little flies far.
static void release_blasted(const sp_fall *fall, sp_rubble *rubble, sp_dice *dice) {
    const sp_charge *charge = fall->charge;
    const sp_vec3 away = sp_subtract(rubble->home, charge->point);
    const double distance = sp_saturate(sp_length(away) / sp_length(charge->size));
    const double luck = sp_roll(dice, 0, 1);
    const double vigour = rubble->kind == SP_FRAGMENT ? 0.45 + 0.55 * luck * luck * luck : 1;
    const sp_vec3 course = sp_add(sp_add(sp_unit(away), sp_times(charge->toward, 1.2)),
                                  sp_add(sp_times(up, 1.1), sp_times(sp_roll_vector(dice), 0.25)));
    rubble->released = 0.45 * distance * sqrt(fall->height / GRAVITY);
    rubble->start = (sp_stance){rubble->home, SP_IDENTITY};
    rubble->velocity =
        sp_times(sp_unit(course), sqrt(GRAVITY * charge->range) * vigour * (1 - 0.3 * distance));
    // What is under the ground must first get out of it.
    const double cover = MAX(0, -clearance(fall, rubble->home));
    const double rise = MAX(rubble->velocity.y, 0);
    if (cover > 0)
        rubble->velocity.y = sqrt(rise * rise + 2 * GRAVITY * MIN(cover, fall->height));
}

void sp_fall_release(const sp_fall *fall, sp_rubble *rubble) {
    sp_dice dice = sp_dice_for(rubble->key, 'r');
    const sp_manner manner = fall->charge->manner;
    rubble->founded =
        manner != SP_BLAST && rubble->kind == SP_FRAGMENT && clearance(fall, rubble->home) < 0;
    if (rubble->founded) {
        rubble->start = (sp_stance){rubble->home, SP_IDENTITY};
        return;
    }
    (manner == SP_IMPLOSION ? release_imploding
     : manner == SP_TOPPLE  ? release_toppling
                            : release_blasted)(fall, rubble, &dice);
    // It tumbles forward, and a small piece faster than a large one.
    const double radius = MAX(sp_rubble_radius(rubble), 0.01 * fall->height);
    const sp_vec3 forward = sp_unit(sp_cross(up, rubble->velocity));
    rubble->spin = sp_times(sp_add(sp_times(forward, 0.6), sp_roll_vector(&dice)),
                            (manner == SP_BLAST ? 50 : 32) * sqrt(GRAVITY / radius));
}

double sp_blast_duration(const sp_charge *charge) {
    const double height = sp_charge_height(charge);
    const double drop = height + MAX(0, -sp_charge_ground(charge, (sp_vec3){0}));
    return sp_instant(3.2 * sqrt(charge->range / GRAVITY) + 3 * sqrt(drop / GRAVITY));
}
